"""People's labels, gold labels and models' labels. The tables given here have pair_pk, judge, label and note."""

import polars as pl
from sqlalchemy import delete, exists, select

from annotation import clock
from annotation.judging.stored import judges
from annotation.qrels.stored import models
from annotation.store import bulk, conditions
from annotation.store.tables import DecisionRow, JudgmentRow, ModelLabelRow, ModelRow, ReservationRow
from annotation.store.tables.models import IMPORTED
from annotation.store.transactions import PROJECT, Transaction

_imported_model = ModelRow.project_pk == PROJECT, ModelRow.prompt_version == IMPORTED


def decision_log(tx: Transaction) -> pl.DataFrame:
    """pk, pair_pk, kind, label and made_at of every decision ever made."""
    rows = select(
        DecisionRow.pk, DecisionRow.pair_pk, DecisionRow.kind, DecisionRow.label, DecisionRow.made_at
    )
    return bulk.scan(tx.connection, rows.where(DecisionRow.project_pk == tx.project_pk))


def model_labels(tx: Transaction) -> pl.DataFrame:
    """pair_pk, judge (the model) and label of those that came from files."""
    rows = select(ModelLabelRow.pair_pk, ModelRow.name.label("judge"), ModelLabelRow.label).join_from(
        ModelLabelRow, ModelRow
    )
    return bulk.scan(tx.connection, rows.where(*_imported_model), project=tx.project_pk)


def model_reasons(tx: Transaction, pair_pks: list[int]) -> pl.DataFrame:
    """The same for some pairs, with each label's `note`."""
    rows = select(ModelLabelRow.pair_pk, ModelRow.name.label("judge"), ModelLabelRow.label)
    rows = rows.add_columns(ModelLabelRow.reason.label("note")).join_from(ModelLabelRow, ModelRow)
    rows = rows.where(ModelRow.prompt_version == IMPORTED)
    return bulk.read_some(tx.connection, rows, ModelLabelRow.pair_pk, pair_pks)


def add_labels(tx: Transaction, given: pl.DataFrame, number: int | None) -> None:
    keys = judges.ensure_all(tx, given["judge"].unique(maintain_order=True).to_list())
    rows = given.select(
        "pair_pk",
        "label",
        "note",
        "evidence",
        _made_at(),
        judge_pk=pl.col("judge").replace_strict(keys),
        kind=pl.when(pl.col("label").is_null()).then(pl.lit("cannot")).otherwise(pl.lit("label")),
    )
    bulk.insert(tx.connection, JudgmentRow.__table__, rows, project_pk=tx.project_pk, import_number=number)
    judged = exists().where(
        JudgmentRow.pair_pk == ReservationRow.pair_pk,
        JudgmentRow.judge_pk == ReservationRow.judge_pk,
        conditions.CURRENT_JUDGMENT,
    )
    tx.execute(delete(ReservationRow).where(ReservationRow.project_pk == PROJECT, judged))


def add_gold(tx: Transaction, given: pl.DataFrame, number: int | None) -> None:
    lead, rows = judges.ensure(tx, judges.OWNER, "lead"), given.select("pair_pk", "label", "note", _made_at())
    bulk.insert(
        tx.connection,
        DecisionRow.__table__,
        rows,
        project_pk=tx.project_pk,
        judge_pk=lead.pk,
        kind="gold",
        import_number=number,
    )


def add_model_labels(tx: Transaction, given: pl.DataFrame) -> None:
    """They take the place of the same model's earlier labels."""
    for (name,), rows in given.group_by("judge", maintain_order=True):
        model_pk = models.ensure(tx, name, IMPORTED)
        known = tx.exists(ModelLabelRow.model_pk == model_pk)
        remove_model_labels(tx, name, rows["pair_pk"].to_list() if known else [])
        rows = rows.select("pair_pk", "label", reason="note")
        bulk.insert(tx.connection, ModelLabelRow.__table__, rows, project_pk=tx.project_pk, model_pk=model_pk)


def remove_model_labels(tx: Transaction, model: str, pair_pks: list[int]) -> None:
    own = ModelLabelRow.model_pk.in_(select(ModelRow.pk).where(*_imported_model, ModelRow.name == model))
    for some in bulk.chunks(pair_pks):
        tx.execute(delete(ModelLabelRow).where(own, ModelLabelRow.pair_pk.in_(some)))


def _made_at() -> pl.Expr:
    """Now, but not before the row that is corrected: the clock may have been set back since."""
    return pl.max_horizontal("after", clock.now()).alias("made_at")
