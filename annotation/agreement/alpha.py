"""Krippendorff's alpha, and how sure it is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import krippendorff
import numpy as np

from annotation.agreement.coincidence import alphas, coincidences, raw_agreement
from annotation.agreement.labels import CodedLabels, Grades, known
from annotation.agreement.resampling import MIN_QUERIES, interval, query_groups, resample
from annotation.agreement.verdict import TrustLevel, trust_verdict
from annotation.arrays import Floats
from annotation.errors import InputError
from annotation.reports.figures import decimals

LEVELS = ("nominal", "ordinal", "interval", "ratio", "binary")
# The library holds several arrays of pairs × grades × grades. Beyond this size, the same formula is applied
# to the summed coincidences, as it is for every resample.
_LIBRARY_CELLS = 4_000_000


@dataclass(frozen=True)
class Reliability:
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

    @property
    def trust_level(self) -> TrustLevel:
        return trust_verdict(self.alpha, self.interval, self.pairs).level

    @property
    def trust_sentence(self) -> str:
        """Whether the labels can be trusted, in one sentence with no figure and no name."""
        return trust_verdict(self.alpha, self.interval, self.pairs).sentence

    @property
    def style(self) -> str:
        """The format for alpha, with the digits that its interval supports."""
        return f"z.{decimals(self.interval)}f"


def reliability(labels: CodedLabels, level: str) -> Reliability:
    return reliabilities(labels, [level])[level]


def reliabilities(labels: CodedLabels, levels: Sequence[str]) -> dict[str, Reliability]:
    """Alpha at several levels, from one set of resamples."""
    for level in levels:
        _check(level, labels.grades)
    shared = labels.shared()
    queries = int(np.count_nonzero(np.bincount(shared.query)))
    if not queries:
        note = "No pair has labels from two judges, so there is nothing to compare."
        return {level: Reliability(level, None, None, None, 0, 0, note) for level in levels}
    groups = coincidences(shared.counts, *query_groups(shared.query, shared.query_ids))
    resamples = resample(groups)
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


def _at_level(labels: CodedLabels, level: str, total: Floats, resamples: Floats, queries: int) -> Reliability:
    grades, pairs = labels.grades, len(labels.query)
    seen = _sides(grades).T @ total @ _sides(grades) if level == "binary" else total
    result = Reliability(level, None, None, known(raw_agreement(seen)), pairs, queries, None)
    alpha = known(alphas(total, grades, level))
    if alpha is None:
        same = "on the same side of the threshold" if level == "binary" else "the same"
        return replace(result, note=f"Every shared label is {same}, so agreement cannot be measured.")
    if pairs * len(grades) ** 2 <= _LIBRARY_CELLS:
        alpha = _library_alpha(labels, level)
    if queries < MIN_QUERIES:
        note = f"Too few queries have shared pairs: an interval needs {MIN_QUERIES}, and these labels have {queries}."
        return replace(result, alpha=alpha, note=note)
    if np.isclose(alpha, 1, rtol=0, atol=1e-12):
        return replace(result, alpha=alpha, interval=(_lowest_unseen(seen, pairs), 1.0))
    return replace(result, alpha=alpha, interval=interval(alphas(resamples, grades, level), queries))


def _sides(grades: Grades) -> Floats:
    """Grades × (not relevant, relevant)."""
    return np.column_stack([~grades.relevant, grades.relevant]).astype(np.float64)


def _library_alpha(labels: CodedLabels, level: Any) -> float:
    counts, values = labels.counts, labels.grades.values
    if level == "binary":
        counts, values, level = counts @ _sides(labels.grades), (0, 1), "nominal"
    return float(krippendorff.alpha(value_counts=counts, value_domain=values, level_of_measurement=level))


def _lowest_unseen(total: Floats, pairs: int) -> float:
    """Resamples of perfect agreement never vary, so bound the rate of disagreement that could go unseen."""
    shares = total.sum(axis=0) / total.sum()
    return float(max(1 - (1 - 0.025 ** (1 / pairs)) / (1 - shares @ shares), -1))
