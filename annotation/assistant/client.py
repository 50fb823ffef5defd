"""Asks an OpenAI-compatible endpoint for one label at a time, and tries again where that may help."""

import asyncio
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import openai
from tenacity import AsyncRetrying, RetryCallState, retry_if_result

from annotation.assistant import replies
from annotation.assistant.endpoints import Endpoint
from annotation.assistant.limits import Limits
from annotation.assistant.options import RequestOptions
from annotation.assistant.prompt import Prompt
from annotation.assistant.rejections import RATE_LIMITED, Rejection
from annotation.assistant.replies import Failure, Label, Outcome
from annotation.assistant.truncation import cut_prompt
from annotation.errors import AnnotationError
from annotation.wording import storable

FIRST_WAIT_SECONDS = 1.0
_LONGEST_WAIT_SECONDS = 120.0
_CONNECT_SECONDS = 10.0
_UNREACHABLE = "unreachable"
_TRIES = {RATE_LIMITED: 7, "server error": 3, _UNREACHABLE: 3, "connection lost": 3, "timed out": 2}
"""Other failures get one try: the same question would be paid for again, and get the same reply."""
_HEADERS = ("host", "accept", "content-type", "content-length", "user-agent")


class _Attempt(NamedTuple):
    """One request. It has no result if the job was stopped before it."""

    result: Label | Failure | None = None
    tokens: tuple[int, int] = (0, 0)
    asked_wait: float | None = None


class Client:
    """For the tasks of one event loop. Setting `stopping` ends all waits; requests under way are seen through."""

    def __init__(self, endpoint: Endpoint, model: str, prompt: Prompt, limits: Limits) -> None:
        self.endpoint, self.model, self.prompt, self.limits = endpoint, model, prompt, limits
        self.stopping = asyncio.Event()
        self.trouble: str | None = None
        """Why requests are being tried again, until replies come again."""
        self._key = endpoint.key()
        self._quiet_until = 0.0
        self._has_replied = False
        self._options = RequestOptions(limits.max_tokens)
        try:
            # A redirect or a proxy would carry the pairs to an address that nobody named.
            http = openai.DefaultAsyncHttpxClient(
                follow_redirects=False, trust_env=not endpoint.is_local, event_hooks={"request": [self._sign]}
            )
        except Exception as error:  # Each release of the client has its own kinds.
            raise _unusable_environment(error) from None
        self._openai = openai.AsyncOpenAI(
            base_url=endpoint.url,
            api_key="unused",
            max_retries=0,
            timeout=openai.Timeout(None, connect=_CONNECT_SECONDS),
            http_client=http,
        )

    async def close(self) -> None:
        await self._openai.close()

    async def label(self, pair: Mapping[str, object]) -> Outcome | None:
        """None if told to stop first. Raises `AnnotationError` for a fault that would meet every pair."""
        failures: Counter[str] = Counter()
        attempts: list[_Attempt] = []

        def is_worth_another_try(attempt: _Attempt) -> bool:
            attempts.append(attempt)
            if not isinstance(attempt.result, Failure):
                return False
            failures[attempt.result.kind] += 1
            return failures[attempt.result.kind] < _TRIES.get(attempt.result.kind, 1)

        def pause(_: RetryCallState) -> float:
            failure, _tokens, asked_wait = attempts[-1]
            assert isinstance(failure, Failure)
            self.trouble = f"{failure.kind} ({failure.detail})"
            doubled = FIRST_WAIT_SECONDS * 2.0 ** (failures[failure.kind] - 1)
            seconds = min(doubled if asked_wait is None else asked_wait, _LONGEST_WAIT_SECONDS)
            if failure.kind == RATE_LIMITED:
                self._quiet_until = max(self._quiet_until, time.monotonic() + seconds)
            return seconds

        retrying = AsyncRetrying(retry=retry_if_result(is_worth_another_try), wait=pause, sleep=self._sleep)
        await retrying(self._attempt, pair)
        result = attempts[-1].result
        if isinstance(result, Failure) and result.kind == _UNREACHABLE:
            raise AnnotationError(f"Cannot connect to {self.endpoint.url}: {result.detail}")
        sent, received = map(sum, zip(*(attempt.tokens for attempt in attempts), strict=True))
        return None if result is None else Outcome(result, sent, received)

    async def _attempt(self, pair: Mapping[str, object]) -> _Attempt:
        while (quiet := self._quiet_until - time.monotonic()) > 0 and not self.stopping.is_set():
            await self._sleep(quiet)  # Another task ran into a rate limit.
        messages = self.prompt.messages(pair)
        options = self._options
        while not self.stopping.is_set():
            try:
                completion, rejection = await self._post(messages, options)
            except (openai.APIConnectionError, TimeoutError, ValueError) as error:
                return _Attempt(self._unanswered(error))
            if rejection is None:
                self._options = self._options.learn(options)
                self._has_replied = True
                if time.monotonic() >= self._quiet_until:  # A late reply does not end a rate limit.
                    self.trouble = None
                return _Attempt(self._read(completion, messages), replies.tokens(completion))
            if (others := options.after(rejection.objection)) is None:
                return _Attempt(self._rejected(rejection), replies.tokens(completion), rejection.asked_wait)
            options = others
        return _Attempt()

    async def _sleep(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.stopping.wait(), seconds)

    async def _sign(self, request: Any) -> None:
        """The openai client adds whatever OPENAI_* variables it finds, whichever address they were meant for."""
        for name in set(request.headers) - set(_HEADERS):
            del request.headers[name]
        if self._key:
            request.headers["authorization"] = f"Bearer {self._key}"

    async def _post(self, messages: list[Any], options: RequestOptions) -> tuple[object, Rejection | None]:
        body = {"model": self.model, "messages": messages, **options.body(self.prompt.response_format())}
        try:
            async with asyncio.timeout(self.limits.timeout):
                completion = await self._openai.post("/chat/completions", body=body, cast_to=object)
        except openai.APIStatusError as error:
            return None, Rejection(
                error.status_code, error.body, error.response.headers.get("retry-after", "")
            )
        return completion, Rejection.inside(completion)

    def _read(self, completion: object, messages: list[Any]) -> Label | Failure:
        instructions, pair = (message["content"] for message in messages)
        result = cut_prompt(completion, instructions, pair) or replies.read(completion, self.prompt.scale)
        if isinstance(result, Failure):
            return result._replace(detail=self._safe(result.detail))
        return result._replace(reason=result.reason and self._safe(result.reason))

    def _rejected(self, rejection: Rejection) -> Failure:
        detail = f"HTTP {rejection.status}: {self._safe(rejection.message)[:300]}"
        rejection.raise_if_lasting(self.endpoint, detail, self._has_replied)
        return Failure(rejection.kind, detail)

    def _unanswered(self, error: Exception) -> Failure:
        if isinstance(error, TimeoutError):
            return Failure("timed out", f"No reply within {self.limits.timeout} s.")
        if isinstance(error, ValueError):
            return Failure("unreadable", "The endpoint's answer is not JSON.")
        cause = error.__cause__ or error
        never_connected = type(cause).__name__ in ("ConnectError", "ConnectTimeout", "ProxyError")
        kind = _UNREACHABLE if never_connected else "connection lost"
        return Failure(kind, self._safe(str(cause) or type(cause).__name__))

    def _safe(self, text: str) -> str:
        """An endpoint may echo the key. A short one is a stand-in such as `none`, and an ordinary word too."""
        secret = self._key if self._key and len(self._key) >= 8 else None
        return storable((text.replace(secret, "[key]") if secret else text)[: replies.MAX_REASON])


def _unusable_environment(error: Exception) -> AnnotationError:
    """The cause is not quoted, as a proxy's address may hold a password."""
    if isinstance(error, ImportError):
        return AnnotationError("The SOCKS proxy in the environment needs a package: pip install socksio")
    if isinstance(error, OSError):
        return AnnotationError("The certificates in SSL_CERT_FILE or SSL_CERT_DIR cannot be read.")
    return AnnotationError(
        "The proxy settings cannot be used. Check ALL_PROXY, HTTPS_PROXY, HTTP_PROXY and NO_PROXY: "
        "a proxy's address begins with http://, https://, socks5:// or socks5h://."
    )
