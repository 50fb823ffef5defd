"""The regression that explains a pool's labels."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtr, ndtri

from annotation.arrays import Floats, Ints
from annotation.estimation import probit
from annotation.estimation.blocks import blocks, explained_order
from annotation.estimation.features import Description, describe
from annotation.estimation.first_answer import ScaleStep
from annotation.estimation.pool import PartialPool
from annotation.metrics.qrels import count_within

# A larger pool is fitted on a sample of each query's labels. All of them still count in the scores.
FITTED_ROWS, FITTED_PER_QUERY = 60_000, 10
FINISHED_QUERIES = 1_000
"""A finished query only tells of the effects that all share, and this many settle those."""
_LEVELS, _SHARES = np.array([-(3**0.5), 0, 3**0.5]), np.array([1, 4, 1]) / 6
"""Three points that stand for a standard normal distribution."""


@dataclass(frozen=True, eq=False)
class Regression:
    features: Description
    posterior: probit.Posterior
    """Its shared effects are those of `features.shared`, and then those of `features.again`."""
    slot: Ints
    """For each query, its place in the posterior. Those with no label share the last, which is the prior."""
    order: Ints


def fit(pool: PartialPool, rng: np.random.Generator) -> Regression:
    features, order = describe(pool), explained_order(pool)
    shared, again, own = features
    pairs = _fitted_pairs(pool, shared.steps, rng)
    reached, step = np.nonzero(pool.label[pairs, None] >= np.arange(shared.steps))
    pair, queries = pairs[reached], np.unique(pool.query[pairs])
    slot = np.full(pool.queries, len(queries))
    slot[queries] = np.arange(len(queries))
    at = slot[pool.query[pair]], count_within(pool.query[pair]) - 1

    def by_query(values: Floats) -> Floats:
        padded = np.zeros((len(queries) + 1, at[1].max(initial=0) + 1, *values.shape[1:]))
        padded[at] = values
        return padded

    usual, once_shown = by_query(shared.rows(pair, step)), again.rows(pair, step)

    def shared_rows(effects: Floats, own_variances: Floats) -> Floats:
        level = float(np.sqrt(own_variances[0] + own_variances[-1]))
        shown = _shown_before(pool, order, queries, features, effects, level)[pair, step]
        return np.concatenate([usual, by_query(once_shown * shown[:, None])], axis=2)

    posterior = probit.fit(
        shared_rows,
        by_query(own.rows(pair, step)),
        by_query(np.where(pool.label[pair] > step, 1.0, -1.0)),
        shared.prior.followed_by(again.prior),
        own.prior,
    )
    return Regression(features, posterior, slot, order)


def _fitted_pairs(pool: PartialPool, steps: int, rng: np.random.Generator) -> Ints:
    labelled = pool.per_query(pool.evidence) > 0
    labelled[np.flatnonzero(labelled & (pool.per_query(pool.open) == 0))[FINISHED_QUERIES:]] = False
    per_query = max(FITTED_PER_QUERY, FITTED_ROWS // (max(int(labelled.sum()), 1) * steps))
    pairs = rng.permutation(np.flatnonzero(pool.evidence & labelled[pool.query]))
    pairs = pairs[np.argsort(pool.query[pairs], kind="stable")]
    return pairs[count_within(pool.query[pairs]) <= per_query]


def _shown_before(
    pool: PartialPool, order: Ints, queries: Ints, features: Description, effects: Floats, level: float
) -> Floats:
    """Pairs × steps: how much of the effect of a grade's having been shown applies, from 0 to 1.

    It is the share that gives the pair the same chance as allowing for both cases does. That is averaged over
    queries whose `level` has this standard deviation: an easy one has more likely shown the grade already.
    """
    found = np.zeros((len(pool.query), pool.grades - 1))
    for _, pairs, real in blocks(pool, order, queries, len(_LEVELS)):
        label, known = pool.label[pairs, None], (pool.completion[pairs] > 0)[..., None]
        climbing = real[..., None] * 1.0
        for step in range(pool.grades - 1):
            lean, change = (part.clip(-4, 3) for part in features.predict(pairs, step, effects[:, None]))
            first, later = ndtr(lean + level * _LEVELS), ndtr(lean + change + level * _LEVELS)
            took = real[..., None] & (label > step)
            failed = (real & pool.evidence[pairs])[..., None] & (label == step)
            asked = climbing * (~known | took | failed)
            shown = ScaleStep(first * asked, later * asked, took, failed).shown_before()
            chance = first + shown * (later - first)
            start, end, between = (ndtri(each @ _SHARES) for each in (first, later, chance))
            share = np.divide(
                between - start, end - start, out=shown @ _SHARES, where=abs(end - start) > 0.01
            )
            found[pairs[real], step] = share[real]
            climbing = np.where(known, took, climbing * chance)
    return found
