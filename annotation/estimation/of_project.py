"""A project's estimate, and whether its verdict is in."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from annotation.errors import InputError
from annotation.estimation import looks, pace, verdicts, window
from annotation.estimation.labels_to_go import pairs_to_go
from annotation.estimation.outlook import Outlook, estimable
from annotation.estimation.project_pool import ProjectPool
from annotation.estimation.report import Estimate, WorkToGo
from annotation.estimation.verdicts import Verdicts
from annotation.frames import is_among
from annotation.metrics.difference import FEWEST_QUERIES
from annotation.metrics.measures import Measure
from annotation.metrics.notes import about_disputed
from annotation.metrics.prospect import Prospect
from annotation.metrics.study import Coverage, Forecaster
from annotation.qrels.labels import ProjectLabels
from annotation.store.versions import derived
from annotation.wording import counted, quoted


class _Ranked(NamedTuple):
    ranked: list[str]
    verdicts: Verdicts


def estimate(labels: ProjectLabels, coverage: Coverage, name: str | None, model: str | bool) -> Estimate:
    return _estimate(labels, coverage, _checked(labels, coverage, name, model), model)


def history(labels: ProjectLabels, coverage: Coverage, name: str | None, model: str | bool) -> list[Estimate]:
    """From the pairs in the order in which they were first judged, and now."""
    now = estimate(labels, coverage, name, model)
    earlier = looks.earlier_ones(labels, _checked(labels, coverage, name, model), model).values()
    return [*(Estimate.of(then, then.ranked) for then in earlier), now] if now.has_intervals else []


def has_verdict(labels: ProjectLabels, coverage: Coverage) -> bool:
    """Whether judging can stop before its end: the order's own measure has its verdict on all current runs."""
    measure = coverage.measure(labels.settings)
    outlook = looks.now(labels, measure, True)
    if len(outlook.runs) < len(labels.contents.current_runs) or outlook.pool.queries < FEWEST_QUERIES:
        return False
    ranked, found = _standing(labels, coverage, measure, True)
    # No label of the queue's brings a verdict on a run that is not pooled, so the others do not wait for it.
    within_reach = [run for run in ranked if run not in outlook.out_of_reach]
    return not outlook.pool.finished and verdicts.best(within_reach, found) is not None


def has_verdict_at_hand(labels: ProjectLabels, coverage: Coverage) -> bool:
    """Whether `has_verdict` has nothing slow to do, as the estimate was just made."""
    return labels.has(_standing, coverage, coverage.measure(labels.settings), True)


def forecaster(labels: ProjectLabels, coverage: Coverage, model: str | bool = True) -> Forecaster:
    """Gives comparisons the estimate's early verdicts, on the kind of measure that the order works for."""

    def prospect(measure: Measure, run: str, baseline: str, queries: int, weighted: bool) -> Prospect | None:
        if not (estimable(measure) and _samples_for(labels, coverage, measure)):
            return None
        _, look = looks.last(labels, _plainly_named(measure, coverage.measure(labels.settings)), model)
        # The pool leaves out a query that no judge can label, and may do so for a few.
        is_ready = 1 < look.pool.queries <= queries <= 1.05 * look.pool.queries and look.has_sample
        return look.prospect(run, baseline, weighted) if is_ready else None

    return prospect


def _samples_for(labels: ProjectLabels, coverage: Coverage, measure: Measure) -> bool:
    """Whether the order takes a sample for this kind of measure."""
    return coverage is not Coverage.WHOLE_POOL and measure.family is coverage.measure(labels.settings).family


def _plainly_named(measure: Measure, own: Measure) -> Measure:
    """So that the order's own measure is not worked out again under another name."""
    return own if replace(measure, name=own.name) == own else measure


def _checked(labels: ProjectLabels, coverage: Coverage, name: str | None, model: str | bool) -> Measure:
    settings = labels.settings
    measure = Measure.parse(name, settings.scale.relevant_from) if name else coverage.measure(settings)
    if not estimable(measure):
        raise InputError(
            f'"{name}" cannot be estimated. Use nDCG, MRR or Success with a cut-off, such as nDCG@10.'
        )
    if not labels.contents.runs:
        raise InputError("This project has no run to estimate yet. Import one first.")
    found = looks.pool_of(labels, measure := _plainly_named(measure, coverage.measure(settings)), model)
    study = found.study
    if (
        all(study.final_queries(run).any() for run in study.runs)
        and not study.final_queries(*study.runs).any()
    ):
        raise InputError("There is no query that all of the runs were asked. Compare two runs at a time.")
    if not found.pairs["pair_pk"].count():
        raise InputError(
            "This project has no pair that could get a label. Pool a run, import the missing texts, or review "
            "the pairs that could not be judged."
        )
    return measure


@derived
def _standing(labels: ProjectLabels, coverage: Coverage, measure: Measure, model: str | bool) -> _Ranked:
    """At the last look, where the order takes looks."""
    now = looks.now(labels, measure, model)
    look = now if coverage is Coverage.WHOLE_POOL else looks.last(labels, measure, model)[1]
    if not now.has_intervals:
        return _Ranked(list(now.runs), {})
    study = replace(
        looks.pool_of(labels, measure, model).study, forecaster=forecaster(labels, coverage, model)
    )
    found = verdicts.of_all(study, measure, look.ranked[0])
    return _Ranked(verdicts.leader_first(look.ranked, found), found)


@derived
def _estimate(labels: ProjectLabels, coverage: Coverage, measure: Measure, model: str | bool) -> Estimate:
    found, standing = looks.pool_of(labels, measure, model), _standing(labels, coverage, measure, model)
    outlook, (_, look) = looks.now(labels, measure, model), looks.last(labels, measure, model)
    outlook = look if look.digest == outlook.digest else outlook
    best = verdicts.best(*standing)
    ranked = verdicts.leader_first(outlook.ranked, standing.verdicts)
    if best is not None:  # The leader is the one of which the verdict speaks.
        ranked.sort(key=lambda run: run != standing.ranked[0])
    awaits_verdict = best is None and _samples_for(labels, coverage, measure)
    made = Estimate.of(
        outlook,
        ranked,
        standing.verdicts,
        best=best,
        model=found.hints.model,
        scorer=found.hints.scorer,
        to_go=_work_to_go(labels, outlook, ranked, standing.verdicts) if awaits_verdict else None,
        notes=(*_about_corpora(labels, found), *_notes(outlook, found)),
    )
    if made.exact:
        made = replace(made, differences=_with_compared_intervals(made.differences, found, measure))
    return replace(made, pairs=found.pairs["pair_pk"].count(), judged=int(found.pairs["answered"].sum()))


def _with_compared_intervals(differences: pd.DataFrame, found: ProjectPool, measure: Measure) -> pd.DataFrame:
    """Once nothing is left to estimate, the leader's intervals are a comparison's, which fit its verdicts."""
    differences = differences.copy()
    for leader in differences["run"][:1]:
        for run, contest in found.study.contests(measure, leader).items():
            row = (differences["run"] == leader) & (differences["other"] == run)
            low, high = contest.interval or (np.nan, np.nan)
            differences.loc[row, ["queries_low", "queries_high"]] = max(-high, -1), min(-low, 1)
    return differences


def _work_to_go(
    labels: ProjectLabels, outlook: Outlook, ranked: list[str], found: Verdicts
) -> WorkToGo | None:
    prospects = [outlook.prospect(ranked[0], run) for run in verdicts.undecided(ranked, found) or ranked[1:]]
    if not prospects or None in prospects or outlook.pool.finished:
        return None
    judged, settings = int(outlook.sample.sum()), labels.settings
    least = 0 if outlook.has_sample else window.ENOUGH - judged
    pairs = pairs_to_go(outlook.pool, [*filter(None, prospects)], judged, least, len(ranked) - 1)
    per_pair = 1 + settings.overlap * (settings.judges_per_pair - 1)
    return WorkToGo.of(pairs * per_pair, pace.seconds_per_label(labels))


def _about_corpora(labels: ProjectLabels, found: ProjectPool) -> Iterator[str]:
    if others := [run.name for run in labels.contents.current_runs if run.name not in found.study.runs]:
        yield (
            f"The estimates are for the runs of the newest chunking. They leave out {quoted(others, 5)}, "
            "which a comparison includes."
        )
    if carried := found.pairs.filter(is_among(labels.carried)).height:
        yield (
            f"Of the labels, {carried:,} {'was' if carried == 1 else 'were'} carried from other texts. "
            "They count in the scores, but are not used to predict the unjudged pairs."
        )


def _notes(outlook: Outlook, found: ProjectPool) -> Iterator[str]:
    pool, study = found.pool, found.study
    shared = int(study.final_queries(*study.runs).sum())
    if any(study.final_queries(run).sum() > shared for run in study.runs):
        yield f"The estimates are for the {counted(shared, 'query')} that every run was asked."
    if study.is_uneven:
        yield "The estimates and the verdicts use the queries' weights."
    if study.disputed:
        yield about_disputed(study.disputed)
    if found.beyond_judging:
        pairs = counted(found.beyond_judging, "pair")
        yield f"The estimates count as irrelevant {pairs} that had no text or could not be judged."
    if waiting := int(np.count_nonzero((pool.completion > 0) & (pool.completion < 1))):
        yield f"Some of the judges' labels are missing for {counted(waiting, 'pair')}. The intervals allow for that."
    if outlook.out_of_reach:
        yield (
            f"There is a range and no estimate for {quoted(outlook.out_of_reach, 5)}: passages in the top "
            f"{pool.measure.cutoff} are not pooled, lack their text or could not be judged."
        )
    if not outlook.has_sample and outlook.has_intervals:
        yield (
            "The labels are not a random sample of the queries, so the intervals are wide, and there is no early "
            "verdict. The judging orders estimate and first-hit take such a sample."
        )
    if found.hints.incomplete:
        yield (
            f"The hints from {quoted(found.hints.incomplete)} are not used, as too many of the unjudged pairs "
            "have none."
        )
