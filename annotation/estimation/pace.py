"""How long labels take this team."""

import numpy as np
import polars as pl

from annotation import clock
from annotation.qrels.labels import ProjectLabels
from annotation.wording import counted

USUAL_SECONDS = 20
"""For a label, until the team's own pace is known."""
_RECENT_LABELS, _FEWEST_TIMED = 500, 10
"""The team's pace is taken from its last labels, once so many have a time."""
_MOST_MINUTES = 120


def seconds_per_label(labels: ProjectLabels) -> float | None:
    timed = labels.graded.filter(pl.col("spent_ms") > 0)
    times = timed.top_k(_RECENT_LABELS, by="made_at")["spent_ms"].to_numpy()
    if len(times) < _FEWEST_TIMED:
        return None
    # The mean is what adds up to minutes. The longest tenth may hold a judge's breaks.
    return float(times.clip(max=np.quantile(times, 0.9)).mean() / clock.SECOND)


def minutes_for(labels: int, seconds: float | None) -> int:
    """Of all judges together."""
    return roughly(labels * (seconds or USUAL_SECONDS) / 60)


def time_for(labels: int, seconds: float | None) -> str:
    """`40 minutes of judging, if a label takes 20 seconds`."""
    minutes = minutes_for(labels, seconds)
    time = counted(minutes, "minute") if minutes <= _MOST_MINUTES else counted(roughly(minutes / 60), "hour")
    if seconds:
        return f"{time} of judging, at this team's {round(seconds, 1):g} seconds per label"
    return f"{time} of judging, if a label takes {USUAL_SECONDS} seconds"


def roughly(count: float) -> int:
    """To two figures, and at least 1."""
    return max(round(float(f"{count:.2g}")), 1)
