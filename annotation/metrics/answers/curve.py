"""The share of known answers that each run has found, as more of its lists is read."""

from typing import NamedTuple

import numpy as np

from annotation.metrics.measures import Measure
from annotation.metrics.significance import mean_interval
from annotation.metrics.study import Study
from annotation.metrics.weighting import mean

_POINTS = 20


class CurvePoint(NamedTuple):
    run: str
    characters: int
    share: float
    low: float | None
    high: float | None
    """The 95% interval."""
    queries: int


def curve(study: Study, measure: Measure) -> list[CurvePoint]:
    """Up to the measure's amount, over the queries on which no run's text lacks a label that it needs."""
    runs = [run for run in study.runs if not study.withheld(measure, run)]
    if not runs:
        return []
    queries = study.scored_queries(*runs)
    for run in runs:
        queries[study.runs[run].qrels.query[study.scores(measure, run).missing]] = False
    amounts = np.unique(np.linspace(0, measure.cutoff or 0, _POINTS + 1).round().astype(int))[1:].tolist()
    points, weights = [], study.weights_of(queries)
    for run in runs if queries.any() else ():
        reading = study.runs[run].readings[run, measure.relevant_from]
        for amount in amounts:
            shares = reading.share_within(amount)[queries]
            low, high = mean_interval(shares, weights) or (None, None)
            points.append(CurvePoint(run, amount, mean(shares, weights), low, high, len(shares)))
    return points
