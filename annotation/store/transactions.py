"""One project in a database, and transactions on it."""

from __future__ import annotations

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from typing import Any, Literal, TypeVar, TypeVarTuple, cast, overload

from sqlalchemy import (
    ColumnExpressionArgument,
    Connection,
    CursorResult,
    Executable,
    Integer,
    Select,
    bindparam,
    exists,
    func,
    select,
)

from annotation.errors import NotFoundError
from annotation.settings import Settings
from annotation.store import settings
from annotation.store.database import PATIENCE_SECONDS, Database
from annotation.store.tables import ProjectRow, Row

T = TypeVar("T")
R = TypeVar("R", bound=Row)
Columns = TypeVarTuple("Columns")

PROJECT = bindparam("project", type_=Integer)
"""Stands for the project in a statement that is built once. `Transaction.execute` fills it in."""

_REVISION = select(ProjectRow.revision).where(ProjectRow.pk == PROJECT)


def new_revision() -> int:
    """Small enough for JavaScript to hold exactly."""
    return secrets.randbits(52)


@dataclass(frozen=True)
class ProjectStore:
    database: Database
    project_pk: int

    @contextmanager
    def read(self) -> Iterator[Transaction]:
        """The project as it was at one moment."""
        with self.database.read() as connection:
            yield Transaction(self, connection, "read")

    @contextmanager
    def write(self, patience: float = PATIENCE_SECONDS, *, alone: bool = False) -> Iterator[Transaction]:
        """A small write, such as a label. On PostgreSQL many run at once and lock the rows they need.

        One that is `alone` has the project to itself, as a change has, but keeps the revision.
        """
        with self.database.write(patience) as connection:
            self._lock(connection, "pg_advisory_xact_lock" if alone else "pg_advisory_xact_lock_shared")
            yield Transaction(self, connection, "write")

    @contextmanager
    def change(self) -> Iterator[Transaction]:
        """A change to the settings, texts, pool or runs. It has the project to itself, and ends in a new revision."""
        with self.database.write(large=True) as connection:
            self._lock(connection, "pg_advisory_xact_lock")
            tx = Transaction(self, connection, "change")
            yield tx
            tx.update(ProjectRow, self.project_pk, revision=new_revision())

    def _lock(self, connection: Connection, function: str) -> None:
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql(f"SELECT {function}({self.project_pk})")


class Transaction:
    def __init__(
        self, store: ProjectStore, connection: Connection, mode: Literal["read", "write", "change"]
    ) -> None:
        self.store, self.connection, self.mode = store, connection, mode
        self.project_pk = store.project_pk
        self.values: dict[type, Any] = {}
        """The versioned values that this transaction has seen, by their class."""

    @cached_property
    def revision(self) -> int:
        return self._found(self.execute(_REVISION).scalar())

    @cached_property
    def settings(self) -> Settings:
        # Every label needs them. Only a change can be ahead of its revision.
        known = {} if self.mode == "change" else _settings_by_revision(self.store)
        found = known.get(self.revision)
        if found is None:
            found = self._found(settings.load(self.connection, self.project_pk))
            known.clear()
            known[self.revision] = found
        return found

    @overload
    def execute(self, statement: Select[*Columns], **values: object) -> CursorResult[*Columns]: ...
    @overload
    def execute(self, statement: Executable, **values: object) -> CursorResult[*tuple[Any, ...]]: ...
    def execute(self, statement: Executable, **values: object) -> CursorResult[*tuple[Any, ...]]:
        """Runs a statement that names `PROJECT`, or any SELECT or DELETE."""
        return self.connection.execute(statement, {"project": self.project_pk, **values})

    def rows(self, statement: Select[R], **values: object) -> list[R]:
        """The whole rows that a statement such as `select(JudgeRow)` finds. They are read-only."""
        # The driver's rows have the same attributes, and building a model costs as much as storing a label.
        return cast("list[R]", self.execute(statement, **values).all())

    def row(self, statement: Select[R], **values: object) -> R | None:
        return next(iter(self.rows(statement, **values)), None)

    def count(self, *where: ColumnExpressionArgument[bool], **values: object) -> int:
        return self.execute(select(func.count()).where(*where), **values).scalar_one()

    def exists(self, *where: ColumnExpressionArgument[bool], **values: object) -> bool:
        return bool(self.execute(select(exists().where(*where)), **values).scalar_one())

    def insert(self, table: type[Row], **values: object) -> int:
        """Adds one row to the project and returns its key."""
        added = self.connection.execute(_insert_one(table), {"project_pk": self.project_pk, **values})
        return int(added.scalar_one())

    def update(self, table: type[Row], pk: int, **values: object) -> None:
        self.connection.execute(_update_one(table), {"row": pk, **values})

    def lock(self, table: type[Row], pks: Iterable[int]) -> None:
        """Waits for these rows. To rule out deadlock, take a judge's first, then queries', then pairs'."""
        if self.connection.dialect.name == "postgresql" and self.mode == "write":
            rows = select(table.pk).where(table.pk.in_(list(pks))).order_by(table.pk)
            self.execute(rows.with_for_update(key_share=True))

    @staticmethod
    def _found(value: T | None) -> T:
        if value is None:
            raise NotFoundError("This project is no longer in the database.")
        return value


@lru_cache(maxsize=32)
def _settings_by_revision(store: ProjectStore) -> dict[int, Settings]:
    """Holds the last that were read."""
    return {}


@cache
def _insert_one(table: type[Row]) -> Executable:
    return table.__table__.insert().returning(table.__table__.c.pk)


@cache
def _update_one(table: type[Row]) -> Executable:
    return table.__table__.update().where(table.__table__.c.pk == bindparam("row"))
