"""Runs a scoring job: a thread hands pairs to the cross-encoder's process, and stores what comes back."""

import os
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import ExitStack, closing
from functools import partial
from typing import TypeVar

import polars as pl

from annotation.assistant import background
from annotation.assistant.jobs import ScoringJob
from annotation.assistant.scoring import plans
from annotation.assistant.scoring.cross_encoder import PAIRS_AT_ONCE, CrossEncoderProcess
from annotation.assistant.stored import jobs
from annotation.errors import AnnotationError
from annotation.qrels.labels import ProjectLabels
from annotation.store.transactions import ProjectStore, Transaction

T = TypeVar("T")

_NICENESS = 10
"""Judges' requests go first, also when the job is started from a command beside the server."""


def run(
    store: ProjectStore,
    model: str | os.PathLike[str] | None,
    threads: int | None,
    progress: Callable[[ScoringJob], object] | None,
) -> ScoringJob | None:
    ended = start(store, model, threads)
    return None if ended is None else background.watch(store, ended, jobs.last_scoring, progress)


def start(
    store: ProjectStore, model: str | os.PathLike[str] | None, threads: int | None
) -> Future[ScoringJob] | None:
    """Returns once the job is in the database. None if there is nothing to score."""
    with store.read() as tx:
        plan = plans.plan(ProjectLabels.of(tx), model)
    if not plan.pairs:
        return None
    with ExitStack() as if_refused:
        process = if_refused.enter_context(closing(CrossEncoderProcess(plan.model, threads, _NICENESS)))
        job = _Scoring(store, process, jobs.begin_scoring(store, plan.model, plan.pairs))
        if_refused.pop_all()
    return background.start(partial(job.run, plan.pair_pks))


class _StoppedError(Exception):
    """With the reason, unless somebody asked for it."""


class _Scoring:
    def __init__(self, store: ProjectStore, process: CrossEncoderProcess, job_pk: int) -> None:
        self.store, self.process, self.job_pk = store, process, job_pk

    def run(self, pair_pks: pl.Series) -> ScoringJob:
        ending, problem = "finished", None
        try:
            self._await(self.process.wait_until_loaded)
            for first in range(0, len(pair_pks), PAIRS_AT_ONCE):
                self._score(pair_pks.slice(first, PAIRS_AT_ONCE).to_list())
        except _StoppedError as stop:
            ending, problem = "stopped", str(stop) or None
        except Exception as error:
            ending, problem = "failed", background.problem_of(error)
            if not isinstance(error, AnnotationError):
                raise
        finally:
            self.process.close()
            job = background.write(self.store, lambda tx: jobs.end_scoring(tx, self.job_pk, ending, problem))
        return job

    def _score(self, pair_pks: list[int]) -> None:
        with self.store.read() as tx:
            texts = plans.texts(tx, pair_pks)
        if texts:
            self._save(texts, self._await(partial(self.process.score, list(texts.values()))))

    def _await(self, answer: Callable[[], T]) -> T:
        """Meanwhile the job shows that it is alive, and can be stopped: a download may take minutes."""
        answered = background.start(answer)
        while wait([answered], jobs.BEAT_SECONDS).not_done:
            self._save({}, [])
        return answered.result()

    def _save(self, texts: dict[int, tuple[str, str]], scores: list[float]) -> None:
        def write(tx: Transaction) -> tuple[bool, bool]:
            now = plans.texts(tx, list(texts))  # A text may have been edited meanwhile.
            current = {pk: score for pk, score in zip(texts, scores, strict=True) if now.get(pk) == texts[pk]}
            return jobs.save_scores(tx, self.job_pk, current), tx.settings.archived

        goes_on, is_archived = background.write(self.store, write)
        if is_archived or not goes_on:
            raise _StoppedError("The project was archived." if is_archived else "")
