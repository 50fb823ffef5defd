"""Queries side by side, so that many are worked on at once."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from annotation.arrays import Flags, Ints
from annotation.estimation.pool import PartialPool

VALUES_AT_ONCE = 400_000


class QueryBlock(NamedTuple):
    queries: Ints
    pairs: Ints
    """Queries × pairs, in the order in which they are explained. Short rows are filled up."""
    real: Flags
    """Whether each is a pair of its query, and not filling."""


def explained_order(pool: PartialPool) -> Ints:
    """The pairs, with each query's known answers first, and then the others from the best ranked down."""
    support = (pool.in_top / pool.rank.clip(1)).sum(axis=1)
    return np.lexsort((-support, pool.evidence | (pool.completion < 1), pool.query))


def blocks(
    pool: PartialPool, order: Ints, queries: Ints, values_per_pair: int, values_per_query: int = 0
) -> Iterator[QueryBlock]:
    """Those of one size go together."""
    sizes = np.diff(pool.starts)
    queries = queries[np.argsort(-sizes[queries], kind="stable")]
    while len(queries):
        width = sizes[queries[0]]
        values = max(width * values_per_pair, values_per_query)
        some, queries = np.split(queries, [max(VALUES_AT_ONCE // values, 1)])
        real = np.arange(width) < sizes[some, None]
        yield QueryBlock(some, order[pool.starts[some, None] + np.arange(width) * real], real)
