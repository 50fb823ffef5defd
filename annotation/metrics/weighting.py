"""How much each query counts in a mean. Only the ratios of weights matter: they are not numbers of observations."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from annotation.arrays import Flags, Floats

Weights = Floats | None
"""One above 0 for each of some queries, with a mean of 1; none where all count alike."""


@dataclass(frozen=True, eq=False)
class Weighting:
    """The weights of all of a study's queries."""

    values: Floats
    is_given: Flags
    default: float
    """For a query that has none: 1, or the smallest given weight above 0 if that is less, as with shares."""

    @classmethod
    def of(cls, query_ids: Sequence[str], given: Mapping[str, float]) -> "Weighting | None":
        if not given:
            return None
        values = np.array([given.get(query_id, np.nan) for query_id in query_ids], float)
        default, is_given = min([1.0, *filter(None, given.values())]), ~np.isnan(values)
        return cls(np.where(is_given, values, default), is_given, default)


def relative(values: Floats | None, queries: Flags) -> Weights:
    """The weights of some queries among themselves."""
    if values is None or not queries.any() or np.ptp(chosen := values[queries]) == 0:
        return None
    scaled = chosen / chosen.max()  # So that their sum cannot overflow.
    return np.asarray(scaled / scaled.mean())


def mean(values: Floats | Flags, weights: Weights) -> float:
    """Σ w·x / Σ w."""
    return float(np.average(values, weights=weights))


def weighted(values: Floats, weights: Weights) -> Floats:
    """w·x, whose plain mean is the weighted one."""
    return values if weights is None else values * weights


def effective_count(count: int, weights: Weights) -> float:
    """Kish's (Σw)² / Σw²: the number of equally weighted queries whose mean would be as steady."""
    return count if weights is None else round(float(weights.sum() ** 2 / (weights**2).sum()), 9)


def weighted_like(effective_queries: float | None) -> str:
    """To follow a number of queries."""
    return (
        "weighted" if effective_queries is None else f"weighted ({effective_queries:,.1f} effective queries)"
    )
