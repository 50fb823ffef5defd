"""Which judges stand apart from the others, on enough evidence, and of whom that cannot be told.

The partner of a bad judge looks bad too, so the clearest cases are set aside first, and the others are then
compared again without them. Clearest of all are those who miss gold, which needs no partner.
"""

from typing import NamedTuple

import numpy as np

from annotation.agreement import signals
from annotation.agreement.coincidence import against_others
from annotation.agreement.kappa import Overlaps
from annotation.agreement.labels import CodedLabels
from annotation.agreement.signals import FAST, MIN_GOLD, MIN_SHARED, USUAL_CORRELATION
from annotation.arrays import Flags, Floats

_NEARLY_ALL = 0.8
_GOOD_ON_GOLD = 0.7


class Flag(NamedTuple):
    kind: str | None = None
    """careless, strict, lenient or misses gold. None for a difference that may be another judge's doing."""
    evidence: str | None = None
    untested: str | None = None
    """What kept the judge from being compared with the others in full."""
    unrelated: bool = False
    """They have no flag, yet their grades and their partners' have next to nothing to do with each other."""
    gold: str | None = None
    """What gold pairs show, if they show anything: misses or passes."""


class Records(NamedTuple):
    """What is known of each judge besides their grades."""

    seconds: Floats
    gold_asked: Floats
    gold_right: Floats


def flag_judges(labels: CodedLabels, overlaps: Overlaps, records: Records | None = None) -> list[Flag]:
    """One for each judge."""
    nothing = np.zeros(len(labels.judges))
    seconds, asked, right = records or Records(nothing * np.nan, nothing, nothing)
    gold, speed = signals.misses(asked, right), signals.speeds(seconds)
    misses = gold.strength > 0
    passes = (asked >= MIN_GOLD) & (gold.own >= np.fmax(gold.usual, _GOOD_ON_GOLD))
    # The first comparison tells in what way those who miss gold are off. The second is for everyone else.
    flags = _compare(labels, overlaps, np.ones_like(misses), speed, passes)
    without = _compare(labels, overlaps, ~misses, speed, passes) if misses.any() else flags
    for judge, flag in enumerate(flags):
        if misses[judge]:
            evidence = (
                f"They got {gold.own[judge]:.0%} of {asked[judge]:,.0f} gold pairs right; "
                f"the others got {gold.usual[judge]:.0%}."
            )
            both = f"{flag.evidence} {evidence}" if flag.kind else evidence
            flags[judge] = Flag(flag.kind or "misses gold", both, gold="misses")
        else:
            flags[judge] = without[judge]._replace(gold="passes" if passes[judge] else None)
    return flags


def _compare(
    labels: CodedLabels, overlaps: Overlaps, among: Flags, speed: Floats, passes: Flags
) -> list[Flag]:
    if not labels.grades.ordered:
        return [Flag(untested="the labels have no order")] * len(among)
    flags: dict[int, Flag] = {}
    among = among.copy()
    while True:
        current = _Round(labels.where(among[labels.judge]).shared(), overlaps, among, speed, passes)
        strength = current.clearest()
        if not strength.any():
            return [flags.get(judge) or current.unflagged(judge) for judge in range(len(among))]
        for judge in np.flatnonzero(strength >= _NEARLY_ALL * strength.max()).tolist():
            flags[judge] = current.flag(judge)
            among[judge] = False


class _Round:
    """The judges who are still in, each against the others."""

    def __init__(
        self, labels: CodedLabels, overlaps: Overlaps, among: Flags, speed: Floats, passes: Flags
    ) -> None:
        matrices, fast = against_others(labels), (speed >= FAST) & ~passes
        self.speed, self.some_aside = speed, not among.all()
        self.shared, self.among_others = labels.per_judge(), signals.pairs_among_others(labels)
        self.in_couple = _only_each_other(overlaps, among)
        self.shift = signals.shifts(labels, matrices)
        self.drift = signals.drifts(labels, matrices, self.shift.strength > 0)
        self.drifting = self.drift.strength * ~self.in_couple
        # Of a couple, speed alone can tell which of the two is guessing.
        self.guessing = signals.guesses(labels, matrices, fast).strength * (fast | ~self.in_couple) * ~passes
        # Random keys lie above the others' grades or below them, and that is no habit of either side.
        varied = matrices.sum(axis=2).max(axis=1) < _NEARLY_ALL * self.shared
        self.unrelated = signals.unrelated(labels, matrices) & varied

    def clearest(self) -> Floats:
        """One kind at a time, since a lenient judge makes the others look strict."""
        careless = np.maximum(self.drifting, self.guessing)
        if careless.any():
            return careless
        shift = self.shift.strength * ~self.in_couple * ~self.unrelated
        return (
            np.where(self.shift.own * self.shift.own[shift.argmax()] > 0, shift, 0) if shift.any() else shift
        )

    def flag(self, judge: int) -> Flag:
        if self.drifting[judge] or self.guessing[judge]:
            kind, found = "careless", self._correlation(judge)
        else:
            kind, side = ("strict", "lower") if self.shift.own[judge] < 0 else ("lenient", "higher")
            gap = abs(self.shift.own[judge])
            found = (
                f"{self._on(judge)} their labels are {gap:.1f} grades {side} than the others', on average."
            )
        return Flag(
            kind, found + " This comparison leaves out the judges who differ even more." * self.some_aside
        )

    def unflagged(self, judge: int) -> Flag:
        found = None
        if self.unrelated[judge]:
            found = self._correlation(judge)
        elif self.shift.strength[judge] and self.shift.own[judge] < 0:  # The stricter of a couple.
            found = (
                f"{self._on(judge)} their labels are {-self.shift.own[judge]:.1f} grades lower, on average."
            )
        return Flag(None, found, self._lacking(judge), bool(self.unrelated[judge]))

    def _lacking(self, judge: int) -> str | None:
        aside = ", without the flagged judges" * self.some_aside
        if self.shared[judge] < MIN_SHARED:
            return f"they have fewer than {MIN_SHARED} shared labels{aside}"
        if self.some_aside and self.drift.own[judge] >= USUAL_CORRELATION:
            return None  # They did not stand apart before, and get on well with those who are left.
        if self.in_couple[judge]:
            return f"nearly all their shared pairs are with one other judge{aside}"
        if self.among_others[judge] < MIN_SHARED:
            return f"the others share fewer than {MIN_SHARED} pairs with each other{aside}"
        return None

    def _correlation(self, judge: int) -> str:
        line = (
            f"{self._on(judge)} the correlation between their grades and the others' is only "
            f"{self.drift.own[judge]:z.2f}"
        )
        if self.among_others[judge] >= MIN_SHARED:
            line += f". Among the others it is {self.drift.usual[judge]:z.2f}."
        else:
            line += ". Random grades would give 0."
        if self.speed[judge] >= FAST:
            line += f" They label {self.speed[judge]:.1f} times as fast as the others."
        return line

    def _on(self, judge: int) -> str:
        return f"On {self.shared[judge]:,.0f} shared pairs,"


def _only_each_other(overlaps: Overlaps, among: Flags) -> Flags:
    """Judges who work as a couple. Where two such differ, nothing shows which of them is off."""
    pairs = overlaps.pairs * (among[overlaps.first] & among[overlaps.second])
    totals = np.bincount(overlaps.first, pairs, len(among)) + np.bincount(overlaps.second, pairs, len(among))
    couple = pairs > _NEARLY_ALL * np.maximum(totals[overlaps.first], totals[overlaps.second])
    return np.isin(np.arange(len(among)), [overlaps.first[couple], overlaps.second[couple]])
