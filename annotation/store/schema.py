"""Opens a database at the current schema, migrating it if it is older."""

import shutil
import tempfile
import weakref
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from annotation.advice import Advice
from annotation.errors import NotFoundError, StorageError
from annotation.store import files
from annotation.store.backup import back_up
from annotation.store.database import Database
from annotation.store.engines import file_of
from annotation.store.migrations import migrate, revisions


def open_database(location: str | Path, *, create: bool = True) -> Database:
    path = file_of(location)
    if path and files.is_read_only(path):
        return _open_read_only(path)
    if path and not path.exists():
        if not create:
            raise NotFoundError(
                f"There is no database at {path}. Create a project to start one, or name another database.",
                advice=[Advice("create NAME"), Advice(db="PATH_OR_URL")],
            )
        with suppress(OSError):  # Another process was quicker, or opening it says what is wrong.
            files.create_private(path.resolve())
    database = Database(location, admit=partial(_admit, path or location))
    _bring_up_to_date(database, _revision(database))
    return database


def _bring_up_to_date(database: Database, found: str | None) -> None:
    if found != revisions()[-1]:
        if found:
            back_up(database)
        migrate(database)


def _admit(location: str | Path) -> None:
    """Readies a backup that was put in the place of an open database."""
    with closing(Database(location)) as database:
        found = _revision(database)
        if found is None:
            raise StorageError(f"The database {database.name} is empty. Restore a backup to that path.")
        _bring_up_to_date(database, found)


def _open_read_only(path: Path) -> Database:
    database = Database(path, read_only=True)
    if _revision(database) == revisions()[-1]:
        return database
    # It cannot be upgraded where it is, so a copy is, which lasts as long as it is in use.
    database.close()
    copy = Path(tempfile.mkdtemp(prefix="annotation-")) / path.name
    database = Database(copy, read_only=True)
    database.name = str(path)
    weakref.finalize(database, shutil.rmtree, copy.parent, ignore_errors=True)
    with closing(Database(shutil.copyfile(path, copy))) as upgraded:
        migrate(upgraded)
    return database


def _revision(database: Database) -> str | None:
    """None for an empty database. One that this version cannot read is refused."""
    with database.read() as connection:
        names = inspect(connection).get_table_names()
        if not names:
            _check_encoding(connection, database.name)
            return None
        if not {"alembic_version", "judgment"} <= set(names):
            raise StorageError(f"{database.name} is another program's database. It was left untouched.")
        found: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    if found not in revisions():
        raise StorageError(
            f"The database {database.name} was made by a newer version of annotation. "
            "It was left untouched. Upgrade annotation to open it."
        )
    return found


def _check_encoding(connection: Connection, name: str) -> None:
    """SQL_ASCII stores whatever bytes it is given, so it holds any text too."""
    if connection.dialect.name == "postgresql":
        encoding = connection.scalar(text("SHOW server_encoding"))
        if encoding not in ("UTF8", "SQL_ASCII"):
            raise StorageError(
                f"The database {name} has the encoding {encoding}, which cannot hold all text. "
                "Create one with ENCODING 'UTF8'."
            )
