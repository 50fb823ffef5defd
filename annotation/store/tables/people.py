"""Who judges, and how they get in."""

from sqlalchemy import CheckConstraint, UniqueConstraint
from sqlmodel import Field

from annotation.store.tables.base import Mapped, Row, big, default, key_of, now


class JudgeRow(Row, table=True):
    """A person in one project. Leads are judges too, and viewers are not."""

    __table_args__ = (
        UniqueConstraint("project_pk", "name"),
        CheckConstraint("role IN ('judge', 'lead', 'viewer')", name="role"),
    )

    project_pk: Mapped[int] = key_of("project")
    name: Mapped[str]
    uid: Mapped[str] = Field(unique=True)
    """Random. Names this judge's outbox in a browser, so that it is never sent as anyone else."""
    role: Mapped[str] = default("judge")
    invited: Mapped[bool] = default(False)
    removed: Mapped[bool] = default(False)
    """Cannot sign in or take pairs. The labels still count."""
    left_out: Mapped[bool] = default(False)
    """The labels are kept but do not count, and other judges get the pairs."""
    created_at: Mapped[int] = now()

    # The judge's place in the queue: see `annotation.judging.stored.queue`.
    lease_until: Mapped[int] = big(default=0)
    current_query: Mapped[int] = default(0)
    pairs_taken: Mapped[int] = default(0)
    fresh_cursor: Mapped[int] = default(0)
    ahead_cursor: Mapped[int] = default(0)
    assigned_cursor: Mapped[int] = default(0)
    reopened_cursor: Mapped[int] = big(default=0)
    gold_due: Mapped[float] = default(0.0)


class CredentialRow(Row, table=True):
    """A link that has not been used, or the sign-in that it turned into. Only a hash of the secret is kept."""

    __table_args__ = (CheckConstraint("kind IN ('link', 'sign-in')", name="kind"),)

    kind: Mapped[str]
    digest: Mapped[str] = Field(index=True)
    judge_pk: Mapped[int | None] = key_of("judge", default=None, index=True)
    """None for whoever runs the server, who leads every project."""
    created_at: Mapped[int] = now()
    expires_at: Mapped[int] = big()
