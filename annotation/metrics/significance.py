"""How far a mean over queries can be trusted, and whether two runs differ by more than chance."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from annotation.arrays import Floats
from annotation.metrics import weighting
from annotation.metrics.weighting import Weights, effective_count

ALPHA = 0.05
POWER = 0.8
DRAWS = 10_000

Interval = tuple[float, float]


def mean_interval(scores: Floats, weights: Weights = None) -> Interval | None:
    """A 95% interval for the mean of scores between 0 and 1; none for a single query.

    Wilson's interval with the variance φ·μ·(1 − μ), where φ comes from the scores. A t-interval, which it
    nears as queries are added, is far too narrow when few queries nearly all score 0 or 1.
    With weights, the effective number of queries stands for their count.
    """
    count, mean = effective_count(len(scores), weights), weighting.mean(scores, weights)
    if count < 2:
        return None
    dispersion = (
        _variance(scores, weights) / (mean * (1 - mean)) if np.ptp(scores) > 1e-12 and 0 < mean < 1 else 1
    )
    spread = _t_critical(int(count) - 1) ** 2 * dispersion / count
    half = (spread * max(mean * (1 - mean), 0) + spread**2 / 4) ** 0.5
    low, high = ((mean + spread / 2 + side * half) / (1 + spread) for side in (-1, 1))
    return max(0.0, min(low, mean)), min(1.0, max(high, mean))


def difference_interval(differences: Floats, weights: Weights = None) -> Interval | None:
    """The paired t-interval, at 95%. With weights, Fieller's, widened to all that `backing_p` does not rule out."""
    if len(differences) < 2:
        return None
    half = _t_critical(len(differences) - 1) * _standard_error(differences)
    plain = float(differences.mean() - half), float(differences.mean() + half)
    if weights is None:
        return plain
    if not (ends := _fieller_interval(differences, weights)):
        return None
    centre = weighting.mean(differences, weights)
    half *= (len(differences) / effective_count(len(differences), weights)) ** 0.5
    low, high = max(centre - half, plain[0]), min(centre + half, plain[1])
    return max(-1.0, min(ends[0], low)), min(1.0, max(ends[1], high))


def backing_p(low: Floats, high: Floats, weights: Floats) -> tuple[float, float]:
    """How well all queries back a weighted lead: the lowest and highest p for differences within these bounds.

    Tests on w·d know nothing of rare large losses that the few heavy queries happened to miss. This t-test takes
    its s from all queries alike. Its t is the weighted mean over s / √(effective queries), as in Kish's design
    effect, or the plain mean over s / √(queries) if that is further in the same direction.
    """
    count, centre = len(low), float((low + high).mean() / 2)
    widest = (np.maximum(centre - low, high - centre) ** 2).sum()
    for _ in range(0 if low is high else 50):
        centre = float(np.clip(centre, low, high).mean())
    narrowest = ((np.clip(centre, low, high) - centre) ** 2).sum()

    def lead(differences: Floats) -> float:
        weighted = weighting.mean(differences, weights) * effective_count(count, weights) ** 0.5
        return max(weighted, differences.mean() * count**0.5) if weighted > 0 else 0.0

    leads = np.array([max(lead(high), lead(-low)), max(lead(low), lead(-high))])
    lowest, highest = p_of_t(leads / np.sqrt(np.maximum([narrowest, widest], 1e-24) / (count - 1)), count)
    return float(lowest), float(highest)


def _fieller_interval(differences: Floats, weights: Floats) -> Interval | None:
    """Each δ that a t-test on w·(d − δ) accepts. With equal weights that is the t-interval.

    There is none with fewer than about four effective queries, as the test then rules out no δ that is far off.
    """
    count, centre = len(differences), weighting.mean(differences, weights)
    t_squared, errors = _t_critical(count - 1) ** 2, differences - centre
    # For u = δ − centre, the test accepts where u² ≤ Σ factor·(error − u)².
    factors = count * t_squared / (count - 1 + t_squared) * (weights / count) ** 2
    square, linear, constant = 1 - factors.sum(), factors @ errors, factors @ errors**2
    if square <= 0:
        return None
    root = (linear**2 + square * constant) ** 0.5
    return float(centre - (linear + root) / square), float(centre + (root - linear) / square)


def t_test(differences: Floats) -> float | None:
    """The two-sided p of a paired t-test; none where the differences are all the same but not 0."""
    if not differences.any():
        return 1.0
    if np.ptp(differences) == 0:
        return None
    t = np.array([differences.mean() / _standard_error(differences)])
    return max(float(p_of_t(t, len(differences))[0]), float(np.finfo(float).tiny))


def p_of_t(t: Floats, queries: int | Floats) -> Floats:
    from scipy.special import stdtr

    return np.asarray(2 * stdtr(queries - 1, -np.abs(t)))


def randomisation_test(differences: Floats) -> float:
    """The two-sided p of a paired randomisation test: how often random signs give a sum as large.

    Exact for up to 16 queries that differ. Beyond that the signs are drawn from a fixed seed, and the
    observed ones count as one more draw, so p is never 0.
    """
    sizes = np.sort(np.abs(differences[differences != 0]))
    observed = abs(differences.sum()) - 1e-9
    # One random byte signs eight queries at once, by picking one of their 256 possible sums.
    signs = np.unpackbits(np.arange(256, dtype=np.uint8)[:, None], axis=1) * 2.0 - 1
    sums = np.pad(sizes, (0, max(16 - len(sizes), -len(sizes) % 8))).reshape(-1, 8) @ signs.T
    if len(sums) == 2:
        return float((np.abs(np.add.outer(sums[0], sums[1])) >= observed).mean())
    totals = np.zeros(DRAWS)
    for eight, choices in zip(sums, _random_bytes(1 << len(sums).bit_length()), strict=False):
        totals += eight.take(choices)
    return float((np.count_nonzero(np.abs(totals) >= observed) + 1) / (DRAWS + 1))


@lru_cache(maxsize=1)
def _random_bytes(rows: int) -> NDArray[np.uint8]:
    """The same for every comparison, since drawing them takes as long as the test."""
    return np.frombuffer(np.random.default_rng(0).bytes(rows * DRAWS), np.uint8).reshape(rows, DRAWS)


def holm(p_values: Sequence[float] | Floats) -> list[float]:
    """Holm's correction: the chance of any false finding among these stays under the level asked of one."""
    steps = np.sort(p_values) * np.arange(len(p_values), 0, -1)
    adjusted = np.empty(len(p_values))
    adjusted[np.argsort(p_values)] = np.maximum.accumulate(steps).clip(max=1)
    return [float(p) for p in adjusted]


def detectable_difference(differences: Floats, comparisons: int = 1, weights: Weights = None) -> float | None:
    """The smallest true difference that this many queries, varying this much, find four times in five."""
    from scipy.special import stdtrit

    if np.ptp(differences) == 0 or difference_interval(differences, weights) is None:
        return None
    count = effective_count(len(differences), weights)
    quantiles = stdtrit(count - 1, [1 - ALPHA / 2 / comparisons, POWER])
    return float(quantiles.sum() * (_variance(differences, weights) ** 0.5 / count**0.5))


def _variance(values: Floats, weights: Weights) -> float:
    """Of one query's value, such that its share for each effective query is the variance of the mean.

    The weighted variance is too small where heavy queries vary most, and the sandwich estimate (HC2) where the
    few heavy ones happen to agree. So this is the larger. With equal weights both are the sample variance.
    """
    if weights is None:
        return float(values.var(ddof=1))
    shares, squares = weights / len(weights), (values - weighting.mean(values, weights)) ** 2
    concentration = shares @ shares
    sandwich = squares @ (shares**2 / (1 - 2 * shares + concentration)) / concentration
    return float(max(squares @ shares / (1 - concentration), sandwich))


def _standard_error(values: Floats) -> float:
    return float(values.std(ddof=1) / len(values) ** 0.5)


def _t_critical(freedom: int) -> float:
    """Student's t at 97.5%, to four decimals. Past the first few, this is the Cornish–Fisher series in 1 / freedom.

    Importing `scipy.special` for it takes 0.2 s. That is more than scoring 37 runs does, and would put one
    small run at three times the time of ir_measures, where twice is the most that we allow.
    """
    first = (12.70620, 4.30265, 3.18245, 2.77645, 2.57058, 2.44691, 2.36462)
    if freedom <= len(first):
        return first[freedom - 1]
    series = (1.959964, 2.372271, 2.822499, 2.555850, 1.589534)
    return sum(term / freedom**power for power, term in enumerate(series))
