"""OpenSearch and Elasticsearch: the team's own query body, sent to an index's `_search`."""

from collections.abc import Mapping
from typing import Any

from pydantic import field_validator

from annotation.errors import InputError
from annotation.retrievers import syntax, templates
from annotation.retrievers.kinds.http import Expression, HttpEndpoint, Parameters
from annotation.retrievers.templates import Escape, Keys

_ALL_FIELDS = {"query": {"multi_match": {"query": "{{query}}", "lenient": True}}}


class OpenSearch(HttpEndpoint):
    results: Expression = "hits.hits"
    id: Expression | None = "_id"

    @field_validator("url")
    @classmethod
    def _of_search(cls, url: str) -> str:
        address, mark, parameters = url.partition("?")
        return url if "/_search" in address else f"{address.rstrip('/')}/_search{mark}{parameters}"

    def completed(self, parameters: Parameters, body: Any, size: int) -> tuple[Parameters, Any]:
        if body is None:
            body = {} if any(templates.query_places(value) for _, value in parameters) else _ALL_FIELDS
        if not isinstance(body, dict):
            raise InputError('The body must be a JSON object, such as {"query": …}.')
        if "/_search/template" in self.url:
            return parameters, body
        return parameters, body | {"size": size} if self.size else {"size": size} | body

    def parameter(self, name: str, template: str, query: str, parameters: Parameters) -> str:
        return templates.filled(template, query, syntax.query_string if name == "q" else str)

    def escape_at(self, keys: Keys) -> Escape:
        match keys:
            case (*_, "query_string", "query"):
                return syntax.query_string
            case (*_, "simple_query_string", "query"):
                return syntax.simple_query_string
            case (
                *_,
                "match" | "match_phrase" | "term",
                _,
                "query" | "value",
            ):  # Whatever the field is called.
                return str
            case (*_, "wildcard", _) | (*_, "wildcard", _, "value" | "wildcard"):
                return syntax.wildcard
            case (*_, "regexp", _) | (*_, "regexp", _, "value"):
                return syntax.regexp
            case (*_, "script") | (*_, "script", "source") | ("source", *_):
                raise InputError(
                    "The query cannot be part of a script's or a template's source. Put it in params."
                )
        return str

    def shortfall(self, answer: Mapping[str, Any]) -> object:
        shards, clusters = answer.get("_shards", {}), answer.get("_clusters", {})
        if shards.get("total") == 0:
            return "no index has this name"
        # A shard that is not available need not be counted as failed.
        if shards.get("failed") or shards.get("successful", 0) < shards.get("total", 0):
            return {"_shards": shards}
        if any(clusters.get(state) for state in ("skipped", "partial", "failed")):
            return {"_clusters": clusters}
        return super().shortfall(answer)

    def record(self, result: dict[str, Any]) -> dict[str, Any]:
        return {"_id": result.get("_id"), **result.get("fields", {}), **result.get("_source", {})}
