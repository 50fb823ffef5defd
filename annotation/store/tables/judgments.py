"""People's labels. Judgments and decisions are appended, and the latest by (`made_at`, `pk`) counts.

Only the undo of an import deletes any: its own rows, where no snapshot counts them.
"""

from sqlalchemy import CheckConstraint, Index, UniqueConstraint

from annotation.store.tables.base import Mapped, Row, big, default, key_of, now, partial_index


class JudgmentRow(Row, table=True):
    __table_args__ = (
        CheckConstraint("kind IN ('label', 'cannot', 'skip', 'undo')", name="kind"),
        CheckConstraint("(kind = 'label') = (label IS NOT NULL)", name="label"),
        Index("ix_judgment_pair", "pair_pk", "judge_pk", "made_at"),
        partial_index("ix_judgment_sent", "judge_pk", "uid", where="uid IS NOT NULL", unique=True),
        partial_index("ix_judgment_skipped", "judge_pk", "made_at", where="kind = 'skip'"),
        partial_index("ix_judgment_evidence", "project_pk", where="evidence IS NOT NULL"),
    )

    project_pk: Mapped[int] = key_of("project", index=True)
    pair_pk: Mapped[int] = key_of("pair")
    judge_pk: Mapped[int] = key_of("judge", index=True)
    kind: Mapped[str]
    label: Mapped[int | None] = default(None)
    purpose: Mapped[str] = default("regular")
    """Why the judge got the pair: `regular`, `tiebreak` (others disagreed), `gold` (a check) or `practice`."""
    spent_ms: Mapped[int | None] = default(None)
    made_at: Mapped[int] = now()
    uid: Mapped[str | None] = default(None)
    """Made by the sender, so that a resend is stored once. None for a label from a file."""
    note: Mapped[str | None] = default(None)
    """For `cannot`, the reason."""
    import_number: Mapped[int | None] = default(None)
    """The import that wrote the row, or whose undo did."""
    evidence: Mapped[str | None] = default(None)
    """A JSON list of quotes, each with its `text` and its `start` in code points of the passage."""
    in_list: Mapped[bool] = default(False)
    """Given in a list of the whole query. `spent_ms` is then its share of the time that the list took."""


class DecisionRow(Row, table=True):
    """A lead's word on a pair, which outranks the judges' labels. `cannot` keeps the pair out of the qrels."""

    __table_args__ = (
        CheckConstraint("kind IN ('review', 'gold', 'cannot', 'undo')", name="kind"),
        CheckConstraint("(kind IN ('review', 'gold')) = (label IS NOT NULL)", name="label"),
        UniqueConstraint("judge_pk", "uid"),
    )

    project_pk: Mapped[int] = key_of("project", index=True)
    pair_pk: Mapped[int] = key_of("pair", index=True)
    judge_pk: Mapped[int] = key_of("judge")
    kind: Mapped[str]
    label: Mapped[int | None] = default(None)
    made_at: Mapped[int] = now()
    uid: Mapped[str | None] = default(None)
    note: Mapped[str | None] = default(None)
    import_number: Mapped[int | None] = default(None)
    evidence: Mapped[str | None] = default(None)


class ReservationRow(Row, table=True):
    """A pair that a judge holds, for as long as the judge's lease runs. They are shown in `pk` order."""

    __table_args__ = (UniqueConstraint("pair_pk", "judge_pk"),)

    project_pk: Mapped[int] = key_of("project")
    pair_pk: Mapped[int] = key_of("pair")
    judge_pk: Mapped[int] = key_of("judge", index=True)
    purpose: Mapped[str]
    """`regular`, `gold` or `practice`. Only a regular one takes a seat."""


class HandoutRow(Row, table=True):
    """That a judge was given a pair, and why. It outlasts the reservation, so a late label is still known for one."""

    __table_args__ = (UniqueConstraint("judge_pk", "pair_pk"),)

    project_pk: Mapped[int] = key_of("project")
    pair_pk: Mapped[int] = key_of("pair")
    judge_pk: Mapped[int] = key_of("judge")
    purpose: Mapped[str]
    """As in `JudgmentRow`, or `unknown` for a pair that was handed out in format 0001."""


class ReviewHoldRow(Row, table=True):
    """A pair that lies on one lead's review desk, and so on no other. They are shown in `pk` order."""

    __table_args__ = (UniqueConstraint("project_pk", "pair_pk"),)

    project_pk: Mapped[int] = key_of("project")
    pair_pk: Mapped[int] = key_of("pair")
    judge_pk: Mapped[int] = key_of("judge")
    expires_at: Mapped[int] = big()


class AsideRow(Row, table=True):
    """A judgment from a desk that does not count until a lead says so. It then becomes a `JudgmentRow`."""

    __table_args__ = (UniqueConstraint("judge_pk", "uid"),)

    project_pk: Mapped[int] = key_of("project", index=True)
    pair_pk: Mapped[int] = key_of("pair")
    judge_pk: Mapped[int] = key_of("judge")
    reason: Mapped[str]
    """`archived`, or `not handed out`."""
    kind: Mapped[str]
    label: Mapped[int | None] = default(None)
    spent_ms: Mapped[int | None] = default(None)
    made_at: Mapped[int] = now()
    uid: Mapped[str]
    note: Mapped[str | None] = default(None)
    seen: Mapped[str | None] = default(None)
    evidence: Mapped[str | None] = default(None)
    in_list: Mapped[bool] = default(False)


class AllowanceRow(Row, table=True):
    """What a person's desk has added on one day, beyond first labels."""

    project_pk: Mapped[int] = key_of("project")
    judge_pk: Mapped[int] = key_of("judge", unique=True)
    day: Mapped[int]
    """Days since 1970, UTC."""
    corrections: Mapped[int]
    note_characters: Mapped[int]
