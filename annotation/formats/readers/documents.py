"""JSON documents and Python's own lists and dicts: tell the shapes apart."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from annotation.errors import InputError
from annotation.formats.readers import ranx
from annotation.formats.readers.candidate import Candidate
from annotation.formats.readers.json_text import parse_lines
from annotation.formats.readers.objects import as_record
from annotation.formats.readers.part import Part
from annotation.formats.roles import Kind, plain
from annotation.formats.sheet import sheets_from_records

ToolReader = Callable[[Mapping[str, Any], str, Kind], list[Part]]
"""Takes another tool's document, the name of its source, and what it was given as."""


@contextmanager
def laid_out_as(what: str, source: str) -> Iterator[None]:
    """Within this, a reader may take its tool's layout for granted."""
    try:
        yield
    except (KeyError, TypeError, AttributeError) as error:
        fault = f"{error} is missing" if isinstance(error, KeyError) else "a value has the wrong type"
        raise InputError(
            f"{what} does not have the structure that its tool writes: {fault}.", source
        ) from error


def read_json_lines(candidate: Candidate) -> list[Part]:
    records = parse_lines(candidate.file.lines(), candidate.name)
    return [Part(candidate.kind, sheets_from_records(candidate.name, records))]


def read_document(candidate: Candidate) -> list[Part]:
    document, source, kind = candidate.document, candidate.name, candidate.kind
    if isinstance(document, Iterable) and not isinstance(document, Mapping | str | bytes):
        return [_records(document, source, kind)]
    if not isinstance(document, Mapping):
        raise InputError("this is not a path, a table, a list of rows or a nested dict.", source)
    if _names_columns(document, kind, candidate.known):
        return [_records(_by_column(document, source), source, kind)]
    tables = [key for key, value in document.items() if isinstance(value, list) and _holds_objects(value)]
    if kind in tables or len(tables) == 1:  # Such as {"version": 2, "data": [...]}.
        return [_records(document[kind if kind in tables else tables[0]], source, kind)]
    return [ranx.read_nested(document, source, kind)]


def _holds_objects(values: list[object]) -> bool:
    return bool(values) and isinstance(values[0], Mapping)


def _names_columns(document: Mapping[Any, Any], kind: Kind, known: Collection[str]) -> bool:
    """Whether the keys are columns, and not queries that happen to be words such as "search" and "title"."""
    values = list(document.values())
    if not 0 < len(values) < 50:
        return False
    if all(isinstance(value, Mapping) for value in values) and any(
        v.keys() != values[0].keys() for v in values
    ):
        return False
    named = sum(plain(str(key)) in known for key in document)
    is_wrapper = all(isinstance(value, list) and _holds_objects(value) for value in values)
    return not is_wrapper and named >= (min(2, len(values)) if kind in (Kind.QUERIES, Kind.PASSAGES) else 2)


def _by_column(document: Mapping[Any, Any], source: str) -> list[Mapping[Any, Any]]:
    """The rows of `{"query": [...], "text": [...]}`, of pandas' default JSON, or of one row alone."""
    columns = list(document.values())
    if all(isinstance(column, Mapping) for column in columns):
        return [{name: column.get(row) for name, column in document.items()} for row in columns[0]]
    if not all(isinstance(column, list | tuple) for column in columns):
        return [document]
    if len(set(map(len, columns))) > 1:
        raise InputError("the columns do not all have the same length.", source)
    return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]


def _records(records: Iterable[object], source: str, kind: Kind) -> Part:
    return Part(kind, sheets_from_records(source, ((0, as_record(record)) for record in records)))
