"""Who may be given a pair, in SQL. A statement that uses `may_take` takes `values`.

An assigned query goes only to its assignees. Under `same_judges`, its first keeper also gets all of its pairs, the
next ones those that have a seat for them, and one more the tie-breaks. Anyone else ranks after the keepers.

The subqueries give one value each. Of an EXISTS under an OR, PostgreSQL may hash the whole table.
"""

from sqlalchemy import (
    Boolean,
    ColumnElement,
    Integer,
    SQLColumnExpression,
    and_,
    bindparam,
    case,
    func,
    select,
)
from sqlalchemy.orm import aliased

from annotation.judging.stored import seat_rule
from annotation.settings import Settings
from annotation.store.tables import AssigneeRow, JudgeRow, JudgmentRow, KeeperRow, PairRow

_assignee, _keeper, _own = aliased(AssigneeRow), aliased(KeeperRow), aliased(KeeperRow)
_AFTER_ALL_KEYS = 2**31 - 1

TAKES_PAIRS = and_(~JudgeRow.removed, ~JudgeRow.left_out, JudgeRow.role != "viewer")
IS_ASSIGNED = (
    select(func.count()).where(_assignee.query_pk == PairRow.query_pk).correlate_except(_assignee)
).scalar_subquery() > 0
"""The pair's query is assigned to somebody."""


def assignments_allow(
    judge_pk: SQLColumnExpression[int], query_pk: SQLColumnExpression[int] = PairRow.query_pk
) -> ColumnElement[bool]:
    """The query is assigned to this judge, or to nobody."""
    is_theirs = select(func.max(case((_assignee.judge_pk == judge_pk, 1), else_=0)))
    of_query = is_theirs.where(_assignee.query_pk == query_pk).correlate_except(_assignee)
    return func.coalesce(of_query.scalar_subquery(), 1) == 1


def may_take(judge_pk: SQLColumnExpression[int]) -> ColumnElement[bool]:
    own = select(_own.pk).where(_own.query_pk == PairRow.query_pk, _own.judge_pk == judge_pk)
    own_pk = func.coalesce(own.correlate_except(_own).scalar_subquery(), _AFTER_ALL_KEYS)
    before = select(func.count()).where(_keeper.query_pk == PairRow.query_pk, _keeper.pk < own_pk)
    rank = before.correlate_except(_keeper).scalar_subquery()
    seats = select(seat_rule.WITH_TIEBREAK).where(seat_rule.COUNTED).correlate_except(JudgmentRow)
    has_seat = case(
        (~bindparam("same_judges", type_=Boolean), True),
        (rank < seat_rule.SEATS, True),
        (~bindparam("tiebreak", type_=Boolean), False),
        else_=rank < seats.scalar_subquery(),
    )
    return and_(assignments_allow(judge_pk), has_seat)


MAY_TAKE = may_take(bindparam("judge", type_=Integer))


def values(settings: Settings) -> dict[str, int | bool]:
    return seat_rule.values(settings) | {"same_judges": settings.same_judges}
