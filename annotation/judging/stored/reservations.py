"""The pairs that a judge holds. They last as long as the judge's lease, which any sign of work renews."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from sqlalchemy import ColumnElement, Row, and_, bindparam, delete, func, insert, select, text

from annotation import clock
from annotation.corpus.pairs import Pair, PairKey
from annotation.corpus.stored import pairs as stored_pairs
from annotation.judging import evidence
from annotation.judging.stored import keepers, seats
from annotation.store import bulk, conditions
from annotation.store.tables import (
    DecisionRow,
    JudgeRow,
    JudgmentRow,
    PairRow,
    PassageRow,
    QueryRow,
    ReservationRow,
)
from annotation.store.transactions import PROJECT, Transaction

_skip = and_(
    JudgmentRow.pair_pk == ReservationRow.pair_pk,
    JudgmentRow.judge_pk == ReservationRow.judge_pk,
    JudgmentRow.kind == "skip",
    conditions.LATEST_JUDGMENT,
)
_mine = ReservationRow.judge_pk == bindparam("judge")
_COUNT = select(func.count()).where(_mine)
_LISTED = (
    select(PairRow.pk, QueryRow.query_id, PassageRow.doc_id)
    .join_from(ReservationRow, PairRow)
    .join(QueryRow, QueryRow.pk == PairRow.query_pk)
    .join(PassageRow, PassageRow.pk == PairRow.passage_pk)
    .where(_mine)
    .order_by(ReservationRow.pk)
)
_QUERIES = (
    select(PairRow.query_pk)
    .join_from(ReservationRow, PairRow)
    .where(_mine, ReservationRow.purpose != "practice")
    .group_by(PairRow.query_pk)
    .order_by(func.min(ReservationRow.pk))
)
_HELD = (
    select(ReservationRow.pair_pk, ReservationRow.purpose, JudgmentRow.pk.is_not(None), JudgmentRow.note)
    .add_columns(JudgmentRow.evidence)
    .outerjoin_from(ReservationRow, JudgmentRow, _skip)
    .where(_mine, ReservationRow.pair_pk.in_(bindparam("pairs", expanding=True)))
)
_ANSWER = select(DecisionRow.label, DecisionRow.note).where(
    DecisionRow.pair_pk == bindparam("pair"), DecisionRow.kind == "gold", conditions.LATEST_DECISION
)
# The same on both databases. A judge who was once sent the answer, or asked to break a tie, stays so.
_HAND_OUT = text(
    "INSERT INTO handout (project_pk, judge_pk, pair_pk, purpose) "
    "VALUES (:project_pk, :judge_pk, :pair_pk, :purpose) "
    "ON CONFLICT (judge_pk, pair_pk) DO UPDATE SET purpose = excluded.purpose "
    "WHERE excluded.purpose = 'practice' OR handout.purpose NOT IN ('practice', 'tiebreak')"
)
_RESERVE = insert(ReservationRow)
_LAPSED = (
    select(JudgeRow.pk)
    .where(JudgeRow.project_pk == PROJECT, JudgeRow.lease_until.between(1, bindparam("now")))
    .with_for_update(key_share=True, skip_locked=True)
)


def count(tx: Transaction, judge_pk: int) -> int:
    return int(tx.execute(_COUNT, judge=judge_pk).scalar_one())


def listed(tx: Transaction, judge_pk: int) -> Sequence[Row[int, str, str]]:
    """Each pair's key, query_id and doc_id, in the order in which to show them."""
    return tx.execute(_LISTED, judge=judge_pk).all()


def queries(tx: Transaction, judge_pk: int) -> Sequence[int]:
    """Those of which the judge holds a pair, other than for practice, in the order in which they come."""
    return tx.execute(_QUERIES, judge=judge_pk).scalars().all()


def held(tx: Transaction, judge_pk: int, only: Sequence[int] | None = None) -> list[Pair]:
    """The same with their texts: all, or those with these keys."""
    wanted = [row.pk for row in listed(tx, judge_pk)] if only is None else only
    pairs = stored_pairs.with_texts(tx, wanted)
    for some in bulk.chunks(wanted):
        for pair_pk, purpose, skipped, note, marked in tx.execute(_HELD, judge=judge_pk, pairs=some).all():
            gold = tx.execute(_ANSWER, pair=pair_pk).first() if purpose == "practice" else None
            if gold or skipped:
                answer, why = gold or (None, None)
                pairs[pair_pk] = replace(
                    pairs[pair_pk],
                    skipped=skipped,
                    note=note,
                    evidence=evidence.from_json(marked),
                    answer=answer,
                    explanation=why,
                )
    return list(pairs.values())


def reserve(tx: Transaction, judge_pk: int, pairs: Sequence[tuple[int, str]]) -> None:
    """Takes (pair, purpose) for the judge, and records why. The caller has locked the regular ones."""
    if pairs:
        mine = {"project_pk": tx.project_pk, "judge_pk": judge_pk}
        rows = [mine | {"pair_pk": pair_pk, "purpose": purpose} for pair_pk, purpose in pairs]
        regular = [pair_pk for pair_pk, purpose in pairs if purpose == "regular"]
        tied = seats.in_need_of_tiebreak(tx, regular)
        tx.connection.execute(_RESERVE, rows)
        tx.connection.execute(
            _HAND_OUT, [row | {"purpose": "tiebreak"} if row["pair_pk"] in tied else row for row in rows]
        )
        seats.recount(tx, regular)


def renew(tx: Transaction, judge_pk: int, milliseconds: float | None = None) -> None:
    length = tx.settings.reserve_minutes * clock.MINUTE if milliseconds is None else milliseconds
    tx.update(JudgeRow, judge_pk, lease_until=clock.now() + round(length))


def release(tx: Transaction, judge_pks: Collection[int], only: Collection[int] | None = None) -> None:
    """Gives these judges' pairs, or just those in `only`, back to the queue."""
    theirs: list[ColumnElement[bool]] = [ReservationRow.judge_pk.in_(judge_pks)]
    if only is not None:
        theirs.append(ReservationRow.pair_pk.in_(only))
    rows = tx.execute(select(PairRow.pk, PairRow.query_pk).join(ReservationRow).where(*theirs))
    pairs = [PairKey(*row) for row in rows]
    kept = keepers.at_stake(tx, judge_pks)
    seats.lock(tx, pairs, kept.values())
    tx.execute(delete(ReservationRow).where(*theirs))
    seats.recount(tx, {pair.pk for pair in pairs}, released=True)
    keepers.let_go(tx, kept)


def expire(tx: Transaction, but_pk: int) -> None:
    """Releases what is held by judges whose lease has run out, other than the one who is asking."""
    if lapsed := set(tx.execute(_LAPSED, now=clock.now()).scalars()) - {but_pk}:
        release(tx, lapsed)
        for judge_pk in lapsed:
            tx.update(JudgeRow, judge_pk, lease_until=0)
