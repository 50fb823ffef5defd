"""A pool's forecast, and how far it may be relied on."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from annotation.arrays import Flags, Floats
from annotation.estimation import window
from annotation.estimation.forecast import Forecast, forecast
from annotation.estimation.pool import PartialPool
from annotation.metrics.measures import Measure
from annotation.metrics.prospect import Prospect
from annotation.metrics.significance import Interval

ENOUGH_OF_POOL = 0.23
"""With no sample, intervals are shown from this share of the runs' top pairs."""
ENOUGH_FOR_SCORES = 0.1
"""A score rests on low ranks too, which a sample for differences reaches late. So it waits for this share."""


@dataclass(frozen=True, eq=False)
class Outlook:
    pool: PartialPool
    runs: Sequence[str]
    margin: float
    out_of_reach: Mapping[str, Interval] = field(default_factory=dict)
    """The runs whose tops will not be judged as things stand. They get the range of their score and no estimate."""

    @cached_property
    def future(self) -> Forecast:
        return forecast(self.pool)

    @cached_property
    def _unweighted_future(self) -> Forecast:
        return forecast(self.pool, weighted=False) if np.ptp(self.pool.weight) else self.future

    @property
    def means(self) -> Floats:
        """NaN for a run that has no estimate."""
        is_blind = not (self.pool.finished or self.pool.evidence.any())
        return np.where(np.isin(self.runs, list(self.out_of_reach)) | is_blind, np.nan, self.future.means)

    @property
    def ranked(self) -> list[str]:
        """Best first, and last those with no estimate."""
        return [self.runs[run] for run in np.argsort(-self.means, kind="stable")]

    @cached_property
    def sample(self) -> Flags:
        return window.sample(self.pool)

    @cached_property
    def has_sample(self) -> bool:
        """Other labels may be of any queries, such as those that flatter one run. They bring no early verdict."""
        return window.is_enough(self.pool, self.sample)

    @cached_property
    def has_intervals(self) -> bool:
        return self.has_sample or self._judged_share >= ENOUGH_OF_POOL

    @property
    def has_score_intervals(self) -> bool:
        return self.has_intervals and self._judged_share >= ENOUGH_FOR_SCORES

    @cached_property
    def _judged_share(self) -> float:
        pool = self.pool
        top = pool.in_top.any(axis=1)
        labels, left = int((top & pool.evidence).sum()), int((top & pool.open & ~pool.evidence).sum())
        return 1.0 if pool.finished else labels / max(labels + left, 1)

    @cached_property
    def digest(self) -> bytes:
        """The same for the same labels, in a project whose contents have not changed."""
        pool = self.pool
        arrays = pool.label, pool.completion, pool.evidence, pool.sampled & pool.evidence, pool.hints
        about = repr((self.runs, self.margin, list(self.out_of_reach))).encode()
        return hashlib.blake2b(b"".join([about, *map(np.ndarray.tobytes, arrays)])).digest()

    def prospect(self, run: str, baseline: str, weighted: bool = True) -> Prospect | None:
        if {run, baseline} & self.out_of_reach.keys() or not {run, baseline} <= set(self.runs):
            return None
        future = self.future if weighted else self._unweighted_future
        at = self.runs.index(run), self.runs.index(baseline)
        return Prospect(
            np.asarray(future.gaps[at]),
            np.asarray(future.gap_deviations[at]),
            float(future.query_errors[at]),
            float(future.tested_errors[at]),
            self.pool.queries,
            max(future.queries, 2),
            self.margin,
        )


def estimable(measure: Measure) -> bool:
    family = measure.family
    return measure.cutoff is not None and (family.first_hit or (family.has_gain and not measure.exponential))
