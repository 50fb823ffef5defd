"""Stores a lead's decisions. They outrank the judges' labels and leave them as they are."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import bindparam, select

from annotation.errors import AnnotationError
from annotation.store import tables as t
from annotation.workflow import people, standing
from annotation.workflow.actions import Action, admit
from annotation.workflow.queueing import refresh
from annotation.workflow.scope import Scope, Tx

KINDS = {"review": True, "gold": True, "cannot": False, "undo": False}

_RESENT = select(t.decision.c.pk).where(
    t.decision.c.judge_pk == bindparam("judge"), t.decision.c.uid == bindparam("uid")
)
_PREVIOUS = select(t.decision.c.made_at).where(
    t.decision.c.pair_pk == bindparam("pair"), standing.LATEST_DECISION
)


def record(scope: Scope, name: str, actions: Sequence[Action]) -> None:
    """Stores all of the actions or none."""
    with scope.write() as tx:
        for error in store(tx, people.ensure(tx, name), actions).values():
            raise error


def store(tx: Tx, lead: Any, actions: Sequence[Action]) -> dict[int, AnnotationError]:
    """Stores the actions in order. Returns those that it refused, by position."""
    admitted, refused = admit(tx, actions, KINDS)
    for action, pair in admitted:
        if not tx.execute(_RESENT, judge=lead.pk, uid=action.uid).first():
            tx.insert(
                t.decision,
                pair_pk=pair.pk,
                judge_pk=lead.pk,
                kind=action.kind,
                label=action.label,
                made_at=action.time_after(tx.execute(_PREVIOUS, pair=pair.pk).first()),
                uid=action.uid,
                note=action.note,
            )
    refresh.after_answers(tx, [pair for _, pair in admitted])
    return refused
