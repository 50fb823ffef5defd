"""The body of an Elasticsearch `_rank_eval` request."""

from collections.abc import Mapping
from typing import Any

from annotation.formats.readers.part import Part
from annotation.formats.roles import Kind
from annotation.formats.sheet import sheets_from_records


def read_rank_eval(body: Mapping[str, Any], source: str, kind: Kind) -> list[Part]:
    rows = [
        (
            0,
            {
                "query_id": request["id"],
                "query": _query(request),
                "doc_id": hit["_id"],
                "rating": hit["rating"],
            },
        )
        for request in body["requests"]
        for hit in request["ratings"]
    ]
    return [Part(kind, sheets_from_records(source, rows))]


def _query(request: Mapping[str, Any]) -> object:
    """The text is one of a template's parameters. A request that is spelled out has no place for it."""
    parameters = request.get("params") or {}
    return next(iter(parameters.values())) if len(parameters) == 1 else parameters.get("query")
