"""Many ways in which the rest of the pool might be judged, and the scores that each would give."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtr

from annotation.arrays import Flags, Floats, Ints
from annotation.estimation import regression
from annotation.estimation.blocks import VALUES_AT_ONCE, QueryBlock, blocks
from annotation.estimation.first_answer import ScaleStep
from annotation.estimation.pool import PartialPool
from annotation.estimation.regression import Regression
from annotation.metrics.measures import discount

Grades = NDArray[np.int8]

DRAWS, DRAWS_OF_MANY, _MANY_PAIRS = 400, 160, 8_000


class Outcomes(NamedTuple):
    block: QueryBlock
    grades: Grades
    """Queries × pairs × draws. Finished queries have one draw."""
    scores: Floats
    """Queries × runs × draws."""


def draws_for(pool: PartialPool, queries: Flags) -> int:
    """Fewer make a deviation less exact, by 6% in place of 4%, and save seconds in a large pool."""
    return DRAWS if np.count_nonzero(queries[pool.query]) <= _MANY_PAIRS else DRAWS_OF_MANY


def simulate(pool: PartialPool, rng: np.random.Generator, queries: Flags | None = None) -> Iterator[Outcomes]:
    """A draw has the same shared effects in all queries, so errors that go together add up."""
    wanted = np.ones(pool.queries, bool) if queries is None else queries
    unfinished = pool.per_query(pool.open) > 0
    for block in blocks(pool, np.arange(len(pool.query)), np.flatnonzero(wanted & ~unfinished), pool.runs):
        grades = (pool.label[block.pairs] * block.real).astype(np.int8)[..., None]
        yield Outcomes(block, grades, _scores(pool, block, grades))
    if not (wanted & unfinished).any():
        return
    fitted, draws = regression.fit(pool, rng), draws_for(pool, wanted)
    shared = fitted.posterior.draw_shared(draws, rng)
    to_draw = np.flatnonzero(wanted & unfinished)
    for block in blocks(pool, fitted.order, to_draw, max(draws, pool.runs), pool.runs * draws):
        # All the draws of a large query fit in memory as grades, but not as real numbers.
        parts = np.array_split(shared, min(block.pairs.size * draws // (4 * VALUES_AT_ONCE) + 1, draws), 1)
        drawn = [_draw_grades(pool, fitted, block, effects, rng) for effects in parts]
        scores = [_scores(pool, block, grades) for grades in drawn]
        yield Outcomes(block, np.concatenate(drawn, axis=2), np.concatenate(scores, axis=2))


def _draw_grades(
    pool: PartialPool, fitted: Regression, block: QueryBlock, shared: Floats, rng: np.random.Generator
) -> Grades:
    """Each pair climbs the steps of the scale until one fails."""
    queries, pairs, real = block
    own = fitted.posterior.draw_own(fitted.slot[queries], shared, rng)
    label, completion = pool.label[pairs, None], pool.completion[pairs, None]
    # A label that awaits more judges may stand or fall.
    known = completion > (rng.random((*pairs.shape, shared.shape[1])) if (completion % 1).any() else 0)
    grades = np.zeros((*pairs.shape, shared.shape[1]), np.int8)
    for step in range(pool.grades - 1):
        lean, change = fitted.features.predict(pairs, step, shared.astype(np.float32))
        lean += fitted.features.own.predict(pairs, step, own)
        took = real[..., None] & known & (label > step)
        failed = (real & pool.evidence[pairs])[..., None] & known & (label == step)
        asked = real[..., None] & (grades == step) & (~known | took | failed)
        grades += ScaleStep(ndtr(lean) * asked, ndtr(lean + change) * asked, took, failed).draw(rng)
    return grades


def _scores(pool: PartialPool, block: QueryBlock, grades: Grades) -> Floats:
    weights = (
        pool.rank_weight[block.pairs].swapaxes(1, 2).astype(np.float32 if grades.shape[2] > 1 else float)
    )
    if pool.measure.family.first_hit:
        return np.stack([(run[..., None] * grades).max(axis=1) for run in weights.swapaxes(0, 1)], axis=1)
    ideal = np.stack([_ideal(pool, grades * pairs[block.pairs, None]) for pairs in pool.in_corpus.T], axis=1)
    return np.asarray(weights @ grades / np.maximum(ideal, 1)[:, pool.corpus_of_run])


def _ideal(pool: PartialPool, grades: Grades | Ints) -> Floats:
    """The ideal DCG needs no sorting: each step of the scale adds one to as many top places as pairs reach it."""
    places = min(pool.measure.cutoff or 0, grades.shape[1])
    best = np.concatenate([[0], np.cumsum(discount(np.arange(1, places + 1)))])
    reach = ((grades >= grade).sum(axis=1) for grade in range(1, pool.grades))
    return np.asarray(sum(best[np.minimum(pairs, places)] for pairs in reach))
