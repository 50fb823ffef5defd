"""A pool's forecast, and how far it may be relied on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from annotation.arrays import Floats
from annotation.estimation.forecast import Forecast, forecast
from annotation.estimation.pool import PartialPool
from annotation.metrics.measures import Measure
from annotation.metrics.significance import Interval

ENOUGH = 0.23
"""Intervals are shown from this share of the runs' top pairs. It is just short of a quarter, from
which they were found to hold."""
_ENOUGH_OF_OWN, _PLENTY_OF_OWN = 0.03, 3
"""Nothing else tells how good the passages are that only one run finds, so this share or number must be judged."""


@dataclass(frozen=True, eq=False)
class Outlook:
    pool: PartialPool
    runs: Sequence[str]
    out_of_reach: Mapping[str, Interval] = field(default_factory=dict)
    """The runs whose tops will not be judged as things stand. They get the range of their score and no estimate."""
    empty_queries: int = 0
    """Those for which no run found anything. They score 0, and have no pair in the pool."""

    @property
    def queries(self) -> int:
        return self.pool.queries + self.empty_queries

    @cached_property
    def future(self) -> Forecast:
        return forecast(self.pool)

    @cached_property
    def has_intervals(self) -> bool:
        pool = self.pool
        counts = pool.in_top.any(axis=1) & (pool.evidence | (pool.completion < 1))
        labels = np.count_nonzero(counts & pool.evidence)
        own = pool.in_top & (counts & (pool.in_top.sum(axis=1) == 1))[:, None]
        needed = np.minimum(_ENOUGH_OF_OWN * own.sum(axis=0), _PLENTY_OF_OWN).astype(int)
        each_is_seen = (own[pool.evidence].sum(axis=0) >= needed).all()
        return pool.finished or bool(
            each_is_seen and labels >= max(int(ENOUGH * np.count_nonzero(counts)), 1)
        )

    def t_draws(self, measure: Measure, run: str, baseline: str, queries: int) -> Floats | None:
        """A `Forecaster` for the study of the same runs."""
        # The forecast leaves out a query that no judge can label, and may do so for a few.
        same_queries = 1 < self.queries <= queries <= 1.05 * self.queries
        applies = estimable(measure) and measure.cutoff == self.pool.cutoff and same_queries
        applies = applies and run in self.runs and baseline in self.runs
        if not (applies and self.has_intervals) or {run, baseline} & self.out_of_reach.keys():
            return None
        own, other, means = self.runs.index(run), self.runs.index(baseline), self.future.means
        return np.asarray((means[:, own] - means[:, other]) / self.future.query_errors[own, other])


def estimable(measure: Measure) -> bool:
    return measure.family.has_gain and measure.cutoff is not None and not measure.exponential
