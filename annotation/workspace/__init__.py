"""The Python API: a `Workspace` is a database, and holds `Project`s."""

import os
from pathlib import Path
from typing import Any, Self

from annotation.formats.text import File
from annotation.scale import Scale
from annotation.store import backup
from annotation.store.schema import open_database
from annotation.workflow import access, projects
from annotation.workspace.agreement import Agreement
from annotation.workspace.assisting import Assisting
from annotation.workspace.estimating import Estimating
from annotation.workspace.exporting import Exporting
from annotation.workspace.importing import Importing
from annotation.workspace.judging import Judging
from annotation.workspace.managing import Managing
from annotation.workspace.review import Review
from annotation.workspace.scoring import Scoring


class Project(Managing, Importing, Judging, Agreement, Review, Scoring, Estimating, Assisting, Exporting):
    """One study: a scale, a pool of pairs, its judges and their labels. Each base class is one step of the work."""


class Workspace:
    """A database. Safe to share between threads; each process opens its own."""

    def __init__(self, db: str | Path | None = None, *, create: bool = True) -> None:
        """`db` is a path or a postgresql:// URL; by default $ANNOTATION_DB, else annotation.db."""
        self.database = open_database(db or os.environ.get("ANNOTATION_DB") or "annotation.db", create=create)

    def create_project(
        self,
        name: str,
        scale: str | Scale = "graded",
        judges_per_pair: int = 1,
        order: str = "pool",
        **settings: Any,
    ) -> Project:
        """Takes the same further settings as `Project.configure`."""
        choices = {"scale": scale, "judges_per_pair": judges_per_pair, "order": order, **settings}
        return Project(projects.create(self.database, projects.draft(name, **choices)))

    def import_archive(self, source: str | Path | File, name: str | None = None) -> Project:
        """A new project from the export `archive`, under its old name unless another is given."""
        from annotation.workflow import archive

        return Project(archive.restore(self.database, File.of(source), name))

    def project(self, name: str | None = None) -> Project:
        """The name may be left out while there is one project."""
        return Project(projects.find(self.database, name))

    def projects(self, *, archived: bool = False) -> list[str]:
        """Their names, oldest first; archived ones only on request."""
        return projects.names(self.database, archived=archived)

    def lead_link(self, url: str | None = None, *, revoke: bool = False) -> str:
        """A single-use sign-in link that leads every project. `revoke` ends the earlier ones and their sign-ins."""
        if revoke:
            access.sign_out_owner(self.database)
        return access.invite_owner(self.database, url)

    def backup(self, path: str | Path | None = None) -> Path:
        """Writes a consistent copy, as a SQLite file, while people go on judging. Returns its path."""
        return backup.back_up(self.database, Path(path) if path else None)

    def copy_to(self, db: str | Path) -> dict[str, int]:
        """Copies everything into another database that has no project yet. Returns the rows per table."""
        with Workspace(db) as target, self.database.read() as source, target.database.write() as connection:
            return backup.copy_rows(source, connection)

    def close(self) -> None:
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
