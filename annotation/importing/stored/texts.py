"""Queries and passages, which an import treats alike."""

from collections.abc import Sequence
from typing import NamedTuple

import polars as pl
from sqlalchemy import ColumnElement, exists, insert, literal, or_, select

from annotation import clock
from annotation.importing.stored.corpora import ORIGIN
from annotation.qrels.stored import hints
from annotation.store import bulk, conditions
from annotation.store.tables import (
    AsideRow,
    DecisionRow,
    EarlierPassageRow,
    EarlierQueryRow,
    HandoutRow,
    JudgmentRow,
    ModelLabelRow,
    PairRow,
    PassageRow,
    QueryRow,
)
from annotation.store.transactions import PROJECT, Transaction

MEANING = ("text", "title", "description")
"""What a judge read. Tags and fields, such as a price, may move on without changing what a label means."""


class TextKind(NamedTuple):
    table: type[QueryRow] | type[PassageRow]
    noun: str
    key: str
    id: str
    columns: tuple[str, ...]
    earlier: type[EarlierQueryRow] | type[EarlierPassageRow]
    """Keeps what some of those columns held before each change."""


QUERIES = TextKind(
    QueryRow,
    "query",
    "query_pk",
    "query_id",
    ("text", "description", "tags", "weight", "history", "reference"),
    EarlierQueryRow,
)
PASSAGES = TextKind(
    PassageRow, "passage", "passage_pk", "doc_id", ("text", "title", "fields", "hidden"), EarlierPassageRow
)


def read(tx: Transaction, kind: TextKind, pks: Sequence[int]) -> pl.DataFrame:
    rows = select(kind.table.pk.label(kind.key), *(getattr(kind.table, name) for name in kind.columns))
    return bulk.read_some(tx.connection, rows.add_columns(kind.table.removed), kind.table.pk, pks)


def add(tx: Transaction, kind: TextKind, rows: pl.DataFrame) -> pl.DataFrame:
    """Returns their keys and ids."""
    stored = rows.select(kind.id, *kind.columns, *(name for name in ORIGIN if name in rows.columns))
    pks = bulk.insert_for_keys(tx.connection, kind.table.__table__, stored, tx.project_pk)
    return pl.DataFrame([pks.alias(kind.key), rows[kind.id]])


def update(tx: Transaction, kind: TextKind, rows: pl.DataFrame) -> None:
    """A null leaves the stored value. The wording that is replaced is kept, for the snapshots that rest on it."""
    names = [name for name in kind.columns if name in kind.earlier.__table__.c]
    both = read(tx, kind, rows[kind.key].to_list()).join(
        rows, kind.key, suffix="_new", maintain_order="right"
    )
    differs = {name: pl.coalesce(f"{name}_new", name).ne_missing(pl.col(name)) for name in names}
    replaced = both.filter(pl.any_horizontal(differs.values())).select(kind.key, *names)
    is_reworded = pl.any_horizontal(differs[name] for name in names if name in MEANING)
    hints.forget(tx, kind.key, both.filter(is_reworded, pl.col("text").is_not_null())[kind.key].to_list())
    bulk.insert(tx.connection, kind.earlier.__table__, replaced, project_pk=tx.project_pk)
    bulk.fill_in(tx.connection, kind.table.__table__, rows.select(*kind.columns, pk=kind.key))


def keep_wording(tx: Transaction, kind: TextKind, pks: Sequence[int]) -> None:
    """Before it is changed other than by `update`."""
    names = [name for name in kind.columns if name in MEANING]
    rows = select(kind.table.project_pk, kind.table.pk, literal(clock.now()))
    rows = rows.add_columns(*(getattr(kind.table, name) for name in names))
    for some in bulk.chunks(pks):
        tx.connection.execute(
            insert(kind.earlier).from_select(
                ["project_pk", kind.key, "replaced_at", *names], rows.where(kind.table.pk.in_(some))
            )
        )


def set_removed(tx: Transaction, kind: TextKind, pks: Sequence[int], removed: bool) -> None:
    for some in bulk.chunks(pks):
        tx.connection.execute(
            kind.table.__table__.update().where(kind.table.pk.in_(some)).values(removed=removed)
        )


def bring_back(tx: Transaction, kind: TextKind, given: Sequence[int], named: Sequence[int]) -> None:
    """Removed ones that are `given` a text lose all that the undone import left. The `named` get no text back."""
    rows, has_text = kind.table.__table__.update(), kind.table.text.is_not(None)
    for some in bulk.chunks(given):
        left = tx.execute(select(kind.table.pk).where(kind.table.pk.in_(some), has_text)).scalars().all()
        keep_wording(tx, kind, left)
        tx.connection.execute(rows.where(kind.table.pk.in_(left)).values(dict.fromkeys(kind.columns)))
    for some in bulk.chunks([*given, *named]):
        tx.connection.execute(rows.where(kind.table.pk.in_(some), ~has_text).values(removed=False))


def first_seen(tx: Transaction, kind: TextKind, pks: Sequence[int]) -> int | None:
    """One of these that a person or a model has labelled; or that a judge was handed and may yet label."""
    owner = getattr(PairRow, kind.key)
    # A file's label that was taken back may remain as a row, for a snapshot.
    stands: dict[type, list[ColumnElement[bool]]] = {
        JudgmentRow: [JudgmentRow.import_number.is_(None) | conditions.LATEST_JUDGMENT],
        DecisionRow: [DecisionRow.import_number.is_(None) | conditions.LATEST_DECISION],
    }
    tables = JudgmentRow, DecisionRow, ModelLabelRow, AsideRow
    judged = or_(
        *(
            exists().where(table.pair_pk == PairRow.pk, table.label.is_not(None), *stands.get(table, []))
            for table in tables
        )
    )
    judged |= PairRow.pk.in_(select(HandoutRow.pair_pk).where(HandoutRow.project_pk == PROJECT))
    for some in bulk.chunks(pks):
        if pk := tx.execute(
            select(owner).where(PairRow.project_pk == PROJECT, owner.in_(some), judged).limit(1)
        ).scalar():
            return int(pk)
    return None
