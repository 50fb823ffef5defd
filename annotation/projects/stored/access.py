"""Who gets in: single-use links, and the sign-ins that they turn into.

A link admits one person to one project, so inviting a name never opens that name's other projects.
A browser that follows several links to the same name holds them all under one cookie.
"""

import hashlib
import hmac
import secrets
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urlsplit

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from annotation import clock
from annotation.advice import Advice
from annotation.errors import InputError
from annotation.judging.stored import judges, reservations
from annotation.store.database import Database
from annotation.store.tables import CredentialRow, JudgeRow, WorkspaceRow
from annotation.store.transactions import ProjectStore, Transaction

LINK_LIFE = 7 * clock.DAY
SIGN_IN_LIFE = 90 * clock.DAY
DEFAULT_URL = "http://127.0.0.1:8501"

_VALID = (
    select(
        CredentialRow.pk,
        CredentialRow.judge_pk,
        func.coalesce(JudgeRow.name, judges.OWNER),
        JudgeRow.role,
        JudgeRow.project_pk,
    )
    .outerjoin_from(CredentialRow, JudgeRow)
    .where(
        CredentialRow.digest == bindparam("digest"),
        CredentialRow.kind == bindparam("kind"),
        CredentialRow.expires_at > bindparam("now"),
    )
    .order_by(CredentialRow.pk)
)


class _Credential(NamedTuple):
    """Without a judge, it is that of whoever runs the server, and has no role or project."""

    pk: int
    judge_pk: int | None
    name: str
    role: str
    project_pk: int


@dataclass(frozen=True)
class Visitor:
    name: str
    owner: bool
    """Runs the server, and so leads every project."""
    roles: dict[int, str]
    """By project's key, the most recently joined last."""

    def role(self, project_pk: int) -> str | None:
        return "lead" if self.owner else self.roles.get(project_pk)

    @property
    def leads(self) -> bool:
        return self.owner or "lead" in self.roles.values()

    @property
    def sees_results(self) -> bool:
        """Of some project."""
        return self.leads or "viewer" in self.roles.values()


def invite(
    store: ProjectStore, name: str, role: str | None = None, url: str | None = None, new: bool = False
) -> str:
    """A link for this person. Without a role, a new name is a judge and a known one stays what it was."""
    with store.write() as tx:
        address = _address(tx.connection, url)
        known = judges.find(tx, name)
        judge = known or judges.ensure(tx, name)
        if judges.is_owner(judge) and (new or (role or judge.role) != "lead"):
            raise InputError(f'"{judges.OWNER}" is the name of whoever runs the server. Choose another.')
        if new and (known or judge.invited):  # On PostgreSQL, another lead may have been just ahead.
            raise InputError(
                f'"{judge.name}" is on the team already. Give a new person another name, '
                f"or make a new link for {judge.name}.",
            )
        if judge.role == "lead" and role in ("judge", "viewer"):
            raise InputError(
                f'"{judge.name}" is a lead of this project, and a new link does not take that away.',
                advice=[Advice(f"team --make-{role} NAME")],
            )
        judges.give_role(tx, judge, role or judge.role)
        tx.update(JudgeRow, judge.pk, invited=True, removed=False)
        return _link(tx.connection, judge.pk, address)


def sign_out_judge(store: ProjectStore, name: str, *, remove: bool = False) -> None:
    """Ends the judge's sign-ins and unused links and frees their pairs. A new invitation undoes a removal."""
    with store.write() as tx:
        judge = judges.get(tx, name)
        if judges.is_owner(judge) and not judge.invited:
            raise InputError(
                f'"{judge.name}" runs the server, and cannot be signed out of one project or removed from it.',
                advice=[Advice("link --revoke")],
            )
        tx.execute(delete(CredentialRow).where(CredentialRow.judge_pk == judge.pk))
        tx.update(JudgeRow, judge.pk, removed=remove or judge.removed, lease_until=0)
        reservations.release(tx, [judge.pk])


def credentials(tx: Transaction) -> set[tuple[int | None, str]]:
    """The judge and the kind of each valid link and sign-in."""
    valid = select(CredentialRow.judge_pk, CredentialRow.kind).where(CredentialRow.expires_at > clock.now())
    return {(judge_pk, kind) for judge_pk, kind in tx.execute(valid)}


def check_url(url: str) -> str:
    try:
        parts = urlsplit(url.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or parts.path.strip("/") or parts.query or parts.fragment or parts.username:
        raise InputError(f'"{url}" is not an address such as https://judging.example.org, with no path.')
    return f"{parts.scheme}://{parts.netloc.lower()}"


class Access:
    """A database's links and sign-ins, as a server needs them."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def invite_owner(self, url: str | None = None) -> str:
        """A link that leads every project, for whoever has the shell."""
        with self._database.write() as connection:
            return _link(connection, None, _address(connection, url))

    def sign_out_owner(self) -> None:
        """Ends all sign-ins and unused links that `invite_owner` has led to."""
        with self._database.write() as connection:
            connection.execute(delete(CredentialRow).where(CredentialRow.judge_pk.is_(None)))

    def remember_address(self, url: str) -> None:
        with self._database.write() as connection:
            connection.execute(update(WorkspaceRow).values(url=check_url(url)))

    def database_uid(self) -> str:
        with self._database.read() as connection:
            return connection.execute(select(WorkspaceRow.uid)).scalar_one()

    def invited(self, link_token: str) -> Visitor | None:
        """Whom a link is for. Looking does not use it up."""
        with self._database.read() as connection:
            return _visitor(_rows(connection, "link", link_token))

    def visitor(self, token: str | None) -> Visitor | None:
        with self._database.read() as connection:
            return _visitor(_rows(connection, "sign-in", token))

    def sign_in(
        self, link_token: str, old_token: str | None = None, browser: str | None = None
    ) -> str | None:
        """Uses up the link and returns the browser's new secret, or None if the link is no good.

        `browser` is a secret that it got with the link's page. With that it can ask again and get the same
        answer: after a double click, it never sees the first.
        """
        token = hmac.new(
            _digest(browser or secrets.token_hex()).encode(), link_token.encode(errors="replace"), "sha256"
        ).hexdigest()
        with self._database.write() as connection:
            link = _rows(connection, "link", link_token)
            # Of two browsers that race for one link, only one deletes it.
            if (
                not link
                or not connection.execute(
                    delete(CredentialRow).where(CredentialRow.pk == link[0].pk)
                ).rowcount
            ):
                return token if _rows(connection, "sign-in", token) else None
            for row in _rows(connection, "sign-in", old_token):
                this = CredentialRow.pk == row.pk
                same_person = row.name.casefold() == link[0].name.casefold()
                kept = update(CredentialRow).where(this).values(digest=_digest(token))
                connection.execute(kept if same_person else delete(CredentialRow).where(this))
            _add(connection, "sign-in", token, link[0].judge_pk, SIGN_IN_LIFE)
            return token

    def sign_out(self, token: str) -> None:
        with self._database.write() as connection:
            connection.execute(delete(CredentialRow).where(CredentialRow.digest == _digest(token)))

    def admit_as_lead(self, project_key: int, name: str, token: str) -> None:
        """Makes the signed-in person who has just created a project its lead."""
        with ProjectStore(self._database, project_key).write() as tx:
            judge = judges.ensure(tx, name)
            tx.update(JudgeRow, judge.pk, role="lead", invited=True, removed=False)
            _add(tx.connection, "sign-in", token, judge.pk, SIGN_IN_LIFE)


def _link(connection: Connection, judge_pk: int | None, address: str) -> str:
    connection.execute(delete(CredentialRow).where(CredentialRow.expires_at < clock.now()))
    token = secrets.token_urlsafe(24)
    _add(connection, "link", token, judge_pk, LINK_LIFE)
    return f"{address}/sign-in/{token}"


def _address(connection: Connection, url: str | None) -> str:
    return check_url(url or connection.scalar(select(WorkspaceRow.url)) or DEFAULT_URL)


def _add(connection: Connection, kind: str, token: str, judge_pk: int | None, life: int) -> None:
    row = {"kind": kind, "digest": _digest(token), "judge_pk": judge_pk, "expires_at": clock.now() + life}
    connection.execute(insert(CredentialRow), row)


def _rows(connection: Connection, kind: str, token: str | None) -> list[_Credential]:
    return [
        _Credential(*row)
        for row in connection.execute(
            _VALID, {"digest": _digest(token or ""), "kind": kind, "now": clock.now()}
        )
    ]


def _visitor(rows: list[_Credential]) -> Visitor | None:
    if not rows:
        return None
    roles = {row.project_pk: row.role for row in rows if row.judge_pk}
    return Visitor(rows[-1].name, any(row.judge_pk is None for row in rows), roles)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
