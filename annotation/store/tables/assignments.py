"""Which judges a query goes to."""

from sqlalchemy import CheckConstraint, Index, UniqueConstraint

from annotation.store.tables.base import Mapped, Row, default, key_of, partial_index


class AssignmentRow(Row, table=True):
    """A lead's word that a judge gets one query, or all that have a tag."""

    __table_args__ = (
        CheckConstraint("(query_pk IS NULL) = (tag IS NOT NULL AND value IS NOT NULL)", name="target"),
    )

    project_pk: Mapped[int] = key_of("project", index=True)
    judge_pk: Mapped[int] = key_of("judge")
    query_pk: Mapped[int | None] = key_of("query", default=None)
    tag: Mapped[str | None] = default(None)
    value: Mapped[str | None] = default(None)


class AssigneeRow(Row, table=True):
    """Follows from the assignments and the queries' tags. Only `annotation.judging.stored.assignees` writes it."""

    __table_args__ = (
        UniqueConstraint("query_pk", "judge_pk"),
        Index("ix_assignee_judge", "judge_pk", "query_pk"),
    )

    project_pk: Mapped[int] = key_of("project", index=True)
    query_pk: Mapped[int] = key_of("query")
    judge_pk: Mapped[int] = key_of("judge")


class KeeperRow(Row, table=True):
    """A judge with whom a query stays, under the setting `same_judges`. A query's keepers rank in `pk` order."""

    __table_args__ = (
        UniqueConstraint("query_pk", "judge_pk"),
        partial_index("ix_keeper_provisional", "judge_pk", where="provisional"),
    )

    project_pk: Mapped[int] = key_of("project", index=True)
    query_pk: Mapped[int] = key_of("query")
    judge_pk: Mapped[int] = key_of("judge")
    provisional: Mapped[bool] = default(False)
    """The judge has only fetched pairs ahead, and loses the query on giving those back."""
