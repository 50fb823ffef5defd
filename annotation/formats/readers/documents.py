"""JSON documents and Python's own lists and dicts: tell the shapes apart."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from annotation.errors import InputError
from annotation.formats.readers import elasticsearch, llamaindex, opensearch, quepid, ranx
from annotation.formats.readers.part import Part
from annotation.formats.roles import Kind, plain
from annotation.formats.sheet import sheets_from_records

# A tool's document is known by a key that it always has.
_TOOLS = {
    "query_doc_pairs": quepid.read_book,
    "judgmentRatings": opensearch.read_judgments,
    "querySetQueries": opensearch.read_query_set,
    "relevant_docs": llamaindex.read_data_set,
    "requests": elasticsearch.read_rank_eval,
}


def is_tool_document(value: object) -> bool:
    return isinstance(value, Mapping) and _tool_key(value) is not None


def _tool_key(document: Mapping[Any, Any]) -> str | None:
    for key in _TOOLS.keys() & document.keys():
        if key != "relevant_docs" or "corpus" in document:
            return key
    return None


def read_document(document: object, source: str, kind: Kind, known: Collection[str]) -> list[Part]:
    if isinstance(document, list | tuple):
        return [_records(document, source, kind)]
    if not isinstance(document, Mapping):
        raise InputError("this is not a path, a table, a list of rows or a nested dict.", source)
    if key := _tool_key(document):
        try:
            return _TOOLS[key](document, source, kind)
        except (KeyError, TypeError, AttributeError) as error:
            fault = f"{error} is missing" if isinstance(error, KeyError) else "a value has the wrong type"
            raise InputError(f'"{key}" is not laid out as its tool writes it: {fault}.', source) from error
    if _names_columns(document, kind, known):
        return [_records(_by_column(document, source), source, kind)]
    tables = [key for key, value in document.items() if isinstance(value, list) and _holds_objects(value)]
    if kind in tables or len(tables) == 1:  # Such as {"version": 2, "data": [...]}.
        return [_records(document[kind if kind in tables else tables[0]], source, kind)]
    return [ranx.read_nested(document, source, kind)]


def _holds_objects(values: list[Any]) -> bool:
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
        raise InputError("the columns are not all of one length.", source)
    return [dict(zip(document, row, strict=True)) for row in zip(*columns, strict=True)]


def _records(records: Iterable[Any], source: str, kind: Kind) -> Part:
    rows = ({"text": record} if isinstance(record, str) else record for record in records)
    return Part(kind, sheets_from_records(source, ((0, row) for row in rows)))
