from itertools import groupby

import pytest

from annotation.estimation import choice
from annotation.judging.stored import asking, judges, queue, reservations
from tests.helpers import fill, ids, judge_all, store_of
from tests.studies import Study


@pytest.fixture
def project(workspace):
    return workspace.create_project("study", order="estimate", stop_at_verdict=False)


def test_it_goes_through_the_whole_pool_once_and_ends_at_the_exact_scores(project):
    study = Study(project)
    assert sorted(study.judge()) == sorted(study.truth)
    found = project.estimate("nDCG@10")
    assert found.exact
    for column in ("estimate", "low", "high"):
        assert found.scores.set_index("run")[column].to_dict() == pytest.approx(
            study.exact("nDCG@10"), abs=1e-12
        )


def test_the_first_judge_finds_pairs_without_any_being_chosen_for_them(project):
    Study(project)
    with store_of(project).write() as tx:
        judge = judges.ensure(tx, "ann")
        queue.top_up(tx, judge, 10)
        assert reservations.count(tx, judge.pk) == 10


def test_a_round_is_a_part_of_the_pool_with_each_querys_pairs_together(project):
    study = Study(project)
    queries = [query for query, _ in ids(project.next_pairs("ann", 1000))]
    assert len(queries) < len(study.truth) / 4
    assert len(list(groupby(queries))) == len(set(queries))


def test_nothing_is_fitted_while_pairs_are_in_stock_or_once_all_are_asked_for(project, monkeypatch):
    study = Study(project, queries=2)
    with monkeypatch.context() as patch:
        patch.delattr(choice, "choose")
        assert project.next_pairs("ann", 1)
    study.judge()
    monkeypatch.delattr(choice, "choose")
    assert project.next_pairs("ann", 1) == []


def test_one_of_two_judges_can_run_ahead_and_the_other_follows(workspace):
    study = Study(workspace.create_project("study", order="estimate", judges_per_pair=2), queries=3)
    assert sorted(study.judge()) == sorted(study.truth)
    halfway = study.project.estimate()
    assert not halfway.exact
    assert (halfway.scores["low"] < halfway.scores["high"]).all()
    assert sorted(study.judge(judge="bob")) == sorted(study.truth)
    assert study.project.estimate().exact


def test_with_no_run_it_asks_for_every_pair(project):
    pairs = fill(project)
    assert sorted(ids(judge_all(project, "ann"))) == sorted(pairs)


def test_nobody_is_told_that_nothing_is_left_while_rounds_are_still_to_come(project, monkeypatch):
    Study(project)
    plan = asking.plan

    def someone_takes_the_round_first(store):
        plan(store)
        monkeypatch.setattr(asking, "plan", plan)
        project.next_pairs("bo", 1000)

    monkeypatch.setattr(asking, "plan", someone_takes_the_round_first)
    assert project.next_pairs("ann")
