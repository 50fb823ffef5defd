import random

import pytest
import pytrec_eval

from tests import chunked
from tests.helpers import judge_all

MEASURES = ["recip_rank", "ndcg_cut_10", "map", "recall_10", "P_10", "bpref"]


def add_week(project, week, changed=0.25):
    """Ten products under the same ids, of which some get a new text with another grade in it."""
    chance = random.Random(week)
    texts = {f"p{n}": f"product {n} of week {week if chance.random() < changed else 0}" for n in range(10)}
    run = {
        f"q{q}": dict(zip(chance.sample(sorted(texts), 4), (4.0, 3.0, 2.0, 1.0), strict=True))
        for q in range(10)
    }
    project.import_data(
        queries=[{"query_id": q, "query": q} for q in run],
        passages=[{"doc_id": doc_id, "text": text} for doc_id, text in texts.items()],
        runs={f"week{week}": run},
        corpus=f"w{week}",
    )
    return run


def grade(pair):
    return random.Random(pair.query + pair.passage).randrange(4)


def test_each_run_is_scored_as_pytrec_eval_scores_it_on_the_qrels_of_its_corpus(project, tmp_path):
    runs = [add_week(project, week) for week in range(3)]
    judge_all(project, "ann", grade)
    report = project.evaluate(MEASURES)
    for week, (run, scored) in enumerate(zip(runs, report.runs, strict=True)):
        project.export(tmp_path / f"{week}.txt", corpus=f"w{week}")
        qrels = pytrec_eval.parse_qrel((tmp_path / f"{week}.txt").read_text().splitlines())
        expected = pytrec_eval.RelevanceEvaluator(qrels, MEASURES, 2).evaluate(run)
        for name in MEASURES:
            assert scored.scores[name].per_query.tolist() == pytest.approx([expected[q][name] for q in run])
        assert project.results(scored.name, "q0")["doc_id"].tolist() == list(run["q0"])
    assert report.scores["corpus"].unique().tolist() == ["w0", "w1", "w2"]
    assert [result.measure for result in project.compare().results] == ["RR@10"] * 2 + ["nDCG@10"] * 2


def test_ranges_and_verdicts_across_corpora_hold_at_every_moment(project):
    for week in range(3):
        add_week(project, week)
    measures, moments = ["RR@10", "nDCG@10", "P@10", "AP", "Answers@40"], []
    while pairs := project.next_pairs("ann", 5):
        for pair in pairs:
            project.record("ann", pair.query_id, pair.doc_id, grade(pair))
        moments.append((project.evaluate(measures), project.compare(measures)))
    scores, differences = moments.pop()
    assert len(moments) > 8
    for report, comparison in moments:
        for run, last in zip(report.runs, scores.runs, strict=True):
            for name, score in run.scores.items():
                low, high = score.range or (score.mean, score.mean)
                assert low - 1e-9 <= last.scores[name].mean <= high + 1e-9
        for result, last in zip(comparison.results, differences.results, strict=True):
            if result.range or result.difference is not None:
                low, high = result.range or (result.difference, result.difference)
                assert low - 1e-9 <= last.difference <= high + 1e-9
            assert result.verdict in ("undecided", last.verdict)


def test_a_pair_that_two_corpora_share_gets_one_label_and_is_queued_once(project):
    run = add_week(project, 0)
    project.import_data(
        passages=[{"doc_id": "new", "text": "a new product"}], runs={"again": run}, corpus="next"
    )
    (pair,) = project.next_pairs("ann", 1)
    project.record("ann", pair.query_id, pair.doc_id, 3)
    assert {(each.verdict, each.range) for each in project.compare().results} == {("not significant", None)}
    assert project.evaluate().study.pairs_to_judge(project.evaluate().measures) == 39


def test_judging_another_chunking_moves_no_score_and_carried_labels_are_counted(project):
    chunked.add(project, "small", 2, place=1, depth=4)
    chunked.judge(project)
    before = project.evaluate().scores
    chunked.add(project, "large", 6, place=0, depth=4)
    assert project.evaluate(runs=["small"]).scores.drop(columns="corpus").equals(before)
    waiting = project.evaluate("RR@10", runs=["large"])
    (run,) = waiting.to_dict()["runs"]
    assert (run["corpus"], run["scores"]["RR@10"]) == ("large", 1)
    assert run["carried"] == {"RR@10": {"carried": 12, "labels": 12}}
    assert "carried from other texts: 12 of 12 for RR@10" in " ".join(waiting.notes)
    # A judge who disagrees with the checks moves the score, and its range has allowed for that.
    assert run["ranges"]["RR@10"][0] < 1
    chunked.judge(project)
    assert project.evaluate(runs=["small"]).scores.drop(columns="corpus").equals(before)
    assert project.evaluate("nDCG@10").scores["score"].iloc[1] == 1


def test_the_order_estimate_judges_every_corpus_and_estimates_the_newest(workspace):
    project = workspace.create_project("chunks", order="estimate")
    chunked.add(project, "small", 2, place=1, depth=3)
    chunked.judge(project, most=24)
    chunked.add(project, "large", 6, place=0, depth=3)
    project.import_data(runs={"late": chunked.log(6, place=2, depth=3)}, corpus="large")
    chunked.judge(project)
    estimate = project.estimate()
    assert (estimate.exact, estimate.best) == (True, ("large",))
    assert estimate.scores["estimate"].tolist() == pytest.approx([1, 0.5])
    assert 'leave out "small"' in estimate.notes[0]
    assert project.evaluate("RR@10").scores["score"].tolist() == pytest.approx([1 / 2, 1, 1 / 3])


def test_agreement_review_and_a_models_report_score_each_run_in_its_own_corpus(workspace):
    project = workspace.create_project("shop", judges_per_pair=2)
    for week in range(2):
        add_week(project, week, changed=0.5)
    judge_all(project, "ann", grade)
    judge_all(project, "bob", lambda pair: 3 - grade(pair) if pair.query_id == "q0" else grade(pair))
    expected = dict(project.evaluate("nDCG@10").scores[["run", "score"]].to_numpy())
    (stability,) = (each for each in project.agreement().stability if each.measure == "nDCG@10")
    assert {run.run: run.score for run in stability.runs} == pytest.approx(expected)
    assert (project.to_review()["effect"] > 0).all()
    for week in range(2):
        project.import_data(model_labels=project.qrels(f"w{week}"), judge="model", corpus=f"w{week}")
    order = project.model_report().run_orders[0]
    assert {run.run: run.people for run in order.runs} == pytest.approx(expected)
