"""The one verdict on two runs. Every page, command and report takes it from `decide`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, TypeVar

import numpy as np

from annotation.arrays import Flags, Floats
from annotation.metrics import significance
from annotation.metrics.bounds import Bounds
from annotation.metrics.prospect import Prospect
from annotation.metrics.significance import ALPHA
from annotation.metrics.weighting import Weights, relative, weighted

Verdict = Literal["better", "worse", "not significant", "equivalent", "undecided"]
REVERSED: dict[Verdict, Verdict] = {"better": "worse", "worse": "better"}
"""The baseline's verdict against the run, where that is another."""
Key = TypeVar("Key")


@dataclass(frozen=True, eq=False)
class Contest:
    """Run − baseline, on each query that both were asked."""

    now: Floats
    """With every unjudged passage taken as irrelevant."""
    bounds: Bounds
    forecast: Callable[[], Prospect | None] = lambda: None
    """What a sample of the labels says, if they are one. It may be slow."""
    doubtful: Floats | None = None
    """What `now` may be in truth, where even complete labels leave a doubt. A lead must hold on both."""
    weights: Weights = None
    """With them, a lead must pass both the randomisation test on w·d and `significance.backing_p`."""

    def of_queries(self, queries: Flags) -> "Contest":
        doubtful = None if self.doubtful is None else self.doubtful[queries]
        bounds, weights = self.bounds.of_queries(queries), relative(self.weights, queries)
        return Contest(self.now[queries], bounds, doubtful=doubtful, weights=weights)

    @cached_property
    def tested(self) -> Floats:
        """The weighted differences between `now` and `doubtful` whose sum is nearest to 0."""
        now = weighted(self.now, self.weights)
        if self.doubtful is None or not (shift := weighted(self.doubtful, self.weights) - now).sum():
            return now
        return np.asarray(now + shift * np.clip(-now.sum() / shift.sum(), 0, 1))

    @property
    def interval(self) -> significance.Interval | None:
        readings = (self.now,) if self.doubtful is None else (self.now, self.doubtful)
        ends = [
            end for each in readings for end in significance.difference_interval(each, self.weights) or ()
        ]
        return (min(ends), max(ends)) if ends else None

    @cached_property
    def p_now(self) -> float:
        p = significance.randomisation_test(self.tested)
        if self.weights is None:
            return p
        differences = self.tested / self.weights
        return max(p, significance.backing_p(differences, differences, self.weights)[1])

    @cached_property
    def p_range(self) -> tuple[float, float]:
        """The lowest and the highest p that more labels could lead to."""
        if (self.bounds.low == self.bounds.high).all():
            return self.p_now, self.p_now
        floors = (0.0, 0.0) if self.weights is None else significance.backing_p(*self._widest, self.weights)
        faintest = [x for low, high in self._leads if low.sum() > 0 for x in (_faintest_lead(low, high), low)]
        lowest, highest = min(_lowest_p(*lead) for lead in self._leads), max(map(_p, faintest), default=1)
        return max(lowest, floors[0]), max(highest, floors[1])

    @property
    def can_fall_behind(self) -> bool:
        """Whether more labels could make the verdict `worse`, where this is the only contest."""
        return max(self.p_range[0], _lowest_p(*self._leads[1])) < ALPHA

    @property
    def _widest(self) -> Bounds:
        if self.doubtful is None:
            return self.bounds
        return Bounds(np.minimum(self.bounds.low, self.doubtful), np.maximum(self.bounds.high, self.doubtful))

    @property
    def _leads(self) -> tuple[Bounds, Bounds]:
        """The weighted bounds on the run's lead, and on the baseline's."""
        least, most = (weighted(end, self.weights) for end in self._widest)
        return Bounds(least, most), Bounds(-most, -least)


def decide(contests: Mapping[Key, Contest], *, early: bool = True) -> dict[Key, Verdict]:
    """For each run against one baseline, or each in each segment: a randomisation test with Holm's correction.

    It is `undecided` unless the test comes out the same for any labels that may follow. An `early` verdict comes
    from a sample instead, and only that can be `equivalent`: closer than the project's margin.
    """
    if not contests:
        return {}
    lowest, highest = np.array([contest.p_range for contest in contests.values()]).T
    ahead = [weighted(contest.bounds.low, contest.weights).sum() > 0 for contest in contests.values()]
    verdicts = _tested(lowest, highest, ahead)
    if early and "undecided" in verdicts:
        prospects = {run: found for run, each in enumerate(contests.values()) if (found := each.forecast())}
        for run, prospect in prospects.items():
            # No forecast may leave what the labels allow.
            ahead[run] = ahead[run] if highest[run] < 1 else bool(prospect.gap > 0)
            lowest[run], highest[run] = np.clip(
                [prospect.lowest_p, prospect.highest_p], lowest[run], highest[run]
            )
        verdicts = _tested(lowest, highest, ahead)
        for run, prospect in prospects.items():
            if verdicts[run] == "undecided" and prospect.is_within_margin:
                verdicts[run] = "equivalent"
    return {
        run: verdict if len(contest.now) else "undecided"
        for (run, contest), verdict in zip(contests.items(), verdicts, strict=True)
    }


def _tested(lowest: Floats, highest: Floats, ahead: Sequence[bool]) -> list[Verdict]:
    """From the ends of each run's p, and whether the run is ahead."""
    return [
        _verdict_of(low, high, is_ahead)
        for low, high, is_ahead in zip(
            significance.holm(lowest), significance.holm(highest), ahead, strict=True
        )
    ]


def _verdict_of(lowest_p: float, highest_p: float, is_ahead: bool) -> Verdict:
    if highest_p < ALPHA:
        return "better" if is_ahead else "worse"
    return "not significant" if lowest_p >= ALPHA else "undecided"


def _p(differences: Floats) -> float:
    """Hoeffding's bound spares the test where no draw would come near."""
    if differences.sum() ** 2 > 25 * (differences**2).sum():
        return 1 / (significance.DRAWS + 1)
    return significance.randomisation_test(differences)


def _lowest_p(low: Floats, high: Floats) -> float:
    """Of any lead within these bounds."""
    return min(_p(_clearest_lead(low, high)), _p(high)) if high.sum() > 0 else 1


def _clearest_lead(low: Floats, high: Floats) -> Floats:
    """The differences within these bounds with the largest Σx / √Σx², which p follows closely.

    They are as near to one common value as their bounds allow, and that value is Σx² / Σx.
    """
    best = high
    for _ in range(20):
        best = np.clip((best**2).sum() / best.sum(), low, high)
    return best


def _faintest_lead(low: Floats, high: Floats) -> Floats:
    """The same with the smallest: all at their lowest, but for the few that add most to the spread."""
    order = np.argsort(-(low + high), kind="stable")
    sums = low.sum() + np.concatenate([[0], np.cumsum((high - low)[order])])
    squares = (low**2).sum() + np.concatenate([[0], np.cumsum((high**2 - low**2)[order])])
    raised, faintest = order[: np.argmin(sums / np.sqrt(squares))], low.copy()
    faintest[raised] = high[raised]
    return faintest
