"""How many more judges each pair needs.

A pair has as many seats as the project wants judges for it. A counted judgment or a reservation fills one.
`pair.free` holds the rest so that the queue can index it, and is always recounted from the rows by `_FREE`.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import (
    Boolean,
    Integer,
    Row,
    and_,
    bindparam,
    case,
    delete,
    exists,
    func,
    literal_column,
    or_,
    select,
    update,
)

from annotation import clock
from annotation.corpus.pairs import PairKey
from annotation.judging import orders
from annotation.metrics.study import Coverage
from annotation.store import bulk, conditions
from annotation.store.tables import DecisionRow, JudgeRow, JudgmentRow, PairRow, QueryRow, ReservationRow
from annotation.store.transactions import PROJECT, Transaction

# Spelled out, since SQLite uses a partial index only for a condition that it can see.
OPEN = PairRow.free > literal_column("0")
GOLD = PairRow.gold > literal_column("0")
PUT_FIRST = 1
"""The `reopened_at` of a pair that a lead has asked for: before any real time."""

_decision = and_(DecisionRow.pair_pk == PairRow.pk, conditions.CURRENT_DECISION)
_counted = and_(JudgmentRow.pair_pk == PairRow.pk, conditions.COUNTED_JUDGMENT)
_seats = case(
    (PairRow.overlap_slot < bindparam("overlap", type_=Integer), bindparam("judges", type_=Integer)), else_=1
)
_first = JudgmentRow.purpose != "tiebreak"
_disagree = and_(
    bindparam("tiebreak", type_=Boolean),
    _seats > 1,
    func.count().filter(_first) >= _seats,
    func.min(JudgmentRow.label).filter(_first) != func.max(JudgmentRow.label).filter(_first),
)
_holds = and_(ReservationRow.pair_pk == PairRow.pk, ReservationRow.purpose == "regular")
_wanted = and_(
    PairRow.pooled,
    or_(bindparam("whole_pool", type_=Boolean), PairRow.asked, PairRow.requested, PairRow.checks_carrying),
    or_(PairRow.carried.is_(None), PairRow.checks_carrying),
    ~exists().where(_decision),
    conditions.HAS_TEXT,
)
_missing = _seats + case((_disagree, 1), else_=0) - func.count()
_unfilled = select(_missing).where(_counted).correlate(PairRow)
_FREE = (
    case((_wanted, _unfilled.scalar_subquery()), else_=0)
    - select(func.count()).where(_holds).correlate(PairRow).scalar_subquery()
)
_IS_GOLD = case((exists().where(_decision, DecisionRow.kind == "gold"), 1), else_=0)

_some = PairRow.pk.in_(bindparam("pairs", expanding=True))
_RECOUNT = (
    update(PairRow)
    .where(_some)
    .values(
        free=_FREE,
        gold=_IS_GOLD,
        # Judges' cursors may have passed the pair while it was not theirs to take.
        reopened_at=case(
            (or_(~OPEN, bindparam("released", type_=Boolean)), bindparam("now")), else_=PairRow.reopened_at
        ),
    )
)
_RECOUNT_ALL = (
    update(PairRow)
    .where(PairRow.project_pk == PROJECT, PairRow.pk >= bindparam("first"))
    .values(free=_FREE, gold=_IS_GOLD, reopened_at=case((PairRow.requested, PUT_FIRST), else_=0))
)
_REWIND = (
    update(JudgeRow)
    .where(JudgeRow.project_pk == PROJECT)
    .values(fresh_cursor=0, ahead_cursor=0, reopened_cursor=0)
)
# Someone who has undone a judgment is looking at the pair, so is the last to lose it.
_came_back = exists().where(
    JudgmentRow.pair_pk == ReservationRow.pair_pk, JudgmentRow.judge_pk == ReservationRow.judge_pk
)
_OVERBOOKED = (
    select(ReservationRow.pk, ReservationRow.pair_pk, PairRow.free)
    .where(_holds, PairRow.free < 0)
    .order_by(_came_back, ReservationRow.pk.desc())
)
_OVERBOOKED_SOME = _OVERBOOKED.where(_some)
_DISAGREE = (
    select(PairRow.pk)
    .join(JudgmentRow, _counted)
    .where(_some)
    .group_by(PairRow.pk, PairRow.overlap_slot)
    .having(_disagree)
)


def recount(tx: Transaction, pair_pks: Collection[int], *, released: bool = False) -> None:
    """Brings these pairs' seats up to date. The caller has locked them."""
    for pairs in bulk.chunks(list(pair_pks)):
        tx.connection.execute(
            _RECOUNT, {"pairs": pairs, "released": released, "now": clock.now(), **_rule(tx)}
        )
        _take_back(tx, tx.execute(_OVERBOOKED_SOME, pairs=pairs).all())


def recount_all(tx: Transaction, first_pk: int = 0) -> None:
    """The same for the whole project, or for the pairs that were added from `first_pk` on."""
    tx.execute(_RECOUNT_ALL, first=first_pk, **_rule(tx))
    _take_back(tx, tx.execute(_OVERBOOKED.where(ReservationRow.project_pk == PROJECT)).all())
    tx.execute(_REWIND)


def in_need_of_tiebreak(tx: Transaction, pair_pks: Sequence[int]) -> set[int]:
    """Those of these pairs whose next label is asked for because their first judges disagree."""
    if not tx.settings.tiebreak:
        return set()
    return set(tx.execute(_DISAGREE, pairs=pair_pks, **_rule(tx)).scalars())


def lock(tx: Transaction, pairs: Collection[PairKey]) -> None:
    """Locks the pairs, and their queries too, as an order may move within them."""
    tx.lock(QueryRow, {pair.query_pk for pair in pairs})
    tx.lock(PairRow, {pair.pk for pair in pairs})


def _take_back(tx: Transaction, overbooked: Collection[Row[int, int, int]]) -> None:
    """Withdraws the newest reservations of pairs that no longer need them, so nobody works for nothing."""
    free = {row.pair_pk: row.free for row in overbooked}
    for row in overbooked:
        if free[row.pair_pk] < 0:
            free[row.pair_pk] += 1
            tx.execute(delete(ReservationRow).where(ReservationRow.pk == row.pk))
            tx.update(PairRow, row.pair_pk, free=free[row.pair_pk])


def _rule(tx: Transaction) -> dict[str, int | bool]:
    settings = tx.settings
    return {
        "judges": settings.judges_per_pair,
        "overlap": settings.overlapping_slots,
        "tiebreak": settings.tiebreak,
        "whole_pool": orders.coverage(settings) is Coverage.WHOLE_POOL,
    }
