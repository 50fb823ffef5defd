"""One run's share of the known answers, and how far labels to come could move it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotation.arrays import Flags, Floats, Ints
from annotation.metrics.answers.reading import Reading
from annotation.metrics.bounds import Bounds, OpenScores
from annotation.metrics.formulas import ratio

_HIDDEN = 0.15
"""The answers that a verdict allows for in one passage's worth of relevant text that nobody has examined.

With it, intervals held the true difference on a public set where half of the questions have several answers.
"""


@dataclass(frozen=True, eq=False)
class AnswerScores(OpenScores):
    """One label can bring any number of answers, or join some. So a query with an open pair can end anywhere."""

    reading: Reading
    quoted: Flags
    """The queries whose answers were imported. Those favour no run, so a score need not wait for its labels."""

    @cached_property
    def now(self) -> Floats:
        return self.reading.share_within(self.measure.cutoff or 0)

    @cached_property
    def bounds(self) -> Bounds:
        open_ = self.reading.open | (self.labels.qrels.total(self.labels.qrels.query[self.awaited]) > 0)
        most = np.minimum(self.ranking.retrieved, 1.0)
        return Bounds(np.where(open_, 0, self.now), np.where(open_, most, self.now))

    @cached_property
    def awaited(self) -> Ints:
        """The open pairs within the amount of text."""
        last = self.reading.lengths.ranks_read(self.measure.cutoff or 0)
        read = self.ranking.top(int(last.max(initial=0)))
        return read.pair[(read.rank <= last[read.query]) & self.labels.open[read.pair]]

    @cached_property
    def missing(self) -> Ints:
        qrels, pairs = self.labels.qrels, self.awaited
        return pairs[np.isnan(qrels.grade[pairs]) & ~self.quoted[qrels.query[pairs]]]

    def doubtful_lead_over(self, other: OpenScores) -> Floats | None:
        """A large passage that was carried, or has no marks, is known for one answer and may hold more."""
        assert isinstance(other, AnswerScores)
        own, theirs = (
            _HIDDEN * side.reading.unexamined_within(self.measure.cutoff or 0) for side in (self, other)
        )
        known, hidden = self.reading.known[0], np.maximum(own, theirs)
        return ratio((self.now - other.now) * known + own - theirs, known + hidden) if hidden.any() else None

    def lead_over(self, other: OpenScores) -> Bounds:
        """A pair that is open for one run may change the answers of both."""
        (low, high), theirs = self.bounds, other.bounds
        open_, lead = (high > low) | (theirs.high > theirs.low), self.now - other.now
        least, most = (np.minimum(side.ranking.retrieved, 1.0) for side in (other, self))
        return Bounds(np.where(open_, -least, lead), np.where(open_, most, lead))
