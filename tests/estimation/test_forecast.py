from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from annotation.estimation.forecast import forecast
from tests.memory import under_a_memory_cap
from tests.studies import full_pool, scores_by_query

ESTIMATE_AND_CHOOSE = """
import numpy as np
from annotation.estimation import choice
from annotation.estimation.report import Estimate
from annotation.estimation.outlook import Outlook
from tests.studies import pool_of

runs, queries, each = map(int, sys.argv[1:])
rng = np.random.default_rng(0)
merit = rng.normal(size=(queries, each, 1))
rank = (rng.normal(size=(queries, each, runs)) - merit).argsort(axis=1).argsort(axis=1).reshape(-1, runs) + 1
judged = rng.random(len(rank)) < np.where(rank.min(axis=1) <= 10, 0.4, 0.01)
pool = pool_of(np.arange(queries).repeat(each), rank, np.digitize(merit.ravel(), [0, 1, 2]), 4).without(~judged)
outlook = Outlook(pool, [f"run {run}" for run in range(runs)], 0.02)
print(len(Estimate.of(outlook, outlook.ranked).scores), len(choice.choose(pool, judged, 20)))
"""


@pytest.mark.parametrize(("runs", "queries", "each"), [(300, 50, 30), (300, 300, 5), (3, 1, 100_000)])
@pytest.mark.slow
def test_many_runs_or_one_huge_query_take_under_a_gigabyte(runs, queries, each):
    scored, chosen = map(
        int, under_a_memory_cap(ESTIMATE_AND_CHOOSE, *map(str, (runs, queries, each))).split()
    )
    assert scored == runs and chosen >= 20


@pytest.mark.parametrize("queries", [5, 60])
def test_a_judged_pool_gives_the_statistics_of_paired_t_tests(queries):
    pool = full_pool(queries=queries, skills=np.linspace(0, 4, 12))
    scores = scores_by_query(pool)
    run, other = np.triu_indices(12, 1)
    tests = stats.ttest_rel(scores[:, run], scores[:, other])
    found = forecast(pool)
    t = found.gaps[run, other] / found.query_errors[run, other]
    assert t == pytest.approx(np.nan_to_num(tests.statistic))


def test_weights_give_the_weighted_mean_and_the_error_of_fewer_queries():
    pool = replace(full_pool(queries=40), weight=1 / np.arange(1, 41))
    weighted, plain = forecast(pool), forecast(pool, weighted=False)
    assert weighted.means == pytest.approx(np.average(scores_by_query(pool), axis=0, weights=pool.weight))
    assert plain.means == pytest.approx(scores_by_query(pool).mean(axis=0))
    effective = pool.weight.sum() ** 2 / (pool.weight**2).sum()
    assert weighted.query_errors[0, 1] >= plain.query_errors[0, 1] * (40 / effective) ** 0.5


def test_some_of_very_many_unopened_queries_stand_for_the_rest():
    full = full_pool(queries=2_000, skills=(1.0, 0.3))
    found, true = forecast(full.without(full.query >= 60)), forecast(full)
    assert abs(found.gaps - true.gaps)[0, 1] < 2 * found.gap_deviations[0, 1] < 0.1
    assert found.query_errors[0, 1] == pytest.approx(true.query_errors[0, 1], rel=0.25)
