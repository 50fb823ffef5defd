import pytest
import pytrec_eval

from annotation import AnnotationError
from tests.helpers import ids, judge_all
from tests.runs import QUERIES, add_run, label


def test_scores_are_those_of_the_projects_qrels_in_pytrec_eval(project):
    lists = {"one": "abcd", "two": "dec"}
    for name, docs in lists.items():
        add_run(project, name, docs)
    judge_all(project, "ann", lambda pair: (ord(pair.doc_id) + int(pair.query_id[1])) % 4)
    qrels = {
        q: dict(zip(part.doc_id, part.relevance, strict=True))
        for q, part in project.qrels().groupby("query_id")
    }
    measures = ["recip_rank", "ndcg_cut_10", "map", "recall_10"]
    for run in project.evaluate(measures).runs:
        scores = {q: {doc: -float(n) for n, doc in enumerate(lists[run.name])} for q in QUERIES}
        expected = pytrec_eval.RelevanceEvaluator(qrels, measures, 2).evaluate(scores)
        for name in measures:
            assert run.scores[name].per_query.tolist() == pytest.approx([expected[q][name] for q in QUERIES])


def test_a_query_that_nobody_has_begun_is_left_out_and_a_partly_judged_one_is_marked(project):
    add_run(project, "one", "abc")
    label(project, "q0", a=3, b=0, c=0)
    label(project, "q2", b=2)
    result = project.evaluate("RR@10").to_dict(per_query=True)
    assert (result["queries"], result["queries_not_begun"]) == (2, 1)
    assert [result["runs"][0][key]["RR@10"] for key in ("scores", "so_far", "ranges")] == [
        None,
        [0.75, 1],
        [0.5, 1],
    ]
    assert {q: row["partly_judged"] for q, row in result["runs"][0]["per_query"].items()} == {
        "q0": False,
        "q2": True,
    }


def test_scores_follow_a_correction(project):
    add_run(project, "one", "abc")
    label(project, "q0", a=3, b=3)
    assert project.evaluate("RR").runs[0].scores["RR"].mean == 1
    label(project, "q0", a=1)
    assert project.evaluate("RR").runs[0].scores["RR"].mean == 0.5
    assert project.evaluate("RR", relevant_from=1).runs[0].scores["RR"].mean == 1


def test_recall_is_withheld_until_another_run_is_pooled_and_judged(project):
    add_run(project, "one", "abc")
    add_run(project, "two", "cde", depth=0)
    judge_all(project, "ann", lambda pair: 2)
    report = project.evaluate()
    one, two = report.to_dict()["runs"]
    assert (one["scores"]["R@10"], one["pooled"], two["pooled"]) == (None, True, False)
    for words in ("one: R@10 withheld", "two: not pooled", "relative to the pool"):
        assert words in " ".join(report.notes)
    assert report.shortfalls([("R@10", 0)]) == ["R@10 of one is withheld, so it cannot be checked."]
    assert "withheld" in project.compare("R@10").regressions()[0]
    project.set_depth("two", 3)
    judge_all(project, "ann", lambda pair: 2)
    assert project.evaluate().runs[0].scores["R@10"].mean == pytest.approx(3 / 5)


def test_first_hit_labels_give_mrr_and_withhold_the_rest(project):
    project.configure(order="first-hit")
    add_run(project, "one", "abc")
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id == "b"), batch=1)
    report = project.evaluate(["RR@10", "Success@10", "nDCG@10", "P@3", "AP"])
    run = report.runs[0]
    assert {name: score.mean for name, score in run.scores.items()} == {"RR@10": 0.5, "Success@10": 1}
    assert "first relevant passage" in run.withheld["nDCG@10"]
    assert not report.to_dict()["queries_partly_judged"]


def test_scores_from_a_sample_of_the_pool_point_to_the_estimate(project):
    add_run(project, "one", "abc")
    label(project, "q0", a=3)
    assert "see the estimate" not in " ".join(project.evaluate().notes)
    project.configure(order="estimate")
    assert "see the estimate" in " ".join(project.evaluate().notes)


def test_only_the_pairs_that_could_change_a_score_are_queued(project):
    add_run(project, "one", "abc")
    add_run(project, "two", "xbyz", depth=0)
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id == "b"))
    assert project.evaluate("RR@10").runs[1].scores["RR@10"].pairs_to_judge == 3
    assert project.queue_unjudged("RR@10", runs=["two"]).pairs == 3
    assert sorted(ids(judge_all(project, "ann", lambda pair: 3))) == [(q, "x") for q in QUERIES]
    score = project.evaluate("RR@10", runs=["two"]).runs[0].scores["RR@10"]
    assert (score.mean, score.best_case) == (1, None)


def test_judging_deeper_finds_the_cause_of_a_miss(project):
    add_run(project, "one", "abcdefghijklmnop")
    judge_all(project, "ann", lambda pair: 3 * (pair.query_id != "q1"))
    assert project.evaluate().runs[0].diagnosis.misses["unknown"] == 1
    assert project.judge_deeper().pairs == 10
    judged = judge_all(project, "ann", lambda pair: 3 * (pair.doc_id == "l"))
    assert sorted(ids(judged)) == [("q1", doc) for doc in "defghijklm"]
    diagnosis = project.evaluate().runs[0].diagnosis
    assert (diagnosis.first_rank.tolist(), diagnosis.misses["ranked_too_low"]) == ([1, 12, 1], 1)


def test_a_query_opens_with_its_texts_and_labels_and_has_its_tags(project):
    add_run(project, "one", "cab")
    label(project, "q1", a=3)
    results = project.results("one", "q1").fillna({"relevance": -1})
    assert results[["text", "relevance"]].values.tolist() == [
        ["passage c", -1],
        ["passage a", 3],
        ["passage b", -1],
    ]
    assert project.query_tags() == {"odd": {"q0": "False", "q1": "True", "q2": "False"}}


def test_a_project_that_cannot_be_scored_says_what_it_lacks(project):
    with pytest.raises(AnnotationError, match="no run to score"):
        project.evaluate()
    add_run(project, "one", "abc")
    with pytest.raises(AnnotationError, match="no labels"):
        project.evaluate()
    with pytest.raises(AnnotationError, match='no run "other"'):
        project.evaluate(runs=["other"])
