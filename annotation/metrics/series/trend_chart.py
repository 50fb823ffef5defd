"""The charts of a trend, for the page, the report and notebooks. Their colours suit light and dark."""

from __future__ import annotations

from typing import TYPE_CHECKING

import altair as alt
import numpy as np
import pandas as pd

from annotation.reports.figures import span

if TYPE_CHECKING:
    from annotation.metrics.series.trend import Trend

_BLUE, _GRAY = "#3b82c4", "#8a8f98"
_SHAPES = {
    "new corpus": "triangle-up",
    "new chunking": "square",
    "new guidelines": "diamond",
    "baseline": "cross",
}
_HEIGHT, _MANY, _NARROWEST = 360, 60, 0.05
_TOOLTIP = ["Run:N", "Score:N", "95% interval:N", "No results:N", "Changes:N"]


def scores(trend: Trend, selection: str | None) -> alt.LayerChart:
    """A dot on a line for each score, in a band for its interval. A range is a bar, and changes stand at the foot."""
    rows, few = _rows(trend), len(trend.points) <= _MANY
    marks = [mark for mark in _SHAPES if any(mark in point.changes for point in trend.points)]
    ends = rows[["score", "low", "high", "worst_case", "best_case"]].to_numpy(float)
    least, most = (0, 1) if np.isnan(ends).all() else (float(np.nanmin(ends)), float(np.nanmax(ends)))
    # Each kind of mark has a row of its own under the lowest value. No score lies outside 0 to 1.
    step = max(most - least, _NARROWEST) / 16
    places = {mark: least - step * (row + 1.5) for row, mark in enumerate(marks)}
    scale = alt.Scale(domain=[min([least, *places.values()]) - step, most + step], nice=False)
    labels = "datum.value < 0 || datum.value > 1 ? '' : datum.label"
    y = alt.Y("low:Q", title=trend.title, scale=scale, axis=alt.Axis(tickCount=6, labelExpr=labels))
    base = alt.Chart().encode(x=_dates(trend))
    # A band needs two points, and has a gap wherever a run has no score.
    layers = [
        base.mark_area(color=_BLUE, opacity=0.15).encode(y, y2="high:Q", detail="stretch:N"),
        base.mark_line(color=_BLUE).encode(y="score:Q", detail="stretch:N"),
    ]
    if few:
        layers.append(base.mark_rule(color=_BLUE, opacity=0.5).encode(y="low:Q", y2="high:Q"))
    # The layer is often empty, and `target` describes each run to a screen reader.
    bars = base.mark_rule(color=_GRAY, strokeWidth=10 if few else 2, opacity=0.7, aria=False)
    layers.append(bars.encode(y="worst_case:Q", y2="best_case:Q"))
    layers.append(base.mark_circle(color=_BLUE, size=70 if few else 12, opacity=1).encode(y="score:Q"))
    if marks:
        layers.append(_marks(trend, places, few))
    # A wide, unseen column over each run takes the pointer, since a dot is hard to hit.
    target = base.mark_rule(strokeWidth=24 if few else 3, opacity=0).encode(tooltip=_TOOLTIP)
    if selection:
        target = target.add_params(alt.selection_point(selection, fields=["Run"], toggle=False))
    return alt.LayerChart(data=rows, layer=[*layers, target], height=_HEIGHT)


def no_results(trend: Trend) -> alt.Chart:
    y = alt.Y("no_results:Q", title="No results", axis=alt.Axis(format="~%", tickCount=3))
    point = {"color": _GRAY} if len(trend.points) <= _MANY else False
    line = alt.Chart(_rows(trend), height=130).mark_line(color=_GRAY, point=point)
    chart: alt.Chart = line.encode(x=_dates(trend), y=y, tooltip=_TOOLTIP)
    return chart


def _marks(trend: Trend, places: dict[str, float], few: bool) -> alt.Chart:
    rows = pd.DataFrame(
        {"date": point.date.isoformat(), "mark": mark, "place": places[mark]}
        for point in trend.points
        for mark in point.changes
    )
    shapes = alt.Scale(domain=list(places), range=[_SHAPES[mark] for mark in places])
    chart: alt.Chart = (
        alt.Chart(rows)
        .mark_point(color=_GRAY, filled=True, opacity=1, size=70 if few else 30)
        .encode(
            x=_dates(trend),
            y="place:Q",
            shape=alt.Shape(
                "mark:N",
                scale=shapes,
                legend=alt.Legend(title=None, orient="top", columns=2 * (len(places) > 2)),
            ),
        )
    )
    return chart


def _dates(trend: Trend) -> alt.X:
    days = (trend.points[-1].date - trend.points[0].date).days
    axis = alt.Axis(
        format="%Y-%m-%d" if days > 2 else "%Y-%m-%d %H:%M",
        tickCount=min(max(days, 2), 6),
        grid=False,
        labelOverlap="greedy",
        labelSeparation=12,
    )
    return alt.X("date:T", title=None, scale=alt.Scale(type="utc", padding=20), axis=axis)


def _rows(trend: Trend) -> pd.DataFrame:
    scores, points = trend.scores, trend.points
    breaks = scores["score"].isna() | np.array(trend.breaks)
    has_score = scores["score"].notna()
    drawn = {
        **{name: scores[name] for name in ("score", "worst_case", "best_case", "no_results")},
        **{name: scores[name].where(has_score) for name in ("low", "high")},
        "date": [point.date.isoformat() for point in points],
        "stretch": breaks.cumsum(),
    }
    told = {
        "Run": scores["run"],
        "Score": [point.text for point in points],
        "95% interval": [span(point.interval) for point in points],
        "No results": [f"{point.no_results:.1%}" for point in points],
        "Changes": [", ".join(point.changes) or "none" for point in points],
    }
    return pd.DataFrame(drawn | told)
