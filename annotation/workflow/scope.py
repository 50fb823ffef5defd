"""One project in a database, and transactions on it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from threading import RLock
from typing import Any, Literal, TypeVar

from sqlalchemy import Connection, CursorResult, Executable, Table, bindparam, func, select

from annotation.store import tables as t
from annotation.store.database import PATIENCE_SECONDS, Database
from annotation.workflow import settings
from annotation.workflow.settings import Settings

T = TypeVar("T")

PROJECT = bindparam("project", type_=t.project.c.pk.type)
"""Stands for the project in a statement that is built once. `Tx.execute` fills it in."""

_REVISION = select(t.project.c.revision).where(t.project.c.pk == PROJECT)
_REVISE = t.project.update().where(t.project.c.pk == PROJECT).values(revision=t.project.c.revision + 1)


@dataclass(frozen=True)
class Scope:
    database: Database
    project_pk: int

    @contextmanager
    def read(self) -> Iterator[Tx]:
        """The project as it was at one moment."""
        with self.database.read() as connection:
            yield Tx(self, connection, "read")

    @contextmanager
    def write(self, patience: float = PATIENCE_SECONDS) -> Iterator[Tx]:
        """A small write, such as a label. On PostgreSQL many run at once and lock the rows they need."""
        with self.database.write(patience) as connection:
            self._lock(connection, "pg_advisory_xact_lock_shared")
            yield Tx(self, connection, "write")

    @contextmanager
    def change(self) -> Iterator[Tx]:
        """A change to the settings, texts, pool or runs. It has the project to itself."""
        with self.database.write() as connection:
            self._lock(connection, "pg_advisory_xact_lock")
            tx = Tx(self, connection, "change")
            tx.execute(_REVISE)
            yield tx

    def _lock(self, connection: Connection, function: str) -> None:
        if connection.dialect.name == "postgresql":
            connection.exec_driver_sql(f"SELECT {function}({self.project_pk})")


class Tx:
    """A transaction on one project."""

    def __init__(
        self, scope: Scope, connection: Connection, mode: Literal["read", "write", "change"]
    ) -> None:
        self.scope, self.connection, self.mode = scope, connection, mode
        self.project_pk = scope.project_pk
        self._counts: dict[Table, int] = {}

    def execute(self, statement: Executable, **values: Any) -> CursorResult[*tuple[Any, ...]]:
        """Runs a statement that names `PROJECT`, or any SELECT or DELETE."""
        return self.connection.execute(statement, {"project": self.project_pk, **values})

    def insert(self, table: Table, **values: Any) -> int:
        """Adds one row to the project and returns its key."""
        result: Any = self.connection.execute(table.insert(), {"project_pk": self.project_pk, **values})
        return int(result.inserted_primary_key.pk)

    def update(self, table: Table, pk: int, **values: Any) -> None:
        self.connection.execute(_update_one(table), {"row": pk, **values})

    @cached_property
    def revision(self) -> int:
        return int(self.execute(_REVISION).scalar_one())

    @cached_property
    def settings(self) -> Settings:
        return self.cached("settings", self.revision, lambda: settings.load(self.connection, self.project_pk))

    def count(self, table: Table) -> int:
        """The project's rows in a table. For a table that is only appended to, that is its version."""
        if self.mode != "read":
            raise RuntimeError("Reading a whole project is too slow to do under the write lock.")
        if table not in self._counts:
            rows = select(func.count()).where(table.c.project_pk == PROJECT)
            self._counts[table] = self.execute(rows).scalar_one()
        return self._counts[table]

    def cached(self, name: Hashable, version: Hashable, make: Callable[[], T]) -> T:
        """`make()`, or what it gave in this process when `version` was last the same. Do not alter the value."""
        memory, makers = _memory(self.scope)
        # Of two readers who need the same, one makes it and the other waits. A writer never waits here.
        with makers.setdefault(name, RLock()) if self.mode == "read" else nullcontext():
            known = memory.get(name)
            if known is None or known[0] != version:
                known = version, make()
                if self.mode != "change":  # A change may go on, or be rolled back, under the same revision.
                    memory[name] = known
        value: T = known[1]
        return value

    def last_cached(self, name: Hashable) -> Any:
        """What `cached` holds under this name, at whatever version, or None."""
        return _memory(self.scope)[0].get(name, (None, None))[1]

    def lock(self, table: Table, pks: Iterable[int]) -> None:
        """Waits for these rows. To rule out deadlock, take a judge's first, then queries', then pairs'."""
        if self.connection.dialect.name == "postgresql" and self.mode == "write":
            rows = select(table.c.pk).where(table.c.pk.in_(list(pks))).order_by(table.c.pk)
            self.execute(rows.with_for_update(key_share=True))


@lru_cache(maxsize=8)
def _memory(scope: Scope) -> tuple[dict[Hashable, tuple[Hashable, Any]], dict[Hashable, RLock]]:
    """Values with their versions, and a lock for the making of each."""
    return {}, {}


@cache
def _update_one(table: Table) -> Executable:
    return table.update().where(table.c.pk == bindparam("row"))
