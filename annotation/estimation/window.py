"""The window: the first queries of the random order, within which pairs are chosen.

A few labels on each of some queries show how a query's labels go together. One label on each of many cannot.
"""

import numpy as np

from annotation.arrays import Flags, Floats, Ints
from annotation.estimation.pool import PartialPool

FEWEST_QUERIES = 12
DENSITY = 0.15
"""The window is as wide as keeps the labels at this share of its pairs."""
_REACHED = 0.87
"""Labels stand for all queries as long as this share of a window's queries have some."""
ENOUGH, _ENOUGH_QUERIES = 30, 10
"""A sample of so many labels and queries gives intervals for differences, and may give a verdict."""


def order(pool: PartialPool) -> Ints:
    """The queries as they are opened. Those on which all runs must score alike come last."""
    return np.argsort(~can_differ(pool), kind="stable")


def can_differ(pool: PartialPool) -> Flags:
    if pool.runs == 1:
        return np.ones(pool.queries, bool)
    return pool.per_query(np.ptp(pool.rank_weight, axis=1) + np.ptp(pool.in_corpus * 1, axis=1)) > 0


def for_round(pool: PartialPool, taken: Flags, labels: int) -> Flags:
    """The queries among which a round of so many more labels is chosen."""
    queries = order(pool)
    spent, left = (pool.per_query(pairs)[queries] for pairs in (pool.sampled & taken, pool.open & ~taken))
    due = np.where(spent + left > 0, np.maximum(DENSITY * (spent + left), 1), 0)
    width = _longest(np.cumsum(due - spent) <= labels)
    with_room = np.searchsorted(np.cumsum(left), 2 * labels) + 1
    with_work = np.searchsorted(np.cumsum(due > 0), FEWEST_QUERIES) + 1
    return _first(queries, max(width, int(with_room), int(with_work)))


def to_open(pool: PartialPool, opened: Flags, count: int) -> Flags:
    """The window that has so many more unfinished queries, for an order that judges each to its end."""
    queries = order(pool)
    new = ((pool.per_query(pool.open) > 0) & ~opened)[queries]
    return _first(queries, int(np.searchsorted(np.cumsum(new), count)) + 1)


def sample(pool: PartialPool) -> Flags:
    """The labels that stand for the unjudged pairs: those that were chosen, within a window that was judged.

    That leaves them out after many new queries have come, or while one judge's queries have been passed over.
    """
    queries, chosen = order(pool), pool.sampled & pool.evidence
    reached = pool.per_query(pool.sampled & (pool.completion > 0))[queries] > 0
    passed_over = ~reached & (pool.per_query(pool.open)[queries] > 0)
    width = _longest(np.cumsum(reached) >= _REACHED * np.cumsum(reached | passed_over))
    return np.asarray(chosen & _first(queries, width)[pool.query])


def is_enough(pool: PartialPool, sample: Flags) -> bool:
    """Less will do, if still less is left."""
    opened, unfinished = (pool.per_query(pairs) > 0 for pairs in (sample, pool.open))
    is_spread = opened.sum() >= min(_ENOUGH_QUERIES, (opened | unfinished).sum())
    return bool(is_spread and sample.sum() >= min(ENOUGH, (pool.open & ~sample).sum()))


def _longest(holds: Flags | Floats) -> int:
    return int(np.flatnonzero(holds).max(initial=-1)) + 1


def _first(queries: Ints, count: int) -> Flags:
    found = np.zeros(len(queries), bool)
    found[queries[:count]] = True
    return found
