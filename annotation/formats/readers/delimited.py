"""CSV and TSV, whatever the file is called and whichever separator it has."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import chain, islice

from annotation.errors import InputError
from annotation.formats import limits
from annotation.formats.readers.header import (
    HEAD_ROWS,
    headless_part,
    named_header,
    table_part,
    usual_width,
    width,
)
from annotation.formats.readers.part import Part
from annotation.formats.roles import Kind
from annotation.formats.sheet import Row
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
        _SEPARATORS, key=lambda s: (named_header(heads[s], known)[0], _is_even(heads[s], s, file.suffix))
    )
    lines = chain(start, lines)
    if part := table_part(file.name, kind, heads[separator], (), known):
        stray_quotes = separator == "\t" and _has_stray_quotes(start)
        names = heads[separator][named_header(heads[separator], known)[1]][1]
        padded = all(name.startswith(" ") for name in names[1:])
        rows = _split(lines) if stray_quotes else _parse(lines, separator, file.name, padded)
        return table_part(file.name, kind, list(islice(rows, HEAD_ROWS)), rows, known) or part
    columns = usual_width(heads[separator]) if _is_even(heads[separator], separator, file.suffix) else 1
    if columns == 1:
        rows = ((number, [line.rstrip("\n")]) for number, line in enumerate(lines, 1))
    elif separator == "\t" and not start[0].startswith('"'):
        columns = usual_width(list(_split(start)))
        rows = _ids_then_text(lines, columns, file.name)
    else:
        rows = _parse(lines, separator, file.name)
    head = list(islice(rows, HEAD_ROWS))
    return headless_part(file.name, kind, head, rows, columns if usual_width(head) else 0)


def _start(lines: Iterator[str]) -> list[str]:
    start, size = [], 0
    for line in lines:
        start.append(line)
        size += len(line)
        if len(start) == HEAD_ROWS or size > limits.LINE_CHARACTERS:
            break
    return start


def _lenient_rows(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    with suppress(csv.Error):
        rows.extend(enumerate(csv.reader(lines, delimiter=separator), 1))
    return rows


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


def _parse(lines: Iterable[str], separator: str, source: str, padded: bool = False) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=padded)
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            'a quote opens a cell and does not close it at the cell\'s end. Inside a quoted cell, write " as "".',
            source,
            line,
        ) from error


def _split(lines: Iterable[str], most: int = -1) -> Iterator[Row]:
    for number, line in enumerate(lines, 1):
        cells = line.rstrip("\n").split("\t", most)
        yield number, [_unquoted(cell) for cell in cells] if '""' in line else cells


def _unquoted(cell: str) -> str:
    """A quote is text here, unless the whole cell is quoted the way a spreadsheet does it."""
    match = _QUOTED.fullmatch(cell)
    return match[1].replace('""', '"') if match and '""' in match[1] else cell


def _ids_then_text(lines: Iterable[str], columns: int, source: str) -> Iterator[Row]:
    """MS MARCO's way: nothing is quoted, and a tab too many belongs to the text."""
    for number, cells in _split(lines, columns - 1):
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
