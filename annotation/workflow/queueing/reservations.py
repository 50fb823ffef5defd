"""The pairs that a judge holds. They last as long as the judge's lease, which any sign of work renews."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import bindparam, exists, func, select

from annotation import clock
from annotation.store import tables as t
from annotation.workflow import standing
from annotation.workflow.queueing import seats
from annotation.workflow.scope import PROJECT, Tx


@dataclass(frozen=True)
class Pair:
    """All that a judge may know of a pair."""

    query_id: str
    doc_id: str
    query: str
    passage: str
    description: str | None = None
    title: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    skipped: bool = False
    """This judge put the pair off earlier."""
    answer: int | None = None
    """In the practice round only: the right grade, to show once the judge has chosen."""
    explanation: str | None = None

    @classmethod
    def of(cls, row: Any, **more: Any) -> "Pair":
        """From a row of `SHOWN`."""
        fields = json.loads(row.passage_fields or "{}") | json.loads(row.pair_fields or "{}")
        return cls(
            row.query_id, row.doc_id, row.query, row.passage, row.description, row.title, fields, **more
        )


SHOWN = (
    select(
        t.pair.c.pk,
        t.pair.c.query_pk,
        t.query.c.query_id,
        t.passage.c.doc_id,
        t.query.c.text.label("query"),
        t.passage.c.text.label("passage"),
        t.query.c.description,
        t.passage.c.title,
        t.passage.c.fields.label("passage_fields"),
        t.pair.c.fields.label("pair_fields"),
    )
    .join_from(t.pair, t.query, t.query.c.pk == t.pair.c.query_pk)
    .join(t.passage, t.passage.c.pk == t.pair.c.passage_pk)
)

_skipped = exists().where(
    t.judgment.c.pair_pk == t.pair.c.pk,
    t.judgment.c.judge_pk == t.reservation.c.judge_pk,
    t.judgment.c.kind == "skip",
    standing.LATEST_JUDGMENT,
)
_mine = t.reservation.c.judge_pk == bindparam("judge")
_reserved = (
    SHOWN.join(t.reservation, t.reservation.c.pair_pk == t.pair.c.pk)
    .where(_mine)
    .order_by(t.reservation.c.pk)
)
_COUNT = select(func.count()).where(_mine)
_LISTED = _reserved.with_only_columns(t.pair.c.pk, t.query.c.query_id, t.passage.c.doc_id)
_HELD = _reserved.add_columns(t.reservation.c.purpose, _skipped.label("skipped")).where(
    t.reservation.c.pair_pk.not_in(bindparam("but", expanding=True))
)
_ANSWER = select(t.decision.c.label, t.decision.c.note).where(
    t.decision.c.pair_pk == bindparam("pair"), standing.LATEST_DECISION
)
_LAPSED = (
    select(t.judge.c.pk)
    .where(t.judge.c.project_pk == PROJECT, t.judge.c.lease_until.between(1, bindparam("now")))
    .with_for_update(key_share=True, skip_locked=True)
)


def count(tx: Tx, judge_pk: int) -> int:
    return int(tx.execute(_COUNT, judge=judge_pk).scalar_one())


def listed(tx: Tx, judge_pk: int) -> Sequence[Any]:
    """Rows of `pk`, `query_id` and `doc_id`, in the order in which to show them."""
    return tx.execute(_LISTED, judge=judge_pk).all()


def held(tx: Tx, judge_pk: int, but: Collection[int] = ()) -> list[Pair]:
    """The same with their texts, leaving out the pairs that have these keys."""
    pairs = []
    for row in tx.execute(_HELD, judge=judge_pk, but=list(but)).all():
        answer, why = tx.execute(_ANSWER, pair=row.pk).one() if row.purpose == "practice" else (None, None)
        pairs.append(Pair.of(row, skipped=row.skipped, answer=answer, explanation=why))
    return pairs


def reserve(tx: Tx, judge_pk: int, pairs: Sequence[tuple[int, str]]) -> None:
    """Takes (pair, purpose) for the judge. The caller has locked the regular ones, which take seats."""
    if pairs:
        mine = {"project_pk": tx.project_pk, "judge_pk": judge_pk}
        rows = [mine | {"pair_pk": pair_pk, "purpose": purpose} for pair_pk, purpose in pairs]
        tx.connection.execute(t.reservation.insert(), rows)
        seats.recount(tx, [pair_pk for pair_pk, purpose in pairs if purpose == "regular"])


def renew(tx: Tx, judge_pk: int, milliseconds: float | None = None) -> None:
    length = tx.settings.reserve_minutes * clock.MINUTE if milliseconds is None else milliseconds
    tx.update(t.judge, judge_pk, lease_until=clock.now() + round(length))


def release(tx: Tx, judge_pks: Collection[int], only: Collection[int] | None = None) -> None:
    """Gives these judges' pairs, or just those in `only`, back to the queue."""
    theirs = [t.reservation.c.judge_pk.in_(judge_pks)]
    if only is not None:
        theirs.append(t.reservation.c.pair_pk.in_(only))
    pairs = tx.execute(select(t.pair.c.pk, t.pair.c.query_pk).join(t.reservation).where(*theirs)).all()
    seats.lock(tx, pairs)
    tx.execute(t.reservation.delete().where(*theirs))
    seats.recount(tx, {pair.pk for pair in pairs}, released=True)


def expire(tx: Tx, but_pk: int) -> None:
    """Releases what is held by judges whose lease has run out, other than the one who is asking."""
    if lapsed := set(tx.execute(_LAPSED, now=clock.now()).scalars()) - {but_pk}:
        release(tx, lapsed)
        for judge_pk in lapsed:
            tx.update(t.judge, judge_pk, lease_until=0)
