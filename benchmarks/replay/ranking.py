"""How many labels it takes to put all 37 dl19 runs in NIST's order, and what first-hit saves.

python -m benchmarks.replay.ranking [--data ../shared/data]
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import kendalltau

from benchmarks.replay import known
from benchmarks.replay.trial import MEASURE, replay, scores_by_query

BUDGETS = range(50, 1301, 50)
TARGET = 0.9
REPLAYS = 5


def in_depth_order(study: known.Collection) -> list[pd.Series]:
    """Every run's first passages, then their second, and so on. Unjudged passages count as 0."""
    places = pd.concat(run.assign(rank=run.groupby("query_id").cumcount()) for run in study.runs.values())
    best, pool = places.groupby(known.IDS)["rank"].min(), study.pool()
    order = sorted(pool, key=best.to_dict().get)
    return [
        scores_by_query(study, {pair: pool[pair] for pair in order[:labels]}).mean() for labels in BUDGETS
    ]


def estimated(study: known.Collection, seed: int) -> list[pd.Series]:
    with replay(study, "estimate", seed, stop_at_verdict=False) as going:
        return [
            going.project.estimate(MEASURE).scores.set_index("run")["estimate"]
            for labels in BUDGETS
            if going.judge_until(labels)
        ]


def labels_needed(scores: list[pd.Series], official: pd.Series) -> list[str]:
    good = np.array([kendalltau(found[official.index], official).statistic >= TARGET for found in scores])
    stays = np.logical_and.accumulate(good[::-1])[::-1]
    return [str(BUDGETS[flags.argmax()]) if flags.any() else "not reached" for flags in (good, stays)]


def first_hit_saving(collection: known.Collection, seed: int) -> float:
    with replay(collection.some_runs(seed), "first-hit", seed, stop_at_verdict=False) as going:
        going.judge_until(len(going.pool))
        return len(going.pool) / going.labels


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    data = parser.parse_args().data
    study = known.trec(data, "dl19", "all")
    official = scores_by_query(study, study.labels).mean()
    helped = known.with_model(study, data / "dl19/model-labels/umbrela-gpt4o.txt")
    print(f"| Order | Labels until τ first reaches {TARGET} | Until it stays there |\n|---|---:|---:|")
    orders = {
        "depth": [in_depth_order(study)],
        "estimate": (estimated(study, seed) for seed in range(REPLAYS)),
        "estimate with GPT-4o labels": (estimated(helped, seed) for seed in range(REPLAYS)),
    }
    for name, replays in orders.items():
        first, lasting = zip(*(labels_needed(scores, official) for scores in replays), strict=True)
        print(f"| {name} | {', '.join(first)} | {', '.join(lasting)} |", flush=True)
    print("\n| Runs | Pool ÷ labels under first-hit (median of 5) |\n|---|---:|")
    for runs in range(2, 6):
        print(
            f"| {runs} | {np.median([first_hit_saving(study, 4 * turn + runs - 2) for turn in range(5)]):.1f} |"
        )


if __name__ == "__main__":
    main()
