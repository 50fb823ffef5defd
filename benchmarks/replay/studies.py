"""The collections that are replayed, and the studies that are drawn from them."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

from benchmarks.replay import known
from benchmarks.replay.known import Collection
from benchmarks.replay.trial import scores_by_query

CLEAR_GAP, NEAR_TIE = 0.05, 0.02
_TRIES = 500

COLLECTIONS: dict[str, Callable[[Path], Collection]] = {
    "dl19": lambda data: known.trec(data, "dl19"),
    "robust03": lambda data: known.trec(data, "robust03"),
    "chunking": known.chunking,
    "acord": known.acord,
    "chorus": known.chorus,
    "dl19-rejudged": known.rejudged,
    "dl19-careless": lambda data: known.careless(known.trec(data, "dl19"), 0.3),
}


def options(description: str | None, cases: Iterable[str], trials: int) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("cases", nargs="*", metavar="CASE", default=list(cases), help=", ".join(cases))
    parser.add_argument("--trials", type=int, default=trials)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument(
        "--keep", type=Path, required=True, help="A folder for the results, to stop and go on later."
    )
    given = parser.parse_args()
    given.keep.mkdir(parents=True, exist_ok=True)
    return given


def kept_trials(file: Path, trials: int, trial: Callable[[int], list[dict[str, object]]]) -> pd.DataFrame:
    """The rows of each seed. Those that are in the file already are not made again."""
    rows = pd.read_csv(file).to_dict("records") if file.exists() else []
    for seed in range(len({row["seed"] for row in rows}), trials):
        rows += [{"seed": seed, **row} for row in trial(seed)]
        pd.DataFrame(rows).to_csv(file, index=False)
    return pd.DataFrame(rows).query("seed < @trials")


@cache
def collection(data: Path, name: str) -> Collection:
    return COLLECTIONS[name](data)


def measure_for(study: Collection, order: str) -> str:
    return f"RR(rel={study.relevant_from})@10" if order == "first-hit" else "nDCG@10"


def truth(study: Collection, order: str) -> pd.DataFrame:
    """Queries × runs, on the study's fully judged pool."""
    return scores_by_query(study, study.pool(), measure_for(study, order))


def true_differences(study: Collection, order: str) -> pd.Series:
    """The second run's score less the first's, for each query."""
    return truth(study, order).diff(axis=1).iloc[:, 1]


def two_runs(source: Collection, order: str, seed: int, wanted: Callable[[pd.Series], bool]) -> Collection:
    """A random two whose differences by query are as wanted."""
    rng = np.random.default_rng(seed)
    studies = (source.with_runs(*rng.choice(list(source.runs), 2, replace=False)) for _ in range(_TRIES))
    for study in studies:
        if wanted(true_differences(study, order)):
            return study
    raise SystemExit("No two runs of this collection differ as the case needs.")


def is_clear(differences: pd.Series) -> bool:
    return bool(abs(differences.mean()) >= CLEAR_GAP and stats.ttest_1samp(differences, 0).pvalue < 0.05)


def is_near_tie(differences: pd.Series) -> bool:
    return bool(abs(differences.mean()) < NEAR_TIE)


def shuffled(study: Collection, seed: int) -> Collection:
    """Two runs that are equally good by construction: a coin says which of them gets which list for a query."""
    (first, one), (second, other) = study.runs.items()
    queries = one.query_id.unique()
    swapped = queries[np.random.default_rng(seed).random(len(queries)) < 0.5]

    def mixed(own: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
        return pd.concat([own[~own.query_id.isin(swapped)], theirs[theirs.query_id.isin(swapped)]])

    return replace(study, runs={first: mixed(one, other), second: mixed(other, one)})


def whole_queries(study: Collection, order: str, seed: int, judged: Iterable[tuple[str, str]] = ()) -> float:
    """The baseline's labels: whole queries in random order, and from the tenth on a t-test at 1% after each.

    It is the median of 25 orders, and the whole pool where the test never passes. `judged` pairs cost nothing.
    """
    differences = true_differences(study, order)
    costs = pd.Series([query for query, _ in study.pool().keys() - set(judged)]).value_counts()
    costs, rng, found = costs.reindex(differences.index, fill_value=0), np.random.default_rng(seed), []
    for _ in range(25):
        so_far = differences.iloc[rng.permutation(len(differences))].expanding(10)
        queries = np.arange(1, len(differences) + 1)
        passes = (
            so_far.mean().abs() / so_far.std() * queries**0.5 > stats.t.ppf(0.995, queries - 1)
        ).to_numpy()
        found.append(costs[so_far.obj.index[: passes.argmax() + 1 if passes.any() else None]].sum())
    return float(np.median(found))
