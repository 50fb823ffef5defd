"""Projects and their settings."""

from sqlmodel import Field

from annotation.store.tables.base import Record, big, key_of, now


class Workspace(Record, table=True):
    """One row."""

    uid: str
    """Random. Keeps apart the cookies of two databases that are served from one host."""
    url: str | None = None
    """Where the app was last served, for the links that are made on the command line."""


class Project(Record, table=True):
    """See `annotation.workflow.settings.Settings` for what each setting means."""

    name: str = Field(unique=True)
    grades: str
    """A JSON list of names and descriptions."""
    relevant_from: int
    level: str
    judges_per_pair: int
    overlap: float
    tiebreak: bool
    order: str
    cutoff: int
    depth: int
    consensus: str
    gold_rate: float
    practice: int
    highlight: bool
    reserve_minutes: float
    archived: bool
    created_at: int = now()
    revision: int = big(default=0)
    """Rises with each change to the settings, texts, pool or runs, so what was read from them can be kept."""


class Guideline(Record, table=True):
    """Each version of a project's guidelines. The last one is in force."""

    project_pk: int = key_of("project", index=True)
    text: str
    created_at: int = now()
