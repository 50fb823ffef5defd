"""The least and the most that scores and their differences can become, whatever the missing labels say."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from annotation.arrays import Flags, Floats, Ints
from annotation.metrics.formulas import gain, ratio
from annotation.metrics.measures import Measure
from annotation.metrics.qrels import Qrels, Ranking
from annotation.metrics.unjudged import open_pairs, top_depth
from annotation.metrics.weighting import Weights, mean


class Bounds(NamedTuple):
    """For each query."""

    low: Floats
    high: Floats

    def of_queries(self, queries: Flags | Ints) -> "Bounds":
        return Bounds(self.low[queries], self.high[queries])

    def means(self, weights: Weights = None) -> tuple[float, float]:
        return mean(self.low, weights), mean(self.high, weights)


@dataclass(frozen=True, eq=False)
class OpenQrels:
    """Qrels in which each `open` pair may yet get any grade up to `top_grade`."""

    qrels: Qrels
    open: Flags
    top_grade: float
    keys: Ints | None = None
    """For each pair, a number that it has in other corpora too."""

    @staticmethod
    def top_grade_for(measure: Measure, highest: float) -> float:
        """A threshold above the `highest` grade could still be met by a pair that has none yet."""
        return highest if measure.family.has_gain else max(highest, measure.relevant_from)

    def with_open(self, pairs: Ints) -> "OpenQrels":
        more = self.open.copy()
        more[pairs] = True
        return replace(self, open=more)

    def keys_of(self, pairs: Ints) -> Ints:
        return pairs if self.keys is None else self.keys[pairs]

    def same_queries(self, other: "OpenQrels") -> Flags:
        """Those in which both have the same pairs that have a gain or may get one, and so the same divisors."""
        same = np.ones(len(self.qrels.query_ids), bool)
        if other is not self:
            for one, two in (self, other), (other, self):
                (pairs, keys), (_, theirs) = one._counting, two._counting
                same[one.qrels.query[pairs[~np.isin(keys, theirs)]]] = False
        return same

    @cached_property
    def _counting(self) -> tuple[Ints, Ints]:
        """The pairs that have a gain or are open, and keys that also tell which they are."""
        pairs = np.flatnonzero(self.open | (self.qrels.grade > 0))
        return pairs, 2 * self.keys_of(pairs) + self.open[pairs]

    @cached_property
    def open_queries(self) -> Flags:
        return self.qrels.total(self.qrels.query[self.open]) > 0

    @cached_property
    def lowest(self) -> Qrels:
        return self._graded(0) if (self.qrels.grade[self.open] > 0).any() else self.qrels

    @cached_property
    def highest(self) -> Qrels:
        return self._graded(self.top_grade) if self.open.any() else self.qrels

    def _graded(self, grade: float) -> Qrels:
        return self.qrels.relabel(np.where(self.open, grade, self.qrels.grade))


class _Worth(NamedTuple):
    """What each open pair in a run's top gives its sum if it gets the top grade."""

    key: Ints
    query: Ints
    worth: Floats


@dataclass(frozen=True, eq=False)
class OpenScores:
    """One run on one measure."""

    measure: Measure
    ranking: Ranking
    labels: OpenQrels

    @cached_property
    def now(self) -> Floats:
        """With every unjudged passage taken as irrelevant, as trec_eval does."""
        return self.measure.scores(self.ranking, self.labels.qrels)

    @cached_property
    def bounds(self) -> Bounds:
        """Exact for RR, Success and P. For the rest they may be wider than any labels could reach."""
        open_ = self.labels.open_queries
        if self.measure.family.describes_labels or not open_.any():
            return Bounds(self.now, self.now)
        if self.measure.family.monotone:
            low, high = self._divided(self._sums)
        else:
            low, high = np.zeros(len(open_)), np.minimum(self.ranking.retrieved, 1.0)
        return Bounds(np.where(open_, low, self.now), np.where(open_, high, self.now))

    @cached_property
    def missing(self) -> Ints:
        """The run's own top pairs that have no label, and whose label could change its score."""
        if self.measure.family.describes_labels or not self.labels.open.any():
            return np.empty(0, np.int64)
        pairs = open_pairs(self.measure, self.ranking, self.labels.qrels)
        return pairs[self.labels.open[pairs]]

    @cached_property
    def awaited(self) -> Ints:
        """`missing`, and those of its top pairs whose label more judges could change."""
        top = self.ranking.top(top_depth(self.measure))
        moves = (self.bounds.high > self.bounds.low)[top.query] & self.labels.open[top.pair]
        if self.measure.family.first_hit:
            moves &= self.measure.family.rank_weight(top.rank) >= self.now[top.query]
        return top.pair[moves]

    def lead_over(self, other: "OpenScores") -> Bounds:
        """A pair that both runs retrieve gets one label for both, so this is narrower than their own bounds."""
        low, high = self.bounds.low - other.bounds.high, self.bounds.high - other.bounds.low
        if self.measure.family.monotone and (high > low).any():
            shared = self._divided(self._lead_in_sums(other))
            open_ = high > low
            if self._divisors:
                open_ &= self.labels.same_queries(other.labels)
            low = np.where(open_, np.maximum(low, shared.low), low)
            high = np.where(open_, np.minimum(high, shared.high), high)
        return Bounds(low, high)

    def doubtful_lead_over(self, other: "OpenScores") -> Floats | None:
        """What the lead may be in truth, for a measure that even complete labels leave in doubt."""
        return None

    @cached_property
    def _divisors(self) -> Bounds | None:
        divisor, labels = self.measure.family.divisor, self.labels
        return divisor and Bounds(divisor(labels.lowest, self.measure), divisor(labels.highest, self.measure))

    @cached_property
    def _sums(self) -> Bounds:
        """The scores before they are divided. No higher grade can lower them."""
        low, high = (
            self.measure.scores(self.ranking, end) for end in (self.labels.lowest, self.labels.highest)
        )
        divisors = self._divisors
        return Bounds(low * divisors.low, high * divisors.high) if divisors else Bounds(low, high)

    def _divided(self, sums: Bounds) -> Bounds:
        if not self._divisors:
            return sums
        # A sum is 0 unless some passage is relevant, and then its divisor is at least 1.
        least, most = np.maximum(self._divisors.low, 1), self._divisors.high
        low = ratio(sums.low, np.where(sums.low < 0, least, most))
        high = ratio(sums.high, np.where(sums.high > 0, least, most))
        return Bounds(low.clip(-1, 1), high.clip(-1, 1))

    def _lead_in_sums(self, other: "OpenScores") -> Bounds:
        family, qrels = self.measure.family, self.labels.qrels
        if not (family.additive or family.first_hit):
            return Bounds(self._sums.low - other._sums.high, self._sums.high - other._sums.low)
        sides, lead = (self._worth, other._worth), self._sums.low - other._sums.low
        keys = np.concatenate([side.key for side in sides])
        order = keys.argsort(kind="stable")
        is_first = np.diff(keys[order], prepend=keys.min(initial=0) - 1) != 0
        query, place = np.concatenate([side.query for side in sides])[order][is_first], np.empty_like(order)
        place[order] = is_first.cumsum() - 1
        own, theirs = (
            np.bincount(places, side.worth, len(query))
            for places, side in zip(np.split(place, [len(sides[0].key)]), sides, strict=True)
        )
        if family.additive:
            edge = own - theirs
            return Bounds(
                lead + qrels.total(query, edge.clip(max=0)), lead + qrels.total(query, edge.clip(0))
            )
        # Each run counts one hit, so a single relevant pair brings about either extreme.
        with_one = np.maximum(own, self._sums.low[query]) - np.maximum(theirs, other._sums.low[query])
        low, high = lead.copy(), lead.copy()
        np.minimum.at(low, query, with_one)
        np.maximum.at(high, query, with_one)
        return Bounds(low, high)

    @property
    def _worth(self) -> _Worth:
        measure, top = self.measure, self.ranking.top(self.measure.cutoff)
        top = top.where(self.labels.open[top.pair])
        weight = measure.family.rank_weight(top.rank)
        if measure.family.share_of_list:
            weight /= measure.cutoff or top.retrieved[top.query]
        if measure.family.has_gain:
            weight *= gain(np.full(len(weight), self.labels.top_grade), measure)
        return _Worth(self.labels.keys_of(top.pair), top.query, weight)
