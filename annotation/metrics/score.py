"""One run's mean on one measure or, while its top lacks labels, the range in which that lies."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from annotation.arrays import Flags, Floats
from annotation.metrics.bounds import Bounds
from annotation.metrics.corpus_study import CorpusStudy, PoolState
from annotation.metrics.measures import Measure
from annotation.metrics.significance import Interval, mean_interval
from annotation.metrics.unjudged import best_case
from annotation.metrics.weighting import mean, relative, weighted
from annotation.reports.figures import span_outward, style_for

_NEGLIGIBLE = 0.02
"""Passages that no judge can be given do not hold back a mean that they could move by less than this."""


@dataclass(frozen=True, eq=False)
class Score:
    per_query: Floats
    """For the run's scored queries. In a project, NaN where its top lacks a label that matters."""
    mean: float | None
    """In a project, none while the run's top lacks labels. `so_far` then stands in its place."""
    interval: Interval | None
    """95%, for the mean over all queries of this kind. With no `mean`, it allows for the missing labels too."""
    so_far: Interval | None = None
    """Where the mean over the queries that are begun can end; none if there is a `mean`."""
    range: Interval | None = None
    """Where the mean over all of the run's queries can end; none if no label can move it."""
    pairs_to_judge: int = 0
    """The run's own top pairs whose next label could change the score, and that a judge can be given."""

    @classmethod
    def of(cls, study: CorpusStudy, run: str, measure: Measure, queries: Flags | None = None) -> "Score":
        """`queries` are some of the run's; by default all."""
        among = study.final_queries(run) if queries is None else study.final_queries(run) & queries
        key = cls, run, measure, np.packbits(among).tobytes()
        if key not in study.known:
            study.known[key] = _score(study, run, measure, among)
        score: Score = study.known[key]
        return score

    @property
    def best_case(self) -> float | None:
        return self.range[1] if self.range else None

    @property
    def text(self) -> str:
        return score_text(self.mean, self.interval, self.so_far)


def score_text(mean: float | None, interval: Interval | None, ends: Interval | None) -> str:
    """`0.51`, with the decimals that the interval supports. With no mean it is the range, `0.41 to 0.93`."""
    if mean is None:
        return span_outward(ends) if ends else "unknown"
    return format(mean, style_for(interval))


class QueryScores(NamedTuple):
    """All that a project's `Score` is made from, with an entry for each query."""

    now: Floats
    bounds: Bounds
    lacks_labels: Flags
    """In the run's own top, where they matter."""
    waits_for_judges: Flags
    """A judge can be given one of those pairs."""
    begun: Flags
    to_come: Flags

    def score(self, all_weights: Floats | None, final: Flags) -> Score:
        """The mean over the `final` queries, or the range that stands in its place."""
        scored = final & ~self.to_come
        weights, lacks_labels = relative(all_weights, scored), self.lacks_labels[scored]
        now, begun = self.now[scored], self.bounds.of_queries(scored)
        whole = self.bounds.of_queries(final).means(relative(all_weights, final))
        score = partial(
            Score, np.where(lacks_labels, np.nan, now), range=whole if whole[1] - whole[0] > 1e-12 else None
        )
        # Queries with no results count from the start, so they would weigh too much until the rest are begun.
        if not scored.any() or ((final & self.to_come).any() and (scored & ~self.begun).any()):
            return score(mean=None, interval=None, so_far=whole)
        average = mean(now, weights)
        if not whole[0] - 1e-12 <= average <= whole[1] + 1e-12:  # The queries to come are known to be worse.
            return score(mean=None, interval=None, so_far=whole)
        doubt = weighted(begun.high - begun.low, weights)[lacks_labels].sum() / len(now)
        if not lacks_labels.any() or (doubt < _NEGLIGIBLE and not self.waits_for_judges[final].any()):
            return score(mean=average, interval=mean_interval(now, weights))
        below, above = mean_interval(begun.low, weights), mean_interval(begun.high, weights)
        return score(
            mean=None, interval=below and above and (below[0], above[1]), so_far=begun.means(weights)
        )


def _score(study: CorpusStudy, run: str, measure: Measure, queries: Flags) -> Score:
    if study.pool is None:
        return _of_files(study, run, measure, queries)
    if measure.family.describes_labels:
        return _judged_share(study, run, measure, queries)
    return _of_project(study, study.pool, run, measure, queries)


def _of_files(study: CorpusStudy, run: str, measure: Measure, queries: Flags) -> Score:
    """As trec_eval does, with unjudged passages as irrelevant."""
    now = measure.scores(study.rankings[run], study.qrels)[queries]
    best, weights = best_case(measure, study.rankings[run], study.qrels), study.weights_of(queries)
    can_rise = best is not None and (best[queries] > now).any()
    ends = (mean(now, weights), mean(best[queries], weights)) if best is not None and can_rise else None
    return Score(now, mean(now, weights), mean_interval(now, weights), range=ends)


def _judged_share(study: CorpusStudy, run: str, measure: Measure, queries: Flags) -> Score:
    """A query with no results has nothing to judge, so it does not lower the mean."""
    scored = study.scored_queries(run) & queries
    now, answered = study.scores(measure, run).now, scored & (study.rankings[run].retrieved > 0)
    return Score(
        now[scored], mean(now[answered], study.weights_of(answered)) if answered.any() else 0.0, None
    )


def _of_project(study: CorpusStudy, pool: PoolState, run: str, measure: Measure, final: Flags) -> Score:
    scores, qrels = study.scores(measure, run), study.qrels
    missing = scores.missing
    lacking = qrels.has_any(missing), qrels.has_any(missing[pool.states.for_judges[missing]])
    by_query = QueryScores(scores.now, scores.bounds, *lacking, study.begun, pool.to_come)
    return replace(
        by_query.score(study.weighting.values if study.weighting else None, final),
        pairs_to_judge=study.judgeable(scores.awaited[final[qrels.query[scores.awaited]]]),
    )
