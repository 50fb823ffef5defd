"""The estimate now, and as it stood on the way here."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from annotation.arrays import Flags, Floats
from annotation.errors import InputError
from annotation.estimation import project_pool
from annotation.estimation.outlook import Outlook, estimable
from annotation.estimation.project_pool import ProjectPool
from annotation.estimation.report import Estimate
from annotation.frames import is_among, look_up
from annotation.metrics import of_project as scoring
from annotation.metrics.asked import asked_of_all
from annotation.metrics.corpus_study import CorpusStudy
from annotation.metrics.measures import Measure
from annotation.metrics.notes import about_disputed
from annotation.metrics.study import Coverage, Forecaster, Study
from annotation.qrels.labels import ProjectLabels
from annotation.store.versions import derived, incremental
from annotation.wording import counted, quoted

_MILESTONES = 10
_MOST_STUCK = 0.05
"""A run with a larger share of its top that no judge can label would get too low an estimate."""
_UNWEIGHTED = (
    "The estimates and their intervals count every query alike. The verdicts are weighted, as a comparison's are, "
    "so they may point another way. They rest on the labels alone, and may need most of the pool."
)


def estimate(labels: ProjectLabels, coverage: Coverage, name: str | None, model: str | bool) -> Estimate:
    return _estimate(labels, coverage, _measure(labels, name), model)


def forecaster(labels: ProjectLabels) -> Forecaster:
    """For comparisons under the order `estimate`, so that they give the estimate's verdicts."""

    def t_draws(measure: Measure, run: str, baseline: str, queries: int) -> Floats | None:
        if not estimable(measure):
            return None
        outlook, _ = _outlook(labels, measure.cutoff or 0, True)
        return outlook.t_draws(measure, run, baseline, queries) if outlook.pool.queries else None

    return t_draws


@derived
def _estimate(labels: ProjectLabels, coverage: Coverage, measure: Measure, model: str | bool) -> Estimate:
    outlook, found = _read(labels, measure, model)
    study = _study(labels, measure.cutoff or 0)
    if coverage is Coverage.SAMPLE:
        study = replace(study, forecaster=outlook.t_draws)
    made = Estimate.of(
        outlook,
        measure,
        study,
        model=found.model,
        notes=(
            *[_UNWEIGHTED] * study.is_uneven,
            *_about_corpora(labels, found, study),
            *_notes(outlook, found, study.unweighted()),
        ),
    )
    return replace(made, judged=int(found.pairs["answered"].sum()))


def history(labels: ProjectLabels, coverage: Coverage, name: str | None, model: str | bool) -> list[Estimate]:
    """From the pairs in the order in which they were first judged: at each tenth of the pool, and now."""
    now = estimate(labels, coverage, name, model)
    return [*_milestones(labels, name, model).values(), now] if now.has_intervals else []


@incremental
def _milestones(
    labels: ProjectLabels, earlier: dict[bytes, Estimate] | None, name: str | None, model: str | bool
) -> dict[bytes, Estimate]:
    """By a hash of all that each was made from. Later labels leave that the same, so it is not made again."""
    measure = _measure(labels, name)
    outlook, (pool, pairs, _, _) = _read(labels, measure, model)
    firsts = labels.judgments.group_by("pair_pk").agg(pl.col("judgment_pk").min())
    # A decided pair counts from the start.
    first = look_up(pairs, firsts, "judgment_pk").fill_null(-1).to_numpy()
    judged = np.flatnonzero(pairs["answered"].to_numpy())
    judged = judged[np.argsort(first[judged], kind="stable")]
    step, estimates = -(-len(pairs) // _MILESTONES), {}
    for count in range(step, len(judged), step):
        then = pool.without(np.isin(np.arange(len(pairs)), judged[count:]))
        if (outlook_then := replace(outlook, pool=then)).has_intervals:
            arrays = (then.label, then.completion, then.evidence, then.imported, then.model)
            key = hashlib.blake2b(
                b"".join([str(labels.contents.version).encode(), *map(np.ndarray.tobytes, arrays)])
            ).digest()
            estimates[key] = (earlier or {}).get(key) or Estimate.of(outlook_then, measure)
    return estimates


def _measure(labels: ProjectLabels, name: str | None) -> Measure:
    measure = Measure.parse(name or f"nDCG@{labels.settings.cutoff}")
    if not estimable(measure):
        raise InputError(
            f'"{name}" cannot be estimated: only the intervals of nDCG@k, such as nDCG@10, have been checked. '
            "For exact MRR and hit rate from few labels, use the order first-hit."
        )
    return measure


def _read(labels: ProjectLabels, measure: Measure, model: str | bool) -> tuple[Outlook, ProjectPool]:
    if not labels.contents.runs:
        raise InputError("This project has no run to estimate yet. Import one first.")
    outlook, found = _outlook(labels, measure.cutoff or 0, model)
    if not asked_of_all(labels.contents, _study(labels, measure.cutoff or 0).parts[0].rankings).any():
        raise InputError("There is no query that all of the runs were asked. Compare two runs at a time.")
    if not found.pool.queries:
        raise InputError("This project has no pair that could get a label. Pool a run, and import its texts.")
    return outlook, found


@derived
def _study(labels: ProjectLabels, cutoff: int) -> Study:
    """Of the runs of the newest corpus that has any. Its bounds are the same under every order."""
    names = [run.name for run in project_pool.runs_by_corpus(labels.contents)[0]]
    return scoring.study(labels, Coverage.SAMPLE, names, [Measure.parse(f"nDCG@{cutoff}")])


@derived
def _outlook(labels: ProjectLabels, cutoff: int, model: str | bool) -> tuple[Outlook, ProjectPool]:
    """On the queries that all runs were asked."""
    measure = Measure.parse(f"nDCG@{cutoff}")
    study = _study(labels, measure.cutoff or 0).unweighted()
    (part,), runs = study.parts, [labels.contents.run(name) for name in study.runs]
    found = project_pool.read(labels, runs, cutoff, model, asked_of_all(labels.contents, part.rankings))
    shared = study.final_queries(*study.runs)
    out_of_reach = {
        run: study.scores(measure, run).bounds.of_queries(shared).means()
        for run in study.runs
        if _is_out_of_reach(part, measure, run, shared)
    }
    empty = int((shared & (part.qrels.total(part.qrels.query) == 0)).sum())
    return Outlook(found.pool, list(study.runs), out_of_reach, empty), found


def _is_out_of_reach(study: CorpusStudy, measure: Measure, run: str, queries: Flags) -> bool:
    assert study.pool is not None
    missing = study.scores(measure, run).missing
    missing = missing[queries[study.qrels.query[missing]]]
    stuck = np.count_nonzero(~study.pool.states.for_judges[missing])
    places = study.rankings[run].top(measure.cutoff).retrieved[queries].sum()
    return bool(not study.pool.pooled[missing].all() or stuck > _MOST_STUCK * places)


def _about_corpora(labels: ProjectLabels, found: ProjectPool, study: Study) -> Iterator[str]:
    if others := [run.name for run in labels.contents.current_runs if run.name not in study.runs]:
        corpus = quoted([next(iter(study.corpora.values())).name])
        yield (
            f"The estimates are for the runs of the corpus {corpus}. They leave out {quoted(others, 5)}, "
            "which a comparison includes."
        )
    if carried := found.pairs.filter(is_among(labels.carried)).height:
        yield (
            f"Of the labels, {carried:,} {'was' if carried == 1 else 'were'} carried from other texts. "
            "Those count in the scores, and teach nothing about the unjudged pairs."
        )


def _notes(outlook: Outlook, found: ProjectPool, study: Study) -> tuple[str, ...]:
    pool, notes = found.pool, []
    shared = int(study.final_queries(*study.runs).sum())
    if any(study.final_queries(run).sum() > shared for run in study.runs):
        notes.append(f"The estimates are for the {counted(shared, 'query')} that every run was asked.")
    if study.disputed:
        notes.append(about_disputed(study.disputed))
    if found.beyond_judging:
        pairs = counted(found.beyond_judging, "pair")
        notes.append(f"No gain is given for {pairs} that could not be judged or had no text.")
    if waiting := int(np.count_nonzero((pool.completion > 0) & (pool.completion < 1))):
        notes.append(f"More judges are due for {counted(waiting, 'pair')}. The intervals allow for that.")
    if outlook.out_of_reach:
        notes.append(
            f"A range stands in place of an estimate for {quoted(outlook.out_of_reach, 5)}: passages in the top "
            f"{pool.cutoff} are not pooled, lack their text or could not be judged."
        )
    if not pool.finished and pool.imported.any():
        notes.append(
            "Some labels came from files. If their pairs were picked for looking relevant, "
            "the estimate is too high until more are judged here."
        )
    if not pool.finished and not pool.uses_model and not np.isnan(pool.model).all():
        notes.append(
            "The model's labels are not used, as it has not labelled nearly all of the unjudged pairs."
        )
    return tuple(notes)
