"""One label for each pair from the labels of its judges."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from annotation.errors import InputError

RULES = ("median", "highest", "lowest")
NO_LABEL = -1


class Consensus(NamedTuple):
    """One entry for each pair."""

    label: NDArray[np.int64]
    """`NO_LABEL` for a pair that nobody graded."""
    labels: NDArray[np.int64]
    disputed: NDArray[np.bool_]
    lowest: NDArray[np.int64]
    highest: NDArray[np.int64]


def consensus(
    pair: NDArray[np.integer[Any]],
    label: NDArray[np.integer[Any]],
    coin: NDArray[np.integer[Any] | np.bool_],
    rule: str,
    relevant_from: int,
) -> Consensus:
    """Combine grades, given in any order, for the pairs numbered 0 to `len(coin) - 1`.

    Of two middle labels the median takes the lower where the pair's `coin` is 0 and the higher where it
    is 1, so that a pair judged twice meets the same standard as one judged once. A pair is disputed if
    its labels are two grades or more apart, or split evenly across the relevance threshold.
    """
    if rule not in RULES:
        raise InputError(f'Unknown consensus rule "{rule}". Use {", ".join(RULES)}.')
    pairs, grades = len(coin), max(int(label.max(initial=0)) + 1, relevant_from)
    counts = np.bincount(label.astype(np.int64) * pairs + pair, minlength=grades * pairs)
    up_to = counts.reshape(grades, pairs).cumsum(axis=0)
    labels = up_to[-1]

    def nth(position: NDArray[np.int64] | int) -> NDArray[np.int64]:
        return np.where(labels > 0, (up_to <= position).sum(axis=0), NO_LABEL)

    lowest, highest = nth(0), nth(labels - 1)
    chosen = {"lowest": lowest, "highest": highest, "median": nth((labels - 1 + coin) // 2)}[rule]
    even_split = (labels > 0) & (2 * up_to[relevant_from - 1] == labels)
    return Consensus(chosen, labels, even_split | (highest - lowest >= 2), lowest, highest)
