"""A run's lists read from the top as one text each, and where in that the known answers come."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from annotation.arrays import Flags, Floats, Ints
from annotation.corpus.overlap import overlaps
from annotation.metrics.answers.known import Answer, between, unexamined

_COMMON_WORDS = 30
"""A shorter quote, such as a year, may stand in any passage. It does not count in one that is judged irrelevant."""
_SHORT_LISTS = 0.05
"""So many of a run's lists may end before the default amount: a few always hold little."""


class Listed(NamedTuple):
    """A passage in one query's list."""

    text: str
    start: int
    """How many characters come before it."""
    irrelevant: bool


class Find(NamedTuple):
    """A stretch of a list that gives characters of an answer for the first time."""

    start: int
    length: int
    worth: float
    """What each character adds to the share of the query's answers."""


def finds(answers: Sequence[Answer], listed: Sequence[Listed]) -> Iterator[Find]:
    """Text that comes again, as where chunks overlap, takes room and gives nothing."""
    parts = [(answer, part) for answer in answers for part in answer.parts]
    unread = [part.places for _, part in parts]
    found = overlaps([part.text for _, part in parts], [passage.text for passage in listed]) if parts else ()
    for overlap in sorted(found, key=lambda each: (each.other, each.other_start - each.start)):
        (answer, part), passage = parts[overlap.text], listed[overlap.other]
        if passage.irrelevant and len(part.text) < _COMMON_WORDS:
            continue
        new = unread[overlap.text] & between(overlap.start, overlap.end)
        unread[overlap.text] &= ~new
        for start, end in _stretches(new):
            place = passage.start + overlap.other_start + start - overlap.start
            yield Find(place, end - start, 1 / (answer.size * len(answers)))


def hiding_places(relevant: Sequence[Listed], examined: Sequence[str]) -> Iterator[Find]:
    """The stretches of relevant passages that nobody has searched for another answer. A whole passage is worth 1."""
    for passage, places in zip(relevant, unexamined([each.text for each in relevant], examined), strict=True):
        for start, end in _stretches(places):
            yield Find(passage.start + start, end - start, 1 / len(passage.text))


def _stretches(places: int) -> Iterator[tuple[int, int]]:
    while places:
        end = places.bit_length()
        start = (~places & between(0, end)).bit_length()
        yield start, end
        places &= between(0, start)


@dataclass(frozen=True, eq=False)
class Lengths:
    """The amount of text in a run's lists. One entry a passage, by query and rank."""

    query: Ints
    rank: Ints
    start: Ints
    end: Ints
    queries: int
    depth: int
    """The ranks that the default amount is taken from."""

    def totals(self, depth: float = np.inf) -> Ints:
        """For each query, the characters down to this rank."""
        totals, within = np.zeros(self.queries, np.int64), self.rank <= depth
        np.maximum.at(totals, self.query[within], self.end[within])
        return totals

    def ranks_read(self, amount: int) -> Ints:
        """For each query, the last rank that begins within this amount."""
        ranks, begun = np.zeros(self.queries, np.int64), self.start < amount
        np.maximum.at(ranks, self.query[begun], self.rank[begun])
        return ranks


def common_amount(runs: Iterable[Lengths]) -> int:
    """The most characters that the top of every run holds for nearly all queries, rounded down to two digits."""
    # A list that ends early, as when few passages share a word with the query, has given all that it has.
    by_run = ((run.totals(run.depth), run.totals(run.depth - 1)) for run in runs)
    totals = (whole[whole > but_last] if (whole > but_last).any() else whole for whole, but_last in by_run)
    reached = (np.quantile(each[each > 0], _SHORT_LISTS, method="lower") for each in totals if each.any())
    digits = str(int(min(reached, default=1)))
    return int(digits[:2].ljust(len(digits), "0"))


@dataclass(frozen=True, eq=False)
class Reading:
    lengths: Lengths
    finds: Floats
    """A row for each `Find`: its query, and then its fields."""
    hiding_places: Floats
    """The same for those."""
    known: tuple[Ints, Ints]
    """For each query, the number of its known answers, and of those that are not marked."""
    open: Flags
    """For each query, whether a pair of any corpus is yet to be judged, which may change its known answers."""

    def share_within(self, amount: int) -> Floats:
        """For each query. The last passage is cut at the amount."""
        return self._within(self.finds, amount)

    def unexamined_within(self, amount: int) -> Floats:
        """For each query, how many passages' worth of hiding places is read, up to one."""
        return self._within(self.hiding_places, amount).clip(max=1)

    def _within(self, stretches: Floats, amount: int) -> Floats:
        query, start, length, worth = stretches.T
        read = (amount - start).clip(0, length) * worth
        return np.bincount(query.astype(np.int64), read, self.lengths.queries).astype(float).round(12)

    def ends_before(self, amount: int) -> Flags:
        """The queries with a list, and less text in it."""
        return (self._totals > 0) & (self._totals < amount)

    def too_short_for(self, amount: int) -> str | None:
        """Why this run cannot be read for so long, if it cannot."""
        if not self._totals.any():
            return "the project lacks the texts of its passages"
        if 2 * self.ends_before(amount).sum() > np.count_nonzero(self._totals):
            return (
                f"most of its lists end before {amount:,} characters, or are not pooled as far. "
                "Choose a smaller amount, or pool it deeper"
            )
        return None

    @cached_property
    def _totals(self) -> Ints:
        return self.lengths.totals()
