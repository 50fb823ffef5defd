"""CSV and TSV, whatever the file is called and whichever separator it has."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import polars as pl

from annotation.errors import InputError
from annotation.formats import limits
from annotation.formats.readers.candidate import Candidate
from annotation.formats.readers.header import (
    HEAD_ROWS,
    ask_about_header,
    below,
    header_place,
    named_header,
    roles_by_place,
    unguarded,
    usual_width,
    width,
)
from annotation.formats.readers.part import Part
from annotation.formats.roles import Kind
from annotation.formats.sheet import Row, Sheet, clean_header, sheets_from_rows
from annotation.formats.text import Block, File, lines_in
from annotation.wording import counted

_SEPARATORS = "\t,;|"
_FENCE = "```"
_SNIFFED_CHARACTERS = 20_000
_QUOTED = re.compile(r'"(?:[^"]*"")+[^"]*"')
"""In TSV a quote is text, unless the whole cell is quoted the way a spreadsheet does it."""

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))


def read_delimited(candidate: Candidate) -> list[Part]:
    start = _start(candidate.file.lines())
    # A table that was copied from a chat may still stand in its block of code.
    if not "".join(start[:3]).lstrip().startswith(_FENCE):
        return [_table(candidate, start)]
    part = _table(candidate, ["\n" if line.startswith(_FENCE) else line for line in start])
    return [replace(part, batches=map(_without_fences, part.batches))]


def _table(candidate: Candidate, start: list[str]) -> Part:
    file, known = candidate.file, candidate.known
    heads = {separator: _lenient_rows(start, separator) for separator in _SEPARATORS}
    named = max(_SEPARATORS, key=lambda separator: _names(heads[separator], known))
    separator = named if _names(heads[named], known) else _sniff(start[(file.header_row or 1) - 1 :])
    place = header_place(heads[separator], known, file)
    if place is None:
        return _without_header(file, candidate.kind, start, separator)
    line, names = heads[separator][place]
    header = clean_header(names, file.name, line)
    is_split = separator == "\t" and _has_stray_quotes(start)
    padded = not is_split and len(names) > 1 and all(name.startswith(" ") for name in names[1:])

    def sheets() -> Iterator[Sheet]:
        first, blocks = line + 1, file.blocks()
        for block in blocks:
            if padded or (sheet := _plain_rows(file.name, block, first, separator, names, header)) is None:
                blocks, first = chain([block], blocks), max(first, block.first_line)
                skipped = first - block.first_line
                break
            yield sheet
        else:
            return
        lines = islice(lines_in(blocks), skipped, None)
        rows = _split(lines, first) if is_split else _parse(file.name, separator, lines, first, padded=padded)
        yield from sheets_from_rows(file.name, header, below(names, rows))

    return Part(candidate.kind, unguarded(sheets()))


def _without_fences(sheet: Sheet) -> Sheet:
    return sheet.where(~sheet.cells.to_series().str.contains(rf"^{_FENCE}\w*\s*$").fill_null(False))


def _plain_rows(
    source: str, block: Block, first: int, separator: str, names: Sequence[str], header: list[str]
) -> Sheet | None:
    """A block's rows from line `first`, read by Polars. None if any has a quote or too many cells."""
    skipped = max(first - block.first_line, 0)
    text = b"".join(block.text.split(b"\n", skipped)[skipped:])
    # Short rows are filled up, so a few bytes could become very many cells.
    if not text or b'"' in text or len(header) * text.count(b"\n") > len(text):
        return None
    schema = {str(place): pl.String for place in range(len(header))}
    try:
        # A header of our own keeps Polars from taking the first line for a blank, a width or a packed file.
        cells = pl.read_csv(
            separator.join(schema).encode() + b"\n" + text,
            separator=separator,
            quote_char=None,
            schema=schema,
        ).fill_null("")
    except pl.exceptions.ComputeError:
        return None
    lines = pl.int_range(len(cells), dtype=pl.UInt32, eager=True) + block.first_line + skipped
    sheet = Sheet(source, cells.rename(dict(zip(schema, header, strict=True))), lines)
    if cells["0"].str.strip_chars().is_in(["", names[0].strip()]).any():
        is_blank = pl.all_horizontal(pl.all().str.strip_chars() == "")
        is_header = pl.all_horizontal(pl.nth(place) == name for place, name in enumerate(names))
        sheet = sheet.where(cells.select(~is_blank & ~is_header).to_series())
    return sheet if len(sheet) else None


def _numbered_lines(block: Block) -> pl.DataFrame:
    # The line feed keeps Polars from taking a block that starts with `x^` for a packed file.
    return pl.read_lines(b"\n" + block.text, name="text").slice(1).with_row_index("line", block.first_line)


def _without_header(file: File, kind: Kind, start: list[str], separator: str) -> Part:
    if not any(map(str.strip, start)):
        raise InputError("the file is empty.", file.name)
    head = _lenient_rows(start, separator)
    is_table = _is_table(head, separator, file.suffix)
    if not is_table:
        separator, head = "\t", _lenient_rows(start, "\t")
    if separator == "\t" and (is_table or "\t" in start[0].strip()) and not start[0].startswith('"'):
        head = list(_split(start, 1))
        header = clean_header([""] * max(2, usual_width(head)), file.name)
        sheets = _ids_then_text(file, header)
    elif not is_table and file.suffix != ".csv":  # One query or passage a line.
        header = clean_header([""], file.name)
        sheets = _ids_then_text(file, header)
    else:
        header = clean_header([""] * usual_width(head), file.name)
        sheets = sheets_from_rows(file.name, header, _parse(file.name, separator, file.lines(), 1))
    if not (roles := roles_by_place(head, len(header), kind)):
        ask_about_header(head, len(header), file)
    return Part(kind, sheets, roles)


def _start(lines: Iterator[str]) -> list[str]:
    start, size = [], 0
    for line in lines:
        start.append(line)
        size += len(line)
        if len(start) == HEAD_ROWS or size > limits.LINE_CHARACTERS:
            break
    return start


def _sniff(start: list[str]) -> str:
    """The separator of a table whose header, if it has one, does not give it away."""
    sniffer = csv.Sniffer()
    sniffer.preferred = list(_SEPARATORS)
    # Without the quoted cells: on a row of many empty ones, the sniffer's patterns take minutes.
    sample = re.sub(r""" ?"[^"]*"|["']""", "_", "".join(start)[:_SNIFFED_CHARACTERS])
    sample = re.sub(r"(?m)(;-?\d+),(?=\d+(;|$))", r"\1.", sample)  # A decimal comma is no separator.
    try:
        return sniffer.sniff(sample, _SEPARATORS).delimiter
    except csv.Error:
        return max(_SEPARATORS, key=lambda separator: sum(separator in line for line in start))


def _lenient_rows(lines: list[str], separator: str) -> list[Row]:
    """Each with the line on which it ends."""
    rows: list[Row] = []
    reader = csv.reader(lines, delimiter=separator)
    with suppress(csv.Error):
        rows.extend((reader.line_num, cells) for cells in reader)
    return rows


def _names(head: list[Row], known: Collection[str]) -> int:
    """How many known names the header has. A sentence in a TSV file may list "name, title" and be no header."""
    count, place = named_header(head, known)
    return count if count and "\t" not in "".join(head[place][1]).strip() else 0


def _is_table(head: list[Row], separator: str, suffix: str) -> bool:
    """Whether the separator splits the lines into columns, and does not just occur in sentences."""
    rows = [cells for _, cells in head if width(cells)]
    columns = usual_width(head)
    if columns < 2 or separator == "\t":
        return columns > 1
    even = sum(len(cells) >= columns for cells in rows) >= 0.9 * len(rows)
    return even and (suffix == ".csv" or not any(" " in cells[0].strip() for cells in rows))


def _has_stray_quotes(lines: list[str]) -> bool:
    """Whether tabs alone make a table of these lines, and the rules of CSV do not."""
    if len({line.count("\t") for line in lines if "\t" in line}) > 1:
        return False
    try:
        list(csv.reader(lines, delimiter="\t", strict=True))
    except csv.Error as error:
        return "end of data" not in str(error) or all("\t" in line for line in lines if line.strip())
    return False


def _parse(
    source: str, separator: str, lines: Iterable[str], first: int, *, padded: bool = False
) -> Iterator[Row]:
    # Polars would refuse a quote inside a cell that has none around it, such as `27" monitor`.
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=padded)
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            'a cell starts with a quotation mark, but does not end with one. Inside a quoted cell, write " as "".',
            source,
            line,
        ) from error


def _split(lines: Iterable[str], first: int) -> Iterator[Row]:
    for number, line in enumerate(lines, first):
        cells = line.rstrip("\n").split("\t")
        yield number, [_unquoted(cell) for cell in cells] if '""' in line else cells


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell


def _ids_then_text(file: File, header: list[str]) -> Iterator[Sheet]:
    """MS MARCO's way: nothing is quoted, and a tab too many belongs to the text."""
    line, last = pl.col("text"), pl.col(header[-1])
    for block in file.blocks():
        rows = _numbered_lines(block)
        fields = line.str.splitn("\t", len(header)).struct.rename_fields(header).struct.unnest()
        rows = rows.filter(line.str.contains(r"\S")).with_columns(fields)
        if rows[header[-1]].has_nulls():
            for number, text in rows.filter(last.is_null(), ~line.str.starts_with("#"))[:1, :2].rows():
                tabs = counted(text.count("\t"), "tab")
                raise InputError(
                    f"this line has {tabs}, but the other lines have {len(header) - 1}. "
                    "A title, or a text with line breaks, needs a file with a header.",
                    file.name,
                    number,
                )
            rows = rows.filter(last.is_not_null())
        cells = rows.select(header)
        if rows["text"].str.contains('""', literal=True).any():
            cells = cells.select(pl.all().map_elements(_unquoted, pl.String))
        yield Sheet(file.name, cells.with_columns(last.str.strip_chars_end("\t")), rows["line"])
