"""Where a trend's marks stand in its chart, in per cent of the width and the height.

The template draws them as SVG. In per cent the chart fits any page, and its text keeps its size.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor
from typing import NamedTuple

from annotation.metrics.measures import Measure
from annotation.metrics.series.trend import Trend, TrendPoint

_MARGIN = 3
_STEPS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2)
_MOST_STEPS = 6
_MANY = 60


class PlotPoint(NamedTuple):
    x: float
    y: float | None
    """None for a range."""
    ends: tuple[float, float] | None
    """Of its interval or its range."""
    point: TrendPoint


@dataclass(frozen=True)
class Plot:
    points: list[PlotPoint]
    stretches: list[list[PlotPoint]]
    """The points that a line may join."""
    levels: list[tuple[float, str]]
    dates: list[tuple[float, str]]
    """The first, the last, and one near the middle if there is one."""
    marks: dict[str, list[float]]
    """For each kind of change, where it happened."""

    @property
    def is_dense(self) -> bool:
        return len(self.points) > _MANY

    @classmethod
    def of(cls, trend: Trend) -> "Plot | None":
        """None if no run has a score or a range."""
        ends = [point.range or point.interval for point in trend.points]
        values = [
            value for point, own in zip(trend.points, ends, strict=True) for value in own or [point.score]
        ]
        if not (known := [value for value in values if value is not None]):
            return None
        levels = _levels(min(known), max(known))

        def y(value: float) -> float:
            return round(100 * (levels[-1] - value) / (levels[-1] - levels[0]), 2)

        points = [
            PlotPoint(
                x, None if point.score is None else y(point.score), own and (y(own[0]), y(own[1])), point
            )
            for x, point, own in zip(_places(trend.points), trend.points, ends, strict=True)
        ]
        marks: dict[str, list[float]] = {}
        for each in points:
            for change in each.point.changes:
                marks.setdefault(change, []).append(each.x)
        digits = 3 if levels[1] - levels[0] < 0.009 else 2
        return cls(
            points,
            list(_stretches(points, across_chunkings=Measure.parse(trend.measure).family.reads_text)),
            [(y(level), f"{level:.{digits}f}") for level in levels],
            _dates(points),
            marks,
        )


def _levels(low: float, high: float) -> list[float]:
    step = next((step for step in _STEPS if high - low <= step * (_MOST_STEPS - 1)), _STEPS[-1])
    first, last = floor(low / step + 1e-9), ceil(high / step - 1e-9)
    if first == last:
        first, last = (first - 1, last) if first else (0, 1)
    return [number * step for number in range(first, last + 1)]


def _places(points: Sequence[TrendPoint]) -> list[float]:
    """By date. Runs that all have one date stand at even distances."""
    times = [(point.date - points[0].date).total_seconds() for point in points]
    times = times if times[-1] else list(range(len(points)))
    return [round(_MARGIN + (100 - 2 * _MARGIN) * time / (times[-1] or 1), 2) for time in times]


def _stretches(points: list[PlotPoint], across_chunkings: bool) -> Iterator[list[PlotPoint]]:
    stretch: list[PlotPoint] = []
    for each in points:
        if each.y is None or (each.point.new_chunking and not across_chunkings):
            yield stretch
            stretch = []
        if each.y is not None:
            stretch.append(each)
    yield stretch


def _dates(points: list[PlotPoint]) -> list[tuple[float, str]]:
    middle = min(points, key=lambda each: abs(each.x - 50))
    shown = [points[0], *[middle] * (abs(middle.x - 50) < 5), *points[1:][-1:]]
    return [(each.x, f"{each.point.date:%Y-%m-%d}") for each in shown]
