"""How much is left to judge, and who is there to do it."""

from sqlalchemy import bindparam, func, select
from sqlalchemy.orm import aliased

from annotation import clock
from annotation.judging.stored import seats
from annotation.store import conditions
from annotation.store.tables import CredentialRow, JudgeRow, JudgmentRow, PairRow, ReservationRow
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
    return tx.count(*_open) - tx.count(*judged, still_open) + tx.count(*held, ~still_open)


def others_hold_work_for(tx: Transaction, judge_pk: int) -> bool:
    held = aliased(ReservationRow)
    return tx.exists(
        held.project_pk == PROJECT, held.pair_pk == PairRow.pk, conditions.NEW_TO_JUDGE, judge=judge_pk
    )
