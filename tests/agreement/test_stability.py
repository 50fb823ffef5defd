import numpy as np
import polars as pl
import pytest
import pytrec_eval
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from annotation import measure_agreement
from annotation.agreement.effect import effects
from annotation.agreement.stability import kendall_tau
from annotation.metrics.qrels import Qrels
from tests.agreement.tables import table_of


def run_file(folder, name, order):
    path = folder / name
    path.write_text("".join(f"q0 Q0 d{doc} {rank} {-rank} x\n" for rank, doc in enumerate(order, 1)))
    return path


def test_scores_range_over_those_that_each_judge_would_give(tmp_path):
    judges = {"a": [3, 0, 1], "b": [0, 3, 1]}
    orders = {"first": [0, 2, 1], "second": [1, 2, 0]}
    runs = [run_file(tmp_path, name, order) for name, order in orders.items()]
    report = measure_agreement(table_of(judges, per_query=3), runs=runs, relevant_from=2)
    ndcg, rr = report.stability
    for run in ndcg.runs:
        scores = {"q0": {f"d{doc}": -float(rank) for rank, doc in enumerate(orders[run.run])}}
        by_judge = [
            pytrec_eval.RelevanceEvaluator(
                {"q0": {f"d{doc}": grade for doc, grade in enumerate(row)}}, ["ndcg"]
            ).evaluate(scores)["q0"]["ndcg"]
            for row in judges.values()
        ]
        assert (run.low, run.high) == pytest.approx(sorted(by_judge))
        assert (run.best_rank, run.worst_rank) == (1, 2)
    assert (rr.runs[0].low, rr.runs[0].high) == pytest.approx((1 / 3, 1))
    assert "order of the runs changes too" in report.findings.runs[0]


def test_disagreement_on_passages_that_no_run_ranks_leaves_their_order(tmp_path):
    runs = [run_file(tmp_path, "good", [0, 1]), run_file(tmp_path, "bad", [1, 0])]
    report = measure_agreement(table_of({"a": [3, 0, 3], "b": [3, 0, 0]}, per_query=3), runs=runs)
    assert [(each.tau, each.same_winner) for each in report.stability] == [(1, 1), (1, 1)]


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=2, max_size=12))
def test_tau_matches_scipy(points):
    first, second = np.array(points, float).T
    assert kendall_tau(first, second) == pytest.approx(stats.kendalltau(first, second).statistic, nan_ok=True)


def test_a_dispute_above_the_first_hit_is_at_stake_by_its_change_to_rr_and_ndcg():
    ids = {"query_id": ["q"] * 4, "doc_id": list("abcd")}
    qrels = Qrels.from_table(pl.DataFrame(ids | {"relevance": [1, 3, 1, 1]}))
    ranking = qrels.locate(pl.DataFrame(ids | {"score": [4.0, 3.0, 2.0, 1.0]})[:3])
    found = effects(qrels, {"run": ranking}, np.array([1, 3, 1, 1]), np.array([2, 3, 2, 2]), 2)
    ideal = (np.array([3, 1, 1, 1]) / np.log2([2, 3, 4, 5])).sum()
    assert found == pytest.approx([(1 - 1 / 2) + 1 / ideal, 0, 0.5 / ideal, 0])
