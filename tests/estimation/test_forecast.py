import numpy as np
import pytest
from scipy import stats

from annotation.estimation.forecast import forecast
from annotation.estimation.simulation import simulate
from tests.memory import under_a_memory_cap
from tests.studies import full_pool

ESTIMATE_AND_CHOOSE = """
import numpy as np
from annotation.estimation import choice
from annotation.estimation.pool import PartialPool
from annotation.estimation.report import Estimate
from annotation.estimation.outlook import Outlook
from annotation.metrics.measures import Measure

runs, queries, each = map(int, sys.argv[1:])
rng = np.random.default_rng(0)
merit = rng.normal(size=(queries, each, 1))
rank = (rng.normal(size=(queries, each, runs)) - merit).argsort(axis=1).argsort(axis=1).reshape(-1, runs) + 1
judged = rng.random(len(rank)) < np.where(rank.min(axis=1) <= 10, 0.4, 0.01)
label = np.digitize(merit.ravel(), [0, 1, 2]) * judged
query, no_model = np.arange(queries).repeat(each), np.full(len(rank), np.nan)
pool = PartialPool(query, rank, 10, 4, label, judged * 1.0, judged, judged & False, no_model)
estimate = Estimate.of(Outlook(pool, [f"run {run}" for run in range(runs)]), Measure.parse("nDCG@10"))
print(len(estimate.scores), len(choice.choose(pool, judged)))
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
    scores = np.array([query.scores[:, 0] for query in simulate(pool, np.random.default_rng(0))])
    run, other = np.triu_indices(12, 1)
    tests = stats.ttest_rel(scores[:, run], scores[:, other])
    found = forecast(pool)
    t = (found.means[0, run] - found.means[0, other]) / found.query_errors[run, other]
    assert t == pytest.approx(np.nan_to_num(tests.statistic))
