"""Judgment lists and query sets of OpenSearch's Search Relevance Workbench."""

from collections.abc import Mapping
from typing import Any

from annotation.formats.readers.part import Part
from annotation.formats.roles import Kind, Role
from annotation.formats.sheet import sheets_from_records


def read_judgments(document: Mapping[str, Any], source: str, kind: Kind) -> list[Part]:
    rows = [
        (0, {"query": entry["query"], "doc_id": rating["docId"], "rating": rating["rating"]})
        for entry in document["judgmentRatings"]
        for rating in entry["ratings"]
    ]
    return [Part(kind, sheets_from_records(source, rows), {"query": Role.QUERY})]


def read_query_set(document: Mapping[str, Any], source: str, kind: Kind) -> list[Part]:
    rows = [(0, query) for query in document["querySetQueries"]]
    return [Part(Kind.QUERIES, sheets_from_records(source, rows))]
