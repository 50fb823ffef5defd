"""What labelling and scoring jobs share: a thread to run on, a way to watch them, and patient writes."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from tenacity import Retrying, retry_if_exception_type

from annotation.assistant.stored import jobs
from annotation.errors import AnnotationError, BusyError
from annotation.store.transactions import ProjectStore, Transaction

T = TypeVar("T")

_PROGRESS_SECONDS = 0.25


def start(work: Callable[[], T]) -> Future[T]:
    """Its thread does not keep the process alive."""
    ended: Future[T] = Future()

    def run() -> None:
        try:
            ended.set_result(work())
        except Exception as error:
            ended.set_exception(error)

    threading.Thread(target=run, name="assist", daemon=True).start()
    return ended


def watch(
    store: ProjectStore,
    ended: Future[T],
    read: Callable[[Transaction], T | None],
    progress: Callable[[T], object] | None,
) -> T:
    """Waits for a job, and tells `progress` what `read` finds of it. Ctrl-C stops the job."""

    def follow() -> None:
        while wait([ended], _PROGRESS_SECONDS).not_done:
            with store.read() as tx:
                job = read(tx)
            if progress and job:
                progress(job)

    try:
        follow()
    except KeyboardInterrupt:
        jobs.stop(store)
        follow()
    return ended.result()


def write(store: ProjectStore, action: Callable[[Transaction], T]) -> T:
    """A job's results have cost time or money, so they outwait even the longest import."""

    def attempt() -> T:
        with store.write() as tx:
            return action(tx)

    return Retrying(retry=retry_if_exception_type(BusyError))(attempt)


def problem_of(error: Exception) -> str:
    """What a lead is told of the error that ended a job."""
    return error.message if isinstance(error, AnnotationError) else f"Unexpected {type(error).__name__}."
