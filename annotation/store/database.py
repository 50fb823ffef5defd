"""An open database, and the two kinds of transaction on it."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from annotation.errors import BusyError
from annotation.store import faults
from annotation.store.engines import SQLITE_WAIT_SECONDS, file_of, make_engine, parse_location
from annotation.store.files import FileWatch

PATIENCE_SECONDS = 45.0


class Database:
    """Use `annotation.store.schema.open_database`, which also brings the schema up to date."""

    def __init__(
        self, location: str | Path, *, read_only: bool = False, admit: Callable[[], None] = lambda: None
    ) -> None:
        """`read_only` is for a file that nobody writes to. `admit` readies a file that takes this one's place."""
        self.url = parse_location(location)
        self.path = file_of(location)
        # The query string may hold a password too.
        self.name = str(self.path or self.url.set(drivername="postgresql", query={}))
        self.engine = make_engine(self.url, read_only)
        self._files = FileWatch(self.path, self.engine, admit) if self.path else None
        self._turn = threading.Lock()

    def close(self) -> None:
        if self._files:
            self._files.close()
        else:
            self.engine.dispose()

    def _connect(self) -> AbstractContextManager[Connection]:
        return self._files.connect() if self._files else self.engine.connect()

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """Sees the database as it was at one moment, and holds up nobody."""
        with faults.explained(self.name), self._connect() as connection:
            connection.exec_driver_sql(
                "BEGIN" if self.path else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY"
            )
            yield connection

    @contextmanager
    def write(self, patience: float = PATIENCE_SECONDS, *, large: bool = False) -> Iterator[Connection]:
        """All or nothing. On SQLite it is the only writer; on PostgreSQL the caller locks what it needs."""
        deadline = time.monotonic() + patience
        with (
            faults.explained(self.name),
            self._take_turn(patience) if self.path else ExitStack() as turn,
            self._connect() as connection,
        ):
            if self.path:
                self._begin_immediately(connection, deadline)
            else:
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = {round(patience * 1000)}")
            yield connection
            # SQLite unlocks before it copies the log into the file. The others need not wait for that.
            if large:
                turn.close()
            connection.commit()
            if self._files:
                self._files.confirm()

    def _take_turn(self, patience: float) -> ExitStack:
        # Threads wake at once from this lock, where SQLite's own would have them sleep and poll.
        if not self._turn.acquire(timeout=patience):
            raise BusyError(f"The database {self.name} {faults.BUSY}")
        turn = ExitStack()
        turn.callback(self._turn.release)
        return turn

    def _begin_immediately(self, connection: Connection, deadline: float) -> None:
        # No timeout rescues a read that turns into a write, so a writer takes the lock before it reads.
        driver: Any = connection.connection.driver_connection
        driver.execute(f"PRAGMA busy_timeout = {max(1, round((deadline - time.monotonic()) * 1000))}")
        try:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        finally:
            driver.execute(f"PRAGMA busy_timeout = {SQLITE_WAIT_SECONDS * 1000}")
