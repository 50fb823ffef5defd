"""About how many more labels a verdict needs."""

from collections.abc import Sequence

import numpy as np

from annotation.arrays import Floats
from annotation.estimation.pool import PartialPool
from annotation.metrics.prospect import Prospect
from annotation.metrics.significance import ALPHA

USUAL_GAP = 0.06
"""Before any label, half of all true differences are taken to be smaller. They follow a Cauchy distribution."""
_HEAD_START = 20
"""What is known before any label is worth about this many."""
_LABELS_PER_QUERY = 2.5
_CASES, _STAGES = 300, 40


def pairs_to_go(
    pool: PartialPool, prospects: Sequence[Prospect], judged: int, least: int, comparisons: int
) -> Floats:
    """Plays out many ways in which the open differences may settle, as their variance falls with more labels.

    Returns the pairs that are enough one time in ten, half of the time, and nine times in ten.
    The sample has `judged` pairs so far, and there is no verdict before `least` more.
    """
    rng, left = np.random.default_rng(0), max(_left(pool), 1)
    more = np.geomspace(min(max(least, 10), left), left, _STAGES)
    # Pairs that were chosen for what they tell run out before the pool does.
    running_out = (1 - more / left).clip(0) ** (1 if pool.measure.family.first_hit else 3)
    doubt = (judged + _HEAD_START) / (judged + _HEAD_START + more) * running_out
    queries_seen = ((judged + more) / _LABELS_PER_QUERY).clip(2, max(pool.queries, 2))
    later = [each._replace(queries_seen=queries_seen) for each in prospects]
    stage = np.max([_last_stage(each, doubt, comparisons, rng) for each in later], axis=0)
    return np.asarray(np.quantile(more[stage], [0.1, 0.5, 0.9]))


def _left(pool: PartialPool) -> int:
    """If no verdict comes. A list that is judged down to its first hit usually ends early."""
    left = pool.per_query(pool.open)
    if pool.measure.family.first_hit:
        done = pool.per_query(pool.sampled)[left == 0]
        usual = (done.sum() + 5 * 2 * pool.runs) / (np.count_nonzero(done) + 5)
        left = np.minimum(left, usual)
    return int(left.sum())


def _last_stage(now: Prospect, doubt: Floats, comparisons: int, rng: np.random.Generator) -> Floats:
    """For each case. The estimate goes from where it is to the truth as a Brownian bridge."""
    variance = float(now.deviation) ** 2
    truths = now.gap + now.deviation * rng.standard_normal(10 * _CASES)
    usual = 1 / (USUAL_GAP**2 + truths**2)
    truth = rng.choice(truths, (_CASES, 1), p=usual / usual.sum())
    steps = np.sqrt(np.abs(np.diff(doubt, prepend=1)) * variance) * rng.standard_normal((_CASES, len(doubt)))
    walk = np.cumsum(steps, axis=1)
    gap = now.gap + walk + (1 - doubt) * (truth - now.gap - walk[:, -1:])
    later = now._replace(gap=gap, deviation=np.sqrt(doubt * variance))
    decided = (later.highest_p * comparisons < ALPHA) | (later.lowest_p >= ALPHA) | later.is_within_margin
    decided[:, -1] = True
    return np.asarray(decided.argmax(axis=1))
