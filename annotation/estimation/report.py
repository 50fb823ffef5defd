"""A forecast as tables, a verdict and the sentences that go with them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtrit

from annotation.arrays import Floats, Ints
from annotation.estimation.forecast import deviation_of_differences
from annotation.estimation.outlook import ENOUGH, Outlook
from annotation.metrics.measures import Measure
from annotation.metrics.study import Study
from annotation.metrics.verdict import decide
from annotation.reports.base import Report
from annotation.reports.notebook import Block
from annotation.reports.text_table import TextTable
from annotation.wording import counted, quoted

Names = NDArray[np.object_]

Z = 1.96
_MOST_RUNS = 40
"""Of more runs, only the leader is compared with the others."""

BETTER, TOO_CLOSE, OPEN = "better", "too close", "open"


@dataclass(frozen=True, eq=False)
class Estimate(Report):
    """What the fully judged pool would give. `low` to `high` is a 95% interval for that; NaN until there is one."""

    measure: str
    scores: pd.DataFrame
    """run, estimate, low, high; best first.
    Runs whose tops will not be judged follow, with a range and no estimate."""
    differences: pd.DataFrame
    """run, other, estimate, low, high for run − other, once for each two runs. `queries_low` and `queries_high`
    also allow for these being only some queries. `verdict` is `better`, `too close` (only more queries could
    tell) or `open` (more labels may)."""
    best: tuple[str, ...] | None
    """The leader and the runs that it does not beat, once more labels will not change them."""
    queries: int
    pairs: int
    judged: int
    exact: bool
    has_intervals: bool
    model: str | None = None
    """Whose labels helped."""
    notes: tuple[str, ...] = ()
    weighted_verdicts: bool = False
    """The verdicts go by the queries' weights. The estimates never do."""

    @classmethod
    def of(cls, outlook: Outlook, measure: Measure, study: Study | None = None, **more: Any) -> "Estimate":
        """The verdicts are those of the study. Without one, all are open."""
        pool, checked, names = outlook.pool, outlook.has_intervals, np.array(outlook.runs, object)
        means = outlook.future.means * pool.queries / outlook.queries
        is_unknown = np.isin(names, list(outlook.out_of_reach)) | (not (pool.finished or pool.evidence.any()))
        means[:, is_unknown] = np.nan
        order = np.argsort(-means.mean(axis=0), kind="stable")
        verdicts = _verdicts(study, measure, names[order[0]]) if study and checked else {}
        # A run with no estimate may be known to beat the leader all the same.
        order = order[
            np.argsort(
                [verdicts.get((run, names[order[0]])) != BETTER for run in names[order]], kind="stable"
            )
        ]
        if study and study.is_uneven:  # The verdicts are weighted and the estimates are not.
            beaten = Counter(other for (_, other), verdict in verdicts.items() if verdict == BETTER)
            order = order[np.argsort([beaten[run] for run in names[order]], kind="stable")]
        columns = _interval(means.mean(axis=0)[order], means.std(axis=0)[order], checked, lowest=0)
        scores = pd.DataFrame({"run": names[order]} | columns)
        for run, ends in outlook.out_of_reach.items():
            scores.loc[scores["run"] == run, ["low", "high"]] = ends
        differences = _differences(outlook, means, names, order)
        pairs = zip(differences["run"], differences["other"], strict=True)
        differences["verdict"] = pd.Series([verdicts.get(pair, OPEN) for pair in pairs], dtype="str")
        return cls(
            measure=measure.name,
            scores=scores,
            differences=differences,
            best=_best(differences[: len(names) - 1]),
            queries=outlook.queries,
            pairs=len(pool.completion),
            judged=int(np.count_nonzero(pool.completion)),
            exact=pool.finished and not outlook.out_of_reach,
            has_intervals=checked,
            weighted_verdicts=bool(study and study.is_uneven),
            **more,
        )

    @property
    def settled(self) -> bool:
        """More labels will not change the verdict."""
        return self.best is not None

    def sentence(self) -> str:
        """The verdict, or why there is none yet."""
        if not self.has_intervals:
            return (
                "There are too few labels to say how sure an estimate is. "
                f"Intervals appear once {ENOUGH:.0%} of the runs' top pairs are judged, with some of those that "
                "only one run finds."
            )
        if self.best is None and len(unseen := self.scores["run"][self.scores["estimate"].isna()]):
            return (
                f"There is no verdict until the top of {quoted(unseen, 5)} can be judged. Pool it, import its "
                "texts, or decide in review what could not be judged."
            )
        measure, plain = (
            (f"weighted {self.measure}", ", unweighted") if self.weighted_verdicts else (self.measure, "")
        )
        if len(self.scores) == 1:
            run, estimate, low, high = self.scores.iloc[0]
            doubt = "" if self.exact else f" ({low:.3f} to {high:.3f})"
            return f"On the fully judged pool, {quoted([run])} has an {self.measure} of {estimate:.3f}{doubt}{plain}."
        if self.best is None:
            return f"{quoted(self.scores['run'][:1])} is ahead so far{plain}. More labels may still change the verdict."
        lead = "The pool is fully judged" if self.exact else "More labels will not change the verdict"
        if len(self.best) == 1:
            others = quoted(self.scores["run"][1:]) if len(self.scores) == 2 else "the other runs"
            return f"{lead}: {quoted(self.best)} is better than {others} on {measure}."
        tied = (
            " and ".join(quoted([run]) for run in self.best) if len(self.best) == 2 else quoted(self.best, 5)
        )
        return (
            f"{lead}: {counted(self.queries, 'query')} cannot tell {tied} apart on {measure}. "
            "That would take more queries."
        )

    def basis(self) -> str:
        helped = f", with the labels of the model {quoted([self.model])} as hints" if self.model else ""
        return f"From {self.judged:,} of {counted(self.pairs, 'pair')} on {counted(self.queries, 'query')}{helped}."

    def tables(self) -> list[TextTable]:
        """As text: the scores, and the leader's differences from the other runs if there are any."""
        scores, gaps = self.scores, self.differences[: len(self.scores) - 1]
        by_run: dict[str, Iterable[str]] = {
            "Run": scores["run"],
            self.measure: _figures(scores["estimate"], ".4f"),
            "Full pool (95%)": _spans(scores["low"], scores["high"], ".4f"),
        }
        by_gap: dict[str, Iterable[str]] = {
            "Runs": [f"{run} − {other}" for run, other in zip(gaps["run"], gaps["other"], strict=True)],
            "Difference": _figures(gaps["estimate"], "+.4f"),
            "Full pool (95%)": _spans(gaps["low"], gaps["high"], "+.4f"),
            "Other queries too (95%)": _spans(gaps["queries_low"], gaps["queries_high"], "+.4f"),
            "Verdict": gaps["verdict"],
        }
        tables = (
            TextTable([*cells], [*map(list, zip(*cells.values(), strict=True))]) for cells in (by_run, by_gap)
        )
        return [table for table in tables if table.rows]

    def reading(self) -> str:
        """How to read `tables`."""
        first = (
            '"Full pool" allows for the pairs that are not judged yet, and shrinks to nothing as they are.'
        )
        second = ' "Other queries too" also allows for these being only some queries. '
        second += 'The verdict is stricter than either: it is "open" until more labels could not change it.'
        return first + second * (len(self.scores) > 1)

    def copy(self) -> "Estimate":
        return replace(self, scores=self.scores.copy(), differences=self.differences.copy())

    def _blocks(self) -> Iterator[Block]:
        yield from (self.sentence(), self.basis())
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


def _interval(middle: Floats, deviation: Floats, shown: bool, lowest: float) -> dict[str, Floats]:
    half = Z * deviation if shown else np.nan
    return {
        "estimate": middle,
        "low": (middle - half).clip(lowest, 1),
        "high": (middle + half).clip(lowest, 1),
    }


def _differences(outlook: Outlook, means: Floats, names: Names, order: Ints) -> pd.DataFrame:
    run, other = (order[places] for places in np.triu_indices(len(order), 1))
    middle, deviation = means.mean(axis=0), deviation_of_differences(means)[run, other]
    columns = _interval(middle[run] - middle[other], deviation, outlook.has_intervals, lowest=-1)
    query_errors = outlook.future.query_errors[run, other] * outlook.pool.queries / outlook.queries
    half = np.hypot(deviation, query_errors) * (
        stdtrit(outlook.queries - 1, 0.975) if outlook.has_intervals else np.nan
    )
    return pd.DataFrame({"run": names[run], "other": names[other]} | columns).assign(
        queries_low=(columns["estimate"] - half).clip(-1, 1),
        queries_high=(columns["estimate"] + half).clip(-1, 1),
    )


def _verdicts(study: Study, measure: Measure, leader: str) -> dict[tuple[str, str], str]:
    """For each run and other that have one: a comparison's, with the one that was imported first as the baseline."""
    runs = list(study.runs)
    found: dict[tuple[str, str], str] = {}
    for baseline in runs[:-1] if len(runs) <= _MOST_RUNS else [leader]:
        contests = study.contests(measure, baseline)
        alone = [{run: contests.pop(run)} for run in [*contests] if study.is_tested_alone(run, baseline)]
        for run, verdict in (each for family in (contests, *alone) for each in decide(family).items()):
            if (run, baseline) not in found:
                found[run, baseline] = {"better": BETTER, "not significant": TOO_CLOSE}.get(verdict, OPEN)
                found[baseline, run] = {"worse": BETTER, "not significant": TOO_CLOSE}.get(verdict, OPEN)
    return found


def _best(leads: pd.DataFrame) -> tuple[str, ...] | None:
    """From the leader's differences."""
    if leads.empty or (leads["verdict"] == OPEN).any():
        return None
    return leads["run"].iloc[0], *leads["other"][leads["verdict"] == TOO_CLOSE]


def _figures(values: Iterable[float], spec: str) -> list[str]:
    return ["none" if np.isnan(value) else format(value, spec) for value in values]


def _spans(lows: Iterable[float], highs: Iterable[float], spec: str) -> list[str]:
    return [
        "none" if np.isnan(low) else f"{low:{spec}} to {high:{spec}}"
        for low, high in zip(lows, highs, strict=True)
    ]
