"""Where a query first shows a grade, when some of its pairs are judged and those between them are not.

A pair takes a step of the scale with one chance until another pair of its query has taken it, and with another
chance from then on. Where queries have one right answer each, the second is near 0. So a judged pair tells of the
unjudged pairs before it, and they must be allowed for when it is explained: taking them as irrelevant makes
answers seem rarer than they are.

Arrays are queries × pairs × draws, with each query's pairs in the order in which they are explained.
"""

from typing import NamedTuple

import numpy as np

from annotation.arrays import Flags, Floats

_NEARLY_NONE = 1e-5


class ScaleStep(NamedTuple):
    first: Floats
    """The chance of taking the step while no earlier pair has. It is 0 for a pair that has not come this far."""
    again: Floats
    """The chance once one has."""
    took: Flags
    """The pair's label shows that it took the step."""
    failed: Flags
    """Its label shows that it did not, and may be learned from."""

    def draw(self, rng: np.random.Generator) -> Flags:
        """Which pairs take the step, given the labels."""
        found, none = self._odds()
        scale = np.maximum(found.max(axis=1, keepdims=True), none[:, -1:])
        reached = np.cumsum(np.exp(found - scale), axis=1)
        mark = rng.random(scale.shape, np.float32) * (reached[:, -1:] + np.exp(none[:, -1:] - scale))
        shown = reached > mark
        is_first = np.diff(shown, axis=1, prepend=False)
        repeats = shown & ~self.failed & (rng.random(shown.shape, np.float32) < self.again)
        return np.asarray(self.took | is_first | repeats)

    def shown_before(self) -> Floats:
        """For each pair, the chance that an earlier one has taken the step, given the earlier labels."""
        found, none = self._odds()
        either = np.logaddexp(np.logaddexp.accumulate(found, axis=1), none)
        return np.asarray(_before(1 - np.exp(none - either)))

    def _odds(self) -> tuple[Floats, Floats]:
        """Logarithms of how well the labels so far fit each pair's being the first, and no pair's up to it."""
        first, again = (chance.clip(max=1 - _NEARLY_NONE) for chance in (self.first, self.again))
        with np.errstate(divide="ignore"):
            passed = np.where(self.took, 0, (1 - first) / np.where(self.failed, 1 - again, 1))
            none = np.cumsum(np.log(passed), axis=1)
            hit = np.where(self.took, (first + _NEARLY_NONE) / (again + _NEARLY_NONE), first * ~self.failed)
            return _before(none) + np.log(hit), none


def _before(values: Floats) -> Floats:
    shifted = np.roll(values, 1, axis=1)
    shifted[:, 0] = 0
    return shifted
