"""Weighted figures against scipy and plain sums, and weights from their import to the verdict."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from annotation import InputError, compare, score_runs
from annotation.metrics import significance
from annotation.metrics.bounds import Bounds
from annotation.metrics.verdict import Contest
from tests.helpers import judge_all

RANKS = {"old": [1, 2, 3, 1, 2, 4, 1, 3, 2, 2, 4, 3], "new": [3, 1, 1, 1, 1, 2, 1, 1, 1, 3, 1, 1]}
IDS = [f"q{n}" for n in range(12)]
WEIGHTS = np.array([40, 22, 15, 11, 9, 8, 7, 6, 5, 4, 4, 3.0])
RR = {name: 1 / np.array(ranks) for name, ranks in RANKS.items()}
QRELS = {query_id: {"d0": 3, "d1": 0, "d2": 0, "d3": 0} for query_id in IDS}
RUNS = {
    name: {
        query_id: {"d0": 4.5 - rank, "d1": 3, "d2": 2, "d3": 1}
        for query_id, rank in zip(IDS, ranks, strict=True)
    }
    for name, ranks in RANKS.items()
}


def queries(weights):
    return pd.DataFrame({"query_id": IDS, "query": [f"about {id_}" for id_ in IDS], "frequency": weights})


def compared(weights, **more):
    return compare(QRELS, RUNS, "RR@10", queries=queries(weights), **more).differences.iloc[0]


@pytest.fixture
def shop(project):
    passages = pd.DataFrame({"doc_id": list(QRELS["q0"]), "text": ["oak", "elm", "ash", "fir"]})
    project.import_data(queries=queries(None).drop(columns="frequency"), passages=passages, runs=RUNS)
    return project


def test_a_weighted_comparison_has_scipys_figures():
    found, change = compared(WEIGHTS), RR["new"] - RR["old"]
    assert found["score"] == pytest.approx(WEIGHTS @ RR["new"] / WEIGHTS.sum())
    assert found["difference"] == pytest.approx(WEIGHTS @ change / WEIGHTS.sum())
    assert found["effective_queries"] == pytest.approx(WEIGHTS.sum() ** 2 / (WEIGHTS @ WEIGHTS))
    flipped = stats.permutation_test([change], lambda signed: signed @ WEIGHTS, permutation_type="samples")
    assert found["p_t_test"] == pytest.approx(stats.ttest_1samp(WEIGHTS * change, 0).pvalue)
    by_design = stats.t(11, found["difference"], change.std(ddof=1) / found["effective_queries"] ** 0.5)
    plain = stats.t(11, change.mean(), stats.sem(change))
    assert found["p_value"] == pytest.approx(max(flipped.pvalue, 2 * min(by_design.cdf(0), plain.cdf(0))))
    assert stats.ttest_1samp(WEIGHTS * (change - found["low"]), 0).pvalue == pytest.approx(0.05, 1e-3)


def test_a_weighted_lead_must_be_backed_by_the_light_queries():
    """One light query in three has a large loss, which no heavy one happens to have."""
    change, weights = np.array([0.1] * 10 + [0.1, 0.1, -0.7] * 10), np.array([3.7] * 10 + [0.1] * 30)
    contest = Contest(change, Bounds(change, change), weights=weights)
    assert significance.randomisation_test(weights * change) < 0.05 < contest.p_now
    assert contest.interval[0] < 0
    broken = np.array([0.0] * 10 + [-0.5] * 30)
    assert Contest(broken, Bounds(broken, broken), weights=weights).p_now < 0.001


def test_only_the_ratios_of_weights_matter():
    plain = compare(QRELS, RUNS, "RR@10").differences.iloc[0]
    assert compared(7).drop("effective_queries").equals(plain)
    assert compared(WEIGHTS, weighted=False).equals(plain)
    assert compared(WEIGHTS * 1000).to_dict() == pytest.approx(compared(WEIGHTS).to_dict())
    scores = (score_runs(QRELS, RUNS, queries=source).scores for source in (queries(0.1), None))
    assert next(scores).drop(columns="effective_queries").equals(next(scores))


def test_a_query_of_weight_0_is_left_out_and_one_with_none_counts_once():
    report = score_runs(QRELS, RUNS, "RR@10", queries=queries([0, None, *WEIGHTS[2:]]))
    assert report.scores["score"][0] == pytest.approx(np.average(RR["old"], weights=[0, 1, *WEIGHTS[2:]]))
    counts = [report.to_dict()[key] for key in ("queries", "queries_of_weight_0", "queries_without_weight")]
    assert counts == [11, 1, 1]
    assert "The weight 1 is used for 1 query with no weight." in report.notes
    assert score_runs(QRELS, RUNS, queries=queries([0.25, None, *[0.5] * 10])).study.weights[1] == 0.25
    assert "weight 0" in score_runs(QRELS, RUNS, queries=queries(0)).to_dict()["runs"][0]["withheld"]["RR@10"]
    assert compare(QRELS, RUNS, queries=queries(0)).regressions()


def test_intervals_are_withheld_where_one_query_holds_most_of_the_weight():
    heavy = [1000, *WEIGHTS[1:]]
    assert compared(heavy)[["low", "high", "detectable"]].isna().all()
    report = score_runs(QRELS, RUNS, "RR@10", queries=queries(heavy))
    assert report.scores["low"].isna().all() and "hold most of the weight" in " ".join(report.notes)


def test_with_zipf_weights_intervals_hold_and_the_test_keeps_its_level():
    rng, weights = np.random.default_rng(0), 1 / np.arange(1, 61)
    weights /= weights.mean()
    spread = np.where(np.arange(60) < 3, 1, 20)  # The heaviest vary most, which a weighted variance misses.
    held, found = [], []
    for _ in range(300):
        one, two = rng.beta(spread, spread, (2, 60))
        mean, difference = (
            significance.mean_interval(one, weights),
            significance.difference_interval(one - two, weights),
        )
        lopsided = rng.choice([0, 0.1, -0.5], 60, p=[0.4, 0.5, 0.1])
        held.append([mean[0] <= 0.5 <= mean[1], difference[0] <= 0 <= difference[1]])
        found.append([Contest(d, Bounds(d, d), weights=weights).p_now < 0.05 for d in (one - two, lopsided)])
    assert np.mean(held, axis=0).min() > 0.93 and np.mean(found, axis=0).max() < 0.07


def test_the_range_of_a_weighted_p_holds_whatever_the_missing_labels_say():
    rng, weights = np.random.default_rng(0), WEIGHTS / WEIGHTS.mean()
    for _ in range(40):
        low = rng.normal(0.2, 0.2, 12)
        high = low + 0.3 * (rng.random(12) < 0.3)
        lowest, highest = significance.backing_p(low, high, weights)
        for final in np.where(rng.random((5, 12)) < 0.5, low, high):
            assert lowest - 1e-9 <= significance.backing_p(final, final, weights)[1] <= highest + 1e-9


def test_weights_are_imported_changed_archived_and_undone(shop, workspace, tmp_path):
    shop.import_data(labels=QRELS, queries=queries(WEIGHTS), columns={"tag": "frequency"})

    def mrr(project=shop, **more):
        return project.evaluate("RR@10", **more).scores["score"][0]

    assert mrr() == pytest.approx(RR["old"].mean())
    first = shop.import_data(queries=queries(WEIGHTS))
    assert first.sentence() == "Changed the weight of 12 queries."
    assert mrr() == pytest.approx(np.average(RR["old"], weights=WEIGHTS))
    assert mrr(weighted=False) == pytest.approx(RR["old"].mean())
    assert shop.compare("RR@10").results[0].p_value == compared(WEIGHTS)["p_value"]
    assert shop.import_data(queries=queries(WEIGHTS.astype(int).astype(str))).number is None

    assert "Other tools count every query alike" in shop.export(tmp_path / "qrels.txt").notes[-1]
    shop.export(tmp_path / "all.zip", "archive")
    assert mrr(workspace.import_archive(tmp_path / "all.zip", name="copy")) == mrr()

    second = shop.import_data(queries=queries(["1,200", None, *WEIGHTS[2:]]))
    assert (shop.query("q0").weight, shop.query("q1").weight) == (1200, 22)
    shop.undo_import(second.number)
    assert shop.query("q0").weight == 40
    shop.undo_import(first.number)
    assert not shop.query_weights() and "weighted" not in shop.evaluate().to_dict()

    assert shop.edit_query("q1", weight="2,500").weight == 2500 and shop.query_weights() == {"q1": 2500}
    assert shop.edit_query("q1", weight="").weight is None
    assert shop.add_query("oak table", weight=0).weight == 0
    for wrong in (-1, "many", float("inf"), True):
        with pytest.raises(InputError, match="a number that is 0 or more"):
            shop.edit_query("q1", weight=wrong)


@pytest.mark.sqlite
def test_ranges_are_weighted_and_the_estimate_has_the_comparisons_verdict(shop):
    shop.configure(order="estimate", stop_at_verdict=False)
    shop.import_data(queries=queries(WEIGHTS), labels={id_: QRELS[id_] for id_ in IDS[1:]})
    known = WEIGHTS[1:] @ RR["old"][1:]
    assert shop.evaluate("RR@10").runs[0].scores["RR@10"].range == pytest.approx(
        np.array([known, known + WEIGHTS[0]]) / WEIGHTS.sum()
    )
    assert shop.compare("nDCG@10").results[0].verdict == "undecided" and not shop.estimate().settled
    judge_all(shop, "ann", lambda pair: QRELS[pair.query_id][pair.doc_id])
    for weights, verdict, best in ((WEIGHTS, "not significant", 2), ([0, *[1] * 8, 0, 1, 1], "better", 1)):
        shop.import_data(queries=queries(weights))
        estimate = shop.estimate()
        assert (shop.compare("nDCG@10").results[0].verdict, len(estimate.best)) == (verdict, best)
        assert "use the queries' weights" in estimate.notes[0]
        lead = estimate.differences.iloc[0]
        compared = shop.compare("nDCG@10", baseline=lead["other"]).results[0]
        assert (lead["queries_low"], lead["queries_high"]) == pytest.approx(compared.interval)
