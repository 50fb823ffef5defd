"""What is known of a pair before it is judged, and how much each thing is expected to matter.

A grade is reached in steps: is it at least 1? If so, is it at least 2? Each step is one yes-or-no row of the
regression, which makes it work on any scale and lets a query lack a grade altogether.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from annotation.arrays import Floats, Ints
from annotation.estimation import window
from annotation.estimation.pool import PartialPool
from annotation.estimation.probit import Prior

Block = tuple[Floats, float]
"""Columns, and the standard deviation of their effects before any label, in probits."""

# With many runs, the leading contrasts between them stand for the rest.
SHARED_CONTRASTS, OWN_CONTRASTS, STEP_CONTRASTS = 40, 12, 4
WAVES = 16
FAINTEST_RANK = 200


@dataclass(frozen=True)
class Features:
    plain: Floats
    """Pairs × columns whose effect is the same at every step."""
    stepped: Floats
    """Pairs × columns that have an effect of their own at each step."""
    steps: int
    prior: Prior

    @classmethod
    def of(cls, plain: list[Block], stepped: list[Block], steps: int) -> "Features":
        widths = [[columns.shape[1] for columns, _ in blocks] for blocks in (plain, stepped)]
        group = np.repeat(np.arange(len(plain) + len(stepped)), widths[0] + widths[1])
        group = np.concatenate([group[: sum(widths[0])], np.tile(group[sum(widths[0]) :], steps)])
        variance = np.array([deviation**2 for _, deviation in plain + stepped])[group]
        tables = (np.hstack([columns for columns, _ in blocks]) for blocks in (plain, stepped))
        return cls(next(tables), next(tables), steps, Prior(variance, group))

    def rows(self, pair: Ints, step: Ints) -> Floats:
        by_step = np.zeros((len(pair), self.steps, self.stepped.shape[1]))
        by_step[np.arange(len(pair)), step] = self.stepped[pair]
        return np.hstack([self.plain[pair], by_step.reshape(len(pair), self.steps * by_step.shape[2])])

    def predict(self, pairs: Ints, step: int, effects: Floats) -> Floats:
        """Queries × pairs × draws, from effects as columns × draws, for all queries or for each."""
        plain, stepped = np.split(effects, [self.plain.shape[1]], axis=-2)
        rows = np.concatenate([self.plain[pairs], self.stepped[pairs]], axis=-1, dtype=effects.dtype)
        return np.asarray(rows @ np.concatenate([plain, np.split(stepped, self.steps, -2)[step]], axis=-2))


class Description(NamedTuple):
    shared: Features
    """Those whose effects all queries share."""
    again: Features
    """The same, for what changes once the query has shown a grade. See `first_answer`."""
    own: Features
    """Those whose effects each query has for itself."""

    def predict(self, pairs: Ints, step: int, effects: Floats) -> tuple[Floats, Floats]:
        """What the effects of `shared` come to, and those of `again`, which follow them."""
        shared, again = np.split(effects, [len(self.shared.prior.variance)])
        return self.shared.predict(pairs, step, shared), self.again.predict(pairs, step, again)


def describe(pool: PartialPool) -> Description:
    """The priors of the runs' contrasts are wide, so that an interval holds for a large difference too."""
    height = np.where(pool.rank > 0, 1 - np.log(pool.rank.clip(1, FAINTEST_RANK)) / np.log(FAINTEST_RANK), 0)
    reciprocal = (pool.rank > 0) / pool.rank.clip(1)
    support = _standard(
        np.column_stack([height.mean(1), np.sqrt(pool.in_top.mean(1)), height.max(1), reciprocal.mean(1)])
    )
    contrasts = _contrasts(2 * height, pool.in_top.astype(float), 2 * reciprocal)
    one = np.ones((len(height), 1))
    shared: list[Block] = [
        (np.column_stack([support, ~pool.rank.any(axis=1)]), 0.8),
        (_standard(_query_means(pool, support[:, 0])), 0.2),
        (contrasts[:, :SHARED_CONTRASTS], 0.7),
        (_waves(height), 0.4),
        *_outside_the_sample(pool, np.hstack([one, support[:, :1] / 2, contrasts[:, :OWN_CONTRASTS]])),
    ]
    shared_stepped = [(one, 1.5), (support[:, :1], 0.15), (contrasts[:, :STEP_CONTRASTS], 0.25)]
    own = [(one, 0.45), (support[:, :2], 0.2), (contrasts[:, :OWN_CONTRASTS], 0.4)]
    if np.ptp(pool.weight):  # Heavy queries are opened first, and need not be like the others.
        heavy = _standard(np.log(pool.weight))[pool.query, None]
        shared += [(heavy * np.hstack([one, contrasts[:, :STEP_CONTRASTS]]), 0.2)]
    if 2 < pool.runs <= SHARED_CONTRASTS:
        # Nothing else tells how good the passages are that only one run finds.
        shared += [(pool.in_top * (pool.in_top.sum(axis=1, keepdims=True) == 1) * 1.0, 0.3)]
    for given in pool.hints.T:
        hint = _standard(np.nan_to_num(given, nan=float(np.nanmean(given)))[:, None])
        behind_the_best = _standard(hint - np.maximum.reduceat(hint, pool.starts[:-1])[pool.query])
        shared += [
            (np.hstack([hint, behind_the_best]), 0.3),
            (_standard(_query_means(pool, hint[:, 0])), 0.1),
        ]
        shared_stepped += [(np.hstack([hint, _standard(hint**2)]), 0.1)]
        own += [(hint, 0.1)]
    steps = pool.grades - 1
    return Description(
        Features.of(shared, shared_stepped, steps),
        Features.of([(support[:, [0, -1]], 0.3)], [(one, 2.0)], steps),
        Features.of(own, [(one, 0.4)], steps),
    )


def _outside_the_sample(pool: PartialPool, columns: Floats) -> list[Block]:
    """Labels from files and other orders may be of other pairs, and of other queries, than those still to judge.

    A judged baseline has some of every query, and tells much. A file of some queries tells of those alone, once
    there is a sample of the others.
    """
    sample = window.sample(pool)
    outside = pool.evidence & ~sample
    if not outside.any():
        return []
    of_pairs = (columns * ~outside[:, None], 0.4)
    if not window.is_enough(pool, sample):
        return [of_pairs]
    share = _query_means(pool, outside.astype(float))
    return [of_pairs, (columns * (share - share[pool.open | sample].mean()), 1.5)]


def _contrasts(*favour: Floats) -> Floats:
    """Which runs favour a pair more than the others do: principal components, with a total variance of 1."""
    both = np.hstack([part - part.mean(axis=1, keepdims=True) for part in favour])
    both -= both.mean(axis=0)
    variance, axes = (part[..., ::-1] for part in np.linalg.eigh(both.T @ both / len(both)))
    real = variance > 1e-9
    return np.asarray(both @ (axes[:, real] / np.sqrt(variance[real].sum())))


def _waves(height: Floats) -> Floats:
    """Random Fourier features (Rahimi and Recht, 2007): any smooth function of the ranks is near a sum of them."""
    rng, runs = np.random.default_rng(0), height.shape[1]
    phase = _standard(height) @ rng.normal(0, runs**-0.5, (runs, WAVES)) + rng.uniform(0, 2 * np.pi, WAVES)
    return np.asarray(np.cos(phase) * np.sqrt(2 / WAVES))


def _query_means(pool: PartialPool, values: Floats) -> Floats:
    return np.asarray((pool.per_query(values) / np.diff(pool.starts))[pool.query, None])


def _standard(columns: Floats) -> Floats:
    spread = columns.std(axis=0)
    return np.asarray((columns - columns.mean(axis=0)) / np.where(spread > 1e-9, spread, 1))
