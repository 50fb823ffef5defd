"""A language model's labels: making them, reading them, and measuring them against people's."""

from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TYPE_CHECKING

from annotation.assistant.limits import Limits
from annotation.errors import InputError
from annotation.workflow import models
from annotation.workflow.assisting import jobs, plans, prompts
from annotation.workflow.assisting.jobs import Job
from annotation.workflow.assisting.plans import Plan
from annotation.workflow.models import Model
from annotation.workspace.base import ProjectBase, frame

if TYPE_CHECKING:
    import pandas as pd

    from annotation.assistant.report import ModelReport

_PROGRESS_SECONDS = 0.25


class Assisting(ProjectBase):
    def prompt(self) -> str:
        """The instructions that a model would be given now."""
        with self.scope.read() as tx:
            return prompts.current(tx).instructions

    def prompt_template(self) -> str:
        """The part of them that can be edited, with `{scale}` and `{guidelines}` not yet filled in."""
        with self.scope.read() as tx:
            return prompts.template(tx)

    def set_prompt_template(self, template: str | None) -> None:
        """None goes back to the default. Labels made under earlier prompts are kept, apart."""
        prompts.edit(self.scope, template)

    def plan_assist(
        self, model: str, endpoint: str | None = None, *, limit: int | None = None, judged_only: bool = False
    ) -> Plan:
        """The pooled pairs that this model has yet to label under the current prompt. Sends nothing.

        `judged_only` takes the pairs that people have labelled, to measure a model before paying for the rest.
        """
        with self.scope.read() as tx:
            return plans.plan(tx, model, endpoint, limit, judged_only)

    def assist(
        self, plan: Plan, limits: Limits | None = None, progress: Callable[[Job], object] | None = None
    ) -> Job:
        """Sends the plan's pairs and waits. Ctrl-C stops the job, once the replies under way are stored."""
        from annotation.workflow.assisting import runner

        ended = runner.start(self.scope, plan, limits or Limits())
        try:
            self._watch(ended, progress)
        except KeyboardInterrupt:
            self.stop_assist()
            self._watch(ended, progress)
        return ended.result()

    def start_assist(self, plan: Plan, limits: Limits | None = None) -> None:
        """Like `assist`, but returns at once. The job runs for as long as this process does."""
        from annotation.workflow.assisting import runner

        runner.start(self.scope, plan, limits or Limits())

    def stop_assist(self) -> None:
        """Stops the running job, whichever process runs it."""
        jobs.stop(self.scope)

    def assist_job(self) -> Job | None:
        """The running job, or else the last one."""
        with self.scope.read() as tx:
            return jobs.last(tx)

    def assist_failures(self, limit: int | None = None) -> "pd.DataFrame":
        """query_id, doc_id, kind, detail: the pairs on which the last job's model has failed, newest first."""
        with self.scope.read() as tx:
            return frame(jobs.failures(tx, limit))

    def models(self) -> list[Model]:
        """Each model and prompt version that has labels. The first has the most, and is the default."""
        with self.scope.read() as tx:
            return list(models.listed(tx))

    def model_names(self) -> list[str]:
        return [model.title for model in self.models()]

    def model_labels(self, model: str | None = None) -> "pd.DataFrame":
        """query_id, doc_id, label, reason, model, prompt_version."""
        with self.scope.read() as tx:
            return frame(models.in_full(tx, models.get(tx, model)))

    def model_report(self, model: str | None = None) -> "ModelReport":
        """Whether this model's labels can stand in for people's in this project."""
        from annotation.workflow.assisting import reporting

        with self.scope.read() as tx:
            return reporting.report(tx, models.get(tx, model))

    def remove_model(self, model: str) -> None:
        """Deletes the labels of the model with exactly this title."""
        with self.scope.read() as tx:
            found = models.get(tx, model)
        if found.title != model:
            raise InputError(f'To delete labels, name their prompt version too: "{found.title}".')
        jobs.remove_model(self.scope, found.pk)

    def _watch(self, ended: Future[Job], progress: Callable[[Job], object] | None) -> None:
        while wait([ended], _PROGRESS_SECONDS).not_done:
            if progress and (job := self.assist_job()):
                progress(job)
