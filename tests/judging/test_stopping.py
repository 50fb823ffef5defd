"""The queue stops at the verdict, under both orders that work for one."""

from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np
import pandas as pd
import pytest

from annotation.errors import InputError
from annotation.judging.desk.judging import why_idle
from annotation.judging.stored import asking, judges, stopping
from annotation.store import bulk
from tests.helpers import ids, store_of
from tests.studies import Study

MEASURES = {"estimate": "nDCG@10", "first-hit": "RR@10"}
CLEAR = {"queries": 60, "skills": (2.0, 0.0)}


@pytest.fixture(params=MEASURES)
def project(workspace, request):
    return workspace.create_project("study", order=request.param)


def test_the_queue_stops_at_the_verdict_says_so_and_goes_on_when_told(project):
    study = Study(project, **CLEAR)
    assert 30 <= project.estimate().to_go.labels <= len(study.truth)
    assert 30 <= len(study.judge()) <= 120
    found, status = project.estimate(), project.status()
    assert (found.measure, found.best, found.to_go) == (MEASURES[project.settings.order], ("a",), None)
    assert (status.stopped, status.labels_needed) == (True, 0)
    (result,) = project.compare(found.measure).results
    assert (result.verdict, result.early) == ("worse", True)
    assert result.estimate == pytest.approx(-found.differences["estimate"][0], abs=0.1)
    with store_of(project).read() as tx:
        assert "judging has stopped" in why_idle(tx, judges.get(tx, "ann"))

    for _ in range(2):
        project.configure(stop_at_verdict=False)
        assert len(study.judge(10)) == 10
        project.configure(stop_at_verdict=True)
        assert project.next_pairs("ann", 1) == []


@pytest.mark.sqlite
def test_labels_on_their_way_are_kept_and_those_taken_back_start_the_queue_again(project):
    study = Study(project, **CLEAR)
    held = ids(project.next_pairs("bob", 3))
    done = study.judge()
    for pair in held:
        project.record("bob", *pair, study.truth[pair])
    assert (project.status().judgments, project.status().stopped) == (len(done) + 3, True)
    for pair in done[10:]:
        project.undo("ann", *pair)
    assert project.next_pairs("ann", 1)
    assert not project.estimate().settled


@pytest.mark.sqlite
def test_what_a_lead_puts_first_goes_out_and_a_new_run_opens_the_question_again(project):
    study = Study(project, **CLEAR)
    done = study.judge()
    query = next(query for query, _ in study.truth if query not in dict(done))
    assert project.queue_query(query).pairs == len(study.judge()) > 0
    rng = np.random.default_rng(0)
    rival = {
        query: {doc: score + rng.normal(0, 2) for doc, score in docs.items()}
        for query, docs in study.runs["a"].items()
    }
    project.import_data(runs={"rival": rival})
    assert project.next_pairs("ann", 1)
    assert not project.status().stopped


@pytest.mark.sqlite
def test_a_file_of_the_queries_that_flatter_the_worse_run_brings_no_verdict_for_it(project):
    study = Study(project, queries=90, skills=(1.5, 0.3))
    flattered = {f"q{number}" for number in range(0, 90, 3)}
    for query in flattered:
        study.runs["a"][query], study.runs["b"][query] = study.runs["b"][query], study.runs["a"][query]
    project.import_data(runs=study.runs, replace=True)
    project.import_data(
        labels=study.table([pair for pair in study.truth if pair[0] in flattered]), judge="file"
    )
    assert not project.estimate().settled
    study.judge(60)
    assert project.estimate().best != ("b",)


@pytest.mark.sqlite
@pytest.mark.parametrize("from_a_file", [True, False])
@pytest.mark.slow
def test_a_new_run_needs_few_labels_against_a_judged_baseline(project, from_a_file):
    study = Study(project, **CLEAR)
    project.remove_run("a")
    if from_a_file:
        tops = [(query, doc) for query, docs in study.runs["b"].items() for doc in docs if docs[doc] >= -10]
        project.import_data(labels=study.table(tops), judge="file")
    study.judge(batch=100)
    project.import_data(runs={"a": study.runs["a"]})
    assert len(study.judge()) <= 60
    assert project.estimate().best == ("a",)


@pytest.mark.sqlite
def test_a_run_that_is_not_pooled_does_not_keep_the_queue_going(project):
    study = Study(project, **CLEAR)
    study.judge()
    upside_down = {
        query: {doc: -score for doc, score in docs.items()} for query, docs in study.runs["a"].items()
    }
    project.import_data(runs={"peek": upside_down}, depth=0)
    assert len(study.judge()) <= 40  # The correction for one more comparison may take a few.
    assert project.status().stopped


@pytest.mark.sqlite
@pytest.mark.slow
def test_one_judges_queries_bring_no_verdict_while_anothers_wait(project):
    study = Study(project, **CLEAR)
    for name, start in (("ann", 0), ("bob", 1)):
        project.invite(name)
        project.assign(name, [f"q{number}" for number in range(start, 60, 2)])
    assert len(study.judge()) > 30
    assert not project.status().stopped
    study.judge(judge="bob")
    study.judge()
    assert project.estimate().best == ("a",)


@pytest.mark.sqlite
def test_the_verdict_goes_by_the_weights(project):
    """Run b wins the few heavy queries, and a the many light ones."""
    study = Study(project, **CLEAR)
    for query in list(study.runs["a"])[:20]:
        study.runs["a"][query], study.runs["b"][query] = study.runs["b"][query], study.runs["a"][query]
    weights = pd.DataFrame(
        {"query_id": list(study.runs["a"]), "query": "a question", "weight": [50] * 20 + [1] * 40}
    )
    project.import_data(queries=weights, runs=study.runs, replace=True)
    assert len(study.judge()) < len(study.truth) / 3
    assert project.estimate().best == ("b",)
    assert project.compare(MEASURES[project.settings.order]).results[0].verdict == "better"


@pytest.mark.slow
@pytest.mark.sqlite
def test_a_new_corpus_that_is_cut_alike_is_compared_with_the_old_one(project):
    study = Study(project, **CLEAR)
    project.remove_run("a")
    docs = [doc for found in study.runs["a"].values() for doc in found]
    project.import_data(
        passages=pd.DataFrame(
            {"doc_id": docs, "text": ["a new text" if doc.endswith("7") else "a text" for doc in docs]}
        ),
        runs={"a": study.runs["a"]},
        corpus="later",
        on_change="rejudge",
    )
    study.truth |= {(query, f"{doc}@later"): grade for (query, doc), grade in study.truth.items()}
    study.judge()
    assert project.estimate().best == ("a",)
    project.configure(stop_at_verdict=False)
    study.judge()
    found = project.estimate()
    exact = project.evaluate(found.measure).scores.set_index("run")["score"]
    assert found.exact
    assert found.scores.set_index("run")["estimate"].to_dict() == pytest.approx(exact.to_dict())


@pytest.mark.sqlite
def test_one_run_is_judged_to_the_end(workspace):
    study = Study(workspace.create_project("study", order="first-hit"), queries=40, skills=(1.0,))
    study.judge()
    assert study.project.evaluate("RR@10").runs[0].scores["RR@10"].mean == pytest.approx(
        study.exact("RR(rel=2)@10")["a"]
    )


@pytest.mark.sqlite
def test_the_minutes_go_by_the_teams_pace(project):
    study = Study(project, queries=60, skills=(1.0, 0.9))
    assert "if a label takes 20 seconds" in project.estimate().to_go.sentence()
    for pair in project.next_pairs("ann", 12):
        project.record("ann", pair.query_id, pair.doc_id, study.truth[pair.query_id, pair.doc_id], seconds=6)
    to_go = project.estimate().to_go
    assert (to_go.seconds_per_label, to_go.minutes) == (6, round(to_go.labels / 10))


def test_a_round_that_is_written_while_the_queue_stops_is_stopped_too(workspace):
    """On PostgreSQL the two run side by side, and neither sees what the other has written."""
    study = Study(project := workspace.create_project("study", order="estimate"), **CLEAR)
    while not project.estimate().settled:
        for pair in ids(project.next_pairs("ann", 10)):
            project.record("ann", *pair, study.truth[pair])
    store = store_of(project)
    with ThreadPoolExecutor() as threads, asking.writing_labels(store) as tx:
        asking._ask(tx, bulk.read(tx.connection, asking._UNASKED.limit(5), project=tx.project_pk))
        stop = threads.submit(stopping.follow_verdict, store)
        wait([stop], timeout=1)
    stop.result()
    assert (project.status().stopped, project.status().labels_needed) == (True, 0)


@pytest.mark.sqlite
def test_a_queue_that_has_run_to_its_end_is_not_said_to_have_stopped(project):
    project.configure(stop_at_verdict=False)
    Study(project, queries=7, skills=(2.0, 0.0)).judge()
    project.configure(stop_at_verdict=True)
    assert (project.estimate().settled, project.status().stopped) == (True, False)
    assert project.next_steps()[-1].sentence == "Export the qrels."


@pytest.mark.sqlite
def test_nobody_is_told_to_turn_on_a_stop_that_is_on(workspace):
    """Five queries are too few for the queue to stop."""
    study = Study(workspace.create_project("study", order="estimate"), queries=5)
    study.judge(40)
    assert (estimate := study.project.estimate()).settled
    assert not [step for step in study.project.next_steps(estimate=estimate) if step.page == "settings"]


@pytest.mark.sqlite
def test_compare_and_the_report_begin_with_the_measure_of_the_verdict(project):
    project.configure(cutoff=5)
    Study(project, **CLEAR).judge()
    first = project.compare().results[0]
    assert (first.measure, first.verdict) == (project.estimate().measure, "worse")
    assert "Judging stopped once" in project.paper().methods


@pytest.mark.sqlite
def test_an_estimate_says_why_there_is_none_where_nothing_could_be_judged(project):
    for pair in Study(project, queries=2).truth:
        project.cannot_judge("ann", *pair)
    with pytest.raises(InputError, match="review the pairs that could not be judged"):
        project.estimate()
