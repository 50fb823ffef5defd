"""Time and memory of the orders and of an estimate, on simulated runs.

python -m benchmarks.replay.speed [--queries 1000] [--runs 10]
"""

import argparse
import resource
import time
from collections.abc import Callable

import numpy as np
import pandas as pd

from benchmarks.replay.known import IDS, Collection
from benchmarks.replay.trial import replay

CANDIDATES, RETRIEVED = 200, 30


def simulated(queries: int, runs: int) -> Collection:
    rng = np.random.default_rng(0)
    merit = rng.normal(size=(queries, CANDIDATES)) + rng.normal(-1, 0.6, (queries, 1))
    query, doc = np.divmod(np.arange(merit.size), CANDIDATES)
    pairs = pd.DataFrame({"query_id": query.astype(str), "doc_id": doc.astype(str), "merit": merit.ravel()})
    lists = {}
    for number, skill in enumerate(np.linspace(0.6, 1.4, runs)):
        run = pairs[IDS].assign(score=skill * pairs["merit"] + rng.normal(size=len(pairs)))
        lists[f"run{number}"] = run.sort_values("score", ascending=False).groupby("query_id").head(RETRIEVED)
    grades = np.digitize(pairs["merit"], [0, 0.6, 1.3]).tolist()
    return Collection(
        "graded", dict(zip(zip(pairs["query_id"], pairs["doc_id"], strict=True), grades, strict=True)), lists
    )


def timed(name: str, work: Callable[[], object], times: int = 1) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    work()
    seconds = ((time.perf_counter() - wall) / times, (time.process_time() - cpu) / times)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"| {name} | {seconds[0]:.4f} | {seconds[1]:.4f} | {peak:,} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--queries", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=10)
    options = parser.parse_args()
    with replay(simulated(options.queries, options.runs), "pool", seed=0, stop_at_verdict=False) as going:
        project = going.project
        print(
            f"{len(going.pool):,} pairs\n\n| Step | Seconds | CPU seconds | Peak MB so far |\n|---|---:|---:|---:|"
        )
        for order in ("pool", "first-hit", "estimate"):
            timed(f"Change to {order}", lambda order=order: project.configure(order=order))
            timed(f"One label under {order}", lambda: going.judge_until(going.labels + 200), times=200)
        labels = pd.DataFrame([(*pair, label) for pair, label in going.pool.items()], columns=[*IDS, "label"])
        project.configure(order="pool")
        for share in (0.25, 0.9):
            project.import_data(labels=labels.sample(frac=share, random_state=0), judge="replay")
            timed(f"Estimate, {share:.0%} judged", project.estimate)


if __name__ == "__main__":
    main()
