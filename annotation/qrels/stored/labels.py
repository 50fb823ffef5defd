"""A whole project's judges, judgments and decisions, and how to tell when they have changed."""

from typing import NamedTuple

import polars as pl
from sqlalchemy import func, select

from annotation.qrels.evidence import quote_rows
from annotation.store import bulk, conditions
from annotation.store.tables import (
    DecisionRow,
    HintRow,
    JudgeRow,
    JudgmentRow,
    ModelFailureRow,
    ModelLabelRow,
    PairRow,
)
from annotation.store.transactions import PROJECT, Transaction

AppendedTable = type[JudgmentRow | DecisionRow | ModelLabelRow | ModelFailureRow | HintRow]

_ROWS_PER_SCAN = 100_000
_COMPACT = {
    "kind": pl.Enum(["label", "cannot", "skip", "undo"]),
    "purpose": pl.Enum(["regular", "tiebreak", "gold", "practice"]),
    "label": pl.Int8(),
    "spent_ms": pl.Int32(),
}
_JUDGMENTS = select(
    JudgmentRow.pk.label("judgment_pk"),
    JudgmentRow.pair_pk,
    JudgmentRow.judge_pk,
    JudgmentRow.kind,
    JudgmentRow.label,
    JudgmentRow.purpose,
    JudgmentRow.spent_ms,
    JudgmentRow.in_list,
    JudgmentRow.made_at,
    JudgmentRow.uid.is_(None).label("imported"),
)


class TableVersion(NamedTuple):
    """Of a table that is only appended to. Its count alone could come round again after a restore."""

    rows: int
    last_pk: int
    last_row: tuple[object, ...]


class JudgmentLog(NamedTuple):
    version: TableVersion
    rows: pl.DataFrame


def table_version(tx: Transaction, table: AppendedTable) -> TableVersion:
    last_pk = tx.execute(select(func.max(table.pk)).where(table.project_pk == PROJECT)).scalar() or 0
    return TableVersion(tx.count(table.project_pk == PROJECT), last_pk, _row(tx, table, last_pk))


def judges(tx: Transaction) -> tuple[tuple[int, str, bool], ...]:
    """Each one's key and name, and whether they are left out."""
    rows = select(JudgeRow.pk, JudgeRow.name, JudgeRow.left_out).where(JudgeRow.project_pk == PROJECT)
    return tuple((pk, name, left_out) for pk, name, left_out in tx.execute(rows.order_by(JudgeRow.pk)))


def judgment_log(tx: Transaction, version: TableVersion, earlier: JudgmentLog | None) -> JudgmentLog:
    """Reads only the rows after those of `earlier`, if the table still begins with those."""
    known, after = _scan(tx, 0, 0), 0
    if earlier and _still_begins_with(tx, earlier.version, version):
        known, after = earlier.rows, earlier.version.last_pk
    unread = select(func.min(JudgmentRow.pk)).where(JudgmentRow.project_pk == PROJECT, JudgmentRow.pk > after)
    starts = range(tx.execute(unread).scalar() or version.last_pk + 1, version.last_pk + 1, _ROWS_PER_SCAN)
    pieces = [_scan(tx, start, start + _ROWS_PER_SCAN) for start in starts]
    return JudgmentLog(version, pl.concat([known, *pieces], rechunk=True))


def evidence_log(tx: Transaction, version: TableVersion, earlier: JudgmentLog | None) -> JudgmentLog:
    """Like `judgment_log`, with a row for each quote of each judgment: judgment_pk, start, quote."""
    known, after = [], 0
    if earlier and _still_begins_with(tx, earlier.version, version):
        known, after = [earlier.rows], earlier.version.last_pk
    unread = quote_rows(judgment_evidence(tx, after))
    return JudgmentLog(version, pl.concat([*known, unread], rechunk=True))


def judgment_evidence(tx: Transaction, after: int = 0) -> pl.DataFrame:
    """judgment_pk and evidence (JSON), of the judgments that have any."""
    rows = select(JudgmentRow.pk.label("judgment_pk"), JudgmentRow.evidence).where(
        JudgmentRow.project_pk == tx.project_pk, JudgmentRow.evidence.is_not(None), JudgmentRow.pk > after
    )
    return bulk.read(tx.connection, rows)


def decisions(tx: Transaction) -> pl.DataFrame:
    rows = (
        select(DecisionRow.pair_pk, DecisionRow.pk.label("decision_pk"), JudgeRow.name.label("judge"))
        .add_columns(DecisionRow.kind, DecisionRow.label, DecisionRow.note, DecisionRow.made_at)
        .add_columns(DecisionRow.uid.is_(None).label("imported"), DecisionRow.evidence)
        .join_from(DecisionRow, JudgeRow)
        .where(DecisionRow.project_pk == tx.project_pk, conditions.CURRENT_DECISION)
    )
    return bulk.read(tx.connection, rows)


def notes(tx: Transaction) -> pl.DataFrame:
    """judgment_pk and note, of the judgments that have one."""
    rows = select(JudgmentRow.pk.label("judgment_pk"), JudgmentRow.note).where(JudgmentRow.note != "")
    return bulk.read(tx.connection, rows.where(JudgmentRow.project_pk == tx.project_pk))


def history(
    tx: Transaction,
    table: type[JudgmentRow] | type[DecisionRow],
    query_pks: list[int] | None,
    passage_pk: int | None,
    first: int | None,
) -> pl.DataFrame:
    """Every row on a pair, a query or the project, in order. With `first`, only of so many of the project's."""
    rows = (
        select(table.pk, table.pair_pk, table.judge_pk, table.made_at, JudgeRow.name.label("judge"))
        .add_columns(table.kind, table.label, table.note, table.evidence)
        .add_columns(*([JudgmentRow.purpose] if table is JudgmentRow else []))
        .join_from(table, PairRow)
        .join(JudgeRow, JudgeRow.pk == table.judge_pk)
        .where(PairRow.project_pk == tx.project_pk if query_pks is None else PairRow.query_pk.in_(query_pks))
        .order_by(table.pk)
    )
    if passage_pk is not None:
        rows = rows.where(PairRow.passage_pk == passage_pk)
    if first is not None:
        later = select(table.pk).where(table.project_pk == PROJECT).order_by(table.pk).offset(first)
        if next_pk := tx.execute(later.limit(1)).scalar():
            rows = rows.where(table.pk < next_pk)
    return bulk.read(tx.connection, rows)


def _still_begins_with(tx: Transaction, then: TableVersion, now: TableVersion) -> bool:
    """A restore takes rows away, and PostgreSQL may commit a lower key after a higher one."""
    added = tx.count(JudgmentRow.project_pk == PROJECT, JudgmentRow.pk > then.last_pk)
    return then.rows + added == now.rows and then.last_row == _row(tx, JudgmentRow, then.last_pk)


def _scan(tx: Transaction, start: int, end: int) -> pl.DataFrame:
    # The `+ 0` has SQLite walk through the table, and not look up each row from an index.
    rows = _JUDGMENTS.where(
        JudgmentRow.project_pk + 0 == tx.project_pk, JudgmentRow.pk >= start, JudgmentRow.pk < end
    )
    return bulk.scan(tx.connection, rows).cast(pl.Schema(_COMPACT))


def _row(tx: Transaction, table: AppendedTable, pk: int) -> tuple[object, ...]:
    return tuple(tx.execute(select(table).where(table.pk == pk)).first() or ())
