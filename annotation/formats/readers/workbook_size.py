"""What a workbook would take in memory, from a look through its XML. The reader loads all of it at once."""

import re
import zipfile
from collections import Counter
from collections.abc import Iterator

from annotation.errors import InputError
from annotation.formats import limits
from annotation.formats.allowance import Allowance

_BLOCK = 1 << 22
_STRING = re.compile(rb"<(?:\w+:)?si[\s/>]")
_ROW = re.compile(rb"<(?:\w+:)?row[\s/>]")
_CELL = re.compile(rb"<(?:\w+:)?c[\s/>]")
_PLACE = re.compile(rb"""\sr\s*=\s*["']([A-Za-z]{0,9})(\d{1,18})["']""")
_SHARED = re.compile(rb"""\st\s*=\s*["']s["'][^<>]*(?<!/)>(?:\s*<(?:\w+:)?v>(\d{1,18})<)?""")


def check_size(archive: zipfile.ZipFile, allowance: Allowance) -> None:
    """The reader copies a shared string into each of its cells, and fills a sheet's whole rectangle."""
    names = [name for name in archive.namelist() if name.lower().endswith("sharedstrings.xml")]
    lengths = [length for name in names for length in _string_lengths(archive, name, allowance)]
    longest, spanned = max(lengths, default=0), 0
    for name in archive.namelist():
        if "sheets/" not in name.lower():
            continue
        rows = columns = 0
        for block in _blocks(archive, name, _ROW):
            rows, columns = _extent(block, rows, columns)
            for index, cells in Counter(_SHARED.findall(block)).items():
                allowance.spend(
                    cells * (lengths[int(index)] if index and int(index) < len(lengths) else longest)
                )
        spanned += rows * columns
        if spanned > limits.WORKBOOK_CELLS:
            raise InputError(
                f"a sheet spans {rows:,} rows and {columns:,} columns. All sheets together may "
                f"span at most {limits.WORKBOOK_CELLS:,} cells. "
                "Delete the cells that are far from the table, or save it as CSV.",
                allowance.source,
            )


def _blocks(archive: zipfile.ZipFile, name: str, start: re.Pattern[bytes]) -> Iterator[bytes]:
    """The XML in pieces that are cut only before `start`."""
    rest = b""
    with archive.open(name) as xml:
        while block := xml.read(_BLOCK):
            if found := start.search(block):
                yield rest + block[: found.start()]
                rest, block = b"", block[found.start() :]
            rest += block
    yield rest


def _string_lengths(archive: zipfile.ZipFile, name: str, allowance: Allowance) -> Iterator[int]:
    """With their markup."""
    for block in _blocks(archive, name, _STRING):
        strings = _STRING.split(block)[1:]
        allowance.spend(cells=len(strings))
        yield from map(len, strings)


def _extent(block: bytes, rows: int, columns: int) -> tuple[int, int]:
    """The furthest row and column so far. A row or cell that names no place follows the one before it."""
    places = _PLACE.findall(block)
    named = Counter(letters for letters, _ in places)
    numbered_rows = named.pop(b"", 0)
    rows = max([rows, *(int(row) for _, row in places)]) + max(len(_ROW.findall(block)) - numbered_rows, 0)
    furthest = max(map(_column_number, named), default=0)
    if (unnamed := len(_CELL.findall(block)) - named.total()) > 0:
        furthest += min(unnamed, max(len(_CELL.findall(row)) for row in _ROW.split(block)))
    return rows, max(columns, furthest)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters.upper())))
