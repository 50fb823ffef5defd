"""CSV and TSV, whatever the file is called and whichever separator it has."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain

from annotation.errors import InputError
from annotation.formats import limits
from annotation.formats.readers.header import (
    HEAD_ROWS,
    below,
    find_header,
    named_header,
    roles_by_place,
    unguarded,
    usual_width,
    width,
)
from annotation.formats.readers.part import Part
from annotation.formats.readers.regular import RowReader, read_lines
from annotation.formats.roles import Kind
from annotation.formats.sheet import Row, clean_header, sheets_from_rows
from annotation.formats.text import File
from annotation.wording import counted

_SEPARATORS = "\t,;|"
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')

csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))


def read_delimited(file: File, kind: Kind, known: Collection[str]) -> Part:
    lines = file.lines()
    start = _start(lines)
    heads = {separator: _lenient_rows(start, separator) for separator in _SEPARATORS}
    separator = max(
        _SEPARATORS, key=lambda it: (_names(heads[it], known), _is_even(heads[it], it, file.suffix))
    )
    place = find_header(heads[separator], known)
    if place is None:
        return _without_header(file, kind, start, lines, separator)
    line, names = heads[separator][place]
    header = clean_header(names, file.name, line)
    quotes = separator != "\t" or not _has_stray_quotes(start)
    padded = len(names) > 1 and all(name.startswith(" ") for name in names[1:])

    def by_row(rest: Iterable[str], first: int) -> Iterable[Row]:
        return below(
            names, _parse(file.name, separator, padded, rest, first) if quotes else _split(rest, first)
        )

    lines = chain(start[line:], lines)
    if padded:
        return Part(kind, unguarded(sheets_from_rows(file.name, header, by_row(lines, line + 1))))
    return Part(kind, unguarded(read_lines(file.name, header, lines, line + 1, separator, quotes, by_row)))


def _without_header(file: File, kind: Kind, start: list[str], rest: Iterator[str], separator: str) -> Part:
    if not any(map(str.strip, start)):
        raise InputError("the file is empty.", file.name)
    is_table = _is_even(head := _lenient_rows(start, separator), separator, file.suffix)
    columns, quotes = usual_width(head), True
    by_row: RowReader = partial(_parse, file.name, separator, False)
    if (separator == "\t" if is_table else "\t" in start[0].strip()) and not start[0].startswith('"'):
        head = list(_split(start, 1))
        separator, quotes, columns = "\t", False, max(2, usual_width(head))
        by_row = partial(_ids_then_text, file.name, columns)
    elif not is_table and file.suffix != ".csv":  # One query or passage a line.
        separator, quotes, columns, by_row = "\t", False, 1, partial(_split, most=0)
    roles = roles_by_place(head, columns, kind)
    header = clean_header([""] * columns, file.name)
    return Part(kind, read_lines(file.name, header, chain(start, rest), 1, separator, quotes, by_row), roles)


def _start(lines: Iterator[str]) -> list[str]:
    start, size = [], 0
    for line in lines:
        start.append(line)
        size += len(line)
        if len(start) == HEAD_ROWS or size > limits.LINE_CHARACTERS:
            break
    return start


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


def _is_even(head: list[Row], separator: str, suffix: str) -> bool:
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


def _parse(source: str, separator: str, padded: bool, lines: Iterable[str], first: int) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=padded)
    line = first
    try:
        for cells in reader:
            yield line, cells
            line = first + reader.line_num
    except csv.Error as error:
        raise InputError(
            'a quote opens a cell and does not close it at the cell\'s end. Inside a quoted cell, write " as "".',
            source,
            line,
        ) from error


def _split(lines: Iterable[str], first: int, most: int = -1) -> Iterator[tuple[int, list[str]]]:
    for number, line in enumerate(lines, first):
        cells = line.rstrip("\n").split("\t", most)
        yield number, [_unquoted(cell) for cell in cells] if '""' in line else cells


def _unquoted(cell: str) -> str:
    """A quote is text here, unless the whole cell is quoted the way a spreadsheet does it."""
    match = _QUOTED.fullmatch(cell)
    return match[1].replace('""', '"') if match and '""' in match[1] else cell


def _ids_then_text(source: str, columns: int, lines: Iterable[str], first: int) -> Iterator[Row]:
    """MS MARCO's way: nothing is quoted, and a tab too many belongs to the text."""
    for number, cells in _split(lines, first, columns - 1):
        if len(cells) == columns:
            cells[-1] = cells[-1].rstrip("\t")
            yield number, cells
        elif width(cells) and not cells[0].startswith("#"):
            raise InputError(
                f"this line has {counted(len(cells) - 1, 'tab')}, where the others have {columns - 1}. "
                "A title, or a text with line breaks, needs a file with a header.",
                source,
                number,
            )
