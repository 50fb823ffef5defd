"""Takes back the labels that came from files. A row that a person sent has no `import_number`, and is never touched."""

import secrets

import polars as pl
from sqlalchemy import delete, exists, select

from annotation.importing.stored import labels
from annotation.store import bulk
from annotation.store.tables import (
    DecisionRow,
    JudgeRow,
    JudgmentRow,
    PairRow,
    ReservationRow,
    metadata,
)
from annotation.store.transactions import PROJECT, Transaction

_Table = type[JudgmentRow] | type[DecisionRow]


def withdraw(tx: Transaction, table: _Table, seats: pl.DataFrame, number: int, in_snapshots: int) -> int:
    """Leaves each seat as if no import after its `standing` one had come. Returns how many lose their label.

    A seat is a pair_pk, with a judge_pk unless it is for decisions. Snapshots count the table's first rows, so
    those stay, and a new row overrules them.
    """
    if seats.is_empty():
        return 0
    seat = seats.drop("standing").columns
    columns = select(table.pk, table.pair_pk, table.judge_pk, table.made_at, table.import_number)
    rows = (
        bulk.scan(tx.connection, columns.where(table.project_pk == tx.project_pk))
        .sort("pk")
        .with_columns(is_fixed=pl.int_range(pl.len()) < in_snapshots)
        .join(seats, seat)
        .with_columns(goes=(pl.col("import_number") > pl.col("standing")).fill_null(False))
        .sort("made_at", "pk")
    )
    for some in bulk.chunks(rows.filter("goes", ~pl.col("is_fixed"))["pk"].to_list()):
        tx.connection.execute(delete(table).where(table.pk.in_(some)))

    def last(of: pl.DataFrame) -> pl.DataFrame:
        return of.unique(seat, keep="last", maintain_order=True)

    overruled = last(rows.filter(pl.col("is_fixed") | ~pl.col("goes"))).filter("goes")
    earlier = last(rows.filter(~pl.col("goes"))).select(*seat, earlier_pk="pk")
    _overrule(tx, table, overruled.join(earlier, seat, how="left", maintain_order="left"), number)
    return len(last(rows).filter("goes"))


def _overrule(tx: Transaction, table: _Table, rows: pl.DataFrame, number: int) -> None:
    """Follows each row with a copy of the one at `earlier_pk`, or else with an undo.

    It has the row's own time, so that it overtakes no label that is still on its way from a desk.
    """
    own = [JudgmentRow.purpose, JudgmentRow.spent_ms, JudgmentRow.in_list] if table is JudgmentRow else []
    said = select(
        table.pk.label("earlier_pk"), table.judge_pk, table.kind, table.label, table.note, table.uid
    )
    earlier = bulk.read_some(
        tx.connection,
        said.add_columns(table.evidence, *own),
        table.pk,
        rows["earlier_pk"].drop_nulls().to_list(),
    )
    # A person's label is known by having an id.
    uids = [uid and secrets.token_hex(16) for uid in earlier["uid"]]
    earlier = earlier.with_columns(uid=pl.Series(uids, dtype=pl.String))
    copies = rows.select("pair_pk", "made_at", "earlier_pk").join(earlier, "earlier_pk").drop("earlier_pk")
    undone = rows.filter(pl.col("earlier_pk").is_null()).select(
        "pair_pk", "judge_pk", "made_at", kind=pl.lit("undo")
    )
    for new in (copies, undone):
        if len(new):
            bulk.insert(tx.connection, table.__table__, new, project_pk=tx.project_pk, import_number=number)


def restore_model_labels(tx: Transaction, rows: pl.DataFrame) -> int:
    """`rows` has pair_pk, judge, and the label and note that were there, if any. Returns how many there were."""
    if rows.is_empty():
        return 0
    rows = rows.join(labels.model_labels(tx), ["pair_pk", "judge"], how="semi")  # A model may be gone since.
    for (name,), theirs in rows.group_by("judge"):
        labels.remove_model_labels(tx, name, theirs["pair_pk"].to_list())
    labels.add_model_labels(tx, rows.drop_nulls("label"))
    return len(rows)


def drop_unused_judges(tx: Transaction, judge_pks: list[int]) -> None:
    """Those of these who were only a name in a file: never invited, and with no row left in any table."""
    unused = [
        ~exists().where(table.c.judge_pk == JudgeRow.pk)
        for table in metadata.sorted_tables
        if "judge_pk" in table.c
    ]
    for some in bulk.chunks(judge_pks):
        tx.connection.execute(
            delete(JudgeRow).where(
                JudgeRow.pk.in_(some), ~JudgeRow.invited, JudgeRow.role == "judge", *unused
            )
        )


def release_former_gold(tx: Transaction) -> None:
    """A check or a practice pair takes no seat, so a recount does not take it back. Call it after one."""
    is_gold = exists().where(PairRow.pk == ReservationRow.pair_pk, PairRow.gold > 0)
    tx.execute(
        delete(ReservationRow).where(
            ReservationRow.project_pk == PROJECT, ReservationRow.purpose != "regular", ~is_gold
        )
    )
