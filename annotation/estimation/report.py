"""A forecast as tables, a verdict and the sentences that go with them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from annotation.arrays import Floats, Ints
from annotation.estimation import pace, window
from annotation.estimation.outlook import ENOUGH_OF_POOL, Outlook
from annotation.estimation.verdicts import Verdicts
from annotation.metrics.measures import Measure
from annotation.reports.base import Report
from annotation.reports.figures import decimals, span, style_for
from annotation.reports.notebook import Block
from annotation.reports.text_table import TextTable
from annotation.wording import counted, listed, quoted

_NAMES = {"better": "better", "not significant": "too close", "equivalent": "too close"}


@dataclass(frozen=True)
class WorkToGo:
    """About how much more judging a verdict needs."""

    labels: int
    """As likely more as fewer."""
    labels_at_least: int
    labels_at_most: int
    """The 10th and 90th percentiles of a simulation. In replays, the outcome is outside them more often."""
    minutes: int
    """For `labels`, of all judges together."""
    seconds_per_label: float | None
    """The team's pace, if it is known."""

    @classmethod
    def of(cls, quantiles: Floats, seconds: float | None) -> "WorkToGo":
        least, labels, most = map(pace.roughly, quantiles)
        seconds = seconds and round(seconds, 1)
        return cls(labels, least, most, pace.minutes_for(labels, seconds), seconds)

    def sentence(self) -> str:
        time = pace.time_for(self.labels, self.seconds_per_label)
        return f"The verdict needs about {counted(self.labels, 'more label')}: {time}.{self.doubt}"

    @property
    def doubt(self) -> str:
        """To follow a sentence that gives `labels`."""
        ends = (
            f" This is a rough guess. It may be {self.labels_at_least:,} to {self.labels_at_most:,} labels."
        )
        return ends * (self.labels_at_most > self.labels_at_least)


@dataclass(frozen=True, eq=False)
class Estimate(Report):
    """What the fully judged pool would give. `low` to `high` is a 95% interval for that; NaN until there is one."""

    measure: str
    scores: pd.DataFrame
    """run, estimate, low, high; best first.
    Runs whose tops will not be judged follow, with a range and no estimate."""
    differences: pd.DataFrame
    """run, other, estimate, low, high for run − other, once for each two runs. `queries_low` and `queries_high`
    also allow for these being only some queries. `verdict` is `better`, `too close` or `open` (more labels may
    tell). `within_margin` says that the difference is too small to matter."""
    queries: int
    pairs: int
    judged: int
    exact: bool
    has_intervals: bool
    """For the differences. Those for the scores may come later."""
    margin: float
    best: tuple[str, ...] | None = None
    """The leader and the runs that it does not beat, once the verdict is in."""
    to_go: WorkToGo | None = None
    """Until then, under the orders that work for a verdict."""
    model: str | None = None
    """Whose labels helped."""
    scorer: str | None = None
    """Whose scores helped."""
    notes: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, outlook: Outlook, ranked: Sequence[str], verdicts: Verdicts | None = None, **more: Any
    ) -> "Estimate":
        pool, order = outlook.pool, np.array([outlook.runs.index(run) for run in ranked])
        shown = outlook.has_score_intervals
        columns = _interval(
            outlook.means[order],
            outlook.future.deviations[order] * (_deviations(outlook) if shown else np.nan),
            0,
        )
        scores = pd.DataFrame({"run": ranked} | columns)
        for run, ends in outlook.out_of_reach.items():
            scores.loc[scores["run"] == run, ["low", "high"]] = ends
        return cls(
            measure=pool.measure.name,
            scores=scores,
            differences=_differences(outlook, order, verdicts or {}),
            queries=pool.queries,
            pairs=len(pool.completion),
            judged=int(np.count_nonzero(pool.completion)),
            exact=pool.finished and not outlook.out_of_reach,
            has_intervals=outlook.has_intervals,
            margin=outlook.margin,
            **more,
        )

    @property
    def settled(self) -> bool:
        """The verdict is in, and judging can stop."""
        return self.best is not None

    @property
    def title(self) -> str:
        """The name of the measure's mean, such as MRR@10."""
        return Measure.parse(self.measure).mean_name

    def sentence(self) -> str:
        """The verdict, or why there is none yet."""
        if not self.has_intervals:
            takes = (
                f' An estimate needs {window.ENOUGH} labels under the judging order "estimate" or "first-hit", '
                f"or else labels for {ENOUGH_OF_POOL:.0%} of the runs' top results."
            )
            takes += " Carried and gold labels do not count." * (self.judged >= ENOUGH_OF_POOL * self.pairs)
            return f"There are too few labels for an estimate so far.{takes * (self.to_go is None)}"
        if self.best is None and len(unseen := self.scores["run"][self.scores["estimate"].isna()]):
            return (
                f"There is no verdict until the top results of {quoted(unseen, 5)} can be judged. Pool the run, "
                "import the missing texts, or review the pairs that could not be judged."
            )
        if len(self.scores) == 1:
            run, estimate, low, high = self.scores.iloc[0]
            if self.exact:
                return f"{quoted([run])} has an {self.title} of {estimate:.2f}."
            if np.isnan(low):
                return f"There are too few labels to say how sure the {self.title} of {quoted([run])} is."
            return f"{quoted([run])} has an {self.title} of about {estimate:.2f} ({low:.2f} to {high:.2f})."
        if self.best is None:
            return f"No verdict yet. {quoted(self.scores['run'][:1])} is ahead on {self.title} so far."
        return self._verdict(self.best)

    def _verdict(self, best: tuple[str, ...]) -> str:
        leads, small = (
            self.differences[: len(self.scores) - 1],
            f"{self.margin:g}, which is too small to matter",
        )
        if len(best) == 1:
            others = quoted(self.scores["run"][1:]) if len(self.scores) == 2 else "the other runs"
            aside = f" Its lead is less than {small}." * bool(leads["within_margin"].all())
            return f"{quoted(best)} is better than {others} on {self.title}, for queries like these.{aside}"
        tied = listed([quoted([run]) for run in best])
        rest = f" {quoted(best[:1])} is better than the other runs." * (len(best) < len(self.scores))
        if leads["within_margin"][leads["other"].isin(best)].all():
            return f"{tied} differ on {self.title} by less than {small}.{rest}"
        queries = "One query" if self.queries == 1 else f"These {self.queries:,} queries"
        judged = "although all pairs are judged" if self.exact else "even if all pairs are judged"
        return (
            f"{queries} cannot show a difference between {tied} on {self.title}, {judged}. "
            f"You would need more queries.{rest}"
        )

    def lead(self) -> str:
        """How far the leader is ahead of the next run, if that is known."""
        if len(self.scores) < 2 or np.isnan((gap := self.differences.iloc[0])["queries_low"]):
            return ""
        interval = gap["queries_low"], gap["queries_high"]
        style = style_for(interval, "+")
        other, ends = quoted([gap["other"]]), span(interval, style)
        return f"The lead over {other} is about {gap['estimate']:{style}} (95% interval: {ends})."

    def basis(self) -> str:
        hints = (
            f", with hints from {quoted(names)}"
            if (names := [*filter(None, (self.model, self.scorer))])
            else ""
        )
        pairs, queries = counted(self.pairs, "pair"), counted(self.queries, "query")
        return f"This is based on {self.judged:,} of {pairs} and {queries}{hints}."

    def tables(self) -> list[TextTable]:
        """As text: the scores, and the leader's differences from the other runs if there are any."""
        scores, gaps = self.scores, self.differences[: len(self.scores) - 1]
        ends = gaps[["queries_low", "queries_high"]] if len(gaps) else scores[["low", "high"]]
        style = f"z.{decimals(*ends.to_numpy().tolist())}f"
        by_run: dict[str, Iterable[str]] = {
            "Run": scores["run"],
            self.title: _figures(scores["estimate"], style),
            "95% interval, these queries": _spans(scores["low"], scores["high"], style),
        }
        by_gap: dict[str, Iterable[str]] = {
            "Runs": [f"{run} − {other}" for run, other in zip(gaps["run"], gaps["other"], strict=True)],
            "Difference": _figures(gaps["estimate"], f"+{style}"),
            "95% interval, these queries": _spans(gaps["low"], gaps["high"], f"+{style}"),
            "95% interval, similar queries": _spans(gaps["queries_low"], gaps["queries_high"], f"+{style}"),
            "Verdict": gaps["verdict"] + np.where(gaps["within_margin"], f", within {self.margin:g}", ""),
        }
        if self.exact:
            del by_run["95% interval, these queries"], by_gap["95% interval, these queries"]
        tables = (
            TextTable([*cells], [*map(list, zip(*cells.values(), strict=True))]) for cells in (by_run, by_gap)
        )
        return [table for table in tables if table.rows]

    def reading(self) -> str:
        """How to read `tables`."""
        if self.exact:
            return "All pairs are judged, so these are the scores themselves."
        first = 'The interval for "these queries" covers the unjudged pairs. It closes as they are judged.'
        second = ' The one for "similar queries" also covers the chance in the choice of queries. '
        second += (
            "The verdict uses a stricter test than either, because it is tested again as labels come in."
        )
        return first + second * (len(self.scores) > 1)

    def copy(self) -> "Estimate":
        return replace(self, scores=self.scores.copy(), differences=self.differences.copy())

    def _blocks(self) -> Iterator[Block]:
        yield from (self.sentence(), self.basis(), *([self.to_go.sentence()] if self.to_go else ()))
        if self.has_intervals:
            yield from self.tables()
            yield self.reading()
        yield from self.notes

    def _json(self) -> object:
        tables = {
            "scores": self.scores.to_dict("records"),
            "differences": self.differences.to_dict("records"),
        }
        return vars(self) | tables | {"settled": self.settled, "verdict": self.sentence()}


def estimates_over_time(history: Sequence[Estimate], rivals: int) -> pd.DataFrame:
    """judged, name, estimate, low, high: the last leader's gap to its nearest rivals, or a lone run's score."""
    leader, *others = history[-1].scores["run"][: rivals + 1]
    rows = []
    for then in history:
        if not others:
            rows.append((then.judged, *then.scores.iloc[0]))
        gaps = {}
        for run, other, estimate, low, high, *_ in then.differences.itertuples(index=False):
            gaps[run, other], gaps[other, run] = (estimate, low, high), (-estimate, -high, -low)
        rows += [(then.judged, f"{leader} − {other}", *gaps[leader, other]) for other in others]
    return pd.DataFrame(rows, columns=["judged", "name", "estimate", "low", "high"])


def _deviations(outlook: Outlook) -> float:
    """How many make a 95% interval. It is Student's t, as their size is learned from the queries seen so far."""
    return float(stdtrit(max(outlook.future.queries - 1, 1), 0.975))


def _interval(middle: Floats, half: Floats, lowest: float) -> dict[str, Floats]:
    return {
        "estimate": middle,
        "low": (middle - half).clip(lowest, 1),
        "high": (middle + half).clip(lowest, 1),
    }


def _differences(outlook: Outlook, order: Ints, verdicts: Verdicts) -> pd.DataFrame:
    at = run, other = tuple(order[places] for places in np.triu_indices(len(order), 1))
    future, names, shown = (
        outlook.future,
        np.array(outlook.runs, object),
        1 if outlook.has_intervals else np.nan,
    )
    gap, deviation = outlook.means[run] - outlook.means[other], future.gap_deviations[at] * shown
    wider = _interval(gap, np.hypot(deviation, future.query_errors[at]) * _deviations(outlook), -1)
    found = pd.Series(
        [verdicts.get(pair, "undecided") for pair in zip(names[run], names[other], strict=True)], dtype="str"
    )
    is_small = (found != "undecided") & (np.maximum(-wider["low"], wider["high"]) < outlook.margin)
    return pd.DataFrame(
        {"run": names[run], "other": names[other]} | _interval(gap, _deviations(outlook) * deviation, -1)
    ).assign(
        queries_low=wider["low"],
        queries_high=wider["high"],
        verdict=found.map(_NAMES).fillna("open").astype("str"),
        within_margin=is_small | (found == "equivalent"),
    )


def _figures(values: Iterable[float], spec: str) -> list[str]:
    return ["none" if np.isnan(value) else format(value, spec) for value in values]


def _spans(lows: Iterable[float], highs: Iterable[float], spec: str) -> list[str]:
    return [
        "none" if np.isnan(low) else f"{low:{spec}} to {high:{spec}}"
        for low, high in zip(lows, highs, strict=True)
    ]
