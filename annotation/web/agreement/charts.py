"""The Agreement page's charts."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from annotation import (
    RELIABLE_ALPHA,
    TENTATIVE_ALPHA,
    TREC_REJUDGED_ALPHA,
    AgreementReport,
    JudgePair,
    figure,
)
from annotation.arrays import Floats, Ints

MOST_JUDGES = 16
_MARKS = {TREC_REJUDGED_ALPHA: "TREC", TENTATIVE_ALPHA: "tentative", RELIABLE_ALPHA: "reliable"}
_GREY = "#8a8f98"
_ABOVE: dict[str, Any] = {"y": 0, "dy": -8, "color": "currentColor"}
"""For a word above a chart, in the page's own text colour."""
_FIFTHS = alt.Axis(tickCount=5)


def levels_chart(report: AgreementReport) -> alt.LayerChart:
    """Alpha and its interval at each level, against the marks by which it is read."""
    rows = pd.DataFrame(
        [(name, each.alpha, *(each.interval or (None, None))) for name, each in report.levels.items()],
        columns=["level", "alpha", "low", "high"],
    ).astype({"alpha": float, "low": float, "high": float})
    scale = alt.Scale(domain=[min(0, rows[["alpha", "low"]].min().min()), 1])
    base = alt.Chart(rows).encode(y=alt.Y("level:N", sort=None, title=None))
    marks = alt.Chart(pd.DataFrame({"alpha": list(_MARKS), "name": list(_MARKS.values())})).encode(
        x="alpha:Q"
    )
    names = marks.encode(text="name:N")
    layers = [
        marks.mark_rule(strokeDash=[4, 4], color=_GREY),
        # The last two are close together on a phone, so their names point away from each other.
        names.transform_filter(alt.datum.alpha < RELIABLE_ALPHA).mark_text(align="right", **_ABOVE),
        names.transform_filter(alt.datum.alpha >= RELIABLE_ALPHA).mark_text(align="left", **_ABOVE),
        base.mark_rule(strokeWidth=2, color=_GREY).encode(x="low:Q", x2="high:Q"),
        base.mark_circle(size=110, opacity=1).encode(
            x=alt.X("alpha:Q", title="Alpha, with its 95% interval", scale=scale, axis=_FIFTHS),
            tooltip=[
                "level:N",
                *(alt.Tooltip(f"{name}:Q", format=report.style[1:]) for name in ("alpha", "low", "high")),
            ],
        ),
    ]
    return alt.LayerChart(layer=layers, height=210)


def kappa_chart(pairs: Sequence[JudgePair], field: str) -> alt.LayerChart:
    """A cell for each two judges, with their kappa and the number of pairs behind it."""
    cells = pd.DataFrame(
        [
            (*judges, getattr(each, field), figure(getattr(each, field)), each.pairs)
            for each in pairs
            for judges in (each.judges, each.judges[::-1])
        ],
        columns=["row", "column", "kappa", "text", "pairs"],
    )
    cells["shade"] = cells["kappa"].astype(float).fillna(0).clip(0, 1)
    busiest = cells.groupby("row")["pairs"].sum().nlargest(MOST_JUDGES).index
    cells = cells[cells["row"].isin(busiest) & cells["column"].isin(busiest)]
    base = _grid(cells, None, None, sorted(busiest)).encode(
        tooltip=["row:N", "column:N", alt.Tooltip("text:N", title="kappa"), "pairs:Q"]
    )
    counts = base.mark_text(dy=9, fontSize=11).encode(text=alt.Text("pairs:Q", format=","), color=_ink())
    figures = base.mark_text(dy=-5, fontWeight=600).encode(text="text:N", color=_ink())
    return alt.LayerChart(layer=[_shaded(base), figures, counts], height=max(300, 110 + 36 * len(busiest)))


def confusion_chart(
    matrix: Floats | Ints | Sequence[Sequence[float]],
    row_title: str,
    column_title: str,
    grade_names: Sequence[str],
) -> alt.LayerChart:
    counts = np.asarray(matrix, np.float64)
    rows, columns = np.asarray(grade_names)[np.indices(counts.shape).reshape(2, -1)]
    cells = pd.DataFrame({"row": rows, "column": columns, "pairs": counts.ravel()})
    cells["shade"] = np.sqrt(cells["pairs"] / max(counts.max(), 1))
    base = _grid(cells, row_title, column_title, list(grade_names)).encode(
        tooltip=["row:N", "column:N", alt.Tooltip("pairs:Q", format=",.0f")]
    )
    figures = base.mark_text().encode(text=alt.Text("pairs:Q", format=",.0f"), color=_ink())
    return alt.LayerChart(layer=[_shaded(base), figures], height=max(300, 130 + 34 * len(counts)))


def boundaries_chart(report: AgreementReport) -> alt.Chart:
    rows = pd.DataFrame(
        [(f"{each.lower} | {each.upper}", each.alpha, each.split_pairs) for each in report.boundaries],
        columns=["boundary", "alpha", "split pairs"],
    ).astype({"alpha": float})
    scale = alt.Scale(domain=[min(0, rows["alpha"].min()), 1])
    chart: alt.Chart = (
        alt.Chart(rows, height=60 + 44 * len(rows))
        .mark_bar()
        .encode(
            x=alt.X("alpha:Q", title="Alpha", scale=scale, axis=_FIFTHS),
            y=alt.Y(
                "boundary:N",
                sort=None,
                title=None,
                axis=alt.Axis(labelExpr="split(datum.label, ' | ')", labelOffset=-6),
            ),
            tooltip=["boundary:N", alt.Tooltip("alpha:Q", format=".2f"), "split pairs:Q"],
        )
    )
    return chart


def timeline_chart(report: AgreementReport) -> alt.LayerChart:
    """Periods are evenly spaced, since judging comes in bursts."""
    rows = pd.DataFrame(
        [
            (f"({number}) {each.start:%d %b %H:%M}", each.alpha, *(each.interval or (None, None)), each.pairs)
            for number, each in enumerate(report.timeline, 1)
        ],
        columns=["period", "alpha", "low", "high", "pairs"],
    ).astype({"alpha": float, "low": float, "high": float})
    axis = alt.Axis(labelAngle=-35, labelOverlap=False)
    x = alt.X(
        "period:N",
        sort=list(rows["period"]),
        title="Start of the period (UTC)",
        scale=alt.Scale(type="band"),
        axis=axis,
    )
    base = alt.Chart(rows).encode(x=x)
    changed = rows[[each.after_change for each in report.timeline]]
    changes = alt.Chart(changed).encode(x=x.bandPosition(0))
    layers = [
        base.mark_rule(strokeWidth=2, color=_GREY).encode(y="low:Q", y2="high:Q"),
        base.mark_line(point=alt.OverlayMarkDef(size=90)).encode(
            y=alt.Y("alpha:Q", title="Alpha", scale=alt.Scale(domainMax=1)),
            tooltip=["period:N", alt.Tooltip("alpha:Q", format=".2f"), "pairs:Q"],
        ),
        changes.mark_rule(strokeDash=[4, 4], color=_GREY, aria=False),
        changes.mark_text(text="guidelines changed", **_ABOVE),
    ]
    return alt.LayerChart(layer=layers, height=280)


def _grid(
    cells: pd.DataFrame, row_title: str | None, column_title: str | None, order: list[str]
) -> alt.Chart:
    names = alt.Scale(domain=order)
    chart: alt.Chart = alt.Chart(cells).encode(
        x=alt.X(
            "column:N", title=column_title, scale=names, axis=alt.Axis(labelAngle=-35, labelOverlap=False)
        ),
        y=alt.Y("row:N", title=row_title, scale=names, axis=alt.Axis(labelOverlap=False)),
    )
    return chart


def _shaded(grid: alt.Chart) -> alt.Chart:
    blues = alt.Scale(domain=[0, 1], range=["#eef4fb", "#0d4a8f"], interpolate="rgb")
    chart: alt.Chart = grid.mark_rect(stroke=_GREY, strokeWidth=0.5).encode(
        fill=alt.Fill("shade:Q", scale=blues, legend=None)
    )
    return chart


def _ink() -> alt.Color:
    return alt.Color(
        "shade:Q", scale=alt.Scale(type="threshold", domain=[0.6], range=["#111", "#fff"]), legend=None
    )
