import numpy as np
import pytest
from scipy.stats import norm

from annotation.estimation import probit


def test_the_posterior_matches_importance_sampling(monkeypatch):
    monkeypatch.setattr(probit, "PRIOR_WEIGHT", 1e9)  # So that the priors stay as given.
    rng = np.random.default_rng(0)
    shared, own = rng.normal(size=(2, 5, 2)), np.ones((2, 5, 1))
    answer = np.array([[1, 1, -1, 1, 1], [-1, 1, -1, 0, 0]], float)
    priors = (probit.Prior(np.ones(columns), np.zeros(columns, int)) for columns in (2, 1))
    found = probit.fit(lambda *_: shared, own, answer, *priors)
    beta = found.draw_shared(50_000, rng)
    drawn = np.vstack([beta, *found.draw_own(np.arange(2), beta, rng)])

    prior = rng.normal(size=(4, 200_000))
    lean = shared @ prior[:2] + prior[2:, None]
    weights = norm.cdf(answer[..., None] * lean).prod(axis=(0, 1))
    assert drawn.mean(axis=1) == pytest.approx(np.average(prior, axis=1, weights=weights), abs=0.03)
    assert np.cov(drawn) == pytest.approx(np.cov(prior, aweights=weights), abs=0.03)


def test_the_spread_between_queries_is_learned():
    rng = np.random.default_rng(0)
    ones, prior = np.ones((300, 12, 1)), probit.Prior(np.array([0.25]), np.array([0]))
    answer = np.sign(rng.normal(0, 1.2, (300, 1)) + rng.normal(size=(300, 12)))
    answer[0] = 0
    unseen_query = probit.fit(lambda *_: ones, ones, answer, prior, prior).own_cov[0, 0, 0]
    assert unseen_query**0.5 == pytest.approx(1.2, abs=0.15)
