"""Asks a retriever many queries at once, and tries again where that may help. It gets every answer, or raises."""

import heapq
import time
from collections import Counter, deque
from collections.abc import Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from dataclasses import dataclass
from numbers import Integral, Real

from annotation.errors import InputError
from annotation.formats.request import Progress
from annotation.retrievers.calling import Caller, Search, TimedHits
from annotation.retrievers.failures import NoAnswerError, RetrieverError, TransientError
from annotation.wording import brief, counted, quoted

WAITS = (0.2, 1.0)
"""The seconds before a query's second and third try."""
_LONGEST_WAIT = 60.0
_MOST_AT_ONCE, _LONGEST_TIMEOUT = 64, 3_600


@dataclass(frozen=True)
class Pace:
    concurrency: int = 8
    timeout: float = 60.0
    """The seconds that one answer may take."""

    def __post_init__(self) -> None:
        if not (isinstance(self.concurrency, Integral) and 1 <= self.concurrency <= _MOST_AT_ONCE):
            raise InputError(f"The concurrency must be from 1 to {_MOST_AT_ONCE}, not {self.concurrency!r}.")
        if not (isinstance(self.timeout, Real) and 0 < self.timeout <= _LONGEST_TIMEOUT):
            raise InputError(
                f"The timeout must be above 0 and at most {_LONGEST_TIMEOUT:,} s, not {self.timeout!r}."
            )


class Asking:
    """A query's last try is made alone, on the caller's thread. If that works, fewer are asked at once from then on.

    So an engine that is overloaded gets relief, and a function that works on one thread only still works.
    """

    def __init__(self, queries: Mapping[str, str], pace: Pace, progress: Progress) -> None:
        """`queries` has each id's text."""
        self._queries, self._pace, self._progress = queries, pace, progress
        self._waiting, self._at_once = deque(queries), pace.concurrency
        self._tries: Counter[str] = Counter()
        self._errors: dict[str, TransientError] = {}
        self._answers: dict[str, TimedHits] = {}

    def ask(self, search: Search) -> dict[str, TimedHits]:
        with Caller(search, self._pace.timeout) as caller:
            while self._waiting and self._at_once > 1:
                answered = len(self._answers)
                if stuck := self._together(caller):
                    self._at_once = self._at_once // 2 if len(self._answers) > answered else 1
                    self._alone(caller, stuck)
            while self._waiting:
                self._alone(caller, self._waiting.popleft())
        return {query_id: self._answers[query_id] for query_id in self._queries}

    def notes(self) -> tuple[str, ...]:
        if not self._errors:
            return ()
        first = brief(next(iter(self._errors.values())).message)
        slowed = f" The other queries were asked {self._at_once} at a time." * (
            self._at_once < self._pace.concurrency
        )
        return (f"Asked {counted(len(self._errors), 'query')} again. {first}{slowed}",)

    def _together(self, caller: Caller) -> str | None:
        """Until all are answered, or one has only its last try left. Returns that one."""
        running: dict[Future[TimedHits], tuple[str, float]] = {}
        resting: list[tuple[float, str]] = []
        stuck: list[str] = []
        while running or (not stuck and (self._waiting or resting)):
            now = time.monotonic()
            while resting and resting[0][0] <= now:
                self._waiting.appendleft(heapq.heappop(resting)[1])
            # The first goes alone, as a function may load its model or open its connection then.
            room = (self._at_once if self._answers else 1) - len(running) - len(resting)
            for _ in range(0 if stuck else min(room, len(self._waiting))):
                query_id = self._waiting.popleft()
                running[caller.submit(self._queries[query_id])] = query_id, now + self._pace.timeout
            pause = min([*(end for _, end in running.values()), *(end for end, _ in resting)]) - now
            if running:
                wait(running, pause, FIRST_COMPLETED)
            else:
                time.sleep(pause)
            for future, (query_id, deadline) in list(running.items()):
                if future.done() or time.monotonic() >= deadline:
                    del running[future]
                    if self._take(query_id, future):
                        continue
                    if self._tries[query_id] < len(WAITS):
                        heapq.heappush(resting, (time.monotonic() + self._wait(query_id), query_id))
                    else:
                        stuck.append(query_id)
        for query_id in (*stuck[1:], *(query_id for _, query_id in resting)):
            self._tries[query_id] = 0
            self._waiting.appendleft(query_id)
        return stuck[0] if stuck else None

    def _alone(self, caller: Caller, query_id: str) -> None:
        while query_id not in self._answers:
            time.sleep(self._wait(query_id))
            if isinstance(self._errors.get(query_id), NoAnswerError):  # It must not hang the caller too.
                future = caller.submit(self._queries[query_id])
                wait([future], self._pace.timeout)
            else:
                future = Future()
                try:
                    future.set_result(caller.call(self._queries[query_id]))
                except RetrieverError as error:
                    future.set_exception(error)
            self._take(query_id, future)

    def _take(self, query_id: str, future: Future[TimedHits]) -> bool:
        """Whether the try gave an answer. Raises if it did not, and no other will be made."""
        self._tries[query_id] += 1
        try:
            if not future.done():
                raise NoAnswerError(self._pace.timeout)
            self._answers[query_id] = future.result()
        except RetrieverError as error:
            if not isinstance(error, TransientError) or self._tries[query_id] > len(WAITS):
                raise self._failure(query_id, error) from error.__cause__
            self._errors[query_id] = error
            return False
        done, total = len(self._answers), len(self._queries)
        self._progress(f"Asked {done:,} of {counted(total, 'query')}", done / total)
        return True

    def _wait(self, query_id: str) -> float:
        tries = self._tries[query_id]
        return max(WAITS[tries - 1], min(self._errors[query_id].wait, _LONGEST_WAIT)) if tries else 0.0

    def _failure(self, query_id: str, error: RetrieverError) -> RetrieverError:
        text, tries = self._queries[query_id], self._tries[query_id]
        query = quoted([text]) if text == query_id else f"{query_id}, {quoted([text])}"
        times = f" {tries} times" if tries > 1 else ""
        said = brief(error.message).rstrip(".")
        return RetrieverError(f"The retriever failed{times} on the query {query}. {said}. Nothing was saved.")
