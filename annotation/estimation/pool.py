"""A partly judged pool, as arrays."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from annotation.arrays import Flags, Floats, Ints
from annotation.metrics.measures import Measure


@dataclass(frozen=True, eq=False)
class PartialPool:
    """One entry a pair. A query's pairs are together, and the queries are in random order."""

    measure: Measure
    query: Ints
    """0, 1, 2, … with no gap."""
    rank: Ints
    """Pairs × runs, from 1. 0 where the run did not retrieve the pair."""
    grades: int
    """2 for a measure that only asks whether a passage is relevant."""
    label: Ints
    """0 where there is none."""
    completion: Floats
    """The share of the pair's judges who have answered: 0 for an unjudged pair, 1 for a finished one."""
    evidence: Flags
    """The label says something about unjudged pairs. One from a list of known answers does not."""
    sampled: Flags
    """An order has chosen the pair. Of any other label, nobody knows why it was given."""
    hints: Floats
    """Pairs × hints, such as a model's score. Each is on a scale of its own, and NaN where it is missing."""
    in_corpus: Flags
    """Pairs × corpora: the pair counts in the ideal ranking of that corpus."""
    corpus_of_run: Ints
    weight: Floats
    """One for each query, above 0."""

    @cached_property
    def starts(self) -> Ints:
        """Where each query's pairs begin, and at last where they all end."""
        return np.concatenate([[0], np.cumsum(np.bincount(self.query))])

    @property
    def queries(self) -> int:
        return len(self.starts) - 1

    @property
    def runs(self) -> int:
        return len(self.corpus_of_run)

    @cached_property
    def in_top(self) -> Flags:
        """Pairs × runs: within the cut-off."""
        return (self.rank > 0) & (self.rank <= (self.measure.cutoff or 0))

    @cached_property
    def rank_weight(self) -> Floats:
        """Pairs × runs: what a relevant passage is worth there."""
        return self.in_top * self.measure.family.rank_weight(self.rank.clip(1))

    @cached_property
    def open(self) -> Flags:
        """Its label is still to come, and could change a score."""
        unfinished = self.completion < 1
        if not self.measure.family.first_hit:
            return unfinished
        hits = np.where(self.in_top & (~unfinished & (self.label > 0))[:, None], self.rank, np.inf)
        first_hit = np.minimum.reduceat(hits, self.starts[:-1])[self.query] if len(hits) else hits
        return np.asarray(unfinished & (self.in_top & (self.rank < first_hit)).any(axis=1))

    @property
    def finished(self) -> bool:
        return not self.open.any()

    def per_query(self, values: Flags | Floats) -> Floats:
        return np.asarray(np.bincount(self.query, values, self.queries), float)

    def without(self, pairs: Flags) -> "PartialPool":
        """As it was before these pairs were chosen and judged."""
        return replace(
            self,
            label=np.where(pairs, 0, self.label),
            completion=np.where(pairs, 0, self.completion),
            evidence=self.evidence & ~pairs,
            sampled=self.sampled & ~pairs,
        )
