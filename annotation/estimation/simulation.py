"""Many ways in which the rest of the pool might be judged, and the nDCG that each would give."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from annotation.estimation import probit
from annotation.estimation.features import Features, describe
from annotation.estimation.pool import Pool
from annotation.formats.arrays import Floats, Ints
from annotation.metrics.measures import discount
from annotation.metrics.qrels import count_within

DRAWS = 400
# A larger pool is fitted on a sample of each query's labels. All of them still count in the scores.
FITTED_ROWS, FITTED_PER_QUERY = 60_000, 10


class Outcomes(NamedTuple):
    """One query's."""

    open: Ints
    """Its unfinished pairs."""
    grades: Floats
    """Those pairs × draws."""
    scores: Floats
    """Runs × draws."""


def simulate(pool: Pool, rng: np.random.Generator) -> Iterator[Outcomes]:
    """Query by query. A draw has the same shared effects in all of them, so errors that go together add up."""
    if not pool.finished:
        shared, own = describe(pool)
        posterior = _fit(pool, shared, own, rng)
        effects = posterior.draw_shared(DRAWS, rng)
    for query in range(pool.queries):
        pairs = np.arange(pool.starts[query], pool.starts[query + 1])
        open_, known = pairs[pool.firm[pairs] < 1], pairs[pool.firm[pairs] == 1]
        grades = np.empty((0, DRAWS))
        if len(open_):
            lean = shared.predict(open_, effects) + own.predict(
                open_, posterior.draw_own(query, effects, rng)
            )
            grades = _draw_grades(lean, pool.label[open_], pool.firm[open_], rng)
        yield Outcomes(open_, grades, _ndcg(pool, known, open_, grades))


def _fit(pool: Pool, shared: Features, own: Features, rng: np.random.Generator) -> probit.Posterior:
    pairs = rng.permutation(np.flatnonzero(pool.evidence))
    pairs = pairs[np.argsort(pool.query[pairs], kind="stable")]
    most = max(FITTED_PER_QUERY, FITTED_ROWS // (pool.queries * shared.steps))
    pairs = pairs[count_within(pool.query[pairs]) <= most]
    reached, step = np.nonzero(pool.label[pairs, None] >= np.arange(shared.steps))
    pair = pairs[reached]
    query, row = pool.query[pair], count_within(pool.query[pair]) - 1

    def by_query(values: Floats) -> Floats:
        padded = np.zeros((pool.queries, row.max(initial=0) + 1, *values.shape[1:]))
        padded[query, row] = values
        return padded

    answer = by_query(np.where(pool.label[pair] > step, 1.0, -1.0))
    return probit.fit(
        by_query(shared.rows(pair, step)), by_query(own.rows(pair, step)), answer, shared.prior, own.prior
    )


def _draw_grades(lean: Floats, label: Ints, firm: Floats, rng: np.random.Generator) -> Floats:
    """Climbs the steps until one fails. A pair that awaits more judges keeps its label as often as it is firm."""
    grades, climbing = np.zeros(lean.shape[1:]), np.ones(lean.shape[1:], bool)
    for step in lean:
        climbing &= step > rng.standard_normal(step.shape, np.float32)
        grades += climbing
    if firm.any():
        return np.where(rng.random(grades.shape) < firm[:, None], label[:, None], grades)
    return grades


def _ndcg(pool: Pool, known: Ints, open_: Ints, grades: Floats) -> Floats:
    """The ideal DCG needs no sorting: each step of the scale adds one to as many top places as pairs reach it."""

    def weights(pairs: Ints) -> Floats:
        return np.asarray(pool.in_top[pairs] * discount(pool.rank[pairs].clip(1))).T

    places = min(pool.cutoff, len(known) + len(open_))
    best = np.concatenate([[0], np.cumsum(discount(np.arange(1, places + 1)))])
    ideal = np.zeros(DRAWS)
    for grade in range(1, pool.grades):
        reach = np.count_nonzero(pool.label[known] >= grade) + (grades >= grade).sum(axis=0)
        ideal += best[np.minimum(reach, places)]
    gain = (weights(known) @ pool.label[known])[:, None] + weights(open_) @ grades
    return np.asarray(gain / np.maximum(ideal, 1))
