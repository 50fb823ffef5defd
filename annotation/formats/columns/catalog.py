"""The queries and passages of files that are read together, and the ids by which their pairs meet."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from annotation.advice import Note
from annotation.errors import InputError
from annotation.folding import comparable
from annotation.formats.bundle import EARLIER_QUERIES, EVIDENCE, PAIRS, PASSAGES, QUERIES
from annotation.formats.columns import ids
from annotation.formats.columns.earlier import EarlierTexts
from annotation.formats.columns.guess import answers
from annotation.formats.columns.lists import spread
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.columns.quotes import quotes_in
from annotation.formats.columns.rankings import first_answers
from annotation.formats.columns.texts import passages_in, queries_in, stated_query_ids
from annotation.formats.columns.weights import refuse_two_weights
from annotation.formats.readers.part import GIVE_AS_LABELS
from annotation.formats.roles import (
    ADDRESSES,
    FIELD_ROLES,
    NAMING_PASSAGES,
    RELEVANT,
    RETRIEVED,
    USUAL_NAMES,
    WITH_QUERY,
    Kind,
    Role,
    plain,
)
from annotation.formats.sources import Source
from annotation.formats.text import File
from annotation.wording import counted, quoted

_NO_QUERIES, _NO_PASSAGES = QUERIES.to_frame(), PASSAGES.to_frame()


@dataclass(frozen=True)
class StoredTexts:
    """What the project has. Each is called only when it is needed."""

    queries: Callable[[], pl.DataFrame] = QUERIES.to_frame
    """query_id and text."""
    passages: Callable[[], pl.DataFrame] = PASSAGES.to_frame
    """doc_id, text and title."""
    named_doc_ids: Callable[[], pl.Series] = lambda: PAIRS.to_frame()["doc_id"]
    """The passages that its runs and pairs name."""
    earlier_queries: Callable[[], pl.DataFrame] = EARLIER_QUERIES.to_frame
    """query_id and each text that an edit has replaced, oldest first."""


class PairedSheet(NamedTuple):
    table: MappedSheet
    pairs: pl.DataFrame
    """The ids of each row."""
    asked: pl.DataFrame | None = None
    """For a log, the `query_id` of each of its rows, and the `run` that the row names, if any."""


class Catalog:
    def __init__(self, stored: StoredTexts) -> None:
        self.earlier = EarlierTexts(stored.earlier_queries)
        self.query_ids = ids.KnownIds(stored.queries, self.earlier.id_of)
        self.doc_ids = ids.KnownIds(stored.passages)
        self.queries, self.passages = [_NO_QUERIES], [_NO_PASSAGES]
        """The rows that say something of a query or a passage. An id may have several."""
        self.evidence = [EVIDENCE.to_frame()]
        self.shown: list[tuple[Role, str]] = []
        self.notes: list[Note] = []
        self._read_as_labels: set[str] = set()

    def final_notes(self) -> tuple[Note, ...]:
        """Each once, and without the advice to give as labels a file that was."""
        done = tuple(f"{source}: " for source in self._read_as_labels)
        notes = dict.fromkeys(self.notes)
        return tuple(note for note in notes if not (note.startswith(done) and note.endswith(GIVE_AS_LABELS)))

    def query_rows(self) -> pl.DataFrame:
        """All that was said of queries, which gives none of them two weights."""
        rows = pl.concat(self.queries)
        refuse_two_weights(rows)
        return rows

    def note(self, table: MappedSheet, *notes: Note | str) -> None:
        for note in notes:
            advice = note.advice if isinstance(note, Note) else ()
            self.notes.append(Note(f"{table.sheet.source}: {note}", advice))

    def note_encoding(self, source: Source) -> None:
        if isinstance(source, File) and (encoding := source.unusual_encoding):
            self.notes.append(
                Note(
                    f"{source.name}: the file was read as {encoding}. If its letters look wrong, save it as UTF-8."
                )
            )

    def add(self, table: MappedSheet) -> PairedSheet | None:
        """Take in a table's texts. If it holds pairs, give it back with a row a pair."""
        self.note(table, *table.mapping.notes)
        if table.kind.is_labels:
            self._read_as_labels.add(table.sheet.source)
        if table.kind is Kind.PASSAGES:
            _refuse_two_images(table, self._add_passages(table).to_frame())
            return None
        if not table.has(*RETRIEVED) and (table.kind is not Kind.QUERIES or table.has(Role.EVIDENCE)):
            table, blank = table.filled_down()
            if blank:
                self.note(
                    table,
                    f"the query is blank in {counted(blank, 'row')}, so the query of the row above is used.",
                )
        if table.has(Role.EVIDENCE) and not table.has_marked_evidence:
            self.evidence.append(quotes_in(table, self._add_queries(table)))
        if not table.has(*NAMING_PASSAGES, Role.TITLE):
            self._add_queries(table)
            return None
        if table.has(*RETRIEVED, *RELEVANT):
            asked = self._add_queries(table)  # Also those for which nothing was found.
            paired = spread(table)
            self.note(table, *paired.mapping.notes)
        else:
            paired = table.with_passages()
            if lone := len(table) - len(paired):
                self._add_queries(table)
                self.note(table, f"there is a query but no passage in {counted(lone, 'row')}.")
        pairs = pl.DataFrame({"query_id": self._add_queries(paired), "doc_id": self._add_passages(paired)})
        _refuse_two_images(paired, pairs.select("doc_id") if paired.kind is Kind.RUN else pairs)
        if not table.has(*RETRIEVED):
            return PairedSheet(paired, pairs)
        keep, notes = first_answers(paired, pairs)
        self.note(table, *notes)
        log = pl.DataFrame({"query_id": asked.cast(pl.String), "run": table.text(Role.RUN)})
        return PairedSheet(paired.where(keep), pairs.filter(keep), log)

    def add_ids_as_texts(self, query_ids: pl.Series) -> None:
        """Let later tables find these ids by text, in case they are the queries' texts themselves."""
        keys = query_ids.unique(maintain_order=True)
        rows = pl.DataFrame({"query_id": keys, "text": keys})
        self.queries.append(rows.match_to_schema(QUERIES, missing_columns="insert"))
        self.query_ids.add(rows)

    def _add_queries(self, table: MappedSheet) -> pl.Series:
        """The id of each row's query."""
        self.shown += [(role, "") for role in WITH_QUERY if table.has(role)]
        if not table.has(Role.QUERY, Role.DESCRIPTION, Role.WEIGHT, Role.TAG, *WITH_QUERY):
            return stated_query_ids(table, self.query_ids)
        rows = queries_in(table, self.query_ids)
        rows = self.earlier.without(rows, self.query_ids.text_of, loosely=table.kind is Kind.RUN)
        if table.kind is Kind.RUN and table.has(Role.QUERY_ID) and table.has(Role.QUERY):
            rows = self._without_known_texts(table, rows)
        self.queries.append(_informative(rows))
        self.query_ids.add(self.queries[-1])
        return rows["query_id"]

    def _without_known_texts(self, table: MappedSheet, rows: pl.DataFrame) -> pl.DataFrame:
        """A run repeats its queries as the engine got them, often without capitals and punctuation."""
        known = []
        for query_id, text in rows.select("query_id", "text").drop_nulls().unique(maintain_order=True).rows():
            if (own := self.query_ids.text_of(query_id)) is None or own == query_id:
                continue
            if plain(own) != plain(comparable(text)):
                raise InputError(
                    f'query "{query_id}" is {quoted([own])}, but {quoted([text])} in this run. '
                    f'If it is the same query, ignore the column "{table.header(Role.QUERY)}".',
                    table.sheet.source,
                    advice=answers([table.header(Role.QUERY)], Role.IGNORE),
                )
            known.append(query_id)
        return rows.with_columns(pl.when(~pl.col("query_id").is_in(known)).then("text")) if known else rows

    def _add_passages(self, table: MappedSheet) -> pl.Series:
        """The id of each row's passage."""
        self.shown += [(role, table.field_name(table.header(role))) for role in ADDRESSES if table.has(role)]
        if not table.has(Role.PASSAGE, Role.TITLE, *FIELD_ROLES) and table.kind is not Kind.PASSAGES:
            return table.ids(Role.DOC_ID).cast(pl.String)
        rows = passages_in(table, self.doc_ids)
        kept = _informative(rows)
        if table.kind is Kind.PASSAGES:
            if table.has(Role.DOC_ID) and (empty := rows["text"].null_count()):
                self.note(table, f"there is no text in {counted(empty, 'row')}.")
        elif _has_only_titles(table):
            kept = kept.join(pl.concat(self.passages), on="doc_id", how="anti", maintain_order="left")
        self.passages.append(kept)
        self.doc_ids.add(kept)
        return rows["doc_id"]


def _informative(rows: pl.DataFrame) -> pl.DataFrame:
    """Without the rows that have only an id and a place."""
    return rows.filter(pl.any_horizontal(pl.exclude(rows.columns[0], "source", "line").is_not_null()))


def _refuse_two_images(table: MappedSheet, keys: pl.DataFrame) -> None:
    """Without ids, products are told apart by their text, so a red and a blue "T-shirt" would become one."""
    if table.has(Role.IMAGE) and not table.has(Role.DOC_ID):
        image = pl.lit(table.text(Role.IMAGE).replace("", None))
        rows = keys.with_columns(image=image)
        differs = pl.col("image") != pl.col("image").first(ignore_nulls=True).over(keys.columns)
        table.sheet.refuse(
            rows.select(differs.fill_null(False)).to_series(),
            "an earlier row has the same text and a different image. Add a column with an id for each product.",
        )


def _has_only_titles(table: MappedSheet) -> bool:
    """A title beside an id stands in for the passage only where no other table has its text."""
    return table.has(Role.PASSAGE) and plain(table.header(Role.PASSAGE)) in USUAL_NAMES[Role.TITLE]
