"""What a job would send, worked out without sending anything, for a lead to confirm."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import polars as pl

from annotation.advice import Advice
from annotation.assistant import endpoints
from annotation.assistant.endpoints import Endpoint
from annotation.assistant.jobs import Job
from annotation.assistant.limits import Limits
from annotation.assistant.prompt import Prompt, quote
from annotation.assistant.stored import pairs as stored
from annotation.assistant.stored import prompts
from annotation.corpus.stored import pairs as stored_pairs
from annotation.errors import AnnotationError, InputError
from annotation.frames import is_among
from annotation.qrels import models
from annotation.qrels.labels import ProjectLabels
from annotation.settings import clean_name
from annotation.store.transactions import Transaction
from annotation.wording import counted

_SAMPLE = 200
_CHARACTERS_PER_TOKEN = 4


@dataclass(frozen=True, eq=False)
class Plan:
    """A job sends these pairs at most, whatever joins the pool afterwards."""

    model: str
    endpoint: Endpoint
    pairs: int
    retries: int
    """The last this many failed in an earlier job."""
    labelled: int
    """Pairs that this model has labelled under this prompt, which are not sent again."""
    under_other_prompts: int
    """This model's labels under other versions of the prompt."""
    without_text: int
    tokens: int
    """A rough count of those going in."""
    limit: int | None
    judged_only: bool
    limits: Limits
    """The defaults, or those of the job that this plan resumes."""
    prompt: Prompt = field(repr=False)
    project_pk: int = field(repr=False)
    pair_pks: Sequence[int] = field(repr=False)

    def sentences(self) -> list[str]:
        key = f"the key in {self.endpoint.key_variable}" if self.endpoint.key_variable else "no key"
        sending = (
            f"{counted(self.pairs, 'pair')} (roughly {self.tokens:,} tokens) will go to "
            f"{self.model} at {self.endpoint.url}, with prompt version {self.prompt.version} and {key}."
        )
        counts = {
            "Pairs among them that failed before": self.retries,
            "Labelled already, and not sent again": self.labelled,
            "Left out because they have no text": self.without_text,
            "Labelled with another version of the prompt, and kept separately": self.under_other_prompts,
        }
        return [
            sending if self.pairs else f"There is no pair to send to {self.model}.",
            *(f"{what}: {count:,}." for what, count in counts.items() if count),
        ]


def refuse_if_archived(tx: Transaction) -> None:
    if tx.settings.archived:
        raise AnnotationError(
            "This project is archived, so no model can label it.", advice=[Advice("configure --no-archived")]
        )


def rest(labels: ProjectLabels, job: Job | None) -> Plan:
    """The pairs of the last job that got no label, and no others, under that job's limits."""
    refuse_if_archived(labels.tx)
    anew = [Advice("assist --model NAME")]
    if job is None or (confirmed := stored.planned(labels.tx)) is None:
        raise InputError("There is no job to resume. Start a new one.", advice=anew)
    if job.prompt_version != prompts.current(labels.tx).version:
        raise InputError("The prompt has changed since the last job. Start a new one.", advice=anew)
    wanted = labels.contents.pairs.filter(is_among(confirmed), _wanted(labels, job.judged_only))
    left = _plan(labels, job.model, job.endpoint, wanted, None)
    return replace(left, limit=job.limit, judged_only=job.judged_only, limits=job.limits)


def plan(labels: ProjectLabels, name: str, url: str | None, limit: int | None, judged_only: bool) -> Plan:
    """Pairs go in a fixed random order, so a job that is cut short leaves a fair sample of the pool."""
    if limit is not None and limit < 1:
        raise InputError(f"The limit must be 1 or more, not {limit}.")
    refuse_if_archived(labels.tx)
    wanted = labels.contents.pairs.filter(_wanted(labels, judged_only))
    return replace(_plan(labels, name, url, wanted, limit), judged_only=judged_only)


def _wanted(labels: ProjectLabels, judged_only: bool) -> pl.Expr:
    return is_among(labels.qrels_by_people) if judged_only else pl.col("pooled")


def _plan(labels: ProjectLabels, name: str, url: str | None, wanted: pl.DataFrame, limit: int | None) -> Plan:
    name, endpoint, prompt = clean_name(name, "model"), endpoints.named(url), prompts.current(labels.tx)
    versions = {model.prompt_version: model for model in models.listed(labels) if model.name == name}
    same = versions.pop(prompt.version, None)
    left = wanted.filter(~is_among(models.labels_of(labels, same))) if same else wanted
    sent = (
        left.filter("has_text")
        .join(stored.failed(labels.tx, name, prompt.version), "pair_pk", how="left")
        .sort("failed_at", "id_hash", "pair_pk")
        .slice(0, limit)
    )
    pair_pks = sent["pair_pk"].to_list()
    return Plan(
        model=name,
        endpoint=endpoint,
        pairs=len(sent),
        retries=sent["failed_at"].count(),
        labelled=len(wanted) - len(left),
        under_other_prompts=sum(model.labels for model in versions.values()),
        without_text=int((~left["has_text"]).sum()),
        tokens=_tokens(labels.tx, prompt, pair_pks),
        limit=limit,
        judged_only=False,
        limits=Limits(),
        prompt=prompt,
        project_pk=labels.tx.project_pk,
        pair_pks=pair_pks,
    )


def for_model(tx: Transaction, pair_pks: Sequence[int]) -> dict[int, dict[str, object]]:
    """What a model gets of each pair: what a judge sees, without the ids."""
    return {
        pk: {
            "query": pair.query,
            "query_description": pair.description,
            "earlier_turns": pair.history,
            "reference_answer": pair.reference,
            "title": pair.title,
            "passage": pair.passage,
            "fields": pair.fields,
        }
        for pk, pair in stored_pairs.with_texts(tx, pair_pks).items()
    }


def _tokens(tx: Transaction, prompt: Prompt, pair_pks: Sequence[int]) -> int:
    sizes = [len(quote(pair)) for pair in for_model(tx, pair_pks[:_SAMPLE]).values()]
    each = len(prompt.instructions) + sum(sizes) / max(len(sizes), 1)
    return int(float(f"{each * len(pair_pks) / _CHARACTERS_PER_TOKEN:.2g}"))
