"""Projects and their settings."""

from sqlmodel import Field

from annotation.store.tables.base import Mapped, Row, big, default, key_of, now


class WorkspaceRow(Row, table=True):
    """One row."""

    uid: Mapped[str]
    """Random. Keeps apart the cookies of two databases that are served from one host."""
    url: Mapped[str | None] = default(None)
    """Where the app was last served, for the links that are made on the command line."""


class ProjectRow(Row, table=True):
    """See `annotation.settings.Settings` for what each setting means."""

    name: Mapped[str] = Field(unique=True)
    grades: Mapped[str]
    """A JSON list of names and descriptions."""
    relevant_from: Mapped[int]
    level: Mapped[str]
    judges_per_pair: Mapped[int]
    overlap: Mapped[float]
    tiebreak: Mapped[bool]
    order: Mapped[str]
    cutoff: Mapped[int]
    margin: Mapped[float]
    stop_at_verdict: Mapped[bool]
    depth: Mapped[int]
    consensus: Mapped[str]
    gold_rate: Mapped[float]
    practice: Mapped[int]
    carry: Mapped[bool]
    highlight: Mapped[bool]
    ask_evidence: Mapped[bool]
    markdown: Mapped[bool]
    image_fields: Mapped[str]
    link_fields: Mapped[str]
    """Both are JSON lists."""
    show_history: Mapped[bool]
    show_reference: Mapped[bool]
    same_judges: Mapped[bool]
    reserve_minutes: Mapped[float]
    archived: Mapped[bool]
    stopped: Mapped[bool] = default(False)
    """The verdict is in, so the order's pairs are not handed out. `annotation.judging.stored.stopping` keeps it."""
    sampled_earlier: Mapped[int] = default(0)
    """How many pairs were `sampled` at the last change. Rounds and looks begin small again after one."""
    created_at: Mapped[int] = now()
    revision: Mapped[int] = big(default=0)
    """Drawn at random at each change to the settings, texts, pool or runs. A count would repeat after a restore."""


class GuidelineRow(Row, table=True):
    """Each version of a project's guidelines. The last one is in force."""

    project_pk: Mapped[int] = key_of("project", index=True)
    text: Mapped[str]
    created_at: Mapped[int] = now()
