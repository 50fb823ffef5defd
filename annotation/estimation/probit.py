"""A probit regression with effects shared by all queries and effects of each query's own.

    P(yes) = Φ(shared · β + own · u[query])

Every effect has a normal prior around 0. The posterior comes from expectation propagation (Rasmussen and
Williams, Gaussian Processes for Machine Learning, 3.6) with all sites updated at once, and the priors'
variances from MacKay's evidence update. Queries are independent given β, so the cost is linear in them.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import log_ndtr

from annotation.arrays import Floats, Ints

SWEEPS, REVISIONS = 12, (0, 2, 4, 6, 8, 10)
DAMPING = 0.7
PRIOR_WEIGHT = 6.0
"""How many well-measured effects the starting guess of a variance is worth."""


@dataclass(frozen=True)
class Prior:
    """Per column: the effect's variance before any label, and the group that learns one variance."""

    variance: Floats
    group: Ints

    def followed_by(self, other: "Prior") -> "Prior":
        group = other.group + self.group.max() + 1
        return Prior(np.append(self.variance, other.variance), np.append(self.group, group))

    def learn(self, current: Floats, mean: Floats, variance: Floats) -> Floats:
        """Better variances, given the posterior (queries × columns) that the `current` ones led to."""
        size = np.bincount(self.group, (mean**2).sum(axis=0) / self.variance)
        measured = np.bincount(self.group, (1 - variance / current).sum(axis=0))
        return self.variance * ((size + PRIOR_WEIGHT) / (measured + PRIOR_WEIGHT))[self.group]


@dataclass(frozen=True)
class Posterior:
    """β ~ N(shared_mean, shared_cov), and u[q] ~ N(own_mean[q] − pull[q] (β − shared_mean), own_cov[q])."""

    shared_mean: Floats
    shared_cov: Floats
    own_mean: Floats
    own_cov: Floats
    pull: Floats

    def draw_shared(self, count: int, rng: np.random.Generator) -> Floats:
        """Columns × draws. Half of them mirror the others, so that their mean is the posterior's."""
        noise = rng.standard_normal((len(self.shared_mean), count // 2))
        spread = np.linalg.cholesky(self.shared_cov) @ np.hstack([noise, -noise])
        return np.asarray(self.shared_mean[:, None] + spread)

    def draw_own(self, queries: Ints, shared: Floats, rng: np.random.Generator) -> Floats:
        """Queries × columns × draws: one draw of their effects for each column of `shared`."""
        noise = rng.standard_normal((len(queries), self.own_mean.shape[1], shared.shape[1]), np.float32)
        mean = self.own_mean[queries, :, None] - self.pull[queries] @ (shared - self.shared_mean[:, None])
        return np.asarray(mean + np.linalg.cholesky(self.own_cov[queries]) @ noise, np.float32)


def fit(
    shared_rows: Callable[[Floats, Floats], Floats],
    own: Floats,
    answer: Floats,
    shared_prior: Prior,
    own_prior: Prior,
) -> Posterior:
    """Rows are queries × rows × columns. `answer` is 1 for yes, −1 for no, 0 for padding.

    The shared rows may depend on the shared effects and on the variances of the own ones.
    They are made again as those become known.
    """
    precision, shift = 0.4 * np.abs(answer), 0.6 * answer
    shared_variance, own_variance = shared_prior.variance, own_prior.variance
    effects = np.zeros(len(shared_variance))
    for sweep in range(SWEEPS):
        if sweep in REVISIONS:
            shared = shared_rows(effects, own_variance)
        found = _solve(shared, own, precision, shift, shared_variance, own_variance)
        effects = found.shared_mean
        new_precision, new_shift = _sites(*_marginals(found, shared, own), precision, shift, answer)
        precision += DAMPING * (new_precision - precision)
        shift += DAMPING * (new_shift - shift)
        spread = np.einsum("qii->qi", found.own_cov) + _quadratic(found.pull, found.shared_cov)
        own_variance = own_prior.learn(own_variance, found.own_mean, spread)
        shared_variance = shared_prior.learn(
            shared_variance, found.shared_mean[None], np.diag(found.shared_cov)[None]
        )
    return _solve(shared, own, precision, shift, shared_variance, own_variance)


def _solve(
    shared: Floats, own: Floats, precision: Floats, shift: Floats, shared_var: Floats, own_var: Floats
) -> Posterior:
    """The normal posterior under normal sites, with each query's effects eliminated first."""
    weighted = (own * precision[..., None]).swapaxes(1, 2)
    own_cov = np.asarray(np.linalg.inv(weighted @ own + np.diag(1 / own_var)), float)
    cross = weighted @ shared
    pull = own_cov @ cross
    own_shift = np.einsum("qr,qri->qi", shift, own)
    over_queries = ([0, 1], [0, 1])
    information = np.tensordot(shared * precision[..., None], shared, over_queries)
    information += np.diag(1 / shared_var) - np.tensordot(cross, pull, over_queries)
    shared_cov = np.asarray(np.linalg.inv(information), float)
    shared_mean = shared_cov @ (np.tensordot(shift, shared, 2) - np.tensordot(own_shift, pull, 2))
    own_mean = np.einsum("qij,qj->qi", own_cov, own_shift) - pull @ shared_mean
    return Posterior(shared_mean, shared_cov, own_mean, own_cov, pull)


def _marginals(found: Posterior, shared: Floats, own: Floats) -> tuple[Floats, Floats]:
    mean = shared @ found.shared_mean + np.einsum("qri,qi->qr", own, found.own_mean)
    variance = _quadratic(own, found.own_cov) + _quadratic(shared - own @ found.pull, found.shared_cov)
    return mean, variance


def _sites(
    mean: Floats, variance: Floats, precision: Floats, shift: Floats, answer: Floats
) -> tuple[Floats, Floats]:
    """For each row, the normal site that matches the moments of its probit times all the other sites."""
    rest = 1 - variance * precision
    mean, variance = (mean - variance * shift) / rest, variance / rest
    scale = np.sqrt(1 + variance)
    z = answer * mean / scale
    hazard = np.exp(-(z**2) / 2 - log_ndtr(z)) / np.sqrt(2 * np.pi)
    slope, bend = answer * hazard / scale, np.abs(answer) * hazard * (z + hazard) / scale**2
    return bend / (1 - variance * bend), (slope + mean * bend) / (1 - variance * bend)


def _quadratic(rows: Floats, matrix: Floats) -> Floats:
    # With one matrix for all queries, a single large product is much quicker than one for each.
    product = np.tensordot(rows, matrix, 1) if matrix.ndim == 2 else rows @ matrix
    return np.asarray(np.einsum("qri,qri->qr", product, rows))
