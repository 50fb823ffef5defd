"""How many more judges each pair needs.

A pair has as many seats as the project wants judges for it. A standing answer or a reservation fills one.
`pair.free` holds the rest so that the queue can index it, and is always recounted from the rows by `_FREE`.
"""

from collections.abc import Collection
from typing import Any

from sqlalchemy import Boolean, Integer, and_, bindparam, case, exists, func, literal_column, or_, select

from annotation import clock
from annotation.store import bulk
from annotation.store import tables as t
from annotation.workflow import standing
from annotation.workflow.scope import PROJECT, Tx

DRAWS = 10_000

# Spelled out, since SQLite uses a partial index only for a condition that it can see.
OPEN = t.pair.c.free > literal_column("0")
GOLD = t.pair.c.gold > literal_column("0")

HAS_TEXT = and_(
    exists().where(t.query.c.pk == t.pair.c.query_pk, t.query.c.text.is_not(None)).correlate_except(t.query),
    exists()
    .where(t.passage.c.pk == t.pair.c.passage_pk, t.passage.c.text.is_not(None))
    .correlate_except(t.passage),
)

_decision = and_(t.decision.c.pair_pk == t.pair.c.pk, standing.DECIDED)
_answers = and_(t.judgment.c.pair_pk == t.pair.c.pk, standing.COUNTS)
_seats = case(
    (t.pair.c.draw < bindparam("overlap", type_=Integer), bindparam("judges", type_=Integer)), else_=1
)
_first = t.judgment.c.purpose != "tiebreak"
_disagree = and_(
    bindparam("tiebreak", type_=Boolean),
    _seats > 1,
    func.count().filter(_first) >= _seats,
    func.min(t.judgment.c.label).filter(_first) != func.max(t.judgment.c.label).filter(_first),
)
_holds = and_(t.reservation.c.pair_pk == t.pair.c.pk, t.reservation.c.purpose == "regular")
_wanted = and_(
    t.pair.c.pooled,
    or_(bindparam("whole_pool", type_=Boolean), t.pair.c.asked, t.pair.c.requested),
    ~exists().where(_decision),
    HAS_TEXT,
)
_missing = _seats + case((_disagree, 1), else_=0) - func.count()
_unanswered = select(_missing).where(_answers).correlate(t.pair)
_FREE = (
    case((_wanted, _unanswered.scalar_subquery()), else_=0)
    - select(func.count()).where(_holds).correlate(t.pair).scalar_subquery()
)
_IS_GOLD = case((exists().where(_decision, t.decision.c.kind == "gold"), 1), else_=0)

_some = t.pair.c.pk.in_(bindparam("pairs", expanding=True))
_RECOUNT = (
    t.pair.update()
    .where(_some)
    .values(
        free=_FREE,
        gold=_IS_GOLD,
        # Judges' cursors may have passed the pair while it was not theirs to take.
        reopened_at=case(
            (or_(~OPEN, bindparam("released", type_=Boolean)), bindparam("now")), else_=t.pair.c.reopened_at
        ),
    )
)
_RECOUNT_ALL = (
    t.pair.update()
    .where(t.pair.c.project_pk == PROJECT, t.pair.c.pk >= bindparam("first"))
    .values(free=_FREE, gold=_IS_GOLD, reopened_at=case((t.pair.c.requested, 1), else_=0))
)
_REWIND = t.judge.update().where(t.judge.c.project_pk == PROJECT).values(fresh_cursor=0, reopened_cursor=0)
# Someone who has undone an answer is looking at the pair, so is the last to lose it.
_came_back = exists().where(
    t.judgment.c.pair_pk == t.reservation.c.pair_pk, t.judgment.c.judge_pk == t.reservation.c.judge_pk
)
_OVERBOOKED = (
    select(t.reservation.c.pk, t.reservation.c.pair_pk, t.pair.c.free)
    .where(_holds, t.pair.c.free < 0)
    .order_by(_came_back, t.reservation.c.pk.desc())
)
_OVERBOOKED_SOME = _OVERBOOKED.where(_some)
_DISAGREE = select(_disagree).select_from(t.pair).join(t.judgment, _answers)
_DISAGREE = _DISAGREE.where(t.pair.c.pk == bindparam("pair")).group_by(t.pair.c.draw)

SHORT = select(t.pair.c.pk, _missing.label("missing")).join_from(t.pair, t.judgment, _answers)
SHORT = SHORT.group_by(t.pair.c.pk, t.pair.c.draw).having(_missing > 0)
"""The pairs that have some of their answers but not all. It takes the values of `rule`."""


def recount(tx: Tx, pair_pks: Collection[int], *, released: bool = False) -> None:
    """Brings these pairs' seats up to date. The caller has locked them."""
    for pairs in bulk.chunks(list(pair_pks)):
        tx.connection.execute(
            _RECOUNT, {"pairs": pairs, "released": released, "now": clock.now(), **rule(tx)}
        )
        _take_back(tx, tx.execute(_OVERBOOKED_SOME, pairs=pairs).all())


def recount_all(tx: Tx, first_pk: int = 0) -> None:
    """The same for the whole project, or for the pairs that were added from `first_pk` on."""
    tx.execute(_RECOUNT_ALL, first=first_pk, **rule(tx))
    _take_back(tx, tx.execute(_OVERBOOKED.where(t.reservation.c.project_pk == PROJECT)).all())
    tx.execute(_REWIND)


def first_judges_disagree(tx: Tx, pair_pk: int) -> bool:
    """Whether the pair's next label is one that was asked for because others disagreed."""
    return tx.settings.tiebreak and bool(tx.execute(_DISAGREE, pair=pair_pk, **rule(tx)).scalar())


def lock(tx: Tx, pairs: Collection[Any]) -> None:
    """Locks rows that have a `pk` and a `query_pk`. Their queries too, as an order may move within them."""
    tx.lock(t.query, {pair.query_pk for pair in pairs})
    tx.lock(t.pair, {pair.pk for pair in pairs})


def _take_back(tx: Tx, overbooked: Collection[Any]) -> None:
    """Withdraws the newest reservations of pairs that no longer need them, so nobody works for nothing."""
    free = {row.pair_pk: row.free for row in overbooked}
    for row in overbooked:
        if free[row.pair_pk] < 0:
            free[row.pair_pk] += 1
            tx.execute(t.reservation.delete().where(t.reservation.c.pk == row.pk))
            tx.update(t.pair, row.pair_pk, free=free[row.pair_pk])


def rule(tx: Tx) -> dict[str, int | bool]:
    settings = tx.settings
    return {
        "judges": settings.judges_per_pair,
        "overlap": round(settings.overlap * DRAWS),
        "tiebreak": settings.tiebreak,
        "whole_pool": settings.order == "pool",
    }
