import json

import numpy as np
import pytest

from annotation.errors import InputError, NotFoundError
from tests.studies import Study


def widths(found):
    return (found.scores["high"] - found.scores["low"]).mean()


def test_an_estimate_has_the_fixed_columns_and_stays_out_of_the_qrels(project):
    done = Study(project, queries=12).judge(150)
    found = project.estimate("nDCG@10")
    assert list(found.scores) == ["run", "estimate", "low", "high"]
    assert list(found.differences)[:5] == ["run", "other", "estimate", "low", "high"]
    score = found.scores.set_index("run")["estimate"]
    assert len(found.differences) == 3
    for row in found.differences.itertuples():
        assert row.estimate == pytest.approx(score[row.run] - score[row.other])
        assert row.queries_low < row.low < row.estimate < row.high < row.queries_high
    assert sorted(zip(project.qrels()["query_id"], project.qrels()["doc_id"], strict=True)) == sorted(done)


def test_no_interval_or_verdict_is_given_on_too_few_labels(project):
    study = Study(project)
    assert project.estimate().scores["estimate"].isna().all()
    study.judge(5)
    found = project.estimate()
    assert found.scores["estimate"].notna().all()
    assert found.scores[["low", "high"]].isna().all(axis=None)
    assert set(found.differences["verdict"]) == {"open"}
    assert not found.settled
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["scores"][0]["low"] is None
    study.judge(len(study.truth) // 4 - 5)
    assert project.estimate().differences.notna().all(axis=None)


@pytest.mark.parametrize("measure", ["nDCG@3", "nDCG@20"])
def test_pairs_beyond_judging_leave_the_same_ranges_as_in_the_scores(project, measure):
    study = Study(project, without_text={f"q1-d{d}" for d in range(8)})
    for pair in study.truth:
        if pair[0] == "q0":
            project.cannot_judge("ann", *pair)
    study.judge()
    found, runs = project.estimate(measure), project.evaluate([measure]).runs
    assert (found.exact, found.queries) == (False, 5)
    for run in runs:
        score, (estimate, low, high) = run.scores[measure], found.scores.set_index("run").loc[run.name]
        assert (low, high) == pytest.approx(score.range if np.isnan(estimate) else (score.mean,) * 2)
    assert "had no text or could not be judged" in found.notes[0]


def test_a_pool_that_awaits_its_texts_is_not_taken_for_judged(project):
    study = Study(project, without_text={f"q{q}-d{d}" for q in range(6) for d in range(1, 40)})
    project.import_data(labels=study.table(list(study.truth)[::2]), judge="ann")
    assert widths(project.estimate()) > 0.02


def test_a_file_of_known_answers_teaches_nothing_about_other_pairs(project):
    study = Study(project)
    project.import_data(
        labels=study.table([pair for pair, grade in study.truth.items() if grade]), judge="faq"
    )
    assert not project.estimate().has_intervals
    study.judge(20)
    for row in project.estimate().scores.itertuples():
        assert row.low <= study.exact("nDCG@10")[row.run] <= row.high


def test_a_models_labels_narrow_the_intervals_unless_turned_off(project):
    study = Study(project, queries=10)
    study.judge(90)
    alone = project.estimate()
    project.import_data(model_labels=study.table())
    helped = project.estimate()
    assert helped.model
    assert widths(helped) < 0.8 * widths(alone)
    assert project.estimate(model=False).scores.equals(alone.scores)
    with pytest.raises(NotFoundError, match="nobody"):
        project.estimate(model="nobody")


def test_a_model_that_saw_only_the_judged_pairs_is_not_used(project):
    study = Study(project)
    done = study.judge(45)
    alone = project.estimate()
    project.import_data(model_labels=study.table(done))
    assert project.estimate().scores.equals(alone.scores)
    assert "not used" in project.estimate().notes[-1]


def test_the_history_is_what_was_estimated_at_the_time(project):
    study = Study(project)
    study.judge(40)
    then = project.estimate()
    study.judge(55)
    history = project.estimate_history()
    assert [found.judged for found in history] == [40, 60, 90, 95]
    assert np.allclose(history[0].scores["low"], then.scores["low"])
    assert widths(history[-1]) < widths(history[0])


@pytest.mark.parametrize("measure", ["AP", "nDCG", "RR", "nDCG(dcg='exp-log2')@10"])
def test_a_measure_whose_intervals_are_unchecked_is_refused(project, measure):
    with pytest.raises(InputError, match="cannot be estimated"):
        project.estimate(measure)


def test_a_project_without_runs_says_so(project):
    with pytest.raises(InputError, match="no run"):
        project.estimate()
