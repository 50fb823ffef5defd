"""Stores what judges say. Rows are only appended: a correction or an undo is a new one."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Integer, bindparam, select

from annotation.errors import AnnotationError
from annotation.store import tables as t
from annotation.workflow import people, standing
from annotation.workflow.actions import Action, admit
from annotation.workflow.queueing import refresh, reservations, seats
from annotation.workflow.scope import Scope, Tx

KINDS = {"label": True, "cannot": False, "skip": False, "undo": False}

_judge, _pair = bindparam("judge", type_=Integer), bindparam("pair", type_=Integer)
_RESENT = select(t.judgment.c.pk).where(t.judgment.c.judge_pk == _judge, t.judgment.c.uid == bindparam("uid"))
_PREVIOUS = select(t.judgment.c.kind, t.judgment.c.purpose, t.judgment.c.made_at).where(
    t.judgment.c.pair_pk == _pair, t.judgment.c.judge_pk == _judge, standing.LATEST_JUDGMENT
)
_UNRESERVE = (
    t.reservation.delete()
    .where(t.reservation.c.pair_pk == _pair, t.reservation.c.judge_pk == _judge)
    .returning(t.reservation.c.purpose)
)


def record(scope: Scope, name: str, action: Action) -> None:
    """Returns once the action is committed."""
    with scope.write() as tx:
        for error in store(tx, people.ensure(tx, name), [action]).values():
            raise error


def store(tx: Tx, judge: Any, actions: Sequence[Action]) -> dict[int, AnnotationError]:
    """Stores the actions in order, reserved or not. Returns those that it refused, by position."""
    admitted, refused = admit(tx, actions, KINDS)
    for action, pair in admitted:
        if not tx.execute(_RESENT, judge=judge.pk, uid=action.uid).first():
            _append(tx, judge.pk, pair, action)
    refresh.after_answers(tx, [pair for _, pair in admitted])
    reservations.renew(tx, judge.pk)
    return refused


def _append(tx: Tx, judge_pk: int, pair: Any, action: Action) -> None:
    previous = tx.execute(_PREVIOUS, judge=judge_pk, pair=pair.pk).first()
    answered = previous is not None and previous.kind in ("label", "cannot")
    if action.kind == "skip" and answered:  # From a second tab. "Later" must not wipe out an answer.
        return
    made_at = action.time_after(previous)
    if previous is not None and previous.kind == "skip":  # Nor may it by arriving first.
        made_at = max(made_at, previous.made_at)
    counts = previous is None or made_at >= previous.made_at
    reserved_for = tx.execute(_UNRESERVE, judge=judge_pk, pair=pair.pk).scalar() if counts else None
    if previous is not None and (answered or previous.purpose == "practice"):
        purpose = previous.purpose
    elif reserved_for == "practice" or (action.practice and pair.gold):
        purpose = "practice"
    else:
        purpose = (
            "gold" if pair.gold else "tiebreak" if seats.first_judges_disagree(tx, pair.pk) else "regular"
        )
    tx.insert(
        t.judgment,
        pair_pk=pair.pk,
        judge_pk=judge_pk,
        kind=action.kind,
        label=action.label,
        purpose=purpose,
        spent_ms=action.spent_ms,
        made_at=made_at,
        uid=action.uid,
        note=action.note,
    )
    if action.kind == "undo" and counts:  # The judge is about to answer again, so keeps the seat.
        held_for = "regular" if purpose == "tiebreak" else purpose
        tx.insert(t.reservation, pair_pk=pair.pk, judge_pk=judge_pk, purpose=held_for)
