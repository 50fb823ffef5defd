"""Turns the drivers' complaints about the database itself into messages that say what to do."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from annotation.errors import BusyError, StorageError

BUSY = "is locked by another writer. Nothing was changed. Try again when that writer has finished."
_FULL = "cannot be written because the disk is full. Nothing was changed. Free some space and try again."
_DAMAGED = "is damaged, or is not an annotation database. Restore it from a backup."
_DENIED = "cannot be opened for writing. Check that its folder exists and that you may write there."

_SQLITE = {
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_LOCKED: BUSY,
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: "could not be read or written: the disk is full or failing. Nothing was changed.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: _DAMAGED,
    sqlite3.SQLITE_CANTOPEN: _DENIED,
    sqlite3.SQLITE_READONLY: _DENIED,
}
_POSTGRESQL = {
    "55P03": BUSY,
    "40P01": BUSY,
    "53100": _FULL,
    "42501": "does not allow this. Check the privileges of the PostgreSQL user in its address.",
    "XX001": _DAMAGED,
    "22P05": "has an encoding that cannot hold this text. Copy it into a database with ENCODING 'UTF8'.",
}


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Raises `StorageError` for a fault of the database called `name`, and lets faults of the program pass."""
    try:
        yield
    except Exception as error:
        problem = _problem(error.orig if isinstance(error, DBAPIError) else error)
        if problem is None:
            raise
        raise (BusyError if problem == BUSY else StorageError)(f"The database {name} {problem}") from error


def _problem(error: BaseException | None) -> str | None:
    if isinstance(error, PoolTimeout):
        return BUSY
    if isinstance(error, sqlite3.Error):
        return _SQLITE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
    if known := _POSTGRESQL.get(getattr(error, "sqlstate", "")):
        return known
    # By name, because psycopg is optional.
    if any(kind.__name__ == "OperationalError" for kind in type(error).__mro__):
        return f"cannot be reached: {str(error).splitlines()[0]}"
    return None
