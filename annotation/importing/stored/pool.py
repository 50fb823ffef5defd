"""Pairs and runs."""

from collections.abc import Mapping

import polars as pl
from sqlalchemy import delete, exists, select, update

from annotation.corpus.runs import Run
from annotation.settings import Settings
from annotation.store import bulk, conditions
from annotation.store import settings as stored_settings
from annotation.store.tables import DecisionRow, JudgmentRow, PairRow, ProjectRow, RunRow
from annotation.store.transactions import Transaction

FLAGS = ("pooled", "listed", "requested")
FIELDS = ("fields", "hidden")

_worked_on = exists().where(JudgmentRow.pair_pk == PairRow.pk, conditions.CURRENT_JUDGMENT) | exists().where(
    DecisionRow.pair_pk == PairRow.pk, conditions.CURRENT_DECISION
)


def flags(tx: Transaction) -> pl.DataFrame:
    rows = select(PairRow.pk.label("pair_pk"), PairRow.pooled, PairRow.listed, PairRow.requested)
    rows = rows.add_columns(PairRow.carried.is_not(None).label("is_carried"))
    return bulk.scan(tx.connection, rows.where(PairRow.project_pk == tx.project_pk))


def size(tx: Transaction) -> int:
    return tx.count(PairRow.project_pk == tx.project_pk, PairRow.pooled)


def fields(tx: Transaction, pair_pks: pl.Series) -> pl.DataFrame:
    """pair_pk, fields_stored and hidden_stored."""
    rows = select(
        PairRow.pk.label("pair_pk"), *(getattr(PairRow, name).label(f"{name}_stored") for name in FIELDS)
    )
    return bulk.read_some(tx.connection, rows, PairRow.pk, pair_pks.to_list())


def add_pairs(tx: Transaction, pairs: pl.DataFrame) -> pl.Series:
    """Returns their keys."""
    names = ("query_pk", "passage_pk", "id_hash", "overlap_slot", *FLAGS, *FIELDS)
    rows = pairs.select(pl.col(name).alias(PairRow.column_name(name)) for name in names)
    return bulk.insert_for_keys(tx.connection, PairRow.__table__, rows, tx.project_pk)


def set_flag(tx: Transaction, pair_pks: pl.Series, flag: str, value: bool) -> None:
    """A pair that somebody has worked on loses no flag."""
    for some in bulk.chunks(pair_pks.to_list()):
        chosen = update(PairRow).where(PairRow.pk.in_(some), *([] if value else [~_worked_on]))
        tx.connection.execute(chosen.values({flag: value}))


def set_fields(tx: Transaction, pairs: pl.DataFrame) -> None:
    bulk.fill_in(tx.connection, PairRow.__table__, pairs.select(*FIELDS, pk="pair_pk"))


def add_run(tx: Transaction, name: str, depth: int, content: Mapping[str, object]) -> None:
    tx.insert(RunRow, name=name, depth=depth, **content)


def update_run(tx: Transaction, run: Run, depth: int, content: Mapping[str, object]) -> None:
    tx.update(RunRow, run.pk, depth=depth, **content)


def remove_run(tx: Transaction, run: Run) -> None:
    tx.execute(delete(RunRow).where(RunRow.pk == run.pk))


def set_usual_depth(tx: Transaction, depth: int) -> None:
    tx.update(ProjectRow, tx.project_pk, depth=depth)


def set_display(tx: Transaction, settings: Settings) -> None:
    """These are the project's own, but for what judges see."""
    tx.update(ProjectRow, tx.project_pk, **stored_settings.columns(settings))
