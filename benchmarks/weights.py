"""Simulated runs: how often weighted intervals hold, and how often a run or a segment differs by chance.

python -m benchmarks.weights [--trials 1000]
"""

import argparse

import numpy as np
import polars as pl

from annotation import TextTable, compare
from annotation.arrays import Floats
from annotation.metrics.bounds import Bounds
from annotation.metrics.significance import ALPHA, difference_interval, mean_interval
from annotation.metrics.verdict import Contest
from annotation.metrics.weighting import effective_count, relative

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
        outcomes.append(
            [ends[0] <= truth <= ends[1] if ends else np.nan for ends, truth in truths]
            + [
                Contest(each, Bounds(each, each), weights=weights).p_now < ALPHA
                for each in (level, lopsided, new - old)
            ]
        )
    names = ("Mean held", "Difference held", "False verdicts", "False verdicts, lopsided", "Gain found")
    shares = ("withheld" if np.isnan(share) else f"{share:.1%}" for share in np.mean(outcomes, axis=0))
    setting = {"Queries": f"{queries:,}", "Exponent": f"{exponent:g}"}
    return setting | {
        "Effective": f"{effective_count(queries, weights):.1f}",
        **dict(zip(names, shares, strict=True)),
    }


def segments_row(segments: int, runs: int, exponent: float, trials: int) -> dict[str, str]:
    """Through `compare`, with 30 queries a segment and runs that do not differ."""
    rng, ids = np.random.default_rng(0), [f"q{number}" for number in range(30 * segments)]
    qrels = pl.DataFrame({"query_id": ids}).join(pl.DataFrame({"place": range(11)}), how="cross")
    qrels = qrels.with_columns(doc_id="d" + pl.col("place").cast(pl.String), label=(pl.col("place") == 0) * 1)
    outcomes = []
    for _ in range(trials):
        weights = rng.permutation(zipf(len(ids), exponent)) * 1e-3
        queries = pl.DataFrame(
            {"query_id": ids, "query": ids, "weight": weights, "kind": np.arange(len(ids)) // 30}
        )
        lists = {}
        for run in range(runs + 1):
            rank = pl.Series(RANKS[rng.choice(len(RANKS), len(ids), p=USUAL)].repeat(11))
            score = pl.when(place=0).then(0.5 - rank).otherwise(-pl.col("place"))
            lists[f"run {run}"] = qrels.select("query_id", "doc_id", score=score)
        found = compare(qrels.drop("place"), lists, "RR@10", queries=queries, by="kind").segments
        outcomes.append([(found["verdict"] != "not significant").any(), (found["p_value"] < ALPHA).any()])
    corrected, uncorrected = np.mean(outcomes, axis=0)
    setting = {"Segments": str(segments), "Runs": str(runs), "Exponent": f"{exponent:g}"}
    return setting | {"Any false verdict": f"{corrected:.1%}", "Without the correction": f"{uncorrected:.1%}"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000, help="A quarter as many are run for segments.")
    trials = parser.parse_args().trials
    settings = ((20, 0), (50, 1), (200, 0.7), (200, 1), (1000, 1), (200, 1.5), (200, 2), (200, 3))
    print(TextTable.of(weighted_row(*setting, trials) for setting in settings).markdown(), flush=True)
    families = ((20, 1, 0), (50, 1, 0), (20, 2, 1), (50, 1, 1))
    print(TextTable.of(segments_row(*family, trials // 4) for family in families).markdown())


if __name__ == "__main__":
    main()
