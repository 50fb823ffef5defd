"""SQL for "the latest row counts", where a few pairs are concerned. `labels` does the same for a whole project."""

from sqlalchemy import ColumnElement, FromClause, and_, bindparam, exists, tuple_

from annotation.store import tables as t


def is_latest(table: FromClause, *per: str) -> ColumnElement[bool]:
    later = table.alias()
    return ~exists().where(
        *(later.c[column] == table.c[column] for column in per),
        tuple_(later.c.made_at, later.c.pk) > tuple_(table.c.made_at, table.c.pk),
    )


LATEST_JUDGMENT = is_latest(t.judgment, "pair_pk", "judge_pk")
LATEST_DECISION = is_latest(t.decision, "pair_pk")

ANSWERED = and_(t.judgment.c.kind != "skip", t.judgment.c.kind != "undo", LATEST_JUDGMENT)
"""The judgment is a judge's standing answer: a label, or "can't judge"."""

COUNTS = and_(
    ANSWERED,
    t.judgment.c.purpose != "practice",
    ~exists().where(t.judge.c.pk == t.judgment.c.judge_pk, t.judge.c.left_out).correlate_except(t.judge),
)
"""The answer fills one of the pair's seats."""

DECIDED = and_(t.decision.c.kind != "undo", LATEST_DECISION)

NEW_TO_JUDGE = and_(
    ~exists().where(
        t.judgment.c.pair_pk == t.pair.c.pk,
        t.judgment.c.judge_pk == bindparam("judge"),
        t.judgment.c.kind != "undo",
        LATEST_JUDGMENT,
    ),
    ~exists().where(t.reservation.c.pair_pk == t.pair.c.pk, t.reservation.c.judge_pk == bindparam("judge")),
)
"""The judge has not answered or skipped the pair, and does not hold it."""
