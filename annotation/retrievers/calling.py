"""Calls a search function, plain or async, on threads that never keep a program from ending."""

import inspect
import time
from collections.abc import AsyncIterable, Awaitable, Callable
from concurrent.futures import Future
from contextlib import ExitStack
from contextvars import copy_context
from functools import partial
from queue import SimpleQueue
from threading import Lock, Semaphore, Thread
from typing import Any, NamedTuple, Self

import anyio
from anyio.from_thread import BlockingPortal, start_blocking_portal

from annotation.retrievers import secrets
from annotation.retrievers.failures import NoAnswerError, RetrieverError, TransientError
from annotation.retrievers.hits import MOST_HITS, Hit, hits_in

Search = Callable[[str], Any]
"""From a query's text to its results, best first."""


class TimedHits(NamedTuple):
    hits: list[Hit]
    seconds: float


class Caller:
    """Its threads are daemons, unlike an executor's, because a call that hangs has to be left behind."""

    def __init__(self, search: Search, timeout: float) -> None:
        self._search, self._timeout = search, timeout
        self._jobs: SimpleQueue[tuple[Future[TimedHits], Callable[[], TimedHits]] | None] = SimpleQueue()
        self._idle, self._stack, self._lock = Semaphore(0), ExitStack(), Lock()
        self._portal: BlockingPortal | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._jobs.put(None)
        if self._portal:
            self._portal.call(self._portal.stop, True)
        self._stack.close()

    def call(self, text: str) -> TimedHits:
        """On this thread. Whatever goes wrong is a `RetrieverError`."""
        start = time.perf_counter()
        try:
            answer = self._search(text)
            if inspect.isawaitable(answer) or isinstance(answer, AsyncIterable):
                answer = self._event_loop().call(self._awaited, answer)
            end = time.perf_counter()
            hits = hits_in(answer)
            return TimedHits(hits, (time.perf_counter() if inspect.isgenerator(answer) else end) - start)
        except RetrieverError:
            raise
        except (Exception, SystemExit) as error:
            said = secrets.redacted(str(error), secrets.in_environment())
            raise TransientError(f"It raised {type(error).__name__}: {said}") from error

    def submit(self, text: str) -> Future[TimedHits]:
        future: Future[TimedHits] = Future()
        self._jobs.put((future, partial(copy_context().run, self.call, text)))
        if not self._idle.acquire(blocking=False):
            Thread(target=self._work, name="pull", daemon=True).start()
        return future

    def _work(self) -> None:
        while job := self._jobs.get():
            future, call = job
            try:
                finish = partial(future.set_result, call())
            except BaseException as error:
                finish = partial(future.set_exception, error)
            self._idle.release()
            finish()
        self._jobs.put(None)  # For the next thread.

    def _event_loop(self) -> BlockingPortal:
        """One for all calls, as an async client belongs to the loop in which it was first used."""
        with self._lock:
            self._portal = self._portal or self._stack.enter_context(start_blocking_portal())
            return self._portal

    async def _awaited(self, answer: Awaitable[object] | AsyncIterable[object]) -> object:
        with anyio.move_on_after(self._timeout):
            if not isinstance(answer, AsyncIterable):
                return await answer
            items: list[object] = []
            async for item in answer:
                items.append(item)
                if len(items) == MOST_HITS:
                    break
            return items
        raise NoAnswerError(self._timeout)
