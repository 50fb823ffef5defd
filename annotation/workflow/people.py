"""The judges of a project. Nothing here deletes a label."""

import secrets
from typing import Any

from sqlalchemy import bindparam, select

from annotation.errors import InputError, NotFoundError
from annotation.store import tables as t
from annotation.workflow.queueing import refresh, reservations
from annotation.workflow.scope import PROJECT, Scope, Tx
from annotation.workflow.settings import clean_name

ROLES = ("judge", "lead")
OWNER = "lead"
"""The name under which whoever runs the server judges and reviews."""

_ALL = select(t.judge).where(t.judge.c.project_pk == PROJECT).order_by(t.judge.c.pk)
_NAMED = _ALL.where(t.judge.c.name == bindparam("name"))
_NAMED_LOCKED = _NAMED.with_for_update(key_share=True)


def everyone(tx: Tx) -> list[Any]:
    """The rows of the table `judge`, removed and left-out people included."""
    return list(tx.execute(_ALL))


def find(tx: Tx, name: str) -> Any | None:
    """The judge's row, locked if `tx` writes. "Ann" and "ann" are one person, lest she judge a pair twice."""
    name = clean_name(name, "judge")
    if row := tx.execute(_NAMED if tx.mode == "read" else _NAMED_LOCKED, name=name).first():
        return row
    spelled = next((row.name for row in everyone(tx) if row.name.casefold() == name.casefold()), None)
    return find(tx, spelled) if spelled else None


def get(tx: Tx, name: str) -> Any:
    if row := find(tx, name):
        return row
    raise NotFoundError(f'There is no judge "{name}" in this project.')


def ensure(tx: Tx, name: str, role: str = "judge") -> Any:
    """Like `get`, but a new name becomes a judge."""
    if row := find(tx, name):
        return row
    tx.lock(t.project, [tx.project_pk])
    if not find(tx, name):
        tx.insert(t.judge, name=clean_name(name, "judge"), uid=secrets.token_hex(16), role=check_role(role))
    return get(tx, name)


def check_role(role: str) -> str:
    if role not in ROLES:
        raise InputError(f'Unknown role "{role}". Use {" or ".join(ROLES)}.')
    return role


def set_role(scope: Scope, name: str, role: str) -> None:
    with scope.write() as tx:
        tx.update(t.judge, get(tx, name).pk, role=check_role(role))


def sign_out(scope: Scope, name: str, *, remove: bool = False) -> None:
    """Ends the judge's sign-ins and unused links and frees their pairs. A new invitation undoes a removal."""
    with scope.write() as tx:
        judge = get(tx, name)
        tx.execute(t.credential.delete().where(t.credential.c.judge_pk == judge.pk))
        tx.update(t.judge, judge.pk, invited=False, removed=remove or judge.removed, lease_until=0)
        reservations.release(tx, [judge.pk])


def leave_out(scope: Scope, name: str, left_out: bool = True) -> None:
    """Stops the judge's labels from counting, and returns their pairs to the queue; or undoes that."""
    with scope.change() as tx:
        judge = get(tx, name)
        tx.update(t.judge, judge.pk, left_out=left_out)
        reservations.release(tx, [judge.pk])
        refresh.after_change(tx)
