"""Choose the reader for a source by what it holds. A file's extension is often wrong."""

import re
from collections.abc import Collection
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from annotation.errors import InputError
from annotation.formats import trec
from annotation.formats.arrays import to_numpy
from annotation.formats.readers import beir, columnar
from annotation.formats.readers.delimited import read_delimited
from annotation.formats.readers.documents import is_tool_document, read_document
from annotation.formats.readers.json_text import parse_json, parse_lines
from annotation.formats.readers.part import Part
from annotation.formats.readers.ranklib import read_ranklib
from annotation.formats.readers.topics import read_topics
from annotation.formats.readers.workbook import open_zip, read_workbook
from annotation.formats.roles import Kind
from annotation.formats.sheet import sheets_from_records
from annotation.formats.sources import Source, as_file, as_folder
from annotation.formats.text import File
from annotation.formats.trec_files import first_lines, is_trec, read_trec

_TREC_LINE = re.compile(r"\S+\s+(Q0|0)\s+\S+\s+-?\d+(\s+\S+\s+\S+)?")


def read_parts(source: Source, kind: Kind, known: Collection[str]) -> list[Part]:
    """The tables in a source. `known` are the plain names by which a header is recognised."""
    if folder := as_folder(source):
        return _members(beir.in_folder(folder, kind), known)
    if file := as_file(source):
        return [replace(part, name=part.name or file.stem) for part in _read_file(file, kind, known)]
    name = f"the {kind.replace('_', ' ')}"
    held: Any = source
    if isinstance(held, pa.Table):
        return [Part(kind, iter([columnar.from_arrow(held, name)]))]
    if hasattr(held, "iloc") and hasattr(held, "columns"):
        return [Part(kind, iter([columnar.from_frame(held, name)]))]
    return read_document(source, name, kind, known)


def _members(members: list[tuple[Kind, File]], known: Collection[str]) -> list[Part]:
    return [part for kind, file in members for part in read_parts(file, kind, known)]


def _read_file(file: File, kind: Kind, known: Collection[str]) -> list[Part]:
    magic = file.head(4)
    if magic == b"PAR1":
        return [Part(kind, columnar.read_parquet(file))]
    if magic == b"PK\x03\x04":
        with open_zip(file) as archive:
            if "[Content_Types].xml" in archive.namelist():
                return [read_workbook(file, archive, kind, known)]
            return _members(beir.in_zip(archive, kind, file.name), known)
    if magic == b"\xd0\xcf\x11\xe0":
        raise InputError("this is an old xls workbook, or has a password. Save it as plain xlsx.", file.name)
    start = "\n".join(first_lines(file))
    if re.match(r'\{\s*["}]|\[\s*[\[\]{"]', start) or (start and file.suffix in (".json", ".jsonl")):
        return _read_json(file, kind, known)
    if re.match(r"<(\?xml|!|\w+[^<>]*>\s*<)", start):
        return [read_topics(file)]
    if re.match(r"\S+\s+qid:", start):
        return [read_ranklib(file, kind)]
    if kind is Kind.RUN or kind.is_labels:
        if is_trec(file, known):
            return [_read_trec(file, kind, is_run=kind is Kind.RUN)]
    elif (first := start.partition("\n")[0]).count("\t") != 1 and (line := _TREC_LINE.fullmatch(first)):
        if kind is Kind.PAIRS:
            return [_read_trec(file, kind, is_run=bool(line[2]))]
        if line[1] == "Q0" or not line[2]:
            raise InputError(f"this is a TREC run or qrels file, which holds no {kind}.", file.name)
    return [read_delimited(file, kind, known)]


def _read_trec(file: File, kind: Kind, is_run: bool) -> Part:
    table = read_trec(file, trec.read_run if is_run else trec.read_qrels)
    lines = np.zeros(len(table), np.int64) if is_run else to_numpy(table["line"])
    return Part(kind, iter([replace(columnar.from_arrow(table.select(range(3)), file.name), lines=lines)]))


def _read_json(file: File, kind: Kind, known: Collection[str]) -> list[Part]:
    if _has_an_object_a_line(file):
        records = parse_lines(file.lines(), file.name)
        first = next(records)
        if not is_tool_document(first[1]):
            return [Part(kind, sheets_from_records(file.name, chain([first], records)))]
    return read_document(parse_json(file.read_text(), file.name), file.name, kind, known)


def _has_an_object_a_line(file: File) -> bool:
    with file.open_text() as text:
        start = text.read(1 << 22).lstrip()
    return bool(re.match(r"\{.*\}\s*\n\s*\S", start)) or (
        file.suffix == ".jsonl" and bool(re.match(r"\{.+", start))
    )
