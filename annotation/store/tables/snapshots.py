"""Qrels as they stood at one moment."""

from sqlalchemy import UniqueConstraint

from annotation.store.tables.base import Mapped, Row, default, key_of, now


class SnapshotRow(Row, table=True):
    __table_args__ = (UniqueConstraint("project_pk", "name"),)

    project_pk: Mapped[int] = key_of("project")
    name: Mapped[str]
    created_at: Mapped[int] = now()
    about: Mapped[str]
    """A JSON object: the settings and counts at that moment."""
    qrels: Mapped[bytes]
    """One Arrow file, which also has each pair's best rank in the runs of that moment."""
    own_ids: Mapped[bytes | None] = default(None)
    """Another, with the ids of its corpus, where the project had several."""
