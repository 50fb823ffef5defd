"""Requests with a place for the query. A template is filled once, so nothing in a query is ever read as a place."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import quote

from annotation.errors import InputError
from annotation.retrievers import secrets, syntax

Keys = tuple[str, ...]
"""Where a string stands in a JSON body: the keys of the objects around it."""
Escape = Callable[[str], str]

# Quepid and OpenSearch's Search Relevance Workbench have their own marks for the query.
_PLACE = re.compile(
    r"\{\{\s*(?:env\.(?P<variable>\w+)|(?P<size>size)|query(?P<lucene>\.lucene)?)\s*\}\}|#\$query##|%SearchText%"
)
_SIZE = re.compile(r'"\{\{\s*size\s*\}\}"|\{\{\s*size\s*\}\}')


def query_places(template: str) -> list[int]:
    return [place.start() for place in _PLACE.finditer(template) if not (place["variable"] or place["size"])]


def variables(template: str) -> list[str]:
    return [place["variable"] for place in _PLACE.finditer(template) if place["variable"]]


def with_size(template: str, size: int) -> str:
    """In JSON it is a number, with or without quotes around its place."""
    return _SIZE.sub(str(size), template)


def filled(template: str, query: str, escape: Escape = str, encode: Escape = str) -> str:
    """`escape` is for the syntax that the engine reads the query in. `encode` is for all that is put in."""

    def value(place: re.Match[str]) -> str:
        if place["variable"]:
            return encode(secrets.from_environment(place["variable"]))
        return encode(syntax.lucene(query) if place["lucene"] else escape(query))

    return _PLACE.sub(value, template)


def filled_url(template: str, query: str) -> str:
    """A variable at the very start is the server's address, and is put in as it is."""
    first = _PLACE.match(template)
    server = secrets.from_environment(first["variable"]).rstrip("/") if first and first["variable"] else ""
    return server + filled(template[first.end() if first and server else 0 :], query, encode=_in_url)


def parsed_body(template: str, source: str | None) -> Any:
    try:
        return json.loads(template)
    except json.JSONDecodeError as error:
        is_place = "{{" in template[max(error.pos - 1, 0) : error.pos + 2]
        hint = ' Put the placeholder for the query in quotes: "{{query}}".' * is_place
        raise InputError(f"the body is not JSON: {error.msg}.{hint}", source, error.lineno) from None


def filled_body(body: Any, query: str, escape_at: Callable[[Keys], Escape], keys: Keys = ()) -> Any:
    match body:
        case str():
            return filled(body, query, escape_at(keys) if query_places(body) else str)
        case dict():
            return {key: filled_body(value, query, escape_at, (*keys, key)) for key, value in body.items()}
        case list():
            return [filled_body(value, query, escape_at, keys) for value in body]
    return body


def strings_in(body: Any, keys: Keys = ()) -> Iterator[tuple[Keys, str]]:
    match body:
        case str():
            yield keys, body
        case dict():
            for key, value in body.items():
                yield from strings_in(value, (*keys, key))
        case list():
            for value in body:
                yield from strings_in(value, keys)


def _in_url(text: str) -> str:
    """As a part of a path, `..` would lead to the folder above."""
    return quote(text, safe="") if text.strip(".") else text.replace(".", "%2E")
