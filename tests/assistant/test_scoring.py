"""The scoring job, with a real process around a stand-in for the model."""

import json
import sys

import psutil
import pytest

from annotation import DEFAULT_CROSS_ENCODER, AnnotationError, InputError, offered_cross_encoders, score_texts
from annotation.assistant.scoring.cross_encoder import PAIRS_AT_ONCE
from annotation.assistant.stored import jobs
from tests.endpoint import eventually
from tests.helpers import fill, store_of


def read_by(model):
    file = model / "read"
    return [tuple(json.loads(line)) for line in file.read_text().split("\n")[:-1]] if file.exists() else []


def held(project, model, batch):
    """Starts a job, and returns while the model works on that batch. Batch 0 is its loading."""
    (model / f"hold-{batch}").touch()
    project.start_scoring()
    eventually(lambda: (model / "pid").exists() and len(read_by(model)) > (batch - 1) * PAIRS_AT_ONCE)


def ended(project):
    eventually(lambda: not project.scoring_job().active)
    return project.scoring_job()


def test_the_runs_top_is_scored_first_and_a_new_run_adds_only_its_own_pairs(project, cross_encoder):
    passages = {"a": "red", "b": "red hat", "c": "cup", "d": "blue cup"}
    project.import_data(
        queries={"q1": "red hat", "q2": "blue cup"},
        passages=passages,
        runs={"old": {"q1": {"a": 1, "b": 2, "lost": 0}, "q2": {"c": 2, "a": 1}}},
    )
    plan = project.plan_scoring()
    assert (plan.pairs, plan.without_text, read_by(cross_encoder)) == (4, 1, [])
    job = project.score_pool()
    assert (job.state, job.scored, job.model) == ("finished", 4, str(cross_encoder))
    assert set(read_by(cross_encoder)[:2]) == {("red hat", "red hat"), ("blue cup", "cup")}
    assert project.score_pool() is None

    project.import_data(runs={"new": {"q1": {"b": 1}, "q2": {"d": 1}}})
    assert project.score_pool().pairs == 1
    assert read_by(cross_encoder)[4:] == [("blue cup", "blue cup")]
    assert project.hints().values.tolist() == [
        ["q1", "a", 0.5],
        ["q1", "b", 1.5],
        ["q2", "a", -0.5],
        ["q2", "c", 0.5],
        ["q2", "d", 1.5],
    ]
    assert (project.models(), project.assist_job()) == ([], None)


@pytest.mark.sqlite
def test_the_model_reads_what_a_judge_sees_of_the_passage(project, cross_encoder):
    row = {"query": "hat", "title": "Cap", "passage": "Warm.", "brand": "Acme", "margin": "high"}
    project.import_data(pairs=[row], columns={"field": "brand", "hidden": "margin"})
    project.score_pool()
    assert read_by(cross_encoder) == [("hat", "Cap\nWarm.\nbrand: Acme")]


@pytest.mark.parametrize("batch", [0, 2])
def test_a_stop_ends_the_process_and_the_next_job_does_the_rest(project, cross_encoder, batch):
    fill(project, passages=50)
    held(project, cross_encoder, batch)
    project.record("ann", "q0", "q0-d0", 1)
    project.stop_assist()
    job, done = ended(project), PAIRS_AT_ONCE * bool(batch)
    assert (job.state, job.scored, job.problem) == ("stopped", done, None)
    assert not psutil.pid_exists(int((cross_encoder / "pid").read_text()))
    (cross_encoder / f"hold-{batch}").unlink()
    assert project.score_pool().scored == 100 - done
    assert len(project.hints()) == 100


@pytest.mark.sqlite
def test_a_text_that_changes_while_it_is_scored_gets_no_score(project, cross_encoder):
    fill(project, queries=3)
    held(project, cross_encoder, 1)
    project.edit_query("q0", text="another question")
    project.retire_query("q1")
    (cross_encoder / "hold-1").unlink()
    assert (ended(project).scored, set(project.hints().query_id)) == (5, {"q2"})
    assert project.plan_scoring().pairs == 5


@pytest.mark.sqlite
def test_archiving_stops_a_job_and_refuses_the_next(project, cross_encoder):
    fill(project)
    held(project, cross_encoder, 1)
    project.configure(archived=True)
    assert ended(project).problem == "The project was archived."
    with pytest.raises(InputError, match="archived"):
        project.score_pool()


def test_one_job_runs_at_a_time_and_scoring_leaves_a_labelling_job_to_resume(
    project, cross_encoder, endpoint
):
    fill(project)
    store, plan = store_of(project), project.plan_assist("m", endpoint.url)
    job_pk, _ = jobs.begin(store, plan)
    with store.write() as tx:
        jobs.end(tx, job_pk, "stopped", None)
    held(project, cross_encoder, 1)
    with pytest.raises(AnnotationError, match="is scoring this project already"):
        project.start_scoring()
    (cross_encoder / "hold-1").unlink()
    assert ended(project).state == "finished"
    project.remove_scorer(str(cross_encoder))
    assert (project.scoring_job(), project.plan_resume().pairs) == (None, 10)


@pytest.mark.sqlite
def test_a_process_that_dies_fails_the_job_and_keeps_its_scores(project, cross_encoder):
    fill(project, passages=50)
    (cross_encoder / "crash-2").touch()
    job = project.score_pool()
    assert (job.state, len(project.hints())) == ("failed", PAIRS_AT_ONCE)
    assert "ended with status 9" in job.problem


@pytest.mark.sqlite
def test_a_model_for_embeddings_is_refused(project, cross_encoder):
    fill(project)
    (cross_encoder / "config.json").write_text('{"architectures": ["BertModel"]}')
    job = project.score_pool()
    assert (job.state, project.scorers()) == ("failed", [])
    assert "could not be loaded. It is another kind of model" in job.problem


@pytest.mark.sqlite
def test_a_wrong_request_starts_no_job(project, cross_encoder, monkeypatch):
    fill(project)
    for name in ("", "./missing", "/no/such", "--help", "reranker", "a/b/c", "x" * 5000, "a\0b"):
        with pytest.raises(InputError, match="neither a folder nor"):
            project.score_pool(name)
    with pytest.raises(InputError, match="threads must be from 1"):
        project.score_pool(threads=0)
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(AnnotationError, match='needs the extra "cross-encoder"'):
        project.score_pool()
    assert project.scoring_job() is None


def test_texts_are_scored_in_their_order_in_another_process(cross_encoder):
    pairs = [("né", "né " * number) for number in range(PAIRS_AT_ONCE + 5)]
    assert score_texts(pairs, cross_encoder) == [number - 0.5 for number in range(len(pairs))]
    assert not {"torch", "sentence_transformers"} & set(sys.modules)


def test_the_server_offers_the_default_unless_it_lists_its_own(monkeypatch):
    monkeypatch.delenv("ANNOTATION_CROSS_ENCODER", raising=False)
    assert offered_cross_encoders() == [DEFAULT_CROSS_ENCODER]
    monkeypatch.setenv("ANNOTATION_CROSS_ENCODER_GERMAN", "/models/german")
    monkeypatch.setenv("ANNOTATION_CROSS_ENCODER", "org/reranker")
    assert offered_cross_encoders() == ["org/reranker", "/models/german"]
