"""The Python API: a `Workspace` is a database, and holds `Project`s."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Self

from annotation.formats.text import File
from annotation.judging.stored import judges
from annotation.project import Project
from annotation.projects import configuring
from annotation.projects.stored import projects
from annotation.projects.stored.access import Access
from annotation.projects.stored.projects import ProjectEntry
from annotation.scale import Scale
from annotation.store import backup, copying
from annotation.store.schema import open_database
from annotation.store.transactions import ProjectStore

if TYPE_CHECKING:
    from annotation.formats.request import ImportRequest, Progress
    from annotation.importing.preview import ImportPreview


class Workspace:
    """A database. Safe to share between threads; each process opens its own."""

    def __init__(self, db: str | Path | None = None, *, create: bool = True) -> None:
        """`db` is a path or a postgresql:// URL; by default $ANNOTATION_DB, else annotation.db."""
        location = db or os.environ.get("ANNOTATION_DB") or "annotation.db"
        self._database = open_database(location, create=create)
        self.name = self._database.name
        """The database's path, or its address without the password."""
        self.access = Access(self._database)
        """Sign-in links and sign-ins, for a server."""

    def create_project(
        self,
        name: str,
        scale: str | Scale = "graded",
        judges_per_pair: int = 1,
        order: str = "pool",
        **settings: object,
    ) -> Project:
        """Takes the same further settings as `Project.configure`."""
        draft = configuring.draft_settings(
            name, scale=scale, judges_per_pair=judges_per_pair, order=order, **settings
        )
        return self.project_by_key(projects.create(self._database, draft))

    def import_request(
        self,
        request: "ImportRequest",
        name: str,
        *,
        progress: "Progress | None" = None,
        by: str = judges.OWNER,
        **settings: object,
    ) -> Project:
        """A new project with these settings and this first import. If the import fails, there is no project."""
        from annotation.projects import starting

        draft = configuring.draft_settings(name, **settings)
        report = progress or (lambda *_: None)
        return self.project_by_key(starting.create(self._database, draft, request, by, report))

    def preview_import(
        self, request: "ImportRequest", *, progress: "Progress | None" = None, **settings: object
    ) -> "ImportPreview":
        """What `import_request` would put in a new project with these settings. Changes nothing."""
        from annotation.projects import starting

        draft = configuring.draft_settings("new", **settings)
        return starting.preview(draft, request, progress or (lambda *_: None))

    def import_archive(self, source: str | Path | File, name: str | None = None) -> Project:
        """A new project from the export `archive`, under its old name unless another is given."""
        from annotation.projects.stored import archive

        return self.project_by_key(archive.restore(self._database, File.of(source), name))

    def project(self, name: str | None = None) -> Project:
        """The name may be left out while there is one project."""
        return self.project_by_key(projects.find(self._database, name))

    def project_by_key(self, key: int) -> Project:
        """By `Project.key`, which a new name does not change."""
        return Project(ProjectStore(self._database, key))

    def projects(self, *, archived: bool = False) -> list[str]:
        """Their names, oldest first; archived ones only on request."""
        return [entry.name for entry in self.entries() if archived or not entry.archived]

    def entries(self) -> list[ProjectEntry]:
        """Each project's key and name, and whether it is archived. Oldest first."""
        return projects.listed(self._database)

    def projects_with_images(self) -> list[int]:
        """For a server: the keys of those whose desks load images from other hosts."""
        return projects.with_images(self._database)

    def desk_uids(self, name: str, keys: Collection[int]) -> dict[int, str]:
        """For a server: by project's key, the `uid` of this person's desk in each of these that knows the name."""
        return judges.uids(self._database, name, keys)

    def lead_link(self, url: str | None = None, *, revoke: bool = False) -> str:
        """A single-use sign-in link that leads every project. `revoke` ends the earlier ones and their sign-ins."""
        if revoke:
            self.access.sign_out_owner()
        return self.access.invite_owner(url)

    def define_retriever(self, name: str, /, **settings: object) -> Path:
        """Adds a named retriever, or changes some of its settings. Returns the file that holds them all."""
        from annotation.retrievers import definitions

        return definitions.save(self._database, name, definitions.drafted(self._database, name, settings))

    def remove_retriever(self, name: str) -> None:
        """Its runs stay."""
        from annotation.retrievers import definitions

        definitions.save(self._database, name, None)

    def backup(self, path: str | Path | None = None) -> Path:
        """Writes a consistent copy, as a SQLite file, while people go on judging. Returns its path."""
        return backup.back_up(self._database, Path(path) if path else None)

    def copy_to(self, db: str | Path) -> dict[str, int]:
        """Copies everything into another database that has no project yet. Returns the rows per table."""
        return copying.copy_into(self._database, db)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
