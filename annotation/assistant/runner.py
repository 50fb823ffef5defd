"""Runs a job on a thread of its own. No request is made, and no wait is spent, inside a transaction."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from importlib.util import find_spec
from typing import TYPE_CHECKING

from annotation.assistant import background, plans
from annotation.assistant.jobs import Job
from annotation.assistant.limits import Limits
from annotation.assistant.plans import Plan
from annotation.assistant.rejections import RATE_LIMITED, ForbiddenError
from annotation.assistant.replies import Failure, Outcome
from annotation.assistant.stored import jobs
from annotation.assistant.stored import pairs as stored_pairs
from annotation.errors import AnnotationError
from annotation.store import bulk
from annotation.store.transactions import ProjectStore, Transaction

if TYPE_CHECKING:
    from annotation.assistant.client import Client

MAX_FAILURES_IN_A_ROW = 20
_READ_AHEAD = 50


def check_assistant_installed() -> None:
    if find_spec("openai") is None:
        raise AnnotationError('Labelling with a model needs the extra "assist": pip install ".[assist]"')


def run(
    store: ProjectStore, plan: Plan, limits: Limits | None, progress: Callable[[Job], object] | None
) -> Job:
    """Starts a job and waits for it. Ctrl-C stops it, once the replies under way are stored."""
    return background.watch(store, start(store, plan, limits), jobs.last, progress)


def start(store: ProjectStore, plan: Plan, limits: Limits | None) -> Future[Job]:
    """Returns once the job is in the database. Its thread does not keep the process alive."""
    check_assistant_installed()
    from annotation.assistant.client import Client

    plan = replace(plan, limits=limits or plan.limits)
    client = Client(plan.endpoint, plan.model, plan.prompt, plan.limits)
    job = _Runner(store, plan, client, *jobs.begin(store, plan))
    return background.start(lambda: asyncio.run(job.run()))


class _Runner:
    def __init__(self, store: ProjectStore, plan: Plan, client: "Client", job_pk: int, model_pk: int) -> None:
        self.store, self.plan, self.client, self.job_pk, self.model_pk = store, plan, client, job_pk, model_pk
        self.waiting = self._pairs()
        self.unsaved: dict[int, Outcome] = {}
        self.saving = asyncio.Lock()
        self.failures_in_a_row = 0
        self.cut_short = self.archived = False
        self.problem: str | None = None

    async def run(self) -> Job:
        workers = [asyncio.create_task(self._work()) for _ in range(self.client.limits.concurrency)]
        try:
            while (await asyncio.wait(workers, timeout=jobs.BEAT_SECONDS))[1]:
                await self._save()
            for worker in workers:
                worker.result()
        except Exception as error:
            self._give_up(background.problem_of(error))
            raise
        finally:
            await self.client.close()
            ending = "failed" if self.problem else "stopped" if self.cut_short else "finished"
            if ending == "stopped" and self.archived:
                self.problem = (
                    "The project was archived. The replies to requests that were already sent are kept."
                )
            job = background.write(self.store, lambda tx: jobs.end(tx, self.job_pk, ending, self.problem))
        return job

    def _pairs(self) -> Iterator[tuple[int, dict[str, object], bool]]:
        """Each pair's key, its contents, and whether it has failed before."""
        pair_pks = self.plan.pair_pks
        retried = set(pair_pks[len(pair_pks) - self.plan.retries :])
        for some in bulk.chunks(pair_pks, _READ_AHEAD):
            with self.store.read() as tx:
                found = plans.for_model(tx, stored_pairs.unlabelled(tx, self.model_pk, some))
            yield from ((pk, found[pk], pk in retried) for pk in some if pk in found)

    async def _work(self) -> None:
        """A reply is on disk before its worker asks again, so a crash loses only the requests under way."""
        try:
            for pair_pk, contents, retried in self.waiting:
                outcome = await self._ask(contents)
                if outcome is None:
                    self.cut_short = True
                    return
                self.unsaved[pair_pk] = outcome
                self._count(outcome, retried)
                await self._save(pair_pk)
        except AnnotationError as error:
            self._give_up(error.message)

    async def _ask(self, contents: dict[str, object]) -> Outcome | None:
        try:
            return await self.client.label(contents)
        except ForbiddenError as error:
            # As a failure the pair goes last next time, so it cannot block every restart.
            self._give_up(error.message)
            return Outcome(Failure("rejected", error.message))

    def _count(self, outcome: Outcome, retried: bool) -> None:
        failure = outcome.result if isinstance(outcome.result, Failure) else None
        if failure and retried and failure.kind != RATE_LIMITED:
            return  # That a hard pair fails again says nothing of the endpoint.
        self.failures_in_a_row = self.failures_in_a_row + 1 if failure else 0
        if failure and self.failures_in_a_row == MAX_FAILURES_IN_A_ROW:
            self._give_up(
                f"{MAX_FAILURES_IN_A_ROW} pairs failed in a row. The last ({failure.kind}): {failure.detail[:300]}"
            )

    def _give_up(self, problem: str) -> None:
        self.problem = self.problem or problem
        self.client.stopping.set()

    async def _save(self, pair_pk: int | None = None) -> None:
        """One commit takes all that is unsaved, so another worker's may have taken this pair along."""
        async with self.saving:
            if pair_pk is None or pair_pk in self.unsaved:
                outcomes, self.unsaved = self.unsaved, {}
                if not await asyncio.to_thread(
                    background.write, self.store, lambda tx: self._store(tx, outcomes)
                ):
                    self.client.stopping.set()

    def _store(self, tx: Transaction, outcomes: dict[int, Outcome]) -> bool:
        # Until its first label, a project may still be given other grades.
        if tx.settings.scale.names != self.plan.prompt.scale.names:
            self.problem = "The project's grades were changed after the job was planned."
            return False
        self.archived |= tx.settings.archived
        return jobs.save(tx, self.job_pk, outcomes, self.client.trouble) and not self.archived
