"""Runs, qrels and labels for scoring and agreement, where there is no project and so no scale."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeAlias, TypeVar

import polars as pl

from annotation.advice import Advice, Note
from annotation.errors import InputError
from annotation.formats import limits
from annotation.formats.bundle import PAIRS
from annotation.formats.columns.catalog import Catalog, StoredTexts
from annotation.formats.columns.grading import SKIP
from annotation.formats.columns.label_lists import with_a_label_a_row
from annotation.formats.columns.labels import (
    counts_from_1,
    label_cells,
    label_key,
    label_number,
    python_blanks,
    special_meaning,
    without_repeats,
)
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.columns.quotes import with_holders_as_references
from annotation.formats.columns.rankings import runs_in
from annotation.formats.columns.sheet_reader import SheetReader, headers_in
from annotation.formats.columns.texts import merged
from annotation.formats.columns.weights import WEIGHTS_QUERIES
from annotation.formats.file_mappings import FileMappings, advice_for
from annotation.formats.readers.part import GIVE_AS_LABELS
from annotation.formats.roles import Columns, Kind, Role
from annotation.formats.sheet import as_text, map_distinct
from annotation.formats.sources import HeaderRows, Sheets, Source, run_files, several
from annotation.frames import IDS
from annotation.wording import counted, quoted

RunSources: TypeAlias = "Iterable[Source] | Mapping[str, Source]"
"""Runs by name, or a list of them in which a folder stands for its files."""
Kept = TypeVar("Kept")

_RUNS_AT_ONCE = 4
_OF_ONE_FILE = ("columns", "sheet", "header_row")


class Loader:
    """Reads files that are scored together, as an import would. Read the qrels or labels before the runs.

    A text without an id gets the id that it has in the labels, or else the one that an import would make.
    """

    def __init__(
        self,
        columns: Columns | None = None,
        label_map: Mapping[Any, Any] | None = None,
        all_relevant: bool = False,
        unnamed_judges: bool = False,
        *,
        sheet: Sheets = None,
        header_row: HeaderRows = None,
    ) -> None:
        self._mappings = FileMappings(columns, label_map, sheet, header_row)
        self._all_relevant, self._unnamed_judges = all_relevant, unnamed_judges
        self._reader = SheetReader(self._mappings.stated, _is_label)
        self._catalog = Catalog(StoredTexts())
        self._relevant = PAIRS.to_frame().select(IDS)

    @property
    def notes(self) -> tuple[Note, ...]:
        """What the reading did that the user should know."""
        notes = self._catalog.final_notes()
        return tuple(note for note in notes if not note.endswith((GIVE_AS_LABELS, WEIGHTS_QUERIES)))

    def require_all_used(self) -> None:
        """Once everything is read: a mapping that met no file or column is a mistake."""
        self._mappings.require_all_met()
        self._reader.require_all_used(self._mappings.of_files)

    def qrels(self, source: Source) -> pl.DataFrame:
        """query_id, doc_id and relevance, which is a whole number and may be negative."""
        with advice_for(source, self._catalog.notes, *_OF_ONE_FILE):
            table = self._only_table(source, Kind.GOLD, self._catalog)
            cells = self._cells(source, table, None)
        label = pl.col("label")
        faulty = cells.filter((label != label.round()) | (label.abs() > limits.GRADE) | label.is_nan())
        for row in faulty.head(1).to_dicts():
            problem = f'the grade "{row["cell"]}" of passage "{row["doc_id"]}" is not a whole number.'
            values = {value[:60]: "GRADE" for value in faulty["cell"].unique(maintain_order=True)[:12]}
            raise InputError(problem, row["source"], row["line"] or None, advice=[Advice(label_map=values)])
        qrels = without_repeats(cells, by_judge=False).select(*IDS, relevance=label.cast(pl.Int64))
        note = counts_from_1(qrels["relevance"].unique().sort().to_list())
        if note and not self._mappings.label_map_of(source):
            self._catalog.note(table, note)
        self._relevant = qrels.filter(pl.col("relevance") > 0).select(IDS)
        return qrels

    def query_ids_in(self, source: Source) -> pl.Series:
        """Reads a file of queries, and keeps their weights and tags. It comes before the qrels."""
        with advice_for(source, self._catalog.notes, *_OF_ONE_FILE):
            for table in self._tables(source, Kind.QUERIES, self._catalog):
                self._catalog.add(table)
        return pl.concat(self._catalog.queries)["query_id"]

    def queries(self) -> pl.DataFrame:
        """query_id, tags (JSON) and weight, as the qrels and the files of queries give them."""
        rows = merged(self._catalog.query_rows().select("query_id", "tags", "weight"), ["query_id"])
        return rows.cast({"weight": pl.Float64})

    def labels(self, sources: Iterable[Source]) -> pl.DataFrame:
        """query_id, doc_id, judge, source, line and label. Blanks and "can't judge" are left out.

        The labels are numbers if all of them can be, and otherwise text.
        """
        found = [
            (each, table) for each in sources for table in self._tables(each, Kind.LABELS, self._catalog)
        ]
        if not found:
            raise InputError("There are no labels to read.")
        origins, tables = zip(*found, strict=True)
        cells = pl.concat(map(self._cells, origins, tables, _judges(tables)))
        if not cells["label"].is_finite().all():
            spellings: dict[str, str] = {}
            words = map_distinct(cells["cell"], lambda cell: spellings.setdefault(cell.casefold(), cell))
            cells = cells.with_columns(label=words)
        return without_repeats(cells, by_judge=True).select(*IDS, "judge", "source", "line", "label")

    def runs(self, sources: RunSources) -> Iterator[tuple[str, pl.DataFrame]]:
        """Each run's name, and its query_id (perhaps as categories), doc_id and score. Names may repeat."""
        return (run for name, source in _named(sources) for run in self._runs_in(source, name))

    def map_runs(
        self, keep: Callable[[str, pl.DataFrame], Kept], sources: RunSources
    ) -> list[tuple[str, Kept]]:
        """What `keep` makes of each of `runs`. A few are read at a time, and let go once it has seen them."""

        def load(named: tuple[str | None, Source]) -> list[tuple[str, Kept]]:
            return [(name, keep(name, run)) for name, run in self._runs_in(named[1], named[0])]

        with ThreadPoolExecutor(_RUNS_AT_ONCE) as threads:
            return [run for runs in threads.map(load, _named(sources)) for run in runs]

    def run(self, source: Source, name: str | None = None) -> tuple[str, pl.DataFrame]:
        """The only one of a source's `runs`."""
        first, *others = self._runs_in(source, name)
        if others:
            held = quoted(called for called, _ in (first, *others))
            raise InputError(
                f"This table holds the runs {held}. Score them together, or put each run in its own file."
            )
        return first

    def scores(self, source: Source) -> pl.DataFrame:
        """query_id, doc_id and score of a table that is read like one run, but in which ranks will not do."""
        with advice_for(source, self._catalog.notes, *_OF_ONE_FILE):
            table = self._only_table(source, Kind.RUN, self._catalog)
            if not table.has(Role.SCORE):
                advice = [Advice(columns={"score": "HEADER"})]
                raise InputError("this table has no column of scores.", table.sheet.source, advice=advice)
            first, *others = runs_in(*_pairs(table, self._catalog)).values()
        if others:
            raise InputError(
                "this table holds the scores of several runs. Put each run in its own file.",
                table.sheet.source,
            )
        return first.select(pl.col(IDS).cast(pl.String), "score")

    def _runs_in(self, source: Source, name: str | None) -> list[tuple[str, pl.DataFrame]]:
        # A catalog of its own, so that no run takes its ids from another.
        labelled = self._catalog
        catalog = Catalog(
            StoredTexts(lambda: pl.concat(labelled.queries), lambda: pl.concat(labelled.passages))
        )
        with advice_for(source, catalog.notes, *_OF_ONE_FILE):
            table = self._only_table(source, Kind.RUN, catalog, name)
            table, pairs = _pairs(table, catalog)
            runs = runs_in(table, self._with_quotes_found(table, pairs, catalog))
        labelled.notes += catalog.notes
        return [(own or name or table.name or "run", run) for own, run in runs.items()]

    def _with_quotes_found(self, table: MappedSheet, pairs: pl.DataFrame, catalog: Catalog) -> pl.DataFrame:
        references, passages = pl.concat(self._catalog.passages), pl.concat(catalog.passages)
        if references.is_empty() or passages.is_empty():
            return pairs
        found = with_holders_as_references(pairs, passages, self._relevant.join(references, "doc_id"))
        if count := int((found["doc_id"] != pairs["doc_id"].cast(pl.String)).sum()):
            catalog.note(
                table,
                "the references are quotes, so the first passage that contains each quote counts as "
                f"relevant ({counted(count, 'passage')}). "
                "A passage with two quotes counts only once. Import the files into a project to count both.",
            )
        return found

    def _cells(self, source: Source, table: MappedSheet, judge: str | None) -> pl.DataFrame:
        table, pairs = _pairs(with_a_label_a_row(table, self._unnamed_judges), self._catalog)
        pairs = pairs.cast(pl.String)
        self._catalog.add_ids_as_texts(pairs["query_id"])
        cells = label_cells(table, pairs, judge, self._unnamed_judges)
        if label_map := self._mappings.label_map_of(source):
            targets = {label_key(as_text(value)): as_text(target) for value, target in label_map.items()}
            cells = cells.with_columns(
                cell=map_distinct(cells["cell"], lambda c: targets.get(label_key(c), c))
            )
            cells = cells.filter(~pl.col("cell").is_in([SKIP, ""]))
        values = cells["cell"].unique().to_list()
        blanks = [*python_blanks(values), *(cell for cell in values if special_meaning(cell) is not None)]
        cells = cells.filter(~pl.col("cell").is_in(blanks)) if blanks else cells
        return cells.with_columns(label=map_distinct(cells["cell"], label_number, pl.Float64))

    def _tables(
        self, source: Source, kind: Kind, catalog: Catalog, name: str | None = None
    ) -> list[MappedSheet]:
        own = self._mappings.columns_of(source, name)
        source = self._mappings.laid_out(source, kind)
        parts = (part for part in self._reader.parts(source, kind, headers_in(own)) if part.kind is kind)
        tables = [self._reader.whole(part, own, self._all_relevant) for part in parts]
        catalog.note_encoding(source)
        return tables

    def _only_table(
        self, source: Source, kind: Kind, catalog: Catalog, name: str | None = None
    ) -> MappedSheet:
        tables = self._tables(source, kind, catalog, name)
        if len(tables) != 1:
            found = quoted(table.sheet.source for table in tables)
            raise InputError(
                f"Only one table can be read here. Name one of {found}."
                if tables
                else f"There is no run or qrels in {source}."
            )
        return tables[0]


def _named(sources: RunSources) -> list[tuple[str | None, Source]]:
    return (
        [*sources.items()]
        if isinstance(sources, Mapping)
        else [(None, run) for run in run_files(several(sources))]
    )


def _pairs(table: MappedSheet, catalog: Catalog) -> tuple[MappedSheet, pl.DataFrame]:
    paired = catalog.add(table)
    if not paired:
        problem = "this file has quotes and no passages. Import it into a project to score runs by them."
        raise InputError(problem, table.sheet.source)
    return paired.table, paired.pairs


def _judges(tables: Sequence[MappedSheet]) -> Iterator[str | None]:
    """A name for each table whose own is not enough: ann/qrels.txt and bo/qrels.txt are two judges."""
    shared = Counter((table.name or "").lower() for table in tables)
    for place, table in enumerate(tables, 1):
        if shared[(table.name or "").lower()] == 1:
            yield None
        else:
            yield table.sheet.source if table.name else f"judge {place}"


def _is_label(cell: str) -> bool:
    return special_meaning(cell) is not None or label_number(cell) in (0, 1)
