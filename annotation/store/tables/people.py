"""Who judges, and how they get in."""

from sqlalchemy import CheckConstraint, UniqueConstraint
from sqlmodel import Field

from annotation.store.tables.base import Record, big, key_of, now


class Judge(Record, table=True):
    """A person in one project. Leads are judges too."""

    __table_args__ = (
        UniqueConstraint("project_pk", "name"),
        CheckConstraint("role IN ('judge', 'lead')", name="role"),
    )

    project_pk: int = key_of("project")
    name: str
    uid: str = Field(unique=True)
    """Random. Names this judge's outbox in a browser, so that it is never sent as anyone else."""
    role: str = "judge"
    invited: bool = False
    removed: bool = False
    """Cannot sign in or take pairs. The labels still count."""
    left_out: bool = False
    """The labels are kept but do not count, and other judges get the pairs."""
    created_at: int = now()

    # The judge's place in the queue: see `annotation.workflow.queueing.queue`.
    lease_until: int = big(default=0)
    current_query: int = 0
    fresh_cursor: int = 0
    reopened_cursor: int = big(default=0)
    gold_due: float = 0.0


class Credential(Record, table=True):
    """A link that has not been used, or the sign-in that it turned into. Only a hash of the secret is kept."""

    __table_args__ = (CheckConstraint("kind IN ('link', 'sign-in')", name="kind"),)

    kind: str
    digest: str = Field(index=True)
    judge_pk: int | None = key_of("judge", default=None, index=True)
    """None for whoever runs the server, who leads every project."""
    created_at: int = now()
    expires_at: int = big()
