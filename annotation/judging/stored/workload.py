"""How much is left to judge, and who is there to do it."""

from sqlalchemy import bindparam, func, select, true, union_all
from sqlalchemy.orm import aliased

from annotation import clock
from annotation.judging.stored import eligibility, seats
from annotation.store import conditions
from annotation.store.tables import (
    AssigneeRow,
    CredentialRow,
    JudgeRow,
    JudgmentRow,
    PairRow,
    ReservationRow,
)
from annotation.store.transactions import PROJECT, Transaction

_open = PairRow.project_pk == PROJECT, seats.OPEN
_others = JudgeRow.project_pk == PROJECT, JudgeRow.pk != bindparam("judge"), ~JudgeRow.left_out
_active = JudgeRow.lease_until > bindparam("now")
_can_come = JudgeRow.pk.in_(select(CredentialRow.judge_pk)) & (JudgeRow.role != "viewer")
_TEAM = select(func.count().filter(_active), func.count().filter(~_active, _can_come)).where(*_others)
_FREE = select(func.sum(PairRow.free)).where(*_open)
_FIRST_FREE = select(func.sum(select(PairRow.free).where(*_open).limit(bindparam("count")).subquery().c.free))
_RESERVED = select(func.count()).where(
    ReservationRow.project_pk == PROJECT, ReservationRow.purpose == "regular"
)
_AT_WORK = select(JudgeRow.pk).where(JudgeRow.project_pk == PROJECT, eligibility.TAKES_PAIRS, _active)
_theirs = conditions.NEW_TO_JUDGE, eligibility.MAY_TAKE
_STOCK = select(func.count()).select_from(
    select(PairRow.pk).where(*_open, *_theirs).limit(bindparam("count")).subquery()
)
_SAMPLE = 500
_BARRED = select(
    func.count().filter(~eligibility.assignments_allow(bindparam("judge"))),
    func.count().filter(~eligibility.MAY_TAKE),
).where(
    PairRow.pk.in_(
        union_all(
            select(select(PairRow.pk).where(*_open).limit(_SAMPLE).subquery()),
            select(ReservationRow.pair_pk).where(ReservationRow.project_pk == PROJECT),
        )
    ),
    conditions.NEW_TO_JUDGE,
)


def labels_needed(tx: Transaction) -> int:
    """To finish what is asked for now."""
    return (tx.execute(_FREE).scalar() or 0) + reserved_seats(tx)


def free_seats(tx: Transaction, pairs: int) -> int:
    """Of so many open pairs at most, so that the cost does not grow with the project."""
    return tx.execute(_FIRST_FREE, count=pairs).scalar() or 0


def reserved_seats(tx: Transaction) -> int:
    return tx.execute(_RESERVED).scalar_one()


def colleagues(tx: Transaction, judge_pk: int) -> tuple[int, int]:
    """How many others are at work, and how many are invited but not here."""
    present, awaited = tx.execute(_TEAM, judge=judge_pk, now=clock.now()).one()
    return present, awaited


def left_for(tx: Transaction, judge_pk: int) -> int:
    """The pairs that the judge holds or could still take."""
    # Starting from the judge's own rows keeps this from walking through the project.
    still_open = PairRow.free + 0 > 0
    judged = JudgmentRow.judge_pk == judge_pk, JudgmentRow.pair_pk == PairRow.pk, conditions.CURRENT_JUDGMENT
    held = ReservationRow.judge_pk == judge_pk, ReservationRow.pair_pk == PairRow.pk
    theirs = eligibility.MAY_TAKE if is_divided(tx) else true()
    values = {"judge": judge_pk, **eligibility.values(tx.settings)}
    return (
        tx.count(*_open, theirs, **values)
        - tx.count(*judged, still_open, theirs, **values)
        + tx.count(*held, ~(still_open & theirs), **values)
    )


def others_hold_work_for(tx: Transaction, judge_pk: int) -> bool:
    held = aliased(ReservationRow)
    return tx.exists(
        held.project_pk == PROJECT,
        held.pair_pk == PairRow.pk,
        conditions.NEW_TO_JUDGE,
        eligibility.MAY_TAKE,
        judge=judge_pk,
        **eligibility.values(tx.settings),
    )


def is_divided(tx: Transaction) -> bool:
    """Whether some queries may be only for some judges."""
    return tx.settings.same_judges or tx.exists(AssigneeRow.project_pk == PROJECT)


def could_be_asked_more(tx: Transaction, judge_pk: int) -> bool:
    """False if all that an order has yet to ask for is for other judges."""
    unasked = PairRow.project_pk == PROJECT, conditions.UNASKED
    values = {"judge": judge_pk, **eligibility.values(tx.settings)}
    return not is_divided(tx) or tx.exists(*unasked, eligibility.MAY_TAKE, **values)


def someone_runs_short(tx: Transaction, enough: int) -> bool:
    """Whether a judge at work needs another round, however many open pairs wait for other judges."""
    values = {"count": enough, **eligibility.values(tx.settings)}
    return is_divided(tx) and any(
        tx.execute(_STOCK, judge=judge_pk, **values).scalar_one() < enough
        and could_be_asked_more(tx, judge_pk)
        for judge_pk in tx.execute(_AT_WORK, now=clock.now()).scalars().all()
    )


def why_left_to_others(tx: Transaction, judge_pk: int) -> str | None:
    """For a judge who got no pair although some are open, unless that is because they have judged those."""
    values = {"judge": judge_pk, **eligibility.values(tx.settings)}
    not_assigned, not_theirs = tx.execute(_BARRED, **values).one()
    if not_assigned:
        return (
            "The remaining queries are assigned to other judges. "
            "If the lead assigns some to you, they will appear here."
        )
    if not_theirs:
        return (
            "Each query stays with the judges who began it. Other judges have begun all the remaining queries. "
            "If the lead moves some to you, they will appear here."
        )
    return None
