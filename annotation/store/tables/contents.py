"""What is judged: queries, passages, their pairs, and the runs that found them."""

from sqlalchemy import UniqueConstraint

from annotation.store.tables.base import Record, big, key_of, now, partial_index


class Query(Record, table=True):
    __table_args__ = (UniqueConstraint("project_pk", "query_id"),)

    project_pk: int = key_of("project")
    query_id: str
    text: str | None = None
    """None until the text arrives."""
    description: str | None = None
    tags: str | None = None
    """A JSON object."""


class Passage(Record, table=True):
    __table_args__ = (
        UniqueConstraint("project_pk", "doc_id"),
        partial_index("ix_passage_without_text", "project_pk", where="text IS NULL"),
    )

    project_pk: int = key_of("project")
    doc_id: str
    text: str | None = None
    """None until the text arrives."""
    title: str | None = None
    fields: str | None = None
    """A JSON object that judges see."""
    hidden: str | None = None
    """A JSON object that judges never see."""


class Pair(Record, table=True):
    __table_args__ = (
        UniqueConstraint("query_pk", "passage_pk"),
        # No index on project_pk alone: SQLite would prefer it to these two, and walk the whole project.
        partial_index("ix_pair_open", "project_pk", "reopened_at", "query_pk", where="free > 0"),
        partial_index("ix_pair_gold", "project_pk", "query_pk", where="gold > 0"),
    )

    project_pk: int = key_of("project")
    query_pk: int = key_of("query")
    passage_pk: int = key_of("passage")
    fields: str | None = None
    hidden: str | None = None
    lot: int
    """A fixed hash of the two ids. It shuffles a query's pairs, and its last bit picks between two medians."""
    draw: int
    """0 to 9,999, spread evenly within each query. The lowest get more than one judge under partial overlap."""

    pooled: bool = True
    """False for a pair that only a model has labelled, or whose run was removed."""
    listed: bool = False
    """Came by name, in a table of pairs or labels, so it stays in the pool without any run."""
    asked: bool = False
    """The project's judging order wants it. Under the order `pool`, all pooled pairs are wanted."""
    requested: bool = False
    """A lead wants it judged first, whatever the order."""

    # Follow from other rows, and only `annotation.workflow.queueing.seats` writes them. They exist to be indexed.
    free: int = 0
    """How many more judges the pair needs, beyond those who answered or hold it."""
    reopened_at: int = big(default=0)
    gold: int = 0


class Run(Record, table=True):
    __table_args__ = (UniqueConstraint("project_pk", "name"),)

    project_pk: int = key_of("project")
    name: str
    digest: str
    depth: int
    """How deep the run is pooled; 0 if it is only scored."""
    queries: int
    rows: int
    created_at: int = now()
    ranking: bytes
    """One Arrow file: a run is only ever read whole, and as rows it would dwarf all other tables."""
