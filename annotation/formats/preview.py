"""A first look at an uploaded file, for the user to confirm: what it is, its columns and its labels."""

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from annotation.advice import Note
from annotation.errors import InputError
from annotation.formats.columns.grading import SKIP, Grading
from annotation.formats.columns.label_lists import with_a_label_a_row
from annotation.formats.columns.lists import list_items
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.columns.mapping import ColumnMapping
from annotation.formats.columns.sheet_reader import SheetReader
from annotation.formats.readers.part import CANNOT_JUDGE, POSITIVE
from annotation.formats.request import Input
from annotation.formats.roles import NAMING_PASSAGES, RELEVANT, RETRIEVED, USUAL_NAMES, Kind, Role, plain
from annotation.formats.sheet import Sheet, as_number, combine
from annotation.formats.text import File
from annotation.scale import Scale

__all__ = [
    "CANNOT_JUDGE",
    "SKIP",
    "ColumnPreview",
    "FilePreview",
    "LabelValue",
    "TablePreview",
    "guess_kind",
    "preview",
]

_ORDER_NAMES = {*USUAL_NAMES[Role.SCORE], *USUAL_NAMES[Role.RANK]}
_HINTS = {
    Kind.GOLD: "gold",
    Kind.MODEL_LABELS: "model|llm|gpt",
    Kind.LABELS: "qrel|label|judg|rating",
    Kind.PASSAGES: "passage|corpus|doc|collection|product",
    Kind.QUERIES: "quer|topic|question",
}


@dataclass(frozen=True)
class ColumnPreview:
    header: str
    role: Role
    cells: tuple[str, ...]
    """The first few, as typed."""


@dataclass(frozen=True)
class TablePreview:
    kind: Kind
    columns: tuple[ColumnPreview, ...]
    question: Note | None
    """What must be answered before the table can be imported."""

    def has(self, *roles: Role) -> bool:
        return any(column.role in roles for column in self.columns)


@dataclass(frozen=True)
class LabelValue:
    value: str
    grade: int | None
    """What it means with no mapping; None if it is off the scale."""
    proposed: int | None
    """What it seems to mean; None where there is no telling."""


@dataclass(frozen=True)
class FilePreview:
    tables: tuple[TablePreview, ...]
    labels: tuple[LabelValue, ...]
    """Every value in the file that stands for a grade: numbers in order, then words."""


def preview(given: Input, scale: Scale, rows: int) -> FilePreview:
    """The first `rows` of each table, with its columns as an import would take them."""
    grading = Grading(scale)
    reader = SheetReader((), grading.knows)
    tables = []
    values: set[str] = set()
    for number, part in enumerate(reader.parts(given.source, given.kind, given.header)):
        start = reader.start_of(part, given.roles.get(number, ()), given.all_relevant)
        kind, question = Kind.RUN if start.has(*RETRIEVED) else start.kind, start.mapping.question
        columns = _columns(start.sheet, start.mapping, rows)
        if start.has(*RETRIEVED, *RELEVANT):
            if not question:
                items = list_items(start)
                columns, question = (
                    columns + _columns(items.sheet, items.mapping, rows),
                    items.mapping.question,
                )
                for header in items.mapping.columns(Role.LABEL) if kind.is_labels else ():
                    values.update(items.sheet.text(header).unique())
        elif headers := start.mapping.columns(Role.LABEL, Role.RATER):
            whole = replace(start, sheet=combine(chain([start.sheet], part.batches)))
            cells = with_a_label_a_row(whole, unnamed_judges=True).sheet
            values.update(*(cells.text(header).unique() for header in headers))
        tables.append(TablePreview(kind, columns, question))
        if (
            kind.is_labels
            and not question
            and start.has(*NAMING_PASSAGES)
            and not tables[-1].has(Role.LABEL, Role.RATER)
        ):
            values.add(POSITIVE)
    proposal = grading.proposal(values - {""})
    labels = (LabelValue(value, grading.grade(value), proposed) for value, proposed in proposal.items())
    return FilePreview(tuple(tables), tuple(labels))


def _columns(sheet: Sheet, mapping: ColumnMapping, rows: int) -> tuple[ColumnPreview, ...]:
    first = sheet.first(rows)
    return tuple(
        ColumnPreview(header, role, tuple(first.raw(header))) for header, role in mapping.roles.items()
    )


def guess_kind(file: File) -> Kind:
    """By what the file can be read as, and among those by its name."""
    hinted = [kind for kind, hint in _HINTS.items() if re.search(hint, file.stem, re.IGNORECASE)]
    named = next((kind for kind in hinted if kind.is_labels), None)
    if (run := _start(file, Kind.RUN, settled=False)) and run.has(*RETRIEVED):
        return Kind.RUN
    if (labels := _start(file, Kind.LABELS)) and (named or _has_grades(labels)):
        return named or Kind.LABELS
    is_ranked = run and not _ORDER_NAMES.isdisjoint(map(plain, run.sheet.header))
    if (
        run
        and is_ranked
        and run.has(Role.DOC_ID)
        and run.has(Role.QUERY_ID, Role.QUERY)
        and not run.has(Role.PASSAGE)
    ):
        return Kind.RUN
    pairs = _start(file, Kind.PAIRS)
    if pairs and {*map(plain, pairs.mapping.columns(Role.DOC_ID, Role.PASSAGE))} - {"id", "description"}:
        return named or Kind.PAIRS
    readable = {kind: table for kind in (Kind.QUERIES, Kind.PASSAGES) if (table := _start(file, kind))}
    if len(readable) < 2:
        return next(iter([*readable, *hinted]), Kind.PAIRS)
    texts = readable[Kind.PASSAGES].text(Role.PASSAGE)
    is_long = texts.str.len_bytes().sum() > 142 * len(texts)
    return next((kind for kind in hinted if kind in readable), Kind.PASSAGES if is_long else Kind.QUERIES)


def _start(file: File, kind: Kind, settled: bool = True) -> MappedSheet | None:
    """The first rows, if the file can be read as this kind and, if `settled`, with no question."""
    reader = SheetReader((), lambda _: False)
    with suppress(InputError):
        for part in reader.parts(file, kind):
            if part.kind is kind and not ((table := reader.start_of(part)).mapping.question and settled):
                return table
    return None


def _has_grades(table: MappedSheet) -> bool:
    """Whole numbers from a short scale, or words; not scores, and not ranks."""
    if not table.has(Role.LABEL):
        return True
    values = table.text(Role.LABEL).unique().to_list()
    return len(values) <= 9 and not any(as_number(value) % 1 > 0 for value in values)
