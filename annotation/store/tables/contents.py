"""What is judged: queries, passages and their corpora, pairs, and the runs that found them."""

from sqlalchemy import UniqueConstraint

from annotation.store.tables.base import Mapped, Row, big, default, key_of, now, partial_index, stored_as


class QueryRow(Row, table=True):
    __table_args__ = (
        UniqueConstraint("project_pk", "query_id"),
        partial_index("ix_query_earlier", "project_pk", "earlier_of", where="earlier_of IS NOT NULL"),
    )

    project_pk: Mapped[int] = key_of("project")
    query_id: Mapped[str]
    text: Mapped[str | None] = default(None)
    """None until the text arrives."""
    description: Mapped[str | None] = default(None)
    tags: Mapped[str | None] = default(None)
    """A JSON object."""
    weight: Mapped[str | None] = default(None)
    """A number from 0. It is text, as is every value that an import compares, journals and puts back."""
    history: Mapped[str | None] = default(None)
    reference: Mapped[str | None] = default(None)
    """A conversation's earlier turns, and a right answer. Judges get each only while a setting says so."""
    removed: Mapped[bool] = default(False)
    """Its import was undone. It keeps its text only if that was handed out, and then counts as having none."""
    retired: Mapped[bool] = default(False)
    """Its pairs are out of the queue and the qrels. They keep their flags and their labels."""
    opened: Mapped[bool] = default(False)
    """The order `first-hit` has come to it."""
    wording: Mapped[int] = default(0)
    """See `annotation.corpus.queries`."""
    earlier_of: Mapped[str | None] = default(None)
    """For a row that keeps an earlier wording, the id of its query."""


class PassageRow(Row, table=True):
    __table_args__ = (
        UniqueConstraint("project_pk", "doc_id"),
        partial_index("ix_passage_without_text", "project_pk", where="text IS NULL"),
        partial_index("ix_passage_removed", "project_pk", where="removed"),
        partial_index("ix_passage_retired", "project_pk", where="retired"),
        partial_index("ix_passage_later", "project_pk", where="home > 1 OR keeps_labels"),
    )

    project_pk: Mapped[int] = key_of("project")
    doc_id: Mapped[str]
    """The id under which it came. If another text had that already, `@` and its corpus's name follow."""
    text: Mapped[str | None] = default(None)
    """None until the text arrives."""
    title: Mapped[str | None] = default(None)
    fields: Mapped[str | None] = default(None)
    """A JSON object that judges see."""
    hidden: Mapped[str | None] = default(None)
    """A JSON object that judges never see."""
    removed: Mapped[bool] = default(False)
    retired: Mapped[bool] = default(False)
    """Both as for a query."""
    home: Mapped[int] = default(1)
    """The number of the corpus with which it came."""
    replaces: Mapped[str | None] = default(None)
    """The `doc_id` of the passage of which it is a new wording, or a copy under a new id."""
    keeps_labels: Mapped[bool] = default(False)
    """The labels of that passage hold for this one."""


class CorpusRow(Row, table=True):
    """It holds the passages whose `home` it is, and those of its aliases."""

    __table_args__ = (UniqueConstraint("project_pk", "number"),)

    project_pk: Mapped[int] = key_of("project")
    number: Mapped[int]
    """From 1 in each project."""
    name: Mapped[str]
    chunking: Mapped[int]
    created_at: Mapped[int] = now()
    removed: Mapped[bool] = default(False)
    """Its import was undone."""
    aliases: Mapped[bytes]
    """One Arrow file: see `annotation.corpus.corpora`. As rows, a year of weekly corpora would dwarf the passages."""


class QuoteRow(Row, table=True):
    """Words that answer a query, from a log or a golden set."""

    project_pk: Mapped[int] = key_of("project", index=True)
    query_pk: Mapped[int] = key_of("query")
    text: Mapped[str]


class EarlierQueryRow(Row, table=True):
    """What a query said until it was changed. These rows are only ever appended."""

    project_pk: Mapped[int] = key_of("project", index=True)
    query_pk: Mapped[int] = key_of("query", index=True)
    text: Mapped[str | None] = default(None)
    description: Mapped[str | None] = default(None)
    replaced_at: Mapped[int] = now()
    edited_by: Mapped[str | None] = default(None)
    """None where an import or its undo changed it."""
    wording: Mapped[int | None] = default(None)
    """For an edit, the query's `wording` until then."""


class EarlierPassageRow(Row, table=True):
    """The same for a passage."""

    project_pk: Mapped[int] = key_of("project", index=True)
    passage_pk: Mapped[int] = key_of("passage", index=True)
    text: Mapped[str | None] = default(None)
    title: Mapped[str | None] = default(None)
    replaced_at: Mapped[int] = now()


class PairRow(Row, table=True):
    __table_args__ = (
        UniqueConstraint("query_pk", "passage_pk"),
        # No index on project_pk alone: SQLite would prefer it to these two, and walk the whole project.
        partial_index("ix_pair_open", "project_pk", "reopened_at", "query_pk", where="free > 0"),
        partial_index("ix_pair_gold", "project_pk", "query_pk", where="gold > 0"),
        partial_index("ix_pair_carried", "project_pk", where="carried IS NOT NULL"),
        partial_index("ix_pair_sampled", "project_pk", where="sampled"),
        partial_index("ix_pair_check", "project_pk", where="checks_carrying"),
    )

    project_pk: Mapped[int] = key_of("project")
    query_pk: Mapped[int] = key_of("query")
    passage_pk: Mapped[int] = key_of("passage")
    fields: Mapped[str | None] = default(None)
    hidden: Mapped[str | None] = default(None)
    id_hash: Mapped[int] = stored_as("lot")
    """A fixed hash of the two ids. It shuffles a query's pairs, and its last bit picks between two medians."""
    overlap_slot: Mapped[int] = stored_as("draw")
    """0 to 9,999, spread evenly within each query. The lowest get more than one judge under partial overlap."""

    pooled: Mapped[bool] = default(True)
    """False for a pair that only a model has labelled, or whose run was removed."""
    listed: Mapped[bool] = default(False)
    """Came by name, in a table of pairs or labels, so it stays in the pool without any run."""
    asked: Mapped[bool] = default(False)
    """The project's judging order wants it. Under the order `pool`, all pooled pairs are wanted."""
    sampled: Mapped[bool] = default(False)
    """An order has chosen it. That stays once it has a label, which is then part of a random sample."""
    requested: Mapped[bool] = default(False)
    """A lead wants it judged first, whatever the order."""
    checks_carrying: Mapped[bool] = default(False)
    """It goes to judges although its label can be carried, to see whether they agree."""
    carried: Mapped[int | None] = default(None)
    """The queue's copy of its carried label, which `annotation.judging.stored.carried` keeps in step."""

    # Follow from other rows, and only `annotation.judging.stored.seats` writes them. They exist to be indexed.
    free: Mapped[int] = default(0)
    """How many more judges the pair needs, beyond those who answered or hold it."""
    reopened_at: Mapped[int] = big(default=0)
    gold: Mapped[int] = default(0)


class RunRow(Row, table=True):
    __table_args__ = (UniqueConstraint("project_pk", "name"),)

    project_pk: Mapped[int] = key_of("project")
    name: Mapped[str]
    corpus: Mapped[int] = default(1)
    """Its number."""
    digest: Mapped[str]
    depth: Mapped[int]
    """How deep the run is pooled; 0 if it is only scored."""
    queries: Mapped[int]
    rows: Mapped[int]
    created_at: Mapped[int] = now()
    no_results: Mapped[str | None] = default(None)
    """A JSON list of the queries for which its log says that nothing was found."""
    earlier_queries: Mapped[int | None] = default(None)
    """How many queries the project had once it was imported; 0 for a log, which names its own. None in format 0001."""
    not_asked: Mapped[str | None] = default(None)
    """A JSON list of those among them that were removed at the time."""
    is_log: Mapped[bool] = default(False)
    """It names the queries that it was asked, as a pull does and a run file does not."""
    wordings: Mapped[str | None] = default(None)
    """A JSON object with each query's `wording` at the time, unless that was 0."""
    series: Mapped[str | None] = default(None)
    made_at: Mapped[int | None] = big(default=None)
    """Its date in the series."""
    is_baseline: Mapped[bool] = default(False)
    """Pinned. A series has at most one."""
    checked_against: Mapped[str | None] = default(None)
    check_outcome: Mapped[str | None] = default(None)
    """The baseline's name, and how the check ended, where later checks depend on it."""
    latency_median: Mapped[float | None] = default(None)
    latency_p95: Mapped[float | None] = default(None)
    """Both in milliseconds, for a run that was pulled."""
    ranking: Mapped[bytes]
    """One Arrow file: a run is only ever read whole, and as rows it would dwarf all other tables."""
