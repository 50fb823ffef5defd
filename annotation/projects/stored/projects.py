"""Creating, finding and changing projects."""

import tempfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select
from sqlalchemy.exc import IntegrityError

from annotation.advice import Advice
from annotation.errors import AnnotationError, InputError, NotFoundError
from annotation.settings import Settings
from annotation.store import settings as stored_settings
from annotation.store.database import Database
from annotation.store.tables import (
    AsideRow,
    DecisionRow,
    GuidelineRow,
    JudgmentRow,
    ModelLabelRow,
    ProjectRow,
    metadata,
)
from annotation.store.transactions import PROJECT, ProjectStore, Transaction, new_revision


class ProjectEntry(NamedTuple):
    key: int
    name: str
    archived: bool


def create(database: Database, settings: Settings) -> int:
    with database.write() as connection:
        return add(connection, settings)


def add(connection: Connection, settings: Settings) -> int:
    """Adds an empty project in the caller's transaction, and returns its key."""
    row = insert(ProjectRow).values(revision=new_revision(), **stored_settings.columns(settings))
    try:
        project_pk = connection.execute(row.returning(ProjectRow.pk)).scalar_one()
    except IntegrityError:
        raise _name_taken(settings.name) from None
    if settings.guidelines:
        connection.execute(insert(GuidelineRow).values(project_pk=project_pk, text=settings.guidelines))
    return project_pk


@contextmanager
def stand_in(settings: Settings) -> Iterator[ProjectStore]:
    """An empty project in a temporary database, on which to try an import."""
    with tempfile.TemporaryDirectory(prefix="annotation-", ignore_cleanup_errors=True) as folder:
        (path := Path(folder) / "empty.db").touch()
        with closing(Database(path)) as database:
            with database.write() as connection:
                metadata.create_all(connection)
                project_pk = add(connection, settings)
            yield ProjectStore(database, project_pk)


def remove_if_empty(store: ProjectStore) -> None:
    """For a project whose first import has failed. The foreign keys keep one that holds anything."""
    with suppress(IntegrityError, AnnotationError), store.write(alone=True) as tx:
        tx.execute(delete(GuidelineRow).where(GuidelineRow.project_pk == PROJECT))
        tx.execute(delete(ProjectRow).where(ProjectRow.pk == PROJECT))


def require_unused(database: Database, name: str) -> None:
    if any(entry.name == name for entry in listed(database)):
        raise _name_taken(name)


def save(tx: Transaction, settings: Settings) -> None:
    if settings.guidelines != tx.settings.guidelines:
        tx.insert(GuidelineRow, text=settings.guidelines)
    try:
        tx.update(ProjectRow, tx.project_pk, **stored_settings.columns(settings))
    except IntegrityError:
        raise _name_taken(settings.name) from None
    tx.settings = settings


def listed(database: Database) -> list[ProjectEntry]:
    with database.read() as connection:
        rows = select(ProjectRow.pk, ProjectRow.name, ProjectRow.archived).order_by(ProjectRow.pk)
        return [ProjectEntry(*row) for row in connection.execute(rows)]


def with_images(database: Database) -> list[int]:
    with database.read() as connection:
        return list(connection.scalars(select(ProjectRow.pk).where(ProjectRow.image_fields != "[]")))


def find(database: Database, name: str | None) -> int:
    """With no name, the only project that is not archived."""
    entries = listed(database)
    if not entries:
        raise NotFoundError("There is no project yet. Make one first.", advice=[Advice("create NAME")])
    if name is None:
        found = [entry for entry in entries if not entry.archived] or entries
    else:
        found = [entry for entry in entries if entry.name == name.strip()]
    known = f"The projects are: {', '.join(entry.name for entry in entries)}."
    if not found:
        raise NotFoundError(f'There is no project "{name}". {known}')
    if len(found) > 1:
        raise NotFoundError(f"Say which project. {known}", advice=[Advice(project="NAME")])
    return found[0].key


def has_labels(tx: Transaction) -> bool:
    tables = JudgmentRow, DecisionRow, ModelLabelRow, AsideRow
    return any(tx.exists(table.project_pk == PROJECT, table.label.is_not(None)) for table in tables)


def _name_taken(name: str) -> InputError:
    return InputError(f'There is already a project called "{name}". Choose another name.')
