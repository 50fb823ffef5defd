"""Runs the Alembic migrations in `versions/`, which are numbered 0001, 0002, …"""

import time
from pathlib import Path

from annotation.errors import BusyError
from annotation.store import faults
from annotation.store.database import PATIENCE_SECONDS, Database

MIGRATIONS = Path(__file__).parent


def revisions() -> list[str]:
    """Oldest first. Read from the files' names, since loading Alembic would slow every start."""
    return sorted(path.name.partition("_")[0] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def migrate(database: Database, revision: str = "head") -> None:
    from alembic import command
    from alembic.config import Config

    if database.path:
        _use_write_ahead_log(database)
    with database.write() as connection:
        if not database.path:  # Several servers may start at once; the later ones find nothing left to do.
            connection.exec_driver_sql("SELECT pg_advisory_xact_lock(0)")
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        command.upgrade(config, revision)


def _use_write_ahead_log(database: Database) -> None:
    # SQLite does not wait for this lock by itself, and two processes may be making the same file.
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            with faults.explained(database.name), database.engine.connect() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")
            return
        except BusyError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.05)
