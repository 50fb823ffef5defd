import json

import pandas as pd
import pytest

from annotation import InputError, evaluate
from annotation.metrics import score_runs

LIST = {f"d{rank}": -float(rank) for rank in range(1, 13)}
ALL_JUDGED = dict.fromkeys(LIST, 0)
QRELS = {
    "first": {"d1": 1},
    "third": {"d1": 0, "d3": 1},
    "eleventh": ALL_JUDGED | {"d11": 1},
    "elsewhere": ALL_JUDGED | {"other": 1},
    "nowhere": ALL_JUDGED,
    "unjudged": {f"d{rank}": 0 for rank in range(1, 11)},
    "not run": {"d1": 1},
}
RUN = dict.fromkeys([*list(QRELS)[:-1], "only in the run"], LIST)


@pytest.fixture(scope="module")
def report():
    return score_runs(QRELS, {"mine": RUN})


def test_each_query_keeps_its_raw_rank_and_each_miss_its_cause(report):
    queries = report.to_dict(per_query=True)["runs"][0]["per_query"]
    assert {query: (row["first_relevant_rank"], row["miss"]) for query, row in queries.items()} == {
        "first": (1, None),
        "third": (3, None),
        "eleventh": (11, "ranked_too_low"),
        "elsewhere": (None, "not_retrieved"),
        "nowhere": (None, "none_relevant"),
        "unjudged": (None, "unknown"),
        "not run": (None, "not_retrieved"),
    }


def test_a_mean_comes_with_its_interval_range_and_shares(report):
    result = json.loads(json.dumps(report.to_dict(), allow_nan=False))
    run = result["runs"][0]
    low, high = run["intervals"]["RR@10"]
    assert low < run["scores"]["RR@10"] == pytest.approx((1 + 1 / 3) / 7) and high > 0.5
    assert run["ranges"]["RR@10"] == pytest.approx([(1 + 1 / 3) / 7, (1 + 1 / 2) / 7])
    assert (result["queries"], run["at_rank_1"], run["missed"]) == (7, 1 / 7, 5 / 7)
    assert {rank: n for rank, n in run["first_relevant_ranks"].items() if n} == {
        "1": 1,
        "3": 1,
        "11–20": 1,
        "none": 4,
    }


def test_queries_that_are_missing_extra_or_without_an_answer_are_reported(report):
    notes = " ".join(report.notes)
    for words in (
        "1 query missing from the run",
        "1 query not in the qrels",
        "2 queries with no passage",
    ):
        assert words in notes
    assert "count as irrelevant for now: mine (17)" in notes


@pytest.mark.parametrize(
    ("query", "work"),
    [
        ("third", "ranking"),
        ("eleventh", "ranking"),
        ("elsewhere", "retrieval"),
        ("nowhere", "content"),
        ("unjudged", "more judging"),
    ],
)
def test_the_next_work_follows_the_main_cause(query, work):
    report = score_runs({name: QRELS[name] for name in ("first", query)}, [RUN])
    assert report.next_work(report.runs[0])[0] == work


def test_results_come_as_data_frames_and_by_group(report):
    assert report.scores.set_index("measure")["score"]["RR@10"] == pytest.approx(
        report.per_query["RR@10"].mean()
    )
    groups = report.by_group("RR@10", {"first": "easy", "third": "easy"}).set_index("value")
    assert groups["queries"].to_dict() == {"(none)": 5, "easy": 2}
    assert groups["score"].to_dict() == pytest.approx({"(none)": 0, "easy": 2 / 3})


def test_data_frames_score_like_dicts():
    qrels = pd.DataFrame({"query_id": [1, 1], "doc_id": ["a", "b"], "relevance": [0, 1]})
    run = pd.DataFrame({"query_id": ["1", "1"], "doc_id": ["a", "b"], "score": [2.0, 1.0]})
    assert evaluate(qrels, run, ["RR@10", "mrr@1"]) == {"RR@10": 0.5, "mrr@1": 0}


def test_a_run_with_no_query_in_common_is_an_error_and_not_a_score_of_0():
    with pytest.raises(InputError, match=r'no query in common.*"051".*"51"'):
        evaluate({"51": {"a": 1}}, {"051": {"a": 1.0}})


def test_a_run_with_no_passage_in_common_is_pointed_out():
    assert "same passage ids" in " ".join(score_runs({"q": {"7": 1}}, [{"q": {"007": 1.0}}]).notes)
