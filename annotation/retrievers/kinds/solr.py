"""Solr: a request handler's address, and the team's own parameters."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from annotation.errors import InputError
from annotation.retrievers import syntax, templates
from annotation.retrievers.kinds.http import Expression, HttpEndpoint, Parameters
from annotation.retrievers.templates import Escape

_QUERY = "\0"
"""Stands for the query while a parameter's own syntax is read."""
_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_LOCAL_PARAMS = re.compile(rf"\{{!((?:{_QUOTED}|[^}}])*)\}}")
_PARSER = re.compile(r"""^\s*(\w+)(?![\w.=])|\btype=['"]?(\w+)""")
_ESCAPES: dict[str, Escape] = {"dismax": syntax.dismax} | dict.fromkeys(
    ("field", "term", "prefix", "raw"), str
)
"""The parsers that do not read Lucene's backslashes."""


class Solr(HttpEndpoint):
    results: Expression = "response.docs"
    id: Expression | None = "id"
    body: None = None

    def completed(self, parameters: Parameters, body: Any, size: int) -> tuple[Parameters, Any]:
        # Only the header says that an answer is partial.
        fixed = {"wt": "json", "omitHeader": "false"} | ({"rows": str(size)} if self.size else {})
        usual = {"q": "{{query}}", "rows": str(size)} | fixed
        own = [(name, value) for name, value in parameters if name not in fixed]
        return [*own, *((name, value) for name, value in usual.items() if name not in dict(own))], None

    def parameter(self, name: str, template: str, query: str, parameters: Parameters) -> str:
        first, *parts = templates.filled(template, _QUERY).split(_QUERY)
        marked, value = _QUERY.join([first, *parts]), first
        places = (found.start() for found in re.finditer(_QUERY, marked))
        for place, part in zip(places, parts, strict=True):
            value += _escape_at(name, marked, place, parameters)(query) + part
        return value

    def shortfall(self, answer: Mapping[str, Any]) -> object:
        header = answer.get("responseHeader", {})
        return {
            key: header[key] for key in ("partialResults", "status") if header.get(key)
        } or super().shortfall(answer)


def _escape_at(name: str, value: str, place: int, parameters: Parameters) -> Escape:
    """For the parser that gets the text at this place of a parameter's value."""
    if name.startswith("json"):
        raise InputError("Give the query a parameter of its own, and refer to that from Solr's JSON.")
    for local in _LOCAL_PARAMS.finditer(value):
        if local.start() < place < local.end():
            if not any(
                each.start() < place < each.end()
                for each in re.compile(_QUOTED).finditer(value, local.start())
            ):
                raise InputError("Within Solr's local params, put the query in quotes: v='{{query}}'.")
            return lambda text: re.sub(r"""['"\\]""", r"\\\g<0>", _as_text(_parser(local[1]), text))
    referring = (
        local
        for _, other in parameters
        for local in _LOCAL_PARAMS.finditer(other)
        if re.search(rf"\bv=\${re.escape(name)}\b", local[1])
    )
    if found := _LOCAL_PARAMS.match(value) or next(referring, None):
        return partial(_as_text, _parser(found[1]))
    return partial(_as_text, dict(parameters).get("defType", "") if name == "q" else "")


def _parser(local_params: str) -> str:
    found = _PARSER.search(local_params)
    return found[1] or found[2] if found else ""


def _as_text(parser: str, text: str) -> str:
    """Solr expands `${name}` in any parameter, and reads `{!` as the start of local params."""
    return _ESCAPES.get(parser, syntax.lucene)(text).replace("${", "$ {").replace("{!", "{ !")
