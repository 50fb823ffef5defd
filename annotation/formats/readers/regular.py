"""Read delimited lines with Arrow for as long as they are regular, which is several times as fast.

Regular lines are one row each, none of them empty, with as many cells as the header and no stray quote.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from annotation.formats.arrays import strings
from annotation.formats.sheet import BATCH_BYTES, Row, Sheet, is_blank, sheets_from_rows

_FIRST_LINES = 2_000

RowReader = Callable[[Iterable[str], int], Iterable[Row]]
"""Takes lines, and the number of the first."""


def read_lines(
    source: str,
    header: list[str],
    lines: Iterator[str],
    first: int,
    separator: str,
    quotes: bool,
    by_row: RowReader,
) -> Iterator[Sheet]:
    """`by_row` reads the lines that are not regular, and names any fault."""
    count = _FIRST_LINES
    while block := list(islice(lines, count)):
        text = "".join(block)
        if (table := _regular(text, header, separator, quotes)) is not None:
            yield Sheet(source, table, np.arange(first, first + len(block)))
        elif quotes:
            break  # A quoted cell may run on into the next batch.
        else:
            yield from sheets_from_rows(source, header, by_row(block, first))
        first, count = first + len(block), 1 + BATCH_BYTES // 2 * len(block) // len(text)
    yield from sheets_from_rows(source, header, by_row(chain(block, lines), first))


def _regular(text: str, header: list[str], separator: str, quotes: bool) -> pa.Table | None:
    if not (_is_well_quoted(text, separator) if quotes else '""' not in text):
        return None
    data = text.encode()
    try:
        table = csv.read_csv(
            pa.BufferReader(data),
            csv.ReadOptions(column_names=header, block_size=len(data) + 1, use_threads=False),
            csv.ParseOptions(
                delimiter=separator, quote_char='"' if quotes else False, ignore_empty_lines=False
            ),
            csv.ConvertOptions(column_types=dict.fromkeys(header, pa.large_string()), check_utf8=False),
        )
    except pa.ArrowInvalid:
        return None
    cells = pc.utf8_trim_whitespace(table[0])
    repeats_header = pc.any(pc.equal(cells, strings(header)[0])).as_py()
    return None if repeats_header or is_blank(cells).any() else table


def _is_well_quoted(text: str, separator: str) -> bool:
    if '"' not in text:
        return True
    between = re.escape(separator) if separator != "\t" else r"\t"
    cell = rf'(?:"(?:[^"\n]|"")*"|[^"\n{between}]*)'
    return bool(pc.match_substring_regex(strings([text]), rf"^{cell}(?:[\n{between}]{cell})*$")[0].as_py())
