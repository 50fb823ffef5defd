import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

from annotation.metrics import significance


def differences(count, shift=0.05, seed=0):
    return np.random.default_rng(seed).normal(shift, 0.3, count).round(1)


def scipy_p(values, resamples):
    test = stats.permutation_test((values,), np.sum, permutation_type="samples", n_resamples=resamples, rng=1)
    return test.pvalue


@pytest.mark.parametrize("count", [2, 3, 8, 9, 10, 43, 5000])
def test_the_t_test_and_its_interval_match_scipy(count):
    values = differences(count)
    expected = stats.ttest_1samp(values, 0)
    assert significance.t_test(values) == pytest.approx(expected.pvalue)
    assert significance.difference_interval(values) == pytest.approx(expected.confidence_interval(), abs=1e-5)


@pytest.mark.parametrize("count", [2, 5, 9, 13])
def test_the_randomisation_test_is_exact_for_few_queries(count):
    values = differences(count, 0.2)
    assert significance.randomisation_test(values) == pytest.approx(scipy_p(values, np.inf))


@pytest.mark.parametrize("count", [25, 100])
def test_the_randomisation_test_agrees_with_scipy_and_ignores_order_and_side(count):
    values = differences(count)
    p = significance.randomisation_test(values)
    assert p == pytest.approx(scipy_p(values, 10_000), abs=0.02)
    assert p == significance.randomisation_test(-values[::-1])


def test_p_is_never_0_and_is_1_for_equal_runs():
    assert significance.randomisation_test(np.full(500, 0.5)) == 1 / 10_001
    assert significance.t_test(np.r_[np.full(5000, 0.5), 0.4]) > 0
    assert significance.randomisation_test(np.zeros(50)) == significance.t_test(np.zeros(50)) == 1


def test_holm_matches_statsmodels():
    p_values = [0.04, 0.001, 0.6, 0.04, 0.02, 0.9]
    assert significance.holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_the_detectable_difference_is_found_four_times_in_five():
    values = differences(40)
    draws = np.random.default_rng(1).normal(
        significance.detectable_difference(values), values.std(ddof=1), (4000, 40)
    )
    assert (stats.ttest_1samp(draws, 0, axis=1).pvalue < 0.05).mean() == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize("queries", [10, 20, 200])
@pytest.mark.parametrize(
    "chances", [(0.9, 0.05, 0.02, 0.03), (0.45, 0.2, 0.1, 0.25), (0.08, 0.06, 0.1, 0.76)]
)
def test_the_interval_of_a_mean_holds_for_few_and_skewed_reciprocal_ranks(queries, chances):
    values = np.array([1, 1 / 2, 1 / 4, 0])
    samples = np.random.default_rng(0).choice(values, (2000, queries), p=chances)
    held = [low <= values @ chances <= high for low, high in map(significance.mean_interval, samples)]
    assert 0.925 <= np.mean(held) <= 0.99


def test_perfect_scores_on_few_queries_leave_doubt_and_one_query_has_no_interval():
    assert significance.mean_interval(np.ones(10)) == pytest.approx((0.66, 1), abs=0.005)
    assert significance.mean_interval(np.ones(1)) is None
