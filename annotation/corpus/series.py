"""A series: one retriever's runs over time."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from annotation.corpus.runs import Run
from annotation.errors import NotFoundError

_CURRENT = 2
"""The newest run, and the one with which it is compared."""


def by_name(runs: Iterable[Run]) -> dict[str, tuple[Run, ...]]:
    """Each series' runs, oldest first. Those of one moment keep the order in which they are given."""
    found = defaultdict(list)
    for run in runs:
        if run.series is not None:
            found[run.series].append(run)
    return {name: tuple(sorted(own, key=lambda run: run.made_at)) for name, own in found.items()}


def in_order(runs: Sequence[Run]) -> tuple[Run, ...]:
    """The same, but the runs of each series take their places in order of date."""
    by_date = {name: iter(own) for name, own in by_name(runs).items()}
    return tuple(run if run.series is None else next(by_date[run.series]) for run in runs)


def named(series: Mapping[str, tuple[Run, ...]], name: str) -> tuple[Run, ...]:
    if name not in series:
        raise NotFoundError(
            f'There is no series "{name}" in this project. Its series are: {", ".join(series) or "none"}.'
        )
    return series[name]


def before_newest(own: Sequence[Run]) -> Run:
    """A run that found nothing at all is passed over, or any run after an outage would pass. Of a single run, that."""
    return next((run for run in reversed(own[:-1]) if run.rows), own[-2:][0])


def held(own: Sequence[Run]) -> Run | None:
    """The baseline of a series' last check, if that ended for want of labels or was of its newest run."""
    last = next((run for run in reversed(own) if run.check_outcome), None)
    if last is None or (last != own[-1] and last.check_outcome != "labels needed"):
        return None
    return next((run for run in own[:-1] if run.name == last.checked_against), None)


def past(runs: Iterable[Run]) -> set[str]:
    """The names of those that are neither among the newest two of their series, nor a baseline for its newest."""
    found: set[str] = set()
    for own in by_name(runs).values():
        kept = held(own), before_newest(own)
        found.update(run.name for run in own[:-_CURRENT] if not (run.is_baseline or run in kept))
    return found


def listed(series: Mapping[str, Sequence[Run]]) -> pl.DataFrame:
    rows = [
        (name, run.name, run.made_at, len(run.no_results), *(run.latency or (None, None)), run.is_baseline)
        for name, own in series.items()
        for run in own
    ]
    schema = pl.Schema(
        {
            "series": pl.String,
            "run": pl.String,
            "date": pl.Int64,
            "no_results": pl.Int64,
            "median_ms": pl.Float64,
            "p95_ms": pl.Float64,
            "baseline": pl.Boolean,
        }
    )
    return pl.DataFrame(rows, schema, orient="row").cast({"date": pl.Datetime("ms", "UTC")})
