import time

import pandas as pd
import pytest

from annotation import evaluate, measure_agreement
from annotation.paths import SAMPLE_DATA
from tests.helpers import fill, judge_all


def label(project, pairs, **judges):
    for judge, labels in judges.items():
        for pair, grade in zip(pairs, labels, strict=False):
            project.record(judge, *pair, grade, seconds=len(judge))


def by_judge(project):
    return {judge.judge: judge for judge in project.agreement().judges}


def test_an_empty_project_has_no_alpha(project):
    report = project.agreement()
    assert report.alpha is None and report.judges == []


def test_a_project_and_its_judgments_give_the_same_report(project):
    label(project, fill(project, 12, 2), bo=[0, 1, 2, 3] * 6, ann=[0, 1, 3] * 7, cy=[1, 1, 2, 3] * 2)
    own, from_table = project.agreement(), measure_agreement(project.judgments(), scale="graded")
    assert own.interval == pytest.approx(from_table.interval) and own.alpha == pytest.approx(from_table.alpha)
    worst = own.by_query[0].query_id
    by_text = [
        line.replace(f'"{worst}"', f'"{project.query(worst).text}"') for line in from_table.findings.problems
    ]
    assert (own.judge_pairs, own.findings) == (
        from_table.judge_pairs,
        from_table.findings._replace(problems=by_text),
    )
    assert own.findings.trust[0] == project.alpha().trust_sentence
    assert project.alpha() == own.levels["ordinal"]
    assert [judge.seconds for judge in own.judges] == [3, 2, 2]


def test_only_current_human_labels_count(project):
    pairs = fill(project, 1, 6)
    label(project, pairs, ann=[0, 3, 1], bo=[3, 3, 1])
    assert project.agreement().alpha < 1
    project.record("bo", *pairs[0], 0)
    project.decide(*pairs[1], 0)
    project.record("ann", *pairs[3], 3)
    project.cannot_judge("bo", *pairs[3])
    project.skip("cy", *pairs[0])
    project.import_data(model_labels=pd.DataFrame([(*pairs[2], 3)], columns=["query_id", "doc_id", "label"]))
    report = project.agreement()
    assert (report.alpha, report.pairs, report.to_review) == (1, 3, 1)


def test_a_label_asked_for_to_break_a_tie_does_not_count(project):
    project.configure(judges_per_pair=2, tiebreak=True)
    label(project, fill(project, 1, 3), ann=[0, 3, 0], bo=[3, 3, 0])
    before = project.agreement()
    assert len(judge_all(project, "cy")) == 1
    after = project.agreement()
    assert (after.alpha, after.labels) == (before.alpha, 6)
    assert "because others disagreed" in after.notes[0]


def test_leaving_a_judge_out_gives_the_alpha_that_was_promised_and_can_be_undone(project):
    label(project, fill(project, 1, 4), ann=[0, 1, 2, 3], bo=[0, 1, 3, 3], cy=[3, 0, 1, 0])
    whole, promised = project.agreement().alpha, by_judge(project)["cy"].alpha_without
    project.leave_out("cy")
    assert (project.agreement().alpha, project.agreement().left_out) == (pytest.approx(promised), ["cy"])
    project.leave_out("cy", False)
    assert project.agreement().alpha == whole


def test_imported_gold_tests_every_label(project):
    pairs = fill(project, 1, 3)
    label(project, pairs, ann=[3, 0, 1])
    project.import_data(
        gold=pd.DataFrame([(*pair, 3) for pair in pairs[:2]], columns=["query_id", "doc_id", "label"])
    )
    assert (by_judge(project)["ann"].gold_pairs, by_judge(project)["ann"].gold_accuracy) == (2, 0.5)


def test_gold_from_review_tests_only_later_judges_and_leaves_alpha_alone(project):
    project.configure(gold_rate=0.5)
    pairs = fill(project, 3, 4)
    label(project, pairs, ann=[0, 3], bo=[3, 3])
    project.decide(*pairs[0], 3, gold=True)
    before = project.agreement().alpha
    judge_all(project, "cy", lambda pair: 3, batch=2)
    assert [(each.gold_pairs, each.gold_accuracy) for each in by_judge(project).values()] == [
        (0, None),
        (0, None),
        (1, 1),
    ]
    assert project.agreement().alpha == before


def test_a_change_to_the_guidelines_is_marked_in_time(project):
    pairs = fill(project, 2, 4)
    label(project, pairs[:4], ann=[0, 1, 2, 3], bo=[3, 2, 1, 0])
    time.sleep(0.002)  # Times are kept to the millisecond.
    project.configure(guidelines="Read the whole passage.")
    label(project, pairs[4:], ann=[0, 1, 2, 3], bo=[0, 1, 2, 3])
    report = project.agreement()
    assert [(period.alpha == 1, period.after_change) for period in report.timeline] == [
        (False, False),
        (True, True),
    ]
    assert len(report.guideline_changes) == 1


def test_the_runs_are_scored_as_evaluate_scores_them(project):
    pairs = fill(project, 3, 3)
    run = pd.DataFrame(
        [(*pair, -n) for n, pair in enumerate([("q0", "other"), *pairs])],
        columns=["query_id", "doc_id", "score"],
    )
    project.import_data(runs={"run": run}, depth=0)
    label(project, pairs, ann=[0, 3, 1, 2, 0, 0], bo=[3, 3, 1, 0])
    ndcg = project.agreement().stability[0]
    assert ndcg.runs[0].score == pytest.approx(evaluate(project.qrels(), run, ["nDCG@10"])["nDCG@10"])
    assert ndcg.runs[0].low < ndcg.runs[0].high and ndcg.shared_share == pytest.approx(4 / 6)
    assert project.agreement(score_runs=False).stability == []


def test_a_project_and_its_files_give_the_same_report(workspace):
    project = workspace.create_project("sample", "graded", judges_per_pair=2)
    project.import_data(
        queries=SAMPLE_DATA / "queries.csv",
        passages=SAMPLE_DATA / "passages.csv",
        runs=[SAMPLE_DATA / "runs"],
        labels=SAMPLE_DATA / "simulated-labels.csv",
    )
    as_project = project.agreement()
    as_files = measure_agreement(
        SAMPLE_DATA / "simulated-labels.csv", scale="graded", runs=[SAMPLE_DATA / "runs"]
    )
    for name in ("levels", "stability", "judges", "judge_pairs", "by_query", "boundaries", "to_review"):
        assert as_files.to_dict()[name] == as_project.to_dict()[name]
