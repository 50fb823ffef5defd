"""What the fully judged pool would say: each run's mean score, and how much that depends on the queries."""

from dataclasses import dataclass

import numpy as np

from annotation.arrays import Flags, Floats
from annotation.estimation.pool import PartialPool
from annotation.estimation.simulation import draws_for, simulate

STRETCH = 1.1
"""The draws take the sizes of the regression's priors as known, and so spread too little."""
STRETCH_OF_SCORES = 1.2
"""On top of that. What the regression gets wrong for all runs alike cancels only in their differences."""
COMMON_TO_DIFFERENCES, COMMON_TO_SCORES = 0.06, 0.1
"""The regression is never quite right. So this share of one query's doubt is taken not to average out."""
_FEWEST_UNTOUCHED, _UNTOUCHED_PAIRS = 200, 10_000


@dataclass(frozen=True, eq=False)
class Forecast:
    """The arrays of differences are runs × others."""

    means: Floats
    """Each run's mean score over the queries."""
    deviations: Floats
    """The standard deviation of each, from the pairs that are not judged yet."""
    gap_deviations: Floats
    """The same for each difference."""
    query_errors: Floats
    """The standard error of each difference, from these being only some queries."""
    tested_errors: Floats
    """The same as the randomisation test will see it. It is less only where queries have weights."""
    queries: int
    """Those that have a label or need none."""

    @property
    def gaps(self) -> Floats:
        return np.asarray(self.means[:, None] - self.means)


def forecast(pool: PartialPool, weighted: bool = True) -> Forecast:
    """The same labels always give the same forecast."""
    plain = np.full(pool.queries, 1 / pool.queries)
    shares = pool.weight / pool.weight.sum() if weighted else plain
    concentration = shares @ shares
    untouched = (pool.per_query(pool.completion) == 0) & (pool.per_query(pool.open) > 0)
    ways = np.stack([shares, plain, shares**2 / concentration])
    ways[:, untouched] = _thinned(ways[:, untouched], _to_simulate(pool, untouched))
    means = np.zeros((len(ways), pool.runs, draws_for(pool, ways[0] > 0)))
    products, within = np.zeros((len(ways), pool.runs, pool.runs)), np.zeros((pool.runs, pool.runs))
    for block, _, scores in simulate(pool, np.random.default_rng(0), ways[0] > 0):
        means += np.tensordot(ways[:, block.queries], scores, 1)
        for way, product in zip(ways[:, block.queries], products, strict=True):
            product += _mean_product(scores * way[:, None, None], scores)
        doubt = scores - scores.mean(axis=2, keepdims=True)
        within += _mean_product(doubt * ways[0, block.queries, None, None], doubt)

    centre = means[0].mean(axis=1)
    spread = STRETCH**2 * _mean_product(*[means[:1] - centre[:, None]] * 2) * (not pool.finished)
    # With weights, the spread between queries is taken in three ways, as in `metrics.significance`.
    about = means[[0, 1, 0], None]
    between = [
        product - 2 * _mean_product(own[None], middle) + _mean_product(middle, middle)
        for product, own, middle in zip(products, means, about, strict=True)
    ]
    errors = np.sqrt(
        np.array([*map(_of_gaps, between)]) * concentration / max(1 - concentration, 1e-9) + 1e-24
    )
    return Forecast(
        means=centre,
        deviations=STRETCH_OF_SCORES * np.sqrt(np.diag(spread + COMMON_TO_SCORES**2 * within)),
        gap_deviations=np.sqrt(_of_gaps(spread + COMMON_TO_DIFFERENCES**2 * within)),
        query_errors=errors.max(axis=0),
        tested_errors=errors[2],
        queries=int(np.count_nonzero(~untouched)),
    )


def _to_simulate(pool: PartialPool, untouched: Flags) -> int:
    """Queries with no label are much alike to the regression. So of very many, some stand for the others."""
    return max(
        _FEWEST_UNTOUCHED, _UNTOUCHED_PAIRS * pool.queries // len(pool.query), 3 * int((~untouched).sum())
    )


def _thinned(ways: Floats, count: int) -> Floats:
    """Every nth query takes the shares of those up to the next."""
    if ways.shape[1] <= count:
        return ways
    kept, thinned = np.linspace(0, ways.shape[1], count, endpoint=False, dtype=int), np.zeros_like(ways)
    thinned[:, kept] = np.add.reduceat(ways, kept, axis=1)
    return thinned


def _mean_product(one: Floats, other: Floats) -> Floats:
    """Runs × runs, from two of queries × runs × draws: summed over the queries, and averaged over the draws."""
    return np.asarray(np.tensordot(one, other, ([0, 2], [0, 2])) / one.shape[2])


def _of_gaps(covariance: Floats) -> Floats:
    own = np.diag(covariance)
    return np.asarray((own[:, None] + own - covariance - covariance.T).clip(0))
