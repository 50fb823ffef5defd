import pandas as pd
import pytest
from sqlalchemy import event

from annotation import Workspace
from tests.helpers import database_of, ids, judge_all
from tests.studies import Study


def one_list(workspace, texts="abcd", **settings):
    """One query, and one run that ranks a, b, c, d."""
    project = workspace.create_project("study", order="first-hit", **settings)
    project.import_data(
        queries=pd.DataFrame({"query_id": ["q"], "query": "a question"}),
        passages=pd.DataFrame({"doc_id": list(texts), "text": "a text"}),
        runs={"run": {"q": {"a": 4.0, "b": 3.0, "c": 2.0, "d": 1.0}}},
    )
    return project


def asked(project, judge="ann"):
    return [pair.doc_id for pair in project.next_pairs(judge, 10)]


def fewest(study, cutoff=10):
    needed = set()
    for run in study.runs.values():
        for query, scores in run.items():
            for doc in sorted(scores, key=scores.get, reverse=True)[:cutoff]:
                needed.add((query, doc))
                if study.truth[query, doc] >= 2:
                    break
    return needed


@pytest.mark.parametrize(("batch", "cutoff"), [(1, 10), (50, 10), (50, 2)])
def test_it_asks_for_exactly_the_labels_that_mrr_needs(workspace, batch, cutoff):
    study = Study(
        workspace.create_project("study", order="first-hit", cutoff=cutoff, stop_at_verdict=False), queries=8
    )
    assert sorted(study.judge(batch=batch)) == sorted(fewest(study, cutoff))


def test_mrr_and_hit_rate_are_those_of_the_full_pool(workspace):
    study = Study(workspace.create_project("study", order="first-hit", stop_at_verdict=False), queries=8)
    study.judge()
    for measure in ("RR(rel=2)@10", "Success(rel=2)@10"):
        runs = study.project.evaluate([measure]).to_dict()["runs"]
        assert {run["name"]: run["scores"][measure] for run in runs} == pytest.approx(study.exact(measure))


def test_it_fetches_ahead_across_queries_and_keeps_each_together(workspace):
    study = Study(workspace.create_project("study", order="first-hit"))
    batch = ids(study.project.next_pairs("ann", 100))
    assert set(batch) == fewest(study, cutoff=1)
    assert [query for query, _ in batch] == sorted(query for query, _ in batch)


def test_undo_and_corrections_move_the_frontier_both_ways(workspace):
    project = one_list(workspace)
    project.record("ann", "q", "a", 0)
    assert asked(project) == ["b"]
    project.undo("ann", "q", "a")
    assert asked(project) == ["a"]
    project.record("ann", "q", "a", 3)
    assert asked(project) == []
    project.record("ann", "q", "a", 1)
    assert asked(project) == ["b"]


def test_it_waits_for_all_of_a_pairs_judges_and_follows_their_consensus(workspace):
    project = one_list(workspace, judges_per_pair=3)
    project.record("ann", "q", "a", 3)
    project.record("bob", "q", "a", 0)
    assert (asked(project), asked(project, "cy")) == ([], ["a"])
    project.record("cy", "q", "a", 0)
    assert asked(project) == ["b"]


def test_a_review_outranks_the_judges(workspace):
    project = one_list(workspace)
    project.record("ann", "q", "a", 3)
    project.decide("q", "a", 0)
    assert asked(project) == ["b"]
    project.undo_decision("q", "a")
    assert asked(project) == []


def test_it_follows_the_threshold_and_a_judge_who_is_left_out(workspace):
    project = one_list(workspace)
    project.record("bob", "q", "a", 2)
    project.configure(relevant_from=3)
    assert asked(project) == ["b"]
    project.leave_out("bob")
    assert asked(project) == ["a"]


def test_it_goes_past_what_cannot_be_judged_or_has_no_text(workspace):
    project = one_list(workspace, texts="acd")
    project.cannot_judge("ann", "q", "a")
    assert asked(project) == ["c"]
    project.record("ann", "q", "c", 3)
    assert asked(project) == []
    project.import_data(passages=pd.DataFrame({"doc_id": ["b"], "text": "at last"}))
    assert asked(project) == ["b"]


def test_a_skipped_pair_is_not_passed(workspace):
    project = one_list(workspace)
    project.skip("ann", "q", "a")
    assert asked(project) == ["a"]


def test_changing_order_keeps_every_label_and_asks_for_none_twice(project):
    study, done = Study(project), []
    for order, most in [
        ("pool", 15),
        ("estimate", 15),
        ("first-hit", None),
        ("estimate", 15),
        ("pool", None),
    ]:
        project.configure(order=order, stop_at_verdict=False)
        done += study.judge(most)
    assert sorted(done) == sorted(study.truth)
    assert len(project.qrels()) == len(study.truth)


def test_no_run_is_read_while_the_project_is_locked(db, workspace):
    study = Study(workspace.create_project("study", order="first-hit"))
    with Workspace(db) as other:
        writing, read_while_writing = set(), []

        @event.listens_for(database_of(other).engine, "before_cursor_execute")
        def watch(connection, cursor, statement, *_):
            if statement.startswith(("BEGIN IMMEDIATE", "SET LOCAL lock_timeout")):
                writing.add(connection)
            if statement.startswith("SELECT run.ranking"):
                read_while_writing.append(any(each.in_transaction() for each in writing if not each.closed))

        project = other.project()
        project.record("ann", *next(iter(study.truth)), 0)
        project.import_data(runs={"again": study.runs["b"]})
        project.configure(cutoff=5)
        project.leave_out("ann")
        judge_all(project, "bo")
    assert set(read_while_writing) == {False}
