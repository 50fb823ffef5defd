"""How an import's runs join a series, and which of its older runs then stop filling the queue."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, time
from itertools import count

from annotation import clock
from annotation.corpus import series
from annotation.corpus.contents import Contents
from annotation.corpus.runs import Latency, Run
from annotation.errors import InputError
from annotation.formats.bundle import Bundle
from annotation.formats.request import Date
from annotation.settings import MAX_NAME, clean_name

_DATE = re.compile(r"(?<!\d)\d{4}-\d\d-\d\d(?!\d)")
_LONGEST_SUFFIX = len("-2026-12-31-9999")


@dataclass(frozen=True)
class SeriesRequest:
    name: str
    when: date | None = None
    """A day or a moment. None: the date in the run's name, or else now."""
    latency: Latency | None = None
    is_pull: bool = False
    """The bundle's one run is named after the series and the day."""

    @classmethod
    def of(cls, name: str, when: Date | None, *, is_pull: bool = False) -> "SeriesRequest":
        name = clean_name(name, "series")
        if len(name) > MAX_NAME - _LONGEST_SUFFIX:
            raise InputError(
                f"The name of a series may have at most {MAX_NAME - _LONGEST_SUFFIX} characters."
            )
        return cls(name, None if when is None else _parsed(when), is_pull=is_pull)

    def with_run_named(self, contents: Contents, bundle: Bundle) -> Bundle:
        if not self.is_pull:
            return bundle
        made_at = self._made_at(contents, self.when)
        first = f"{self.name}-{datetime.fromtimestamp(made_at // clock.SECOND, UTC):%Y-%m-%d}"
        taken = {run.name for run in contents.runs}
        names = (first if number == 1 else f"{first}-{number}" for number in count(1))
        name = next(each for each in names if each not in taken)
        (ranking,), (asked,) = bundle.runs.values(), bundle.asked.values()
        return replace(bundle, runs={name: ranking}, asked={name: asked})

    def columns(self, contents: Contents, name: str, same: Run | None) -> dict[str, object]:
        """For the row of a run that joins. `same` is the stored run, if its content has not changed."""
        when = self.when if self.is_pull else self.when or _date_in(name)
        made_at = self._made_at(contents, when)
        if same and (
            when is None or (type(when) is date and made_at // clock.DAY == same.made_at // clock.DAY)
        ):
            made_at = same.made_at
        median, p95 = self.latency or (same and same.latency) or (None, None)
        return {"series": self.name, "made_at": made_at, "latency_median": median, "latency_p95": p95}

    def _made_at(self, contents: Contents, when: date | None) -> int:
        if when is None:
            return clock.now()
        if isinstance(when, datetime):
            return int(when.replace(tzinfo=when.tzinfo or UTC).timestamp() * clock.SECOND)
        # A run that has only a day comes after those that the series has for that day.
        midnight = self._made_at(contents, datetime.combine(when, time()))
        others = (run.made_at for run in contents.series.get(self.name, ()))
        return max((each for each in others if 0 <= each - midnight < clock.DAY), default=midnight)


def new_depths(before: Sequence[Run], after: Sequence[Run]) -> Iterator[tuple[str, int]]:
    """In a series that gains or loses a run, the past ones are only scored. One that is current again is pooled."""
    were_past, are_past = series.past(before), series.past(after)
    earlier = series.by_name(before)
    for name, own in series.by_name(after).items():
        had = earlier.get(name, ())
        if _dates(own) == _dates(had):
            continue
        for run in own:
            if run.name in are_past:
                yield run.name, 0
            elif run.name in were_past and had and not run.depth:
                yield run.name, had[-1].depth


def _dates(runs: Sequence[Run]) -> Mapping[str, int]:
    return {run.name: run.made_at for run in runs}


def _parsed(when: Date) -> date:
    if isinstance(when, date):
        return when
    for kind in (date, datetime):
        with suppress(ValueError):
            return kind.fromisoformat(str(when).strip())
    raise InputError(f'"{when}" is not a date such as 2026-03-31, or a time such as 2026-03-31T18:00.')


def _date_in(name: str) -> date | None:
    for written in _DATE.findall(name):
        with suppress(ValueError):
            return date.fromisoformat(written)
    return None
