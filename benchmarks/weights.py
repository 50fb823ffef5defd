"""Simulated runs: how often weighted intervals hold, and how often a run or a segment differs by chance.

python -m benchmarks.weights [--trials 1000]
"""

import argparse

import numpy as np

from annotation import TextTable
from annotation.arrays import Floats
from annotation.metrics.bounds import Bounds
from annotation.metrics.significance import ALPHA, difference_interval, mean_interval
from annotation.metrics.verdict import Contest, decide
from annotation.metrics.weighting import Weights, effective_count, relative

RANKS = np.array([1, 2, 3, 5, 11])
RECIPROCAL = np.where(RANKS <= 10, 1 / RANKS, 0)
USUAL, BETTER = np.array([0.5, 0.2, 0.1, 0.05, 0.15]), np.array([0.65, 0.15, 0.08, 0.04, 0.08])
CHANGED = 0.4
"""The share of queries on which the second run finds its answer at a rank of its own."""
LOPSIDED = [0, 0.1, -0.5], [0.4, 0.5, 0.1]
"""Many small wins and a few large losses that cancel, which is the hardest case for a test of signs."""


def zipf(queries: int, exponent: float) -> Floats:
    return 1 / np.arange(1.0, queries + 1) ** exponent


def two_runs(rng: np.random.Generator, queries: int, chances: Floats) -> tuple[np.ndarray, np.ndarray]:
    """Each query's place in `RANKS`."""
    first, own = (rng.choice(len(RANKS), queries, p=each) for each in (USUAL, chances))
    return first, np.where(rng.random(queries) < CHANGED, own, first)


def contest(differences: Floats, weights: Weights) -> Contest:
    return Contest(differences, Bounds(differences, differences), weights=weights)


def weighted_row(queries: int, exponent: float, trials: int) -> dict[str, str]:
    rng, weights = np.random.default_rng(0), relative(zipf(queries, exponent), np.ones(queries, bool))
    outcomes = []
    for _ in range(trials):
        old, new = RECIPROCAL[list(two_runs(rng, queries, BETTER))]
        level = np.subtract(*RECIPROCAL[list(two_runs(rng, queries, USUAL))])
        lopsided = rng.choice(LOPSIDED[0], queries, p=LOPSIDED[1])
        truths = (
            (mean_interval(old, weights), RECIPROCAL @ USUAL),
            (difference_interval(new - old, weights), CHANGED * RECIPROCAL @ (BETTER - USUAL)),
        )
        broken = np.where(rng.random(queries) < 0.2, -old, level)
        outcomes.append(
            [ends[0] <= truth <= ends[1] if ends else np.nan for ends, truth in truths]
            + [contest(each, weights).p_now < ALPHA for each in (level, lopsided, broken)]
        )
    names = ("Mean held", "Difference held", "False verdicts", "False verdicts, lopsided", "Loss found")
    shares = ("withheld" if np.isnan(share) else f"{share:.1%}" for share in np.mean(outcomes, axis=0))
    setting = {"Queries": f"{queries:,}", "Exponent": f"{exponent:g}"}
    return setting | {
        "Effective": f"{effective_count(queries, weights):.1f}",
        **dict(zip(names, shares, strict=True)),
    }


def segments_row(segments: int, runs: int, exponent: float, trials: int) -> dict[str, str]:
    """With 30 queries a segment, and runs that do not differ."""
    rng, queries, outcomes = np.random.default_rng(0), 30 * segments, []
    segment = np.arange(queries) // 30
    for _ in range(trials):
        weights = rng.permutation(zipf(queries, exponent))
        baseline, *others = rng.choice(RECIPROCAL, (runs + 1, queries), p=USUAL)
        contests = {
            (run, value): contest((scores - baseline)[segment == value], relative(weights, segment == value))
            for run, scores in enumerate(others)
            for value in range(segments)
        }
        verdicts = set(decide(contests).values())
        outcomes.append(
            [verdicts != {"not significant"}, any(each.p_now < ALPHA for each in contests.values())]
        )
    corrected, uncorrected = np.mean(outcomes, axis=0)
    setting = {"Segments": str(segments), "Runs": str(runs), "Exponent": f"{exponent:g}"}
    return setting | {"Any false verdict": f"{corrected:.1%}", "Without the correction": f"{uncorrected:.1%}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000)
    trials = parser.parse_args().trials
    settings = ((20, 0), (50, 1), (200, 0.7), (200, 1), (1000, 1), (200, 1.5), (200, 2), (200, 3))
    print(TextTable.of(weighted_row(*setting, trials) for setting in settings).markdown(), flush=True)
    families = ((20, 1, 0), (50, 1, 0), (20, 2, 1), (50, 1, 1))
    print(TextTable.of(segments_row(*family, trials) for family in families).markdown())


if __name__ == "__main__":
    main()
