"""How many more judges each pair needs.

A pair has as many seats as the project wants judges for it. A counted judgment or a reservation fills one.
`pair.free` holds the rest so that the queue can index it, and is always recounted from the rows by `_FREE`.
"""

from collections.abc import Collection, Sequence

from sqlalchemy import (
    Boolean,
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
from annotation.judging.stored import assignees, eligibility, keepers, lanes, seat_rule
from annotation.metrics.study import Coverage
from annotation.store import bulk, conditions
from annotation.store.tables import (
    DecisionRow,
    JudgeRow,
    JudgmentRow,
    PairRow,
    ProjectRow,
    QueryRow,
    ReservationRow,
)
from annotation.store.transactions import PROJECT, Transaction

# Spelled out, since SQLite uses a partial index only for a condition that it can see.
OPEN = PairRow.free > literal_column("0")
GOLD = PairRow.gold > literal_column("0")

_decision = and_(DecisionRow.pair_pk == PairRow.pk, conditions.CURRENT_DECISION)
_holds = and_(ReservationRow.pair_pk == PairRow.pk, ReservationRow.purpose == "regular")
_asked = and_(PairRow.asked, ~exists().where(ProjectRow.pk == PairRow.project_pk, ProjectRow.stopped))
_wanted = and_(
    PairRow.pooled,
    or_(bindparam("whole_pool", type_=Boolean), _asked, PairRow.requested, PairRow.checks_carrying),
    or_(PairRow.carried.is_(None), PairRow.checks_carrying),
    ~exists().where(_decision),
    conditions.HAS_TEXT,
)
_unfilled = select(seat_rule.WITH_TIEBREAK - func.count()).where(seat_rule.COUNTED).correlate(PairRow)
_FREE = (
    case((_wanted, _unfilled.scalar_subquery()), else_=0)
    - select(func.count()).where(_holds).correlate(PairRow).scalar_subquery()
)
_IS_GOLD = case((exists().where(_decision, DecisionRow.kind == "gold"), 1), else_=0)
_is_tied = select(seat_rule.DISAGREE).where(seat_rule.COUNTED).correlate(PairRow).scalar_subquery()
_fresh_lane = case((eligibility.IS_ASSIGNED, lanes.ASSIGNED), else_=lanes.FRESH)

_some = PairRow.pk.in_(bindparam("pairs", expanding=True))
_RECOUNT = (
    update(PairRow)
    .where(_some)
    .values(
        free=_FREE,
        gold=_IS_GOLD,
        # Judges' cursors may have passed the pair while it was not theirs to take.
        reopened_at=case(
            (or_(~OPEN, bindparam("released", type_=Boolean)), bindparam("now")),
            (~bindparam("ranked_tiebreak", type_=Boolean), PairRow.reopened_at),
            (and_(PairRow.reopened_at != lanes.PUT_FIRST, _is_tied), bindparam("now")),
            else_=PairRow.reopened_at,
        ),
    )
)
_RECOUNT_ALL = (
    update(PairRow)
    .where(PairRow.project_pk == PROJECT, PairRow.pk >= bindparam("first"))
    .values(
        free=_FREE, gold=_IS_GOLD, reopened_at=case((PairRow.requested, lanes.PUT_FIRST), else_=_fresh_lane)
    )
)
_CHANGE_LANES = (
    update(PairRow)
    .where(PairRow.project_pk == PROJECT, OPEN, PairRow.reopened_at <= lanes.FRESH)
    .where(PairRow.reopened_at != _fresh_lane)
    .values(reopened_at=_fresh_lane)
)
_HELD_BY_THE_WRONG_JUDGE = select(ReservationRow.pk, ReservationRow.pair_pk).where(
    ReservationRow.project_pk == PROJECT,
    ReservationRow.pair_pk == PairRow.pk,
    ~case(
        (ReservationRow.purpose == "regular", eligibility.may_take(ReservationRow.judge_pk)),
        else_=eligibility.assignments_allow(ReservationRow.judge_pk),
    ),
)
_REWIND = (
    update(JudgeRow)
    .where(JudgeRow.project_pk == PROJECT)
    .values(fresh_cursor=0, ahead_cursor=0, assigned_cursor=0, reopened_cursor=0)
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
    .join(JudgmentRow, seat_rule.COUNTED)
    .where(_some)
    .group_by(PairRow.pk, PairRow.overlap_slot)
    .having(seat_rule.DISAGREE)
)


def recount(tx: Transaction, pair_pks: Collection[int], *, released: bool = False) -> None:
    """Brings these pairs' seats up to date. The caller has locked them."""
    # Under `same_judges`, a seat that turns into a tie-break is open to judges who could not take it before.
    values = {"released": released, "ranked_tiebreak": tx.settings.same_judges and tx.settings.tiebreak}
    for pairs in bulk.chunks(list(pair_pks)):
        tx.connection.execute(_RECOUNT, {"pairs": pairs, "now": clock.now(), **values, **_rule(tx)})
        _take_back(tx, tx.execute(_OVERBOOKED_SOME, pairs=pairs).all())


def recount_all(tx: Transaction, first_pk: int = 0) -> None:
    """The same for the whole project, or for the pairs that were added from `first_pk` on."""
    tx.execute(_RECOUNT_ALL, first=first_pk, **_rule(tx))
    _take_back(tx, tx.execute(_OVERBOOKED.where(ReservationRow.project_pk == PROJECT)).all())
    reassign(tx)


def reassign(tx: Transaction) -> None:
    """Inside a change, follows the assignments and the tags. Judges lose the pairs that are no longer theirs."""
    if assignees.refresh(tx):
        tx.execute(_CHANGE_LANES)
    keepers.prune(tx)
    wrong = tx.execute(_HELD_BY_THE_WRONG_JUDGE, **eligibility.values(tx.settings)).all()
    for some in bulk.chunks(wrong):
        tx.execute(delete(ReservationRow).where(ReservationRow.pk.in_([row.pk for row in some])))
        recount(tx, {row.pair_pk for row in some}, released=True)
    tx.execute(_REWIND)


def in_need_of_tiebreak(tx: Transaction, pair_pks: Sequence[int]) -> set[int]:
    """Those of these pairs whose next label is asked for because their first judges disagree."""
    if not tx.settings.tiebreak:
        return set()
    return set(tx.execute(_DISAGREE, pairs=pair_pks, **_rule(tx)).scalars())


def lock(tx: Transaction, pairs: Collection[PairKey], more_queries: Collection[int] = ()) -> None:
    """Locks the pairs, and their queries too, as an order may move within them."""
    for some in bulk.chunks(sorted({*more_queries, *(pair.query_pk for pair in pairs)})):
        tx.lock(QueryRow, some)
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
    return seat_rule.values(tx.settings) | {"whole_pool": orders.coverage(tx.settings) is Coverage.WHOLE_POOL}
