"""The charts of scores with their intervals, which several screens use."""

from typing import TYPE_CHECKING

import altair as alt
import pandas as pd

from annotation import Project, decimals

if TYPE_CHECKING:
    from annotation import Estimate

MOST_ROWS = 40
_RIVALS = 3
NAME_WIDTH = alt.ExprRef("min(260, windowSize()[0] / 3.5)")
"""For the names beside a chart, so that a phone has room for the chart too."""
LEGEND = alt.Legend(
    title=None,
    orient="top",
    symbolOpacity=1,
    labelLimit=alt.ExprRef("min(400, windowSize()[0] - 120)"),
    columns=alt.ExprRef("windowSize()[0] < 700 ? 1 : 0"),
)
_GRAY = "#80858f"
"""It has a contrast of 3 to 1 on a light page and on a dark one."""


def answer_curves(points: pd.DataFrame, runs: list[str]) -> alt.LayerChart:
    """A line and its band for each of these runs, from a comparison's `curve`."""
    base = alt.Chart(points[points["run"].isin(runs)]).encode(
        alt.X("characters:Q", title="Characters read", axis=alt.Axis(tickCount=8)),
        alt.Color("run:N", sort=runs, legend=LEGEND),
    )
    y = alt.Y("low:Q", title="Known answers found", scale=alt.Scale(domain=[0, 1]), axis=alt.Axis(format="%"))
    figures = [alt.Tooltip(f"{name}:Q", format=".0%") for name in ("share", "low", "high")]
    layers = [
        base.mark_area(opacity=0.15).encode(y, y2="high:Q"),
        base.mark_line().encode(y="share:Q"),
        base.mark_point(filled=True, size=50, opacity=1).encode(
            alt.Shape("run:N", sort=runs, legend=LEGEND),
            y="share:Q",
            tooltip=["run:N", "characters:Q", *figures],
        ),
    ]
    return alt.LayerChart(layer=layers, height=320)


def narrowing(history: "list[Estimate]") -> alt.LayerChart:
    """The leader's estimated gap to its nearest rivals, or a lone run's score, as labels have come in."""
    from annotation import estimates_over_time

    rows, now = estimates_over_time(history, _RIVALS), history[-1]
    several = len(now.scores) > 1
    title = f"Difference in {now.title}" if several else now.title
    names = rows["name"].unique().tolist()
    base = alt.Chart(rows).encode(
        alt.X("judged:Q", title="Pairs judged", scale=alt.Scale(zero=False), axis=alt.Axis(tickCount=8)),
        alt.Color("name:N", sort=names, legend=LEGEND),
    )
    figures = [alt.Tooltip(f"{name}:Q", format=".2f") for name in ("estimate", "low", "high")]
    layers = [
        base.mark_area(opacity=0.2).encode(
            alt.Y("low:Q", title=title, scale=alt.Scale(zero=several)), y2="high:Q"
        ),
        base.mark_line().encode(y="estimate:Q"),
        base.mark_point(filled=True, size=70, opacity=1).encode(
            alt.Shape("name:N", sort=names, legend=LEGEND),
            y="estimate:Q",
            tooltip=["name:N", "judged:Q", *figures],
        ),
    ]
    if several:
        layers.append(
            alt.Chart().mark_rule(strokeDash=[4, 4], color=_GRAY, aria=False).encode(y=alt.datum(0))
        )
    return alt.LayerChart(layer=layers, height=320)


def as_scores(differences: pd.DataFrame) -> pd.DataFrame:
    """A comparison's rows as `intervals` takes them: each difference with its interval, or else its range."""
    is_known = differences["difference"].notna()
    return differences.assign(
        score=differences["difference"],
        low=differences["low"].where(is_known, differences["worst_case"]),
        high=differences["high"].where(is_known, differences["best_case"]),
    )


def segments(rows: pd.DataFrame, title: str, *, around_zero: bool = False) -> alt.LayerChart:
    """`intervals` for one run's segments, each named with its number of queries and any verdict that stands out."""
    names = rows["value"] + " (" + rows["queries"].astype(str) + ")"
    if "verdict" in rows:
        names = names.where(rows["verdict"] == "not significant", names + ": " + rows["verdict"])
    return intervals(rows.assign(run=names), title, around_zero=around_zero)


def intervals_by_date(project: Project, rows: pd.DataFrame, title: str) -> alt.LayerChart:
    """`intervals`, but in a project with a series the runs keep their order, which is by date."""
    if project.series().empty:
        return intervals(rows, title)
    places = {run: place for place, run in enumerate(project.current_runs())}
    return intervals(rows.sort_values("run", key=lambda runs: runs.map(places)), title, ranked=False)


def intervals(
    rows: pd.DataFrame, title: str, *, around_zero: bool = False, ranked: bool = True
) -> alt.LayerChart:
    """A dot for each `run` at its `score`, best first if `ranked`, on a line from `low` to `high`.

    A run with no score gets a bar in place of its dot, and then the runs are not ranked. The bar goes from `least`
    to `most`, if those are given.
    """
    rows = rows if "least" in rows else rows.assign(least=rows["low"], most=rows["high"])
    figures = ["score", "low", "high", "least", "most"]
    rows = rows[["run", *figures]].astype(dict.fromkeys(figures, float))
    is_range = rows["score"].isna()
    rows = rows.assign(run=rows["run"].where(~is_range, rows["run"] + " (range)"))
    rows = rows if is_range.any() or not ranked else rows.sort_values("score", ascending=False)
    scale = alt.Scale() if around_zero else alt.Scale(domain=[0, 1])
    y = alt.Y(
        "run:N",
        scale=alt.Scale(domain=rows["run"].tolist()),
        title=None,
        axis=alt.Axis(labelLimit=NAME_WIDTH, labelFlush=False),
    )
    x = alt.X("low:Q", title=title, scale=scale, axis=alt.Axis(tickCount=5))
    base, ranges = (
        alt.Chart(rows[keep]).encode(y=y) for keep in (rows["score"].notna(), rows["score"].isna())
    )
    style = f".{decimals(*rows[['low', 'high']].to_numpy().tolist())}f"
    ends = [alt.Tooltip(f"{name}:Q", format=style) for name in ("low", "high")]
    layers = (
        [
            base.mark_rule(strokeWidth=2, color=_GRAY).encode(x=x, x2="high:Q"),
            base.mark_circle(size=90, opacity=1).encode(
                x="score:Q", tooltip=["run:N", alt.Tooltip("score:Q", format=style), *ends]
            ),
        ]
        if not is_range.all()
        else []
    )
    if is_range.any():
        bar = ranges.mark_rule(strokeWidth=12, color=_GRAY)
        bar_ends = [alt.Tooltip(f"{name}:Q", format=style) for name in ("least", "most")]
        layers.append(ranges.mark_rule(strokeWidth=2, color=_GRAY).encode(x=x, x2="high:Q"))
        layers.append(
            bar.encode(
                x=alt.X("least:Q", title=title, scale=scale), x2="most:Q", tooltip=["run:N", *bar_ends]
            )
        )
    if around_zero:
        layers.append(
            alt.Chart().mark_rule(strokeDash=[4, 4], color=_GRAY, aria=False).encode(x=alt.datum(0))
        )
    return alt.LayerChart(layer=layers, height=alt.Step(26), padding={"right": 12, "left": 4, "bottom": 4})
