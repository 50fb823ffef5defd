"""A job's row in the database. A project runs one job at a time, so no pair is paid for by two."""

import json
import time
from collections.abc import Mapping
from dataclasses import asdict

import polars as pl
from sqlalchemy import delete, select, update
from sqlalchemy.exc import IntegrityError

from annotation import clock
from annotation.advice import Advice
from annotation.assistant.jobs import Job
from annotation.assistant.limits import Limits
from annotation.assistant.plans import Plan, refuse_if_archived
from annotation.assistant.replies import Failure, Label, Outcome
from annotation.errors import AnnotationError, InputError
from annotation.qrels import hints, models
from annotation.qrels.labels import ProjectLabels
from annotation.store import bulk
from annotation.store.tables import (
    HintRow,
    ModelFailureRow,
    ModelJobRow,
    ModelLabelRow,
    ModelPlanRow,
    ModelRow,
)
from annotation.store.transactions import PROJECT, ProjectStore, Transaction

BEAT_SECONDS = 1.0
SILENCE_SECONDS = 6.0
"""A job that has not renewed its row for this long has lost its process."""

_OPEN = ModelJobRow.project_pk == PROJECT, ModelJobRow.ending.is_(None)
_LAST = select(ModelJobRow).where(ModelJobRow.project_pk == PROJECT).order_by(ModelJobRow.pk.desc()).limit(1)


def last(tx: Transaction) -> Job | None:
    row = tx.row(_LAST)
    return None if row is None else _job(tx, row)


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
    _wait_for_sign_of_life(store)
    try:
        with store.write() as tx:
            refuse_if_archived(tx)
            if (other := tx.row(select(ModelJobRow).where(*_OPEN))) and _is_silent(other):
                tx.update(ModelJobRow, other.pk, ending="interrupted")
            model_pk = _model(tx, plan)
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
    except IntegrityError:
        raise _taken() from None


def save(tx: Transaction, job_pk: int, outcomes: Mapping[int, Outcome], trouble: str | None) -> bool:
    """Stores these pairs' outcomes with the job's counts, and renews its row. Returns whether to go on."""
    [job] = tx.rows(select(ModelJobRow).where(ModelJobRow.pk == job_pk).with_for_update())
    results = {pair_pk: outcome.result for pair_pk, outcome in outcomes.items()}
    if results:
        _store(tx, job.model_pk, results)
    failed = sum(isinstance(result, Failure) for result in results.values())
    tx.update(
        ModelJobRow,
        job_pk,
        labelled=job.labelled + len(results) - failed,
        failed=job.failed + failed,
        tokens_in=job.tokens_in + sum(outcome.tokens_in for outcome in outcomes.values()),
        tokens_out=job.tokens_out + sum(outcome.tokens_out for outcome in outcomes.values()),
        seen_at=clock.now(),
        trouble=trouble,
    )
    return not (job.stopping or job.ending)


def end(tx: Transaction, job_pk: int, ending: str, problem: str | None) -> Job:
    tx.update(ModelJobRow, job_pk, ending=ending, problem=problem)
    return _job(tx, *tx.rows(_LAST.where(ModelJobRow.pk == job_pk)))


def stop(store: ProjectStore) -> None:
    """Asks the running job to send no more. It still stores the replies that it waits for."""
    with store.write() as tx:
        tx.execute(update(ModelJobRow).where(*_OPEN).values(stopping=True))


def remove_model(store: ProjectStore, title: str) -> None:
    """With its labels, failures and jobs."""
    with store.read() as tx:
        model = models.named(ProjectLabels.of(tx), title)
    if model.title != title:
        raise InputError(f'To delete labels, name their prompt version too: "{model.title}".')
    with store.change() as tx:
        if (job := last(tx)) and job.active:
            raise _taken()
        if job and (job.model, job.prompt_version) == (model.name, model.prompt_version):
            _forget_plan(tx)
        _delete(tx, model.pk)


def remove_scorer(store: ProjectStore, name: str) -> None:
    """With its scores and jobs."""
    with store.read() as tx:
        scorer = hints.named(ProjectLabels.of(tx), name)
    with store.change() as tx:
        if (job := last(tx)) and job.active:
            raise _taken()
        _delete(tx, scorer.pk)


def _delete(tx: Transaction, model_pk: int) -> None:
    for table in (ModelLabelRow, ModelFailureRow, HintRow, ModelJobRow):
        tx.execute(delete(table).where(table.model_pk == model_pk))
    tx.execute(delete(ModelRow).where(ModelRow.pk == model_pk))


def _forget_plan(tx: Transaction) -> None:
    tx.execute(delete(ModelPlanRow).where(ModelPlanRow.project_pk == PROJECT))


def _taken() -> AnnotationError:
    return AnnotationError(
        "A model is labelling this project already. Wait for it, or stop it.",
        advice=[Advice("assist --stop")],
    )


def _job(tx: Transaction, row: ModelJobRow) -> Job:
    [model] = tx.rows(select(ModelRow).where(ModelRow.pk == row.model_pk))
    alive = "stopping" if row.stopping else "running"
    state = row.ending or ("interrupted" if _is_silent(row) else alive)
    counts = row.pairs, row.labelled, row.failed, row.tokens_in, row.tokens_out
    seconds = (row.seen_at - row.started_at) / clock.SECOND
    choices = json.loads(row.choices or "{}")
    return Job(
        model.name,
        model.prompt_version,
        row.endpoint,
        state,
        *counts,
        seconds,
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


def _model(tx: Transaction, plan: Plan) -> int:
    same = {"name": plan.model, "prompt_version": plan.prompt.version}
    known = tx.execute(select(ModelRow.pk).filter_by(project_pk=tx.project_pk, **same)).scalar()
    return known or tx.insert(ModelRow, prompt=plan.prompt.instructions, **same)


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
