"""What a sample of the labels says of a difference, and when that is enough for a verdict."""

from typing import NamedTuple

import numpy as np

from annotation.arrays import Flags, Floats
from annotation.metrics.significance import ALPHA, p_of_t

EARLY_ALPHA = 0.006
"""The level of one look at a sample. Over all looks, that keeps wrong verdicts under `ALPHA`."""
SURE = 2.6
"""So many standard deviations make an outcome over 99% sure."""
_P_MARGIN = 1.25
"""The p of a t-test may differ from the randomisation test's by about this factor."""


class Prospect(NamedTuple):
    """Of run − baseline. Its arrays may hold many cases."""

    gap: Floats
    """What the fully judged pool is expected to give."""
    deviation: Floats
    """Its standard deviation, from the pairs that are not judged yet."""
    query_error: float
    """Its standard error, from these being only some queries."""
    tested_error: float
    """The same as the randomisation test will see it."""
    queries: int
    queries_seen: int | Floats
    """Those that the sample has come to."""
    margin: float
    """A smaller difference does not matter."""

    @property
    def lowest_p(self) -> Floats:
        """The fully judged pool will not give a lower one."""
        return (
            p_of_t((np.abs(self.gap) + SURE * self.deviation) / self.tested_error, self.queries) / _P_MARGIN
        )

    @property
    def highest_p(self) -> Floats:
        """Under `ALPHA` once the sample shows a difference for queries like these, or the pool is sure to."""
        of_sample = p_of_t(self.gap / self._error, self.queries_seen) * ALPHA / EARLY_ALPHA
        of_pool = p_of_t((np.abs(self.gap) - SURE * self.deviation).clip(0) / self.query_error, self.queries)
        return np.asarray(np.minimum(of_sample, of_pool * _P_MARGIN).clip(max=1))

    @property
    def is_within_margin(self) -> Flags:
        """For queries like these. It is two one-sided tests, of which the nearer end decides."""
        room = (self.margin - np.abs(self.gap)).clip(0)
        return p_of_t(room / self._error, self.queries_seen) / 2 < EARLY_ALPHA

    @property
    def _error(self) -> Floats:
        return np.asarray(np.hypot(self.deviation, self.query_error))
