"""Qrels as they stood at one moment."""

from sqlalchemy import UniqueConstraint

from annotation.store.tables.base import Record, key_of, now


class Snapshot(Record, table=True):
    __table_args__ = (UniqueConstraint("project_pk", "name"),)

    project_pk: int = key_of("project")
    name: str
    created_at: int = now()
    about: str
    """A JSON object: the settings and counts at that moment."""
    qrels: bytes
    """One Arrow file."""
