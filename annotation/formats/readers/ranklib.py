"""RankLib judgments as learning-to-rank tools write them: `3 qid:1 # doc_id query`."""

import re
from collections.abc import Iterator
from dataclasses import replace

import polars as pl

from annotation.errors import InputError
from annotation.formats.escapes import decode_ids
from annotation.formats.readers.candidate import Candidate
from annotation.formats.readers.part import Part
from annotation.formats.sheet import Row, combine, sheets_from_rows
from annotation.formats.text import File

_QUERY = re.compile(r"#\s*qid:(\S+?):\s(.*?)(?:\*\d+)?")
_JUDGMENT = re.compile(r"(\S+)\s+qid:(\S+)[^#]*#\s*(docid\s*=\s*)?(\S+)\s*(.*)")


def is_ranklib(candidate: Candidate) -> bool:
    return candidate.starts_with(r"\S+\s+qid:")


def read_ranklib(candidate: Candidate) -> list[Part]:
    header = ["query_id", "query", "doc_id", "label", "comment"]
    sheet = combine(sheets_from_rows(candidate.name, header, _rows(candidate.file)))
    cells = sheet.cells.with_columns(doc_id=decode_ids(sheet.column("doc_id")))
    # Quepid writes no head, and ends each line with its query. Other tools put the passage's title there.
    if (cells["query"] == "").all() and cells.n_unique(["query_id", "comment"]) == cells[
        "query_id"
    ].n_unique():
        cells = cells.with_columns(query=pl.col("comment"))
    return [Part(candidate.kind, iter([replace(sheet, cells=cells.drop("comment"))]))]


def _rows(file: File) -> Iterator[Row]:
    queries = {}
    for number, line in enumerate(map(str.strip, file.lines()), 1):
        if query := _QUERY.fullmatch(line):
            queries[query[1]] = query[2]
        elif line.startswith("#") or not line:
            continue
        elif judgment := _JUDGMENT.fullmatch(line):
            label, query_id, is_letor, doc_id, comment = judgment.groups()
            if doc_id.endswith(";") and re.fullmatch('".*"', comment):  # Quepid's older form.
                doc_id, comment = doc_id[:-1], comment[1:-1]
            yield number, [query_id, queries.get(query_id, ""), doc_id, label, "" if is_letor else comment]
        else:
            raise InputError(
                'a RankLib line must have the form "LABEL qid:ID … # DOC_ID".', file.name, number
            )
