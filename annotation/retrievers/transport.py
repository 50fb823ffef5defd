"""One HTTP request for JSON: no redirect, a limit on its time and size, and no secret in what it says."""

import json
import logging
import ssl
import time
from base64 import b64encode
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Self

import httpx

from annotation.errors import InputError
from annotation.formats.limits import MEGABYTE
from annotation.retrievers import secrets
from annotation.retrievers.asking import Pace
from annotation.retrievers.failures import NoAnswerError, RetrieverError, TransientError

MOST_BYTES = 50 * MEGABYTE
_TRANSIENT = (408, 425, 429)
_QUOTED = 300
_UNMISTAKABLE = 12
"""A secret of this length is also taken out of results. A shorter one may be an ordinary word."""
_LOG = logging.getLogger("httpx")


class Transport:
    def __init__(self, url: str, pace: Pace, secret_values: Iterable[str], certificate: Path | None) -> None:
        """All requests go to the server of this `url`."""
        try:
            server = httpx.URL(url)
        except httpx.InvalidURL:
            server = httpx.URL()
        if server.scheme not in ("http", "https") or not server.host:
            raise InputError(
                "A retriever's url must be an address such as http://127.0.0.1:9200/products/_search."
            )
        self._timeout, self._secrets = pace.timeout, [*secret_values]
        if server.password:
            self._secrets += [
                server.password,
                b64encode(f"{server.username}:{server.password}".encode()).decode(),
            ]
        try:
            self._client = httpx.Client(
                timeout=pace.timeout,
                limits=httpx.Limits(max_connections=None, max_keepalive_connections=pace.concurrency),
                verify=_trusted(certificate),
                follow_redirects=False,
                trust_env=server.host not in ("localhost", "127.0.0.1", "::1"),  # A proxy cannot reach those.
            )
        except OSError:
            raise InputError("the certificate cannot be read.", str(certificate)) from None
        except (ValueError, ImportError):  # Not quoted, as a proxy's address may hold a password.
            raise InputError("The proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY cannot be used.") from None

    def __enter__(self) -> Self:
        _LOG.addFilter(self._redact_log)
        return self

    def __exit__(self, *_: object) -> None:
        _LOG.removeFilter(self._redact_log)
        self._client.close()

    def ask(self, url: str, headers: Mapping[str, str], body: object) -> Any:
        """A POST if there is a body, else a GET."""
        deadline, content = time.monotonic() + self._timeout, bytearray()
        sent = httpx.Headers({"accept": "application/json"})
        sent.update(httpx.Headers(headers, encoding="utf-8"))
        try:
            with self._client.stream(
                "GET" if body is None else "POST", url, headers=sent, json=body
            ) as response:
                for piece in response.iter_bytes():
                    content += piece
                    if len(content) > MOST_BYTES:
                        raise RetrieverError(
                            f"Its answer is larger than {MOST_BYTES // MEGABYTE} MB. Ask for fewer results or fields."
                        )
                    if time.monotonic() > deadline:
                        raise NoAnswerError(self._timeout)
        except httpx.TimeoutException:
            raise NoAnswerError(self._timeout) from None
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise TransientError(f"The connection failed: {self.safe(str(error) or repr(error))}") from None
        self._require_success(response, content)
        return self._parsed(content, response.encoding or "utf-8")

    def safe(self, said: str) -> str:
        """What a server said, fit to be shown."""
        return " ".join(secrets.redacted(said, self._secrets).split())[:_QUOTED]

    def _require_success(self, response: httpx.Response, content: bytearray) -> None:
        status = response.status_code
        if response.is_success:
            return
        if response.is_redirect:
            target = self.safe(response.headers.get("location", "").partition("?")[0])
            raise RetrieverError(f'It redirects to "{target}" (HTTP {status}). Redirects are not followed.')
        message = f"It answered HTTP {status}: {self.safe(content.decode(errors='replace'))}"
        if response.is_client_error and status not in _TRANSIENT:
            raise RetrieverError(message)
        wait = response.headers.get("retry-after", "")
        raise TransientError(message, float(wait) if wait.isdecimal() else 0.0)

    def _parsed(self, content: bytearray, encoding: str) -> Any:
        text = content.decode(encoding, errors="replace").removeprefix("\ufeff")
        text = secrets.redacted(text, (each for each in self._secrets if len(each) >= _UNMISTAKABLE))
        try:
            return json.loads(text, strict=False)
        except (ValueError, RecursionError):
            raise TransientError(f'Its answer is not JSON: "{self.safe(text)}"') from None

    def _redact_log(self, record: logging.LogRecord) -> bool:
        """httpx logs each URL."""
        record.msg, record.args = secrets.redacted(record.getMessage(), self._secrets), ()
        return True


def _trusted(certificate: Path | None) -> ssl.SSLContext:
    """httpx brings the public authorities, and the system knows a company's own."""
    if certificate:
        return ssl.create_default_context(cafile=certificate)
    context = httpx.create_ssl_context()
    context.load_default_certs()
    return context
