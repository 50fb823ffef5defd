"""A project's outlook now, at its last look, and on the way here.

A verdict is taken only at looks: after every ten sampled labels, and less often as they grow. Between two looks
it stays as it is, so the labels that are on their way when the queue stops do not start it again.
"""

from dataclasses import replace

import numpy as np
import polars as pl

from annotation.arrays import Flags, Ints
from annotation.estimation import project_pool, stored
from annotation.estimation.outlook import Outlook
from annotation.estimation.project_pool import ProjectPool
from annotation.frames import look_up
from annotation.metrics.measures import Measure
from annotation.metrics.of_project import runs_by_chunking
from annotation.metrics.study import Study
from annotation.qrels.labels import ProjectLabels
from annotation.store.versions import derived, incremental

_MOST_STUCK = 0.05
"""A run with a larger share of its top that no judge can label would get too low an estimate."""
_HISTORY_GROWTH = 1.5


def labels_between_looks(sampled: int) -> int:
    """From 5% to 10% of them, and at least ten."""
    return 10 << max((sampled // 100).bit_length() - 1, 0)


def pool_of(labels: ProjectLabels, measure: Measure, model: str | bool) -> ProjectPool:
    return project_pool.read(labels, runs_by_chunking(labels.contents)[0], measure, model)


@derived
def now(labels: ProjectLabels, measure: Measure, model: str | bool) -> Outlook:
    found = pool_of(labels, measure, model)
    study, shared = found.study, found.study.final_queries(*found.study.runs)
    out_of_reach = {
        run: study.scores(measure, run).bounds.of_queries(shared).means(study.weights_of(shared))
        for run in study.runs
        if _is_out_of_reach(study, measure, run, shared)
    }
    return Outlook(found.pool, list(study.runs), labels.settings.margin, out_of_reach)


@incremental
def last(
    labels: ProjectLabels, earlier: tuple[int, Outlook] | None, measure: Measure, model: str | bool
) -> tuple[int, Outlook]:
    """With the revision. A correction of one of its labels counts at once."""
    outlook, found = now(labels, measure, model), pool_of(labels, measure, model)
    sampled = _as_judged(labels, found, found.pool.sampled)
    step = labels_between_looks(max(len(sampled) - stored.sampled_earlier(labels.tx), 0))
    if (later := len(sampled) % step) and not found.pool.finished:
        outlook = _before(outlook, sampled[-later:])
    if earlier and earlier[0] == labels.version.revision and earlier[1].digest == outlook.digest:
        return earlier
    return labels.version.revision, outlook


@incremental
def earlier_ones(
    labels: ProjectLabels, known: dict[tuple[int, bytes], Outlook] | None, measure: Measure, model: str | bool
) -> dict[tuple[int, bytes], Outlook]:
    """Those with intervals, at ever longer steps. Later labels leave them the same, so none is made again."""
    outlook, found = now(labels, measure, model), pool_of(labels, measure, model)
    judged, kept = _as_judged(labels, found, True), {}
    # The steps begin with the sample, if there is one.
    start = int(np.argmax(found.pool.sampled[judged])) if len(judged) else 0
    count = 40
    while start + count < len(judged):
        if (then := _before(outlook, judged[start + count :])).has_intervals:
            key = labels.version.revision, then.digest
            kept[key] = (known or {}).get(key, then)
        count = round(count * _HISTORY_GROWTH)
    return kept


def _as_judged(labels: ProjectLabels, found: ProjectPool, among: Flags | bool) -> Ints:
    """The answered pairs in the order of their first judgments. One that was only decided comes before all."""
    firsts = labels.judgments.group_by("pair_pk").agg(pl.col("judgment_pk").min())
    first = look_up(found.pairs, firsts, "judgment_pk").fill_null(-1).to_numpy()
    judged = np.flatnonzero(found.pairs["answered"].to_numpy() & among)
    return judged[np.argsort(first[judged], kind="stable")]


def _before(outlook: Outlook, pairs: Ints) -> Outlook:
    return replace(outlook, pool=outlook.pool.without(np.isin(np.arange(len(outlook.pool.query)), pairs)))


def _is_out_of_reach(whole: Study, measure: Measure, run: str, queries: Flags) -> bool:
    study = whole.runs[run]
    assert study.pool is not None
    missing = study.scores(measure, run).missing
    missing = missing[queries[study.qrels.query[missing]]]
    stuck = np.count_nonzero(~study.pool.states.for_judges[missing])
    places = study.rankings[run].top(measure.cutoff).retrieved[queries].sum()
    return bool(not study.pool.pooled[missing].all() or stuck > _MOST_STUCK * places)
