"""The parts of a passage that its judge has read for the query before, in the passages of another corpus.

It goes by that judge's own labels alone, so it can tell nothing of other people's, or of which pairs are gold.
"""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from annotation.corpus.overlap import overlaps
from annotation.folding import comparable
from annotation.judging.evidence import Evidence, Quote

SHORTEST = 30
"""Fewer characters than this may agree by chance."""
NEARLY_ALL = 0.95
"""A passage of which this share was read may be a check of carrying, which must look like any other."""

Stretch = tuple[int, int]


class LabelledText(NamedTuple):
    text: str
    home: int
    is_relevant: bool
    evidence: Evidence

    @property
    def answers(self) -> Evidence:
        """Where an answer is, or may be: anywhere, if the judge found the passage relevant and did not say where."""
        return self.evidence or ((Quote(0, self.text),) if self.is_relevant else ())


def already_read(
    passages: Sequence[tuple[str, int]], labelled: Sequence[LabelledText]
) -> list[list[Stretch]]:
    """For each passage, given with its home, what was read and held no answer: starts and ends in code points."""
    texts = [comparable(text) for text, _ in passages]
    was_read = [np.zeros(len(text), bool) for text in texts]
    may_answer = [np.zeros(len(text), bool) for text in texts]
    for overlap in overlaps(texts, [comparable(each.text) for each in labelled]):
        source, shift = labelled[overlap.other], overlap.start - overlap.other_start
        if overlap.length >= SHORTEST and source.home != passages[overlap.text][1]:
            was_read[overlap.text][overlap.start : overlap.end] = True
        for answer in source.answers:
            start, end = (shift + _folded_place(source.text, place) for place in (answer.start, answer.end))
            may_answer[overlap.text][max(start, 0) : max(end, 0)] = True

    answers = {comparable(answer.text) for each in labelled for answer in each.answers}
    return [
        # One that holds a whole answer may be a check too.
        _stretches(read & ~spared, passage)
        if 0 < read.sum() < NEARLY_ALL * len(text) and not any(answer in text for answer in answers)
        else []
        for (passage, _), text, read, spared in zip(passages, texts, was_read, may_answer, strict=True)
    ]


def _stretches(chosen: np.ndarray, text: str) -> list[Stretch]:
    """The runs of chosen characters of `comparable(text)`, as places in the text itself."""
    edges = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2)

    def unfolded(place: int) -> int:
        return bisect_left(range(len(text)), place, key=lambda end: _folded_place(text, end))

    return [(unfolded(start + 1) - 1, unfolded(end)) for start, end in edges if end - start >= SHORTEST]


def _folded_place(text: str, place: int) -> int:
    return len(comparable(text[:place]))
