"""Labels until the queue stops at a verdict, beside whole queries in random order, and how often it is wrong.

python -m benchmarks.replay.verdicts [CASE...] --keep FOLDER [--trials 20] [--data ../shared/data]

A case is COLLECTION:KIND, or COLLECTION:KIND:first-hit.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.replay import studies
from benchmarks.replay.known import IDS, Collection
from benchmarks.replay.trial import Replay, replay

MARGIN = 0.02
CASES = [
    *(f"{name}:clear" for name in ("dl19", "robust03", "chunking", "acord")),
    "chunking:half",
    *(f"{name}:clear:first-hit" for name in ("dl19", "robust03", "chunking")),
    *(
        f"{name}:{kind}"
        for kind in ("weekly", "misled", "near", "equal")
        for name in ("dl19", "robust03", "chunking")
    ),
    *(f"{name}:equal:first-hit" for name in ("dl19", "chunking")),
]
Row = dict[str, object]


def clear(source: Collection, order: str, seed: int, queries: int | None = None) -> Row:
    """A gap of 0.05 or more that is significant in the full pool."""
    study = studies.two_runs(source, order, seed, studies.is_clear)
    return _from_nothing(study.some_queries(queries, seed) if queries else study, order, seed)


def near(source: Collection, order: str, seed: int) -> Row:
    return _from_nothing(studies.two_runs(source, order, seed, studies.is_near_tie), order, seed)


def equal(source: Collection, order: str, seed: int) -> Row:
    """Here it is wrong to name any winner."""
    row = _from_nothing(
        studies.shuffled(studies.two_runs(source, order, seed, lambda _: True), seed), order, seed
    )
    return row | {"wrong": row["named"]}


def weekly(source: Collection, order: str, seed: int) -> Row:
    """A new run meets a baseline whose top is judged."""
    study = studies.two_runs(source, order, seed, studies.is_clear)
    baseline = study.with_runs(next(iter(study.runs)))
    with replay(study, order, seed, baseline) as going:
        _import_labels(going, list(baseline.pool()))
        going.add_runs(study.with_runs(list(study.runs)[1]))
        return _outcome(going, study, order) | {
            "baseline": studies.whole_queries(study, order, seed, baseline.pool())
        }


def misled(source: Collection, order: str, seed: int) -> Row:
    """A file has the labels of the third of the queries on which the worse run does best."""
    study = studies.two_runs(source, order, seed, studies.is_clear)
    differences = studies.true_differences(study, order)
    flattering = set((differences * differences.mean()).nsmallest(len(differences) // 3).index)
    with replay(study, order, seed) as going:
        _import_labels(going, [pair for pair in going.pool if pair[0] in flattering])
        return _outcome(going, study, order)


KINDS: dict[str, Callable[[Collection, str, int], Row]] = {
    "clear": clear,
    "half": partial(clear, queries=138),
    "near": near,
    "equal": equal,
    "weekly": weekly,
    "misled": misled,
}


def _import_labels(going: Replay, pairs: list[tuple[str, str]]) -> None:
    labels = pd.DataFrame([(*pair, going.pool[pair]) for pair in pairs], columns=[*IDS, "label"])
    going.project.import_data(labels=labels, judge="earlier")


def _from_nothing(study: Collection, order: str, seed: int) -> Row:
    with replay(study, order, seed) as going:
        return _outcome(going, study, order) | {"baseline": studies.whole_queries(study, order, seed)}


def _outcome(going: Replay, study: Collection, order: str) -> Row:
    """Wrong is a winner that the full pool has behind, "within the margin" where it has a larger gap, and "cannot
    tell" where it has a significant one.
    """
    at_start = going.project.estimate().to_go
    going.judge_until(50)
    at_50 = going.project.estimate().to_go
    going.judge_all()
    found, truth = going.project.estimate(), studies.truth(study, order)
    lead = found.differences.iloc[0]
    differences = truth[lead["run"]] - truth[lead["other"]]
    if named := lead["verdict"] == "better":
        wrong = differences.mean() <= 0
    elif lead["within_margin"]:
        wrong = abs(differences.mean()) > MARGIN
    else:
        test = stats.permutation_test([differences], np.mean, permutation_type="samples", rng=0)
        wrong = test.pvalue < 0.05
    return {
        "labels": going.labels,
        "pool": len(going.pool),
        "settled": found.settled,
        "named": named,
        "within": lead["within_margin"],
        "wrong": wrong,
        "gap": differences.mean(),
        "held": lead["low"] - 1e-9 <= differences.mean() <= lead["high"] + 1e-9,
        "expected at 0": at_start.labels if at_start else np.nan,
        "expected at 50": 50 + at_50.labels if at_50 else np.nan,
        "at least at 50": 50 + at_50.labels_at_least if at_50 else np.nan,
        "at most at 50": 50 + at_50.labels_at_most if at_50 else np.nan,
    }


def main() -> None:
    options = studies.options(__doc__, CASES, trials=20)
    print(
        "| Case | Trials | Pool | Baseline | Labels | Ratio | Winner named | Wrong |\n|---"
        + "|---:" * 7
        + "|"
    )
    for case in options.cases:
        name, kind, order = [*case.split(":"), "estimate"][:3]
        trial = partial(KINDS[kind], studies.collection(options.data, name), order)
        file = options.keep / f"verdicts-{case.replace(':', '-')}.csv"
        rows = studies.kept_trials(file, options.trials, lambda seed, trial=trial: [trial(seed)])
        middle = rows.median()
        baseline = f"{middle['baseline']:,.0f} | " if "baseline" in rows else "| "
        ratio = f"{middle['labels'] / middle['baseline']:.2f}" if "baseline" in rows else ""
        print(
            f"| {case} | {len(rows)} | {middle['pool']:,.0f} | {baseline}{middle['labels']:,.0f} | {ratio} "
            f"| {rows['named'].sum()} | {rows['wrong'].sum()} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
