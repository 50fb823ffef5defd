"""Which pairs can still get labels, and what keeps the others from the judges."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from annotation.arrays import Flags, Ints
from annotation.frames import is_among
from annotation.wording import counted

if TYPE_CHECKING:
    from annotation.qrels.labels import ProjectLabels


@dataclass(frozen=True, eq=False)
class PairStates:
    """One entry a pair."""

    unfinished: Flags
    """It has no decision, and fewer answers than the project wants. So has a check on a carried label."""
    for_review: Flags
    """Its judges could not judge it, and no lead has decided it."""
    has_text: Flags
    closed: str | None
    """Why no judge can add to these labels at all, if none can. `{}` stands for the pairs."""
    retired: Flags
    """It gets no label, and counts as finished."""

    @classmethod
    def of(cls, labels: ProjectLabels, pairs: pl.DataFrame) -> PairStates:
        """`pairs` has has_text and pair_pk. A pair that is not in the project yet has null there, and its ids."""
        finished = (is_among(labels.finished) & ~is_among(labels.waiting_checks)).fill_null(False)
        no_label = is_among(labels.unsettled.filter(~is_among(labels.qrels))).fill_null(False)
        is_retired = (
            labels.contents.is_retired if "doc_id" in pairs else is_among(labels.contents.retired_pairs)
        )
        unfinished, for_review, retired = pairs.select(
            unfinished=~finished & ~is_retired, for_review=finished & no_label, retired=is_retired
        )
        has_text = pairs["has_text"].to_numpy()
        return cls(
            unfinished.to_numpy(),
            for_review.to_numpy(),
            has_text,
            _closed(labels),
            retired.to_numpy(),
        )

    @classmethod
    def joined(cls, parts: Sequence[PairStates]) -> PairStates:
        flags = ((part.unfinished, part.for_review, part.has_text, part.retired) for part in parts)
        unfinished, for_review, has_text, retired = map(np.concatenate, zip(*flags, strict=True))
        return cls(unfinished, for_review, has_text, parts[0].closed, retired)

    def of_pairs(self, pairs: Flags | Ints) -> PairStates:
        return PairStates(
            self.unfinished[pairs],
            self.for_review[pairs],
            self.has_text[pairs],
            self.closed,
            self.retired[pairs],
        )

    def limited_to(self, pairs: Flags) -> PairStates:
        """With all others taken as finished."""
        return replace(self, unfinished=self.unfinished & pairs, for_review=self.for_review & pairs)

    @cached_property
    def open(self) -> Flags:
        """Its grade may still be given or changed."""
        return self.unfinished | self.for_review

    @cached_property
    def for_judges(self) -> Flags:
        """It is unfinished, and can be shown."""
        return self.unfinished & self.has_text

    @cached_property
    def judgeable(self) -> Flags:
        """The queue would hand it out."""
        return self.for_judges & (not self.closed)

    def obstacles(self) -> tuple[str, ...]:
        """Why some of these pairs go to no judge, and what would help, a sentence each."""
        found = []
        if self.closed and (unfinished := np.count_nonzero(self.unfinished)):
            found.append(self.closed.format(counted(int(unfinished), "pair")))
        if no_text := np.count_nonzero(self.unfinished & ~self.has_text):
            found.append(f"Import the missing text of {counted(int(no_text), 'pair')}.")
        if for_review := np.count_nonzero(self.for_review):
            found.append(f"In review, decide {counted(int(for_review), 'pair')} that could not be judged.")
        return tuple(found)


def _closed(labels: ProjectLabels) -> str | None:
    if labels.snapshot:
        return "The snapshot lacks {}, and never changes. Use today's labels, or a newer snapshot."
    return "The project is archived, and hands out no pairs." if labels.settings.archived else None
