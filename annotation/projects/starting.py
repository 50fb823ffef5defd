"""A new project from files, in one step. The files are checked before the project exists."""

from annotation.formats.request import ImportRequest, Progress
from annotation.importing import files, together
from annotation.importing.preview import ImportPreview
from annotation.judging.stored.judges import OWNER
from annotation.projects.stored import projects
from annotation.settings import Settings
from annotation.store.database import Database
from annotation.store.transactions import ProjectStore


def preview(settings: Settings, request: ImportRequest, progress: Progress) -> ImportPreview:
    with projects.stand_in(settings) as empty:
        return together.look(empty, files.read(empty, request, None, False, OWNER, progress))


def create(
    database: Database, settings: Settings, request: ImportRequest, by: str, progress: Progress
) -> int:
    """Returns the project's key."""
    projects.require_unused(database, settings.name)  # Before a large file is read for nothing.
    with projects.stand_in(settings) as empty:
        change = files.read(empty, request, None, False, by, progress)
        together.look(empty, change)
    progress("Saving", 1.0)  # The last call: a page may be stopped in any of them.
    store = ProjectStore(database, projects.create(database, settings))
    try:
        together.save(store, change, lambda step: None)
    except BaseException:
        projects.remove_if_empty(store)
        raise
    return store.project_pk
