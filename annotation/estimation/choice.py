"""Which pairs to judge next."""

import numpy as np

from annotation.arrays import Flags, Floats, Ints
from annotation.estimation import window
from annotation.estimation.forecast import forecast
from annotation.estimation.pool import PartialPool
from annotation.estimation.simulation import Grades, simulate

MOST_OF_ONE_QUERY = 12
SHORTLIST = 5_000
"""In a query with more unfinished pairs, only this many compete."""
FEW_RUNS = 5
LEVEL_WEIGHT = 0.3
"""How much doubt about the runs' common level counts, beside doubt about their differences."""
CHANCE, CHANCE_OF_MANY = 0.5, 0.15
"""Always taking the best pair teaches the regression only about top ranks, and it then misjudges the rest.
Many runs' top ranks are varied enough to need less of this randomness."""


def choose(pool: PartialPool, taken: Flags, size: int) -> Ints:
    """The next round: the window's unfinished pairs whose labels would remove the most variance from the scores.

    Pairs that are `taken` are not chosen, and what their labels will tell is not asked for again.
    """
    rng = np.random.default_rng(np.count_nonzero(taken))
    queries, worth, aims = window.for_round(pool, taken, size), np.zeros(len(taken)), _aims(pool)
    luck = np.exp(rng.gumbel(0, CHANCE if pool.runs <= FEW_RUNS else CHANCE_OF_MANY, len(taken)))
    for block, grades, scores in simulate(pool, rng, queries):
        for query, pairs, real, drawn, scored in zip(*block, grades, scores, strict=True):
            if len(rows := np.flatnonzero(real & pool.open[pairs])):
                aimed = _centred(aims @ scored) * pool.weight[query]
                rows = rows[_shortlist(drawn[rows], aimed, taken[pairs[rows]], luck[pairs[rows]])]
                worth[pairs[rows]] = _worth(
                    _centred(drawn[rows]), aimed, taken[pairs[rows]], luck[pairs[rows]]
                )
    candidates = rng.permutation(np.flatnonzero(pool.open & ~taken & queries[pool.query]))
    best_first = candidates[np.argsort(-worth[candidates], kind="stable")]
    # Each query of the window gets a pair, or its labels would not stand for all queries.
    opened, firsts = np.unique(pool.query[best_first], return_index=True)
    firsts = firsts[pool.per_query(pool.sampled & (taken | pool.evidence))[opened] == 0]
    rest = np.delete(best_first, firsts)[: max(size - len(firsts), 0)]
    return np.sort(np.concatenate([best_first[firsts], rest]))


def _aims(pool: PartialPool) -> Floats:
    """Aims × runs: sums of scores whose variances add up to those of the runs' mean and their differences.

    Of many runs, most pairs are in order already. So a difference then counts by how fast the chance of its
    having the wrong sign falls with its variance: the normal density at 0.
    """
    runs = pool.runs
    weight = np.ones((runs, runs))
    if runs > FEW_RUNS and pool.evidence.any():
        future = forecast(pool)
        spread = future.gap_deviations + 1e-4
        weight = np.exp(-((future.gaps / spread) ** 2) / 2) / spread * (1 - np.eye(runs)) + 1e-3
    size, axes = np.linalg.eigh(np.diag(weight.sum(axis=1)) - weight)
    size[0] = LEVEL_WEIGHT**2 * size[1:].mean() if runs > 1 else 1  # The first axis is the runs' mean.
    return np.asarray((axes * np.sqrt(size)).T)


def _centred(draws: Floats | Grades) -> Floats:
    """So that the product of two rows is their covariance."""
    return np.asarray((draws - draws.mean(axis=1, keepdims=True)) / np.sqrt(draws.shape[1]))


def _shortlist(grades: Grades, aims: Floats, taken: Flags, luck: Floats) -> Ints:
    """The pairs of one query that tell most by themselves, and those whose labels are awaited."""
    if len(grades) <= SHORTLIST:
        return np.arange(len(grades))
    gains = np.where(taken, 0, luck)
    for block in np.array_split(np.arange(len(grades)), len(grades) // SHORTLIST + 1):
        some = _centred(grades[block])
        gains[block] *= ((some @ aims.T) ** 2).sum(axis=1) / ((some**2).sum(axis=1) + 1e-3)
    return np.union1d(np.argsort(-gains)[:SHORTLIST], np.flatnonzero(taken)[:MOST_OF_ONE_QUERY])


def _worth(grades: Floats, aims: Floats, taken: Flags, luck: Floats) -> Floats:
    """Cov(grade, aims)² / Var(grade) for one query's best pairs, each given those before it."""
    covariance = grades @ aims.T
    variance = (grades**2).sum(axis=1) + 1e-3
    awaited = np.flatnonzero(taken)[:MOST_OF_ONE_QUERY]
    turns = len(awaited) + min(MOST_OF_ONE_QUERY, int(np.count_nonzero(~taken)))
    told = np.zeros((len(grades), turns))  # A pivoted Cholesky factor of the grades' covariance.
    worth, free, last = np.zeros(len(grades)), ~taken, np.inf
    for turn in range(turns):
        if turn < len(awaited):
            pair = awaited[turn]
        else:
            gains = np.where(free, luck * (covariance**2).sum(axis=1) / variance, -1)
            pair = gains.argmax()
            worth[pair] = last = min(last, gains[pair])
            free[pair] = False
        deviation = np.sqrt(variance[pair])
        told[:, turn] = (grades @ grades[pair] - told @ told[pair]) / deviation
        covariance -= np.outer(told[:, turn], covariance[pair] / deviation)
        variance = np.maximum(variance - told[:, turn] ** 2, 1e-3)
    return worth
