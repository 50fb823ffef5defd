"""The judges of a project. Nothing here deletes a label."""

import secrets
from collections.abc import Collection, Sequence

import polars as pl
from sqlalchemy import bindparam, select

from annotation.advice import Advice
from annotation.errors import InputError, NotFoundError
from annotation.judging.stored import asking, keepers, reservations
from annotation.settings import clean_name
from annotation.store import bulk
from annotation.store.database import Database
from annotation.store.tables import JudgeRow, ProjectRow
from annotation.store.transactions import PROJECT, ProjectStore, Transaction

ROLES = ("judge", "lead", "viewer")
OWNER = "lead"
"""The name under which whoever runs the server judges and reviews."""

_ALL = select(JudgeRow).where(JudgeRow.project_pk == PROJECT).order_by(JudgeRow.pk)
_NAMES = select(JudgeRow.name).where(JudgeRow.project_pk == PROJECT)
_NAMED = _ALL.where(JudgeRow.name == bindparam("name"))
_NAMED_LOCKED = _NAMED.with_for_update(key_share=True)


def everyone(tx: Transaction) -> list[JudgeRow]:
    """Removed and left-out people included."""
    return tx.rows(_ALL)


def find(tx: Transaction, name: str) -> JudgeRow | None:
    """The judge's row, locked if `tx` writes. "Ann" and "ann" are one person, who must not judge a pair twice."""
    name = clean_name(name, "judge")
    if row := tx.row(_NAMED if tx.mode == "read" else _NAMED_LOCKED, name=name):
        return row
    spelled = next(
        (each for each in tx.execute(_NAMES).scalars() if each.casefold() == name.casefold()), None
    )
    return find(tx, spelled) if spelled else None


def get(tx: Transaction, name: str) -> JudgeRow:
    if row := find(tx, name):
        return row
    raise NotFoundError(f'There is no judge "{name}" in this project.')


def ensure(tx: Transaction, name: str, role: str = "judge") -> JudgeRow:
    """Like `get`, but a new name becomes a judge."""
    if row := find(tx, name):
        return row
    tx.lock(ProjectRow, [tx.project_pk])
    if not find(tx, name):
        tx.insert(JudgeRow, name=clean_name(name, "judge"), uid=secrets.token_hex(16), role=check_role(role))
    return get(tx, name)


def ensure_judging(tx: Transaction, name: str) -> JudgeRow:
    """Like `ensure`, for someone who is about to take or label a pair."""
    judge = ensure(tx, name)
    if judge.role == "viewer":
        raise InputError(
            f'"{judge.name}" is a viewer. Viewers see the results, but cannot judge.',
            advice=[Advice("team --make-judge NAME")],
        )
    return judge


def ensure_all(tx: Transaction, names: Sequence[str]) -> dict[str, int]:
    """Each name's key, with all the new judges added at once. Inside `ProjectStore.change`."""

    def team() -> dict[str, int]:
        return {name.casefold(): pk for name, pk in tx.execute(_NAMES.add_columns(JudgeRow.pk))}

    cleaned, known = {name: clean_name(name, "judge") for name in names}, team()
    new: dict[str, str] = {}
    for name in cleaned.values():
        if name.casefold() not in known:
            new.setdefault(name.casefold(), name)
    if new:
        rows = pl.DataFrame({"name": list(new.values()), "uid": [secrets.token_hex(16) for _ in new]})
        bulk.insert(tx.connection, JudgeRow.__table__, rows, project_pk=tx.project_pk)
        known = team()
    return {name: known[clean.casefold()] for name, clean in cleaned.items()}


def uids(database: Database, name: str, project_pks: Collection[int]) -> dict[int, str]:
    """By project, what names the outbox of the person with this name."""
    rows = select(JudgeRow.project_pk, JudgeRow.name, JudgeRow.uid).where(
        JudgeRow.project_pk.in_(project_pks)
    )
    with database.read() as connection:
        return {
            pk: uid for pk, spelled, uid in connection.execute(rows) if spelled.casefold() == name.casefold()
        }


def is_owner(judge: JudgeRow) -> bool:
    return judge.name.casefold() == OWNER


def may_take_pairs(judge: JudgeRow) -> bool:
    return not (judge.removed or judge.left_out or judge.role == "viewer")


def check_role(role: str) -> str:
    if role not in ROLES:
        raise InputError(f'Unknown role "{role}". Use {", ".join(ROLES[:-1])} or {ROLES[-1]}.')
    return role


def set_role(store: ProjectStore, name: str, role: str) -> None:
    with store.write() as tx:
        judge = get(tx, name)
        if is_owner(judge) and check_role(role) != "lead":
            raise InputError(f'"{judge.name}" runs the server, and is always a lead of every project.')
        give_role(tx, judge, role)


def give_role(tx: Transaction, judge: JudgeRow, role: str) -> None:
    """A new viewer's pairs go back to the queue. The labels that they gave before stay and count."""
    tx.update(JudgeRow, judge.pk, role=check_role(role))
    if role == "viewer":
        tx.update(JudgeRow, judge.pk, lease_until=0)
        reservations.release(tx, [judge.pk])


def leave_out(store: ProjectStore, name: str, left_out: bool = True) -> None:
    """Stops the judge's labels from counting, and returns their pairs to the queue; or undoes that."""
    with store.change() as tx:
        judge = get(tx, name)
        if judge.left_out != left_out:
            tx.settings.require_open()
        tx.update(JudgeRow, judge.pk, left_out=left_out)
        reservations.release(tx, [judge.pk])
        if judge.left_out and not left_out:
            keepers.adopt(tx, judge.pk)
        asking.after_change(tx)
    asking.plan(store)
