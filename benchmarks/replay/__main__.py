"""Error and honesty of the estimates against the number of labels, for each order.

python -m benchmarks.replay [CASE...] [--trials 12] [--data ../shared/data] [--chart FILE.svg] [--keep FOLDER]

--chart needs the package vl-convert-python.
"""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import altair as alt
import pandas as pd

from benchmarks.replay import known
from benchmarks.replay.trial import looks

TO_HALF = range(5, 51, 5)
WHOLE = "whole queries, no estimate"


class Case(NamedTuple):
    collection: Callable[[Path], known.Collection]
    order: str = "estimate"
    until_settled: bool = False


def _dl19(data: Path) -> known.Collection:
    return known.trec(data, "dl19")


def _robust03(data: Path) -> known.Collection:
    return known.trec(data, "robust03")


def _model(file: str, shuffled: bool = False) -> Case:
    return Case(
        lambda data: known.with_model(_dl19(data), data / "dl19/model-labels" / file, shuffled=shuffled)
    )


CASES = {
    "dl19": Case(_dl19, until_settled=True),
    "robust03": Case(_robust03, until_settled=True),
    "acord": Case(known.acord, until_settled=True),
    "dl19-rejudged": Case(known.rejudged),
    "dl19-binary": Case(lambda data: known.binary(_dl19(data), 2)),
    "dl19-careless": Case(lambda data: known.careless(_dl19(data), 0.3)),
    "dl19-gpt4o": _model("umbrela-gpt4o.txt"),
    "dl19-llama": _model("binary-llama3.2.txt"),
    "dl19-shuffled": _model("umbrela-gpt4o.txt", shuffled=True),
    "dl19-pool": Case(_dl19, "pool"),
    "dl19-first-hit": Case(_dl19, "first-hit"),
    "robust03-pool": Case(_robust03, "pool"),
    "robust03-first-hit": Case(_robust03, "first-hit"),
}
CHARTED = {
    "dl19-pool": "pool",
    "dl19-first-hit": "first-hit, then pool",
    "dl19": "estimate",
    "dl19-gpt4o": "estimate with GPT-4o labels",
}


def measure(name: str, data: Path, trials: int, keep: Path | None) -> pd.DataFrame:
    """A row for each trial and budget. Trials that are already in the folder `keep` are not run again."""
    case, file = CASES[name], keep and keep / f"{name}.csv"
    rows = pd.read_csv(file).to_dict("records") if file and file.exists() else []
    collection = case.collection(data)
    for seed in range(len({row["seed"] for row in rows}), trials):
        rows += looks(collection.some_runs(seed), case.order, seed, TO_HALF, case.until_settled)
        if file:
            pd.DataFrame(rows).to_csv(file, index=False)
    return pd.DataFrame(rows).query("seed < @trials")


def summary(name: str, rows: pd.DataFrame) -> list[str]:
    means = rows[rows["percent"].isin(TO_HALF)].groupby("percent").mean()
    # The share of whole queries whose error equals that of a quarter of the pool.
    worth = 1 / (1 + means["squared error"][25] / means["whole queries"][50])
    stops = rows.dropna(subset="verdict right") if CASES[name].until_settled else None
    return [
        name,
        *(f"{means['squared error'][percent] ** 0.5:.3f}" for percent in (10, 25, 50)),
        f"{means['whole queries'][50] ** 0.5:.3f}",
        f"{worth:.0%}",
        *(f"{means[held].min():.0%}" for held in ("scores held", "differences held")),
        ""
        if stops is None
        else f"{stops['percent'].median():.0f}%, {(stops['verdict right'] == 0).sum()} wrong",
    ]


def chart(results: dict[str, pd.DataFrame]) -> alt.LayerChart:
    lines = {WHOLE: (results["dl19"], "whole queries")}
    lines |= {title: (results[name], "squared error") for name, title in CHARTED.items()}
    errors = {
        title: rows.groupby("percent")[column].mean()[TO_HALF] ** 0.5
        for title, (rows, column) in lines.items()
    }
    points = pd.DataFrame(errors).reset_index().melt("percent", var_name="order", value_name="error")
    legend = alt.Legend(title=None, labelLimit=300)
    base = alt.Chart(points.query("percent >= 10")).encode(
        alt.X("percent:Q", title="Labels, in % of the pool", scale=alt.Scale(zero=False)),
        alt.Y("error:Q", title="Error of nDCG@10 differences (RMS)"),
        alt.Color("order:N", scale=alt.Scale(domain=list(lines)), legend=legend),
    )
    marks = base.mark_point(filled=True, size=60, opacity=1).encode(
        alt.Shape("order:N", scale=alt.Scale(domain=list(lines)), legend=legend)
    )
    line = base.mark_line().encode(alt.Color("order:N", scale=alt.Scale(domain=list(lines)), legend=None))
    both = (line + marks).resolve_scale(color="independent", shape="independent")
    return both.properties(width=460, height=300, title="Two to five held-out dl19 runs")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=", ".join(CASES))
    parser.add_argument("--trials", type=int, default=12)
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--chart", type=Path)
    parser.add_argument(
        "--keep", type=Path, help="A folder for the trials' results, to stop and go on later."
    )
    options = parser.parse_args()
    names = dict.fromkeys([*(options.cases or CASES), *(CHARTED if options.chart else ())])
    print(
        "| Case | Error at 10% | at 25% | at 50% | Half the queries, whole | 25% is worth | Scores held "
        "| Differences held | Verdict at |\n|---" + "|---:" * 8 + "|"
    )
    results = {}
    for name in names:
        results[name] = measure(name, options.data, options.trials, options.keep)
        print(f"| {' | '.join(summary(name, results[name]))} |", flush=True)
    if options.chart:
        chart(results).save(options.chart)


if __name__ == "__main__":
    main()
