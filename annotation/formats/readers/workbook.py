"""Excel workbooks, and zip files in general."""

import io
import zipfile
import zlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from typing import NoReturn

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from annotation.advice import Advice, Note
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
)
from annotation.formats.readers.part import Part
from annotation.formats.readers.workbook_size import check_size
from annotation.formats.roles import Kind, plain
from annotation.formats.sheet import Row, as_text, clean_header, sheets_from_rows
from annotation.formats.text import File
from annotation.wording import quoted


@contextmanager
def open_zip(file: File) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(file.read_bytes())) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            file.allowance().spend(unpacked)
            if unpacked > limits.WHOLE_FILE_BYTES:
                megabytes = limits.WHOLE_FILE_BYTES // limits.MEGABYTE
                raise InputError(f"a workbook or zip file may unpack to at most {megabytes} MB.", file.name)
            yield archive
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise InputError("this workbook or zip file is damaged or has a password.", file.name) from error


def is_zip(candidate: Candidate) -> bool:
    return candidate.magic == b"PK\x03\x04"


def is_workbook(candidate: Candidate) -> bool:
    if not is_zip(candidate):
        return False
    with open_zip(candidate.file) as archive:
        return "[Content_Types].xml" in archive.namelist()


def is_old_workbook(candidate: Candidate) -> bool:
    return candidate.magic == b"\xd0\xcf\x11\xe0"


def refuse_old_workbook(candidate: Candidate) -> NoReturn:
    raise InputError("this is an old xls workbook, or has a password. Save it as plain xlsx.", candidate.name)


@contextmanager
def _open_book(file: File) -> Iterator[tuple[CalamineWorkbook, list[str]]]:
    """With the names of the sheets that are not hidden."""
    with open_zip(file) as archive:
        if "xl/workbook.bin" in archive.namelist():
            raise InputError("this is a binary xlsb workbook. Save it as plain xlsx.", file.name)
        check_size(archive, file.allowance())
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(file.read_bytes()))
        yield book, [each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible]
    except CalamineError as error:
        raise InputError(f"this is not a workbook that can be read: {error}", file.name) from error


def first_rows(file: File, count: int) -> dict[str, list[Row]]:
    """Of each sheet that is not hidden."""
    with _open_book(file) as (book, shown):
        return {
            name: list(islice(_rows(book.get_sheet_by_name(name, load_merged_cells=True)), count))
            for name in shown
        }


def read_workbook(candidate: Candidate) -> list[Part]:
    """The sheet that was chosen, else the one named after what is imported, else the only one that holds a table."""
    file, kind, known = candidate.file, candidate.kind, candidate.known
    with _open_book(file) as (book, shown):
        if file.sheet is not None:
            if file.sheet not in book.sheet_names:
                raise InputError(f'there is no sheet "{file.sheet}", only {quoted(shown)}.', file.name)
            shown = [file.sheet]
        kinds = {name: each for name in shown for each in Kind if _is_called(name, each)}
        called = [name for name, its_kind in kinds.items() if its_kind is kind]
        sheets = {
            name: _rows(book.get_sheet_by_name(name, load_merged_cells=True)) for name in called or shown
        }
    heads = {name: list(islice(rows, HEAD_ROWS)) for name, rows in sheets.items()}
    tables = [name for name, head in heads.items() if named_header(head, known)[0] > 1]
    tables = tables or [name for name, head in heads.items() if usual_width(head)]
    if kind is Kind.PAIRS and sorted(kinds.get(name, "") for name in tables) == [Kind.PASSAGES, Kind.QUERIES]:
        return [_table(file, kinds[name], heads[name], sheets[name], known) for name in tables]
    if len(tables) > 1:
        question = f"the sheets {quoted(tables)} each hold a table. Which one should be read?"
        raise InputError(question, file.name, advice=[Advice(sheet=name) for name in tables])
    if not tables:
        raise InputError("the workbook is empty.", file.name)
    part = _table(file, kind, heads[tables[0]], sheets[tables[0]], known)
    if others := [name for name in shown if name != tables[0] and (called or usual_width(heads[name]))]:
        note = Note(f'{file.name}: only the sheet "{tables[0]}" was read, and not {quoted(others)}.')
        return [replace(part, other_sheets=note)]
    return [part]


def _is_called(sheet: str, kind: Kind) -> bool:
    return plain(sheet).rstrip("s") == plain(kind).rstrip("s")


def _table(file: File, kind: Kind, head: list[Row], rest: Iterator[Row], known: Collection[str]) -> Part:
    source, place = file.name, header_place(head, known, file)
    if place is None:
        header = clean_header([""] * usual_width(head), source)
        ask_about_header(head, len(header), file)
        return Part(
            kind,
            sheets_from_rows(source, header, chain(head, rest)),
            roles_by_place(head, len(header), kind),
        )
    line, names = head[place]
    rows = below(names, chain(head[place + 1 :], rest))
    return Part(kind, unguarded(sheets_from_rows(source, clean_header(names, source, line), rows)))


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    """A cell that is merged down over several rows, such as their query, counts for each of them."""
    if not sheet.start:
        return
    merged = {start: end[0] for start, end in sheet.merged_cell_ranges or () if end[0] > start[0]}
    above: dict[int, tuple[int, str]] = {}
    for row, values in enumerate(sheet.iter_rows()):
        cells = list(map(as_text, values))
        for place, cell in enumerate(cells) if merged else ():
            if last := merged.get((row, sheet.start[1] + place)):
                above[place] = last, cell
            elif place in above and row <= above[place][0]:
                cells[place] = above[place][1]
        yield row + 1, cells
