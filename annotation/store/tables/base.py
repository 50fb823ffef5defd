"""What all tables share.

`pk` is a row's own key and `*_pk` points at another row; `query_id` and `doc_id` are the user's ids.
Times are milliseconds since 1970 (see `annotation.clock`).
"""

from typing import Any

from sqlalchemy import BigInteger, Index, MetaData, text
from sqlalchemy.orm import registry
from sqlmodel import Field, SQLModel

from annotation import clock

# Named constraints let a later migration alter them, also on SQLite.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
    }
)


class Record(SQLModel, registry=registry(metadata=metadata)):
    """A registry of our own keeps these tables apart from those of a program that embeds the package."""

    pk: int | None = Field(default=None, primary_key=True)


def key_of(table: str, **options: Any) -> Any:
    """A foreign key. It restricts: a cascade would delete people's work when a migration rebuilds a table."""
    return Field(foreign_key=f"{table}.pk", ondelete="RESTRICT", **options)


def big(**options: Any) -> Any:
    return Field(sa_type=BigInteger, **options)


def now() -> Any:
    return big(default_factory=clock.now)


def partial_index(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=text(where), postgresql_where=text(where))
