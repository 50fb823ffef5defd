"""Gathers what the tables of one import hold into a bundle."""

from collections.abc import Callable
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from annotation.errors import InputError
from annotation.formats.bundle import LABELS, PAIRS, PASSAGES, QUERIES, RUN, Bundle
from annotation.formats.roles import RELEVANT, RETRIEVED, USUAL_NAMES, Kind, Role, plain
from annotation.formats.tables import ids
from annotation.formats.tables.grading import Grading
from annotation.formats.tables.labels import NO_GRADE, label_cells, without_repeats
from annotation.formats.tables.lists import spread
from annotation.formats.tables.rankings import PAIR, first_answers, runs_in
from annotation.formats.tables.table import Table
from annotation.formats.tables.texts import as_objects, merged, passages_in, queries_in
from annotation.wording import counted


@dataclass(frozen=True)
class Stored:
    """What the project has. Each is called only when it is needed."""

    queries: Callable[[], pa.Table] = QUERIES.empty_table
    passages: Callable[[], pa.Table] = PASSAGES.empty_table
    named_doc_ids: Callable[[], list[pa.ChunkedArray]] = list


class Collector:
    def __init__(self, stored: Stored) -> None:
        self.stored = stored
        self.query_names = ids.Names(stored.queries, ids.query_key)
        self.passage_names = ids.Names(stored.passages, ids.passage_key)
        self.queries, self.passages, self.pairs = ([s.empty_table()] for s in (QUERIES, PASSAGES, PAIRS))
        self.runs: dict[str, pa.Table] = {}
        self.labels: dict[Kind, list[pa.Table]] = {}
        self.notes: list[str] = []

    def note(self, table: Table, *notes: str) -> None:
        self.notes += [f"{table.sheet.source}: {note}" for note in notes]

    def add(self, table: Table, name: str | None, grading: Grading) -> None:
        self.note(table, *table.reading.notes)
        if table.has(*RETRIEVED, *RELEVANT):
            self.add_queries(table)  # Also those for which nothing was found.
            self.add_pairs(spread(table), name, grading, is_log=table.has(*RETRIEVED))
        elif table.kind is Kind.QUERIES:
            self.add_queries(table)
        elif table.kind is Kind.PASSAGES:
            if empty := self.add_passages(table)[1]:
                self.note(table, f"there is no text in {counted(empty, 'row')}.")
        else:
            paired = table.with_passages()
            if lone := len(table) - len(paired):
                self.add_queries(table)
                self.note(table, f"there is a query but no passage in {counted(lone, 'row')}.")
            self.add_pairs(paired, name, grading)

    def add_queries(self, table: Table) -> pa.ChunkedArray:
        rows = queries_in(table, self.query_names)
        self.queries.append(merged(_informative(rows), ["query_id"]))
        self.query_names.add(self.queries[-1])
        return rows["query_id"]

    def add_passages(self, table: Table) -> tuple[pa.ChunkedArray, int]:
        """The id of each row, and how many of the rows with an id of their own lack a text."""
        rows = passages_in(table, self.passage_names)
        kept = _informative(rows)
        if table.kind is not Kind.PASSAGES and _has_only_titles(table):
            in_full = pa.concat_tables(self.passages)["doc_id"].combine_chunks()
            kept = kept.filter(pc.invert(pc.is_in(kept["doc_id"], in_full)))
        self.passages.append(merged(kept, ["doc_id"]))
        self.passage_names.add(self.passages[-1])
        return rows["doc_id"], rows["text"].null_count if table.has(Role.DOC_ID) else 0

    def add_pairs(self, table: Table, name: str | None, grading: Grading, is_log: bool = False) -> None:
        pairs = pa.table([self.add_queries(table), self.add_passages(table)[0]], names=PAIR)
        if is_log:
            rows, notes = first_answers(table, pairs)
            self.note(table, *notes)
            table, pairs = table.take(rows), pairs.take(rows)
        if table.kind is Kind.RUN:
            self.add_runs(table, pairs, name)
            return
        if table.kind is not Kind.MODEL_LABELS:
            fields = [as_objects(table, role) for role in (Role.FIELD, Role.HIDDEN)]
            self.pairs.append(pa.table([*pairs.columns, *fields], schema=PAIRS))
        if table.has(Role.LABEL, Role.RATER):
            self.add_labels(table, pairs, name, grading)

    def add_runs(self, table: Table, pairs: pa.Table, name: str | None) -> None:
        for own_name, run in runs_in(table, pairs).items():
            called = own_name or name or table.name or "run"
            if called in self.runs and not self.runs[called].equals(run):
                raise InputError(f'another run in this import is named "{called}" too.', table.sheet.source)
            self.runs[called] = run.cast(RUN)

    def add_labels(self, table: Table, pairs: pa.Table, judge: str | None, grading: Grading) -> None:
        labels = grading.apply(label_cells(table, pairs, judge))
        self.labels.setdefault(table.kind if table.kind.is_labels else Kind.LABELS, []).append(labels)
        if not table.has(Role.RATER) and (blank := len(table) - len(labels)):
            self.note(table, f"there is no label in {counted(blank, 'row')}.")
        self.note(table, *grading.remarks(labels))

    def named_doc_ids(self) -> pa.Array:
        tables = [*self.pairs, *self.runs.values(), *(t for kind in self.labels.values() for t in kind)]
        columns = [table["doc_id"] for table in tables] + self.stored.named_doc_ids()
        named = pc.unique(
            pa.chunked_array([chunk for ids in columns for chunk in ids.chunks], pa.large_string())
        )
        if not len(named):
            raise InputError("No run, pair or label names a passage yet, so none would be kept.")
        return named

    def bundle(self) -> Bundle:
        return Bundle(
            queries=_together(self.queries, ["query_id"]),
            passages=_together(self.passages, ["doc_id"]),
            pairs=merged(pa.concat_tables(self.pairs), PAIR),
            runs=self.runs,
            labels=self.labels_of(Kind.LABELS),
            gold=self.labels_of(Kind.GOLD),
            model_labels=self.labels_of(Kind.MODEL_LABELS),
            notes=tuple(dict.fromkeys(self.notes)),
        )

    def labels_of(self, kind: Kind) -> pa.Table:
        if kind not in self.labels:
            return LABELS.empty_table()
        labels = without_repeats(pa.concat_tables(self.labels[kind]), by_judge=kind is not Kind.GOLD)
        columns = {name: labels[name] for name in LABELS.names}
        for name, nothing in (("label", NO_GRADE), ("note", "")):
            columns[name] = pc.if_else(pc.equal(labels[name], nothing), None, labels[name])
        return pa.table(columns, schema=LABELS)


def _informative(rows: pa.Table) -> pa.Table:
    """Without the rows that have only an id and a place."""
    if not rows["text"].null_count:
        return rows
    said = rows["text"].is_valid()
    for name in rows.column_names[2:-2]:
        said = pc.or_(said, rows[name].is_valid())
    return rows.filter(said)


def _together(tables: list[pa.Table], keys: list[str]) -> pa.Table:
    whole = pa.concat_tables(tables)
    return merged(whole, keys) if sum(len(table) > 0 for table in tables) > 1 else whole


def _has_only_titles(table: Table) -> bool:
    """A title beside an id stands in for the passage only where no other table has its text."""
    return table.has(Role.PASSAGE) and plain(table.header(Role.PASSAGE)) in USUAL_NAMES[Role.TITLE]
