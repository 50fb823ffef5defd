"""A job's row in the database. A project runs one job at a time, so no pair is paid for by two."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict

import polars as pl
from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError

from annotation import clock
from annotation.advice import Advice
from annotation.assistant.jobs import Job, ScoringJob
from annotation.assistant.limits import Limits
from annotation.assistant.plans import Plan, refuse_if_archived
from annotation.assistant.replies import Failure, Label, Outcome
from annotation.errors import AnnotationError, InputError
from annotation.qrels import hints, models
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.stored import hints as stored_hints
from annotation.qrels.stored import models as stored_models
from annotation.store import bulk
from annotation.store.tables import (
    HintRow,
    ModelFailureRow,
    ModelJobRow,
    ModelLabelRow,
    ModelPlanRow,
    ModelRow,
)
from annotation.store.tables.models import SCORER
from annotation.store.transactions import PROJECT, ProjectStore, Transaction

BEAT_SECONDS = 1.0
SILENCE_SECONDS = 6.0
"""A job that has not renewed its row for this long has lost its process."""

_OPEN = ModelJobRow.project_pk == PROJECT, ModelJobRow.ending.is_(None)
_NEWEST = (
    select(ModelJobRow)
    .join(ModelRow)
    .where(ModelJobRow.project_pk == PROJECT)
    .order_by(ModelJobRow.pk.desc())
    .limit(1)
)
_LAST = _NEWEST.where(ModelRow.prompt_version != SCORER)
_LAST_SCORING = _NEWEST.where(ModelRow.prompt_version == SCORER)


def last(tx: Transaction) -> Job | None:
    """Of the jobs that label."""
    row = tx.row(_LAST)
    return None if row is None else _job(tx, row)


def last_scoring(tx: Transaction) -> ScoringJob | None:
    row = tx.row(_LAST_SCORING)
    return None if row is None else _scoring_job(tx, row)


def failures(tx: Transaction, limit: int | None = None) -> pl.DataFrame:
    """pair_pk, kind and detail of the pairs that the last job's model failed on. Newest first."""
    job = tx.row(_LAST)
    rows = select(ModelFailureRow.pair_pk, ModelFailureRow.kind, ModelFailureRow.detail)
    rows = rows.where(ModelFailureRow.model_pk == (job.model_pk if job else None))
    return bulk.read(tx.connection, rows.order_by(ModelFailureRow.pk.desc()).limit(limit))


def begin(store: ProjectStore, plan: Plan) -> tuple[int, int]:
    """Returns the keys of the new job and of its model."""
    if plan.project_pk != store.project_pk:
        raise InputError("This plan was made for another project.")
    choices = {"limit": plan.limit, "judged_only": plan.judged_only, "limits": asdict(plan.limits)}
    pairs = bulk.pack(pl.DataFrame({"pair_pk": plan.pair_pks}, {"pair_pk": pl.Int64}).sort("pair_pk"))
    with _turn(store) as tx:
        refuse_if_archived(tx)
        model_pk = stored_models.ensure(tx, plan.model, plan.prompt.version, plan.prompt.instructions)
        job_pk = tx.insert(
            ModelJobRow,
            model_pk=model_pk,
            endpoint=plan.endpoint.url,
            pairs=plan.pairs,
            choices=json.dumps(choices),
        )
        _forget_plan(tx)
        tx.insert(ModelPlanRow, pairs=pairs)
        return job_pk, model_pk


def begin_scoring(store: ProjectStore, model: str, pairs: int) -> int:
    """Returns the key of the new job. What the last labelling job left can still be resumed."""
    with _turn(store) as tx:
        tx.settings.require_open()
        model_pk = stored_models.ensure(tx, model, SCORER)
        return tx.insert(ModelJobRow, model_pk=model_pk, endpoint="", pairs=pairs)


def save(tx: Transaction, job_pk: int, outcomes: Mapping[int, Outcome], trouble: str | None) -> bool:
    """Stores these pairs' outcomes with the job's counts, and renews its row. Returns whether to go on."""
    job = _locked(tx, job_pk)
    results = {pair_pk: outcome.result for pair_pk, outcome in outcomes.items()}
    if results:
        _store(tx, job.model_pk, results)
    failed = sum(isinstance(result, Failure) for result in results.values())
    return _renew(
        tx,
        job,
        labelled=job.labelled + len(results) - failed,
        failed=job.failed + failed,
        tokens_in=job.tokens_in + sum(outcome.tokens_in for outcome in outcomes.values()),
        tokens_out=job.tokens_out + sum(outcome.tokens_out for outcome in outcomes.values()),
        trouble=trouble,
    )


def save_scores(tx: Transaction, job_pk: int, scores: Mapping[int, float]) -> bool:
    """The same for a cross-encoder."""
    job = _locked(tx, job_pk)
    if scores:
        stored_hints.add(tx, job.model_pk, pl.DataFrame({"pair_pk": [*scores], "score": [*scores.values()]}))
    return _renew(tx, job, labelled=job.labelled + len(scores))


def end(tx: Transaction, job_pk: int, ending: str, problem: str | None) -> Job:
    tx.update(ModelJobRow, job_pk, ending=ending, problem=problem)
    return _job(tx, _locked(tx, job_pk))


def end_scoring(tx: Transaction, job_pk: int, ending: str, problem: str | None) -> ScoringJob:
    tx.update(ModelJobRow, job_pk, ending=ending, problem=problem)
    return _scoring_job(tx, _locked(tx, job_pk))


def stop(store: ProjectStore) -> None:
    """Asks the running job to do no more. One that labels still stores the replies that it waits for."""
    with store.write() as tx:
        tx.execute(update(ModelJobRow).where(*_OPEN).values(stopping=True))


def remove_model(store: ProjectStore, title: str) -> None:
    """With its labels, failures and jobs."""
    with store.read() as tx:
        model = models.named(ProjectLabels.of(tx), title)
    if model.title != title:
        raise InputError(f'To delete labels, name their prompt version too: "{model.title}".')
    with store.change() as tx:
        _refuse_if_running(tx)
        if (job := last(tx)) and (job.model, job.prompt_version) == (model.name, model.prompt_version):
            _forget_plan(tx)
        _delete(tx, model.pk)


def remove_scorer(store: ProjectStore, name: str) -> None:
    """With its scores and jobs."""
    with store.read() as tx:
        scorer = hints.named(ProjectLabels.of(tx), name)
    with store.change() as tx:
        _refuse_if_running(tx)
        _delete(tx, scorer.pk)


def _delete(tx: Transaction, model_pk: int) -> None:
    for table in (ModelLabelRow, ModelFailureRow, HintRow, ModelJobRow):
        tx.execute(delete(table).where(table.model_pk == model_pk))
    tx.execute(delete(ModelRow).where(ModelRow.pk == model_pk))


def _forget_plan(tx: Transaction) -> None:
    tx.execute(delete(ModelPlanRow).where(ModelPlanRow.project_pk == PROJECT))


@contextmanager
def _turn(store: ProjectStore) -> Iterator[Transaction]:
    """A write in which a job can be added. The database refuses it while another is open."""
    _wait_for_sign_of_life(store)
    try:
        with store.write() as tx:
            if (other := tx.row(select(ModelJobRow).where(*_OPEN))) and _is_silent(other):
                tx.update(ModelJobRow, other.pk, ending="interrupted")
            yield tx
    except IntegrityError:
        with store.read() as tx:
            raise _taken(tx) from None


def _refuse_if_running(tx: Transaction) -> None:
    if (row := tx.row(select(ModelJobRow).where(*_OPEN))) and not _is_silent(row):
        raise _taken(tx)


def _taken(tx: Transaction) -> AnnotationError:
    is_scoring = tx.row(_LAST_SCORING.where(*_OPEN))
    doing, command = ("scoring", "score-pool") if is_scoring else ("labelling", "assist")
    return AnnotationError(
        f"A model is {doing} this project already. Wait for it, or stop it.",
        advice=[Advice(f"{command} --stop")],
    )


def _locked(tx: Transaction, job_pk: int) -> ModelJobRow:
    [job] = tx.rows(select(ModelJobRow).where(ModelJobRow.pk == job_pk).with_for_update())
    return job


def _renew(tx: Transaction, job: ModelJobRow, **values: object) -> bool:
    tx.update(ModelJobRow, job.pk, seen_at=clock.now(), **values)
    return not (job.stopping or job.ending)


def _state(row: ModelJobRow) -> str:
    alive = "stopping" if row.stopping else "running"
    return row.ending or ("interrupted" if _is_silent(row) else alive)


def _seconds(row: ModelJobRow) -> float:
    return (row.seen_at - row.started_at) / clock.SECOND


def _scoring_job(tx: Transaction, row: ModelJobRow) -> ScoringJob:
    name = tx.execute(select(ModelRow.name).where(ModelRow.pk == row.model_pk)).scalar_one()
    return ScoringJob(name, _state(row), row.pairs, row.labelled, _seconds(row), row.problem)


def _job(tx: Transaction, row: ModelJobRow) -> Job:
    [model] = tx.rows(select(ModelRow).where(ModelRow.pk == row.model_pk))
    counts = row.pairs, row.labelled, row.failed, row.tokens_in, row.tokens_out
    choices = json.loads(row.choices or "{}")
    return Job(
        model.name,
        model.prompt_version,
        row.endpoint,
        _state(row),
        *counts,
        _seconds(row),
        row.problem,
        row.trouble,
        limit=choices.get("limit"),
        judged_only=choices.get("judged_only", False),
        limits=Limits(**choices.get("limits", {})),
    )


def _is_silent(row: ModelJobRow) -> bool:
    return bool(clock.now() - row.seen_at > SILENCE_SECONDS * clock.SECOND)


def _wait_for_sign_of_life(store: ProjectStore) -> None:
    """Just after a crash, a job's row still looks alive. Watches it until it is renewed, ended or silent."""
    beats: set[int] = set()
    while len(beats) < 2:
        with store.read() as tx:
            row = tx.row(select(ModelJobRow).where(*_OPEN))
        if row is None or _is_silent(row):
            return
        beats.add(row.seen_at)
        time.sleep(BEAT_SECONDS / 10)


def _store(tx: Transaction, model_pk: int, results: Mapping[int, Label | Failure]) -> None:
    tx.execute(
        delete(ModelFailureRow).where(
            ModelFailureRow.model_pk == model_pk, ModelFailureRow.pair_pk.in_(results)
        )
    )
    # A job that was given up for dead may come back, and find that its successor was quicker.
    known = set(
        tx.execute(
            select(ModelLabelRow.pair_pk).where(
                ModelLabelRow.model_pk == model_pk, ModelLabelRow.pair_pk.in_(results)
            )
        ).scalars()
    )
    for pair_pk in results.keys() - known:
        result = results[pair_pk]
        table = ModelLabelRow if isinstance(result, Label) else ModelFailureRow
        tx.insert(table, model_pk=model_pk, pair_pk=pair_pk, **result._asdict())
