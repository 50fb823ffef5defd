"""A table as it stands in a file, before anyone knows what its columns mean."""

import datetime
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import zip_longest
from typing import Any

import numpy as np
import polars as pl

from annotation.advice import Advice
from annotation.errors import InputError
from annotation.formats import limits
from annotation.formats.allowance import Allowance
from annotation.formats.roles import USUAL_NAMES, Role, plain

Row = tuple[int, Sequence[str]]
"""The line on which a row starts, and its cells."""

_ROWS_AT_ONCE = 500  # Few enough to be freed before the garbage collector looks at them twice.
_BATCH_BYTES = 8_000_000
_BY_ID = {*USUAL_NAMES[Role.RELEVANT_IDS], *USUAL_NAMES[Role.RETRIEVED_IDS]}
"""The keys of such an object are ids, and no columns."""


@dataclass(frozen=True)
class Sheet:
    source: str
    cells: pl.DataFrame
    """Columns of text, or of numbers where the source has types."""
    lines: pl.Series
    """Where each row starts in a text file or workbook; 0 where the source has no lines."""
    allowance: Allowance = field(default_factory=lambda: Allowance("the table"))
    """What is left of its file's, for rows that are made from these."""

    @classmethod
    def without_lines(cls, source: str, cells: pl.DataFrame) -> "Sheet":
        return cls(source, cells, pl.zeros(len(cells), pl.UInt32, eager=True))

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def header(self) -> list[str]:
        return self.cells.columns

    def column(self, header: str) -> pl.Series:
        # Under its own name, Polars would take a column such as `*` for a pattern.
        return self.cells[header].alias("")

    def raw(self, header: str) -> pl.Series:
        """A column as typed, with "" for an empty cell. A whole number is `12`, never `12.0`."""
        cells = self.column(header)
        cells = map_distinct(cells, as_text) if cells.dtype.is_float() else cells.cast(pl.String)
        return cells.fill_null("") if cells.has_nulls() else cells

    def text(self, header: str) -> pl.Series:
        """A column without the white space around its cells."""
        return self.raw(header).str.strip_chars()

    def values(self, header: str) -> pl.Series:
        """The cells that are not blank, as text. A typed number is not spelled as `raw` does, which is slow."""
        cells = self.column(header)
        cells = (cells.drop_nans() if cells.dtype.is_float() else cells).cast(pl.String).str.strip_chars()
        return cells.filter(cells != "")

    def distinct(self, *headers: str) -> int:
        """How many combinations of values these columns have."""
        return pl.DataFrame({str(n): self.raw(header) for n, header in enumerate(headers)}).n_unique()

    def has_match(self, header: str, pattern: str) -> bool:
        """Whether a text in this column has the pattern."""
        cells = self.column(header)
        return cells.dtype == pl.String and cells.str.contains(pattern).any()

    def filled(self, header: str) -> pl.Series:
        """A column that must have no empty cell."""
        cells = self.text(header)
        self.refuse(cells == "", f'"{header}" is empty.')
        return cells

    def numbers(self, header: str) -> pl.Series:
        numbers = self.column(header).cast(pl.Float64, strict=False)
        if numbers.has_nulls():
            numbers = self._with_decimal_points(header).cast(pl.Float64, strict=False)
        if numbers.has_nulls() or numbers.is_nan().any():
            row = numbers.is_nan().fill_null(True).arg_true()[0]
            raise self.error(f'"{self.raw(header)[row]}" in the column "{header}" is not a number.', row)
        return numbers

    def _with_decimal_points(self, header: str) -> pl.Series:
        cells = self.filled(header)
        commas = cells.str.contains(",", literal=True)
        if (commas == cells.str.contains(r"^-?[1-9]\d{0,2},\d{3}$")).all():
            self.refuse(
                commas, f'a comma in "{header}" could mark thousands or decimals. Write 1234 or 1.234.'
            )
        return cells.str.replace_all(",", ".", literal=True)

    def spend(self, allowance: Allowance) -> "Sheet":
        """A text counts in each cell that has it, and a header in each row, as fields are stored."""
        size = text_bytes(self.cells) + len(self) * sum(map(len, self.header))
        allowance.spend(size, rows=len(self), cells=len(self) * self.cells.width)
        return replace(self, allowance=allowance)

    def first(self, count: int) -> "Sheet":
        return replace(self, cells=self.cells.head(count), lines=self.lines.head(count))

    def where(self, keep: pl.Series) -> "Sheet":
        return replace(self, cells=self.cells.filter(keep), lines=self.lines.filter(keep))

    def error(self, problem: str, row: int, advice: Iterable[Advice] = ()) -> InputError:
        line = self.lines[row]
        source = self.source if line else f"{self.source}, row {row + 1}"
        return InputError(problem, source, line or None, advice=advice)

    def place(self, row: int) -> str:
        return f"on line {self.lines[row]}" if self.lines[row] else f"in row {row + 1}"

    def refuse(self, faulty: pl.Series, problem: str) -> None:
        if faulty.any():
            raise self.error(problem, faulty.arg_true()[0])


def text_bytes(cells: pl.DataFrame) -> int:
    """With each repeat in full, though the frame may hold it once."""
    lengths = (column.alias("").str.len_bytes() for column in cells if column.dtype == pl.String)
    return sum(int(column.cast(pl.Int64).sum()) for column in lengths)


def map_distinct(
    values: pl.Series, change: Callable[[Any], object], dtype: type[pl.DataType] = pl.String
) -> pl.Series:
    """`change` applied once to each distinct value, in their order. A null stays null."""
    distinct = values.drop_nulls().unique(maintain_order=True)
    changed = pl.Series([change(value) for value in distinct.to_list()], dtype=dtype)
    return values.replace_strict(distinct, changed, default=None, return_dtype=dtype)


def as_cells(values: Iterable[object]) -> pl.Series:
    """A column of text, from Python's values."""
    try:
        return pl.Series([as_text(value) for value in values], dtype=pl.String)
    except UnicodeEncodeError as error:
        raise InputError(f"The text {error.object[:80]!a} holds half of a character.") from None


def as_number(text: str) -> float:
    """`3`, `3.0` or `3,0`; NaN for anything else."""
    try:
        return math.nan if "_" in text else float(text.replace(",", "."))
    except ValueError:
        return math.nan


def as_text(cell: object) -> str:
    """A cell of JSON, a workbook or a data frame as a CSV file would hold it. Lists become JSON."""
    if isinstance(cell, str):
        return cell
    if cell is None:
        return ""
    if isinstance(cell, np.ndarray | np.generic):
        return as_text(cell.tolist())
    if isinstance(cell, bool):
        return str(cell).lower()
    if isinstance(cell, float):
        return "" if math.isnan(cell) else str(int(cell)) if cell.is_integer() else repr(cell)
    if isinstance(cell, list | tuple | dict):
        return json.dumps(cell, ensure_ascii=False, default=as_text)
    if isinstance(cell, datetime.datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return cell.decode(errors="backslashreplace") if isinstance(cell, bytes) else str(cell)


def clean_header(names: Iterable[object], source: str, line: int | None = None) -> list[str]:
    """Names without stray spaces. A column with no name is called after its place."""
    header = [" ".join(as_text(name).split()) or f"column {place}" for place, name in enumerate(names, 1)]
    check_width(len(header), source, line)
    for name in header:
        if header.count(name) > 1:
            raise InputError(f'two columns are named "{name}". Rename one.', source, line)
    return header


def refuse_half_characters(text: str, source: str, line: int | None) -> None:
    if re.search("[\ud800-\udfff]", text):
        raise InputError("a text holds half of a character, such as a cut emoji.", source, line)


def check_width(columns: int, source: str, line: int | None) -> None:
    if columns > limits.COLUMNS:
        raise InputError(f"a table may have at most {limits.COLUMNS:,} columns.", source, line)


def sheets_from_rows(source: str, header: list[str], rows: Iterable[Row]) -> Iterator[Sheet]:
    """The rows in batches, at least one. Empty rows are left out and short ones filled up."""
    pieces, size = [_sheet(source, header, [])], 0.0
    for some in _few_at_a_time(rows):
        pieces.append(_sheet(source, header, some))
        size += pieces[-1].cells.estimated_size() + 16 * len(header) * len(some)
        if size > _BATCH_BYTES:
            yield combine(pieces)
            pieces, size = [_sheet(source, header, [])], 0
    yield combine(pieces)


def _few_at_a_time(rows: Iterable[Row]) -> Iterator[list[Row]]:
    """Fewer if they are long: rows may share one text, which a sheet holds once for each."""
    some: list[Row] = []
    size = 0
    for row in rows:
        some.append(row)
        size += sum(map(len, row[1]))
        if len(some) == _ROWS_AT_ONCE or size > _BATCH_BYTES:
            yield some
            some, size = [], 0
    if some:
        yield some


def sheets_from_records(source: str, records: Iterable[tuple[int, object]]) -> Iterator[Sheet]:
    """Objects as rows. The keys of an object inside one, such as `metadata`, become columns too."""
    header: list[str] = []
    places: dict[str, int] = {}

    def row(line: int, record: object) -> Row:
        if not isinstance(record, Mapping):
            raise InputError('each row must be an object, such as {"query": "…"}.', source, line)
        cells = [""] * len(header)
        for key, value in _flat(record).items():
            if key not in places:
                name = " ".join(str(key).split())
                refuse_half_characters(name, source, line)
                if name not in header:
                    header.append(name)
                    cells.append("")
                places[key] = header.index(name)
                check_width(len(header), source, line)
            cells[places[key]] = value if type(value) is str else as_text(value)
        return line, cells

    return sheets_from_rows(source, header, (row(line, record) for line, record in records))


def _flat(record: Mapping[str, object]) -> Mapping[str, object]:
    if dict not in map(type, record.values()):
        return record
    flat = {
        key: value
        for key, value in record.items()
        if not isinstance(value, dict) or plain(str(key)) in _BY_ID
    }
    for outer, inner in record.items():
        if isinstance(inner, dict) and outer not in flat:
            for key, value in inner.items():
                # `{"query": {"id": 1}}` is a query's id; in `{"metadata": {"year": 1}}` the outer key says nothing.
                bare = outer in ("metadata", "meta", "data", "fields", "_source") and key not in flat
                flat[key if bare else f"{outer}.{key}"] = value
    return flat


def _sheet(source: str, header: list[str], rows: list[Row]) -> Sheet:
    rows = [row for row in rows if row[1] and (row[1][0].strip() or any(map(str.strip, row[1])))]
    columns = list(zip_longest(*(cells for _, cells in rows), fillvalue=""))
    for line, cells in rows if len(columns) > len(header) else ():
        if any(map(str.strip, cells[len(header) :])):
            raise InputError(
                f"this row has {len(cells)} cells, but the table has {len(header)} columns. "
                "Put quotes around a cell that holds the separator.",
                source,
                line,
            )
    columns += [("",) * len(rows)] * (len(header) - len(columns))
    try:
        frame = pl.DataFrame([pl.Series(*named, pl.String) for named in zip(header, columns, strict=False)])
    except UnicodeEncodeError:  # Say where.
        for line, cells in rows:
            refuse_half_characters("".join(cells), source, line)
        raise
    return Sheet(source, frame, pl.Series([line for line, _ in rows], dtype=pl.UInt32))


def combine(sheets: Iterable[Sheet]) -> Sheet:
    """The batches of one table, together."""
    batches = list(sheets)
    if len(batches) == 1:
        return batches[0]
    cells = pl.concat([sheet.cells for sheet in batches], how="diagonal", rechunk=True)
    return replace(batches[0], cells=cells, lines=pl.concat([sheet.lines for sheet in batches], rechunk=True))
