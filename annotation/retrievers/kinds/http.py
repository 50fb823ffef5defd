"""Any endpoint that answers with JSON: a template for the request, and JMESPath expressions for the answer."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, Self
from urllib.parse import parse_qsl, quote, urlencode

import jmespath
from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from annotation.errors import InputError
from annotation.formats.text import File
from annotation.retrievers import secrets, templates
from annotation.retrievers.calling import Search
from annotation.retrievers.failures import RetrieverError, TransientError
from annotation.retrievers.hits import Hit, hit_from
from annotation.retrievers.kinds.base import Context, Retriever
from annotation.retrievers.templates import Escape, Keys
from annotation.retrievers.transport import Transport
from annotation.wording import quoted

Parameters = list[tuple[str, str]]
_SERVER = re.compile(r"(?:\w+://)?(?:(?P<user>[^/@]*)@)?[^/]*")


def _compiles(expression: str) -> str:
    jmespath.compile(expression)
    return expression


def _as_values(value: object) -> list[object]:
    return [
        str(each).lower() if isinstance(each, bool) else each
        for each in (value if isinstance(value, list) else [value])
    ]


Expression = Annotated[str, AfterValidator(_compiles)]


class HttpEndpoint(Retriever):
    url: str
    params: dict[str, Annotated[list[str], BeforeValidator(_as_values)]] = Field(default_factory=dict)
    headers: dict[str, str] = Field(default_factory=dict)
    body: str | None = None
    """JSON, or the name of a file that holds it and is read at each pull."""
    certificate: str | None = None
    """A file with the authority that signed the server's."""
    results: Expression = "@"
    id: Expression | None = None
    text: Expression | None = None
    title: Expression | None = None
    """These three look into one result. Without them, the usual names are tried."""
    partial: Expression | None = None
    """What it finds in an answer, unless that is false, 0 or empty, says that the answer is not whole."""

    # What another kind may change

    def completed(self, parameters: Parameters, body: Any, size: int) -> tuple[Parameters, Any]:
        """With what the engine needs besides."""
        return parameters, body

    def parameter(self, name: str, template: str, query: str, parameters: Parameters) -> str:
        return templates.filled(template, query)

    def escape_at(self, keys: Keys) -> Escape:
        return str

    def shortfall(self, answer: Mapping[str, Any]) -> object:
        """The part of an answer that says that it is not whole, if there is one."""
        return {key: answer[key] for key in ("error", "errors", "timed_out", "partial") if answer.get(key)}

    def record(self, result: dict[str, Any]) -> dict[str, Any]:
        return result

    # The same for all

    @classmethod
    def paths_in(cls, settings: dict[str, Any]) -> dict[str, str]:
        return {key: settings[key] for key in ("body", "certificate") if _is_path(settings.get(key))}

    @model_validator(mode="after")
    def _has_no_secret(self) -> Self:
        server = _SERVER.match(self.url.partition("?")[0])
        assert server is not None
        if any(map(templates.query_places, [server[0], *self.headers.values()])):
            raise ValueError("the query cannot be part of a header or of the server's name")
        password = (server["user"] or "").partition(":")[2]
        _refuse_secrets([("password", password), *self.headers.items(), *self._parameters()])
        if self.body and not _is_path(self.body):
            _parsed(self.body, None, 1)
        return self

    @contextmanager
    def opened(self, context: Context) -> Iterator[Search]:
        size = self.size_for(context)
        address = templates.with_size(self.url.partition("?")[0], size)
        sized = [(name, templates.with_size(value, size)) for name, value in self._parameters()]
        parameters, body = self.completed(sized, self._body(context, size), size)
        strings = [address, *(value for _, value in (*parameters, *templates.strings_in(body)))]
        if not any(map(templates.query_places, strings)):
            raise InputError(
                "The retriever's url, params or body must contain {{query}}, where the query's text goes."
            )
        headers = {name: templates.filled(value, "") for name, value in self.headers.items()}
        variables = (
            name for each in (*strings, *self.headers.values()) for name in templates.variables(each)
        )
        values = [secrets.from_environment(name) for name in variables]
        certificate = context.folder / self.certificate if self.certificate else None

        def request(query: str) -> tuple[str, Mapping[str, str], Any]:
            filled = [(name, self.parameter(name, value, query, parameters)) for name, value in parameters]
            url = "?".join(
                filter(None, [templates.filled_url(address, query), urlencode(filled, quote_via=quote)])
            )
            return url, headers, templates.filled_body(body, query, self.escape_at)

        with Transport(request("trial")[0], context.pace, values, certificate) as transport:
            yield lambda query: self._hits(transport.ask(*request(query)), transport)[: self.size]

    def _parameters(self) -> Parameters:
        in_url = parse_qsl(self.url.partition("?")[2], keep_blank_values=True)
        return [*in_url, *((name, value) for name, values in self.params.items() for value in values)]

    def _body(self, context: Context, size: int) -> Any:
        if self.body is None:
            return None
        if _is_path(self.body):
            return _parsed(File.of(context.folder / self.body).read_text(), self.body, size)
        return _parsed(self.body, None, size)

    def _hits(self, answer: Any, transport: Transport) -> list[Hit]:
        own = self.partial and jmespath.search(self.partial, answer)
        if shortfall := own or (isinstance(answer, dict) and self.shortfall(answer)):
            raise TransientError(f"Its answer is partial: {transport.safe(json.dumps(shortfall))}")
        results = jmespath.search(self.results, answer)
        if not isinstance(results, list):
            keys = f" {transport.safe(_about_keys(answer))}" if isinstance(answer, dict) else ""
            problem = "is not a list" if self.results == "@" else f'has no list at "{self.results}"'
            raise RetrieverError(f"Its answer {problem}.{keys} Say where the list is, as in results=hits.")
        return [
            self._hit(each, rank) if isinstance(each, dict) else each for rank, each in enumerate(results, 1)
        ]

    def _hit(self, result: dict[str, Any], rank: int) -> Hit:
        record, paths = self.record(result), {"doc_id": self.id, "text": self.text, "title": self.title}
        try:
            hit = hit_from(
                record, **{role: jmespath.search(path, record) for role, path in paths.items() if path}
            )
        except RetrieverError as error:
            raise RetrieverError(f"Result {rank} {error.message}") from None
        if self.id and hit.doc_id is None:
            raise RetrieverError(f'Result {rank} has no id at "{self.id}". {_about_keys(record)}')
        return hit


def _is_path(setting: object) -> bool:
    return isinstance(setting, str) and setting.lstrip()[:1] not in "{["


def _parsed(text: str, source: str | None, size: int) -> Any:
    body = templates.parsed_body(templates.with_size(text, size), source)
    _refuse_secrets([(keys[0], value) for keys, value in templates.strings_in(body) if len(keys) == 1])
    return body


def _refuse_secrets(values: Parameters) -> None:
    for name, value in values:
        if (
            value
            and secrets.is_secret(name)
            and not (templates.variables(value) or templates.query_places(value))
        ):
            raise InputError(
                f'"{name}" looks like a secret, and secrets are never stored. '
                "Put it in an environment variable, and write {{env.NAME}} in its place."
            )


def _about_keys(record: dict[str, Any]) -> str:
    return f"Its keys are {quoted(record)}." if record else "It is an empty object."
