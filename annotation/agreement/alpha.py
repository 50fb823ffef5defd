"""Krippendorff's alpha, and how sure it is."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import krippendorff
import numpy as np
from scipy import special

from annotation.agreement.coincidence import alphas, coincidences, raw_agreement
from annotation.agreement.labels import Grades, Labels, known
from annotation.errors import InputError
from annotation.formats.arrays import Floats

LEVELS = ("nominal", "ordinal", "interval", "ratio", "binary")
MIN_QUERIES = 10
_RESAMPLES = 2000
_MAX_GROUPS = 500
# The library holds several arrays of pairs × grades × grades. Beyond this size, the same formula is applied
# to the summed coincidences, as it is for every resample.
_LIBRARY_CELLS = 4_000_000


class Reliability(NamedTuple):
    level: str
    alpha: float | None
    interval: tuple[float, float] | None
    """95%, from resampling queries."""
    raw_agreement: float | None
    pairs: int
    """With two labels or more."""
    queries: int
    note: str | None
    """Why there is no alpha, or no interval."""


def reliability(labels: Labels, level: str) -> Reliability:
    return reliabilities(labels, [level])[level]


def reliabilities(labels: Labels, levels: Sequence[str]) -> dict[str, Reliability]:
    """Alpha at several levels, from one set of resamples."""
    for level in levels:
        _check(level, labels.grades)
    shared = labels.shared()
    queries = len(np.unique(shared.query))
    if not queries:
        note = "No pair has labels from two judges, so there is nothing to compare."
        return {level: Reliability(level, None, None, None, 0, 0, note) for level in levels}
    groups = _query_groups(shared)
    draws = np.random.default_rng(0).integers(len(groups), size=(_RESAMPLES, len(groups)))
    draws += np.arange(_RESAMPLES)[:, None] * len(groups)
    times_drawn = np.bincount(draws.ravel(), minlength=draws.size).reshape(draws.shape)
    resamples = np.tensordot(times_drawn.astype(np.float64), groups, 1)
    return {level: _at_level(shared, level, groups.sum(axis=0), resamples, queries) for level in levels}


def _check(level: str, grades: Grades) -> None:
    if level not in LEVELS:
        raise InputError(f'Unknown level "{level}". Use {", ".join(LEVELS)}.')
    if level != "nominal" and not grades.ordered:
        raise InputError(
            f"The labels are words, and the {level} level needs their order. "
            'Give it as a scale, such as "0=No,1=Partly,2=Yes".'
        )
    if level == "ratio" and min(grades.values, default=0) < 0:
        raise InputError("The ratio level needs labels of 0 or more.")


def _query_groups(labels: Labels) -> Floats:
    """Coincidences by query, in an order that depends on the ids alone.

    Many queries are dealt at random into `_MAX_GROUPS`, which are then resampled whole at a fixed cost.
    """
    present = sorted(np.unique(labels.query).tolist(), key=labels.query_ids.__getitem__)
    group = np.zeros(len(labels.query_ids), np.int64)
    group[present] = np.random.default_rng(0).permutation(len(present)) % _MAX_GROUPS
    return coincidences(labels.counts, group[labels.query], min(len(present), _MAX_GROUPS))


def _at_level(labels: Labels, level: str, total: Floats, resamples: Floats, queries: int) -> Reliability:
    grades, pairs = labels.grades, len(labels.query)
    seen = _sides(grades).T @ total @ _sides(grades) if level == "binary" else total
    result = Reliability(level, None, None, known(raw_agreement(seen)), pairs, queries, None)
    alpha = known(alphas(total, grades, level))
    if alpha is None:
        same = "on the same side of the threshold" if level == "binary" else "the same"
        return result._replace(note=f"Every shared label is {same}, so agreement cannot be told from chance.")
    if pairs * len(grades) ** 2 <= _LIBRARY_CELLS:
        alpha = _library_alpha(labels, level)
    if queries < MIN_QUERIES:
        note = f"Too few queries for an interval: it needs shared pairs in {MIN_QUERIES}, and has {queries}."
        return result._replace(alpha=alpha, note=note)
    if np.isclose(alpha, 1, rtol=0, atol=1e-12):
        return result._replace(alpha=alpha, interval=(_lowest_unseen(seen, pairs), 1.0))
    return result._replace(alpha=alpha, interval=_interval(alphas(resamples, grades, level), queries))


def _sides(grades: Grades) -> Floats:
    """Grades × (not relevant, relevant)."""
    return np.eye(2)[grades.relevant.astype(int)]


def _library_alpha(labels: Labels, level: Any) -> float:
    counts, values = labels.counts, labels.grades.values
    if level == "binary":
        counts, values, level = counts @ _sides(labels.grades), (0, 1), "nominal"
    return float(krippendorff.alpha(value_counts=counts, value_domain=values, level_of_measurement=level))


def _interval(resampled: Floats, queries: int) -> tuple[float, float]:
    """The expanded percentile interval: plain percentiles cover only 90% with ten queries."""
    tail = special.ndtr(special.stdtrit(queries - 1, 0.025) * np.sqrt(queries / (queries - 1)))
    low, high = np.nanquantile(resampled, [tail, 1 - tail])
    return float(low), float(high)


def _lowest_unseen(total: Floats, pairs: int) -> float:
    """Resamples of perfect agreement never vary, so bound the rate of disagreement that could go unseen."""
    shares = total.sum(axis=0) / total.sum()
    return float(max(1 - (1 - 0.025 ** (1 / pairs)) / (1 - shares @ shares), -1))
