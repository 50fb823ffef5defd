import threading

import pytest

from annotation.assistant import runner
from annotation.assistant.limits import Limits
from annotation.assistant.stored import jobs
from annotation.errors import AnnotationError, InputError, NotFoundError
from annotation.formats import bundle
from annotation.importing import plan as importing
from tests.endpoint import OPENROUTER_FLAGGED, completion, error, eventually, graded, in_turn
from tests.helpers import fill, judge_all, rows, store_of


@pytest.fixture(autouse=True)
def quick_beat(monkeypatch):
    monkeypatch.setattr(jobs, "BEAT_SECONDS", 0.05)


@pytest.fixture
def plan(project, endpoint):
    fill(project)
    return lambda model="m", **choices: project.plan_assist(model, endpoint.url, **choices)


def test_each_label_keeps_its_reason_model_and_prompt_version(project, endpoint, plan):
    endpoint.answer = lambda request: graded(int(request.pair["passage"][-1]) % 4, request.pair["passage"])
    planned = plan()
    assert (planned.pairs, endpoint.requests) == (10, [])
    job = project.assist(planned)
    assert (job.state, job.labelled, job.failed, job.tokens_in, job.tokens_out) == (
        "finished",
        10,
        0,
        1000,
        100,
    )
    assert project.model_labels().to_numpy().tolist() == [
        [f"q{q}", f"q{q}-d{d}", d % 4, f"passage q{q}-d{d}", "m", planned.prompt.version]
        for q in range(2)
        for d in range(5)
    ]


def test_model_labels_stay_out_of_peoples_work(project, plan):
    project.assist(plan())
    assert project.qrels().empty and project.judgments().empty and project.team().empty
    seen = judge_all(project, "ann")
    assert len(seen) == 10 and "It says so" not in str(seen)
    assert project.agreement().pairs == 0
    assert set(project.qrels()["relevance"]) == {1}


def test_the_model_gets_what_a_judge_sees_and_no_pair_without_text(project, endpoint):
    passage = {
        "doc_id": "d",
        "text": "p",
        "title": "t",
        "fields": '{"price": "3"}',
        "hidden": '{"rank": "1"}',
    }
    contents = bundle.Bundle(
        queries=rows(bundle.QUERIES, [{"query_id": "q", "text": "q?", "description": "why"}]),
        passages=rows(bundle.PASSAGES, [passage]),
        pairs=rows(bundle.PAIRS, [{"query_id": "q", "doc_id": doc_id} for doc_id in ("d", "textless")]),
    )
    importing.save(store_of(project), importing.Change(contents))
    planned = project.plan_assist("m", endpoint.url)
    project.assist(planned)
    assert planned.without_text == 1
    assert [request.pair for request in endpoint.requests] == [
        {"query": "q?", "query_description": "why", "title": "t", "passage": "p", "fields": {"price": "3"}}
    ]


def test_only_the_confirmed_pairs_are_sent_and_only_once(project, endpoint, plan):
    planned = plan()
    fill(project, first=2)
    project.assist(planned), project.assist(planned)
    assert len(endpoint.requests) == 10
    assert (plan().pairs, plan().labelled) == (10, 10)


def test_a_plan_is_for_its_own_project(workspace, plan):
    with pytest.raises(InputError, match="another project"):
        workspace.create_project("other").assist(plan())


def test_a_model_can_be_tried_on_the_judged_pairs_alone(project, endpoint, plan):
    project.record("ann", "q1", "q1-d3", 0)
    project.assist(plan(judged_only=True))
    assert endpoint.passages() == ["passage q1-d3"]


def test_a_stopped_job_keeps_the_replies_under_way_and_resumes_with_the_rest(project, endpoint, plan):
    endpoint.hold_after(2)
    project.start_assist(plan(), Limits(concurrency=3))
    eventually(lambda: len(endpoint.requests) == 5)
    project.record("ann", "q0", "q0-d0", 1)  # Nothing is locked while requests wait.
    project.stop_assist()
    assert project.assist_job().state == "stopping"
    endpoint.gate.set()
    eventually(lambda: not project.assist_job().active)
    assert (project.assist_job().state, project.assist_job().labelled) == ("stopped", 5)
    assert project.assist(plan()).labelled == 5
    assert len(endpoint.passages()) == len(set(endpoint.passages())) == 10


def test_a_resumed_job_keeps_to_its_pairs_and_limits(project, endpoint, plan):
    with pytest.raises(InputError, match="no job to resume"):
        project.plan_resume()
    endpoint.hold_after(1)
    planned, limits = plan(limit=6), Limits(concurrency=1, max_tokens=77)
    project.start_assist(planned, limits)
    eventually(lambda: len(endpoint.requests) == 2)
    project.stop_assist()
    endpoint.gate.set()
    eventually(lambda: not project.assist_job().active)
    fill(project, 20, first=2)
    assert list(project.plan_resume().pair_pks) == list(planned.pair_pks[2:])
    job = project.assist(project.plan_resume())
    assert (job.labelled, job.limit, job.limits) == (4, 6, limits)
    assert [request.body["max_tokens"] for request in endpoint.requests] == [77] * 6
    assert project.plan_resume().pairs == 0


def test_resuming_a_finished_job_sends_only_its_failures_under_the_same_prompt(project, endpoint, plan):
    endpoint.answer = in_turn(completion("Hm."), graded(1))
    project.assist(plan(limit=4))
    assert (project.plan_resume().pairs, project.plan_resume().retries) == (1, 1)
    project.configure(guidelines="Be harsh.")
    with pytest.raises(InputError, match="prompt has changed"):
        project.plan_resume()


def test_archiving_stops_a_job_keeps_its_paid_replies_and_allows_no_other(project, endpoint, plan):
    endpoint.hold_after(2)
    planned = plan()
    project.start_assist(planned, Limits(concurrency=3))
    eventually(lambda: len(endpoint.requests) == 5)
    project.configure(archived=True)
    endpoint.gate.set()
    eventually(lambda: not project.assist_job().active)
    assert project.assist_job().state == "stopped" and "archived" in project.assist_job().problem
    for attempt in (plan, project.plan_resume, lambda: project.assist(planned)):
        with pytest.raises(AnnotationError, match="archived"):
            attempt()
    assert len(project.model_labels()) == len(endpoint.requests) == 5
    project.configure(archived=False)
    assert project.assist(project.plan_resume()).labelled == 5


@pytest.mark.parametrize(("refusal", "jobs_needed"), [(OPENROUTER_FLAGGED, 1), (error(403), 2)])
def test_one_forbidden_pair_does_not_block_the_others(project, endpoint, plan, refusal, jobs_needed):
    endpoint.answer = lambda request: refusal if request.pair == endpoint.requests[0].pair else graded(1)
    job = [project.assist(plan(), Limits(concurrency=1)) for _ in range(jobs_needed)][-1]
    assert (job.state, job.labelled, job.failed) == ("finished", 9, 1)


def test_a_job_says_why_it_waits(project, endpoint, plan):
    endpoint.answer = in_turn(error(429, "Daily limit reached.", {"retry-after": "100"}))
    project.start_assist(plan())
    eventually(lambda: project.assist_job().trouble)
    project.stop_assist()
    eventually(lambda: not project.assist_job().active)
    assert project.assist_job().trouble == "rate limited (HTTP 429: Daily limit reached.)"


def test_a_late_reply_does_not_hide_that_the_job_waits(project, endpoint, plan):
    answers = iter([graded(1), "late", error(429, "Slow down.", {"retry-after": "100"})])

    def answer(request):
        if (reply := next(answers)) != "late":
            return reply
        endpoint.gate.wait()
        return graded(1)

    endpoint.answer = answer
    project.start_assist(plan(), Limits(concurrency=2))
    eventually(lambda: project.assist_job().trouble)
    endpoint.gate.set()
    eventually(lambda: project.assist_job().labelled == 2)
    trouble = project.assist_job().trouble
    project.stop_assist()
    eventually(lambda: not project.assist_job().active)
    assert trouble == "rate limited (HTTP 429: Slow down.)"


def test_a_project_runs_one_job_at_a_time(project, endpoint, plan):
    project.assist(plan(limit=1))
    endpoint.hold_after(0)
    project.start_assist(plan())
    for attempt in (lambda: project.assist(plan()), lambda: project.remove_model(project.model_names()[0])):
        with pytest.raises(AnnotationError, match="labelling this project already"):
            attempt()
    endpoint.gate.set()
    eventually(lambda: project.assist_job().state == "finished")
    assert len(endpoint.requests) == 10


def test_a_job_whose_process_died_is_taken_over(project, plan, monkeypatch):
    jobs.begin(store_of(project), plan())
    monkeypatch.setattr(jobs, "SILENCE_SECONDS", 0.3)
    assert project.assist(plan()).labelled == 10


def test_failures_are_counted_and_tried_again_last(project, endpoint, plan):
    endpoint.answer = in_turn(graded(9), completion("No\0 \ud800."), graded(0, "A\0 \ud800."))
    job = project.assist(plan(limit=3), Limits(concurrency=1))
    assert (job.labelled, job.failed, job.tokens_in) == (1, 2, 300)
    assert project.assist_failures()["kind"].tolist() == ["unreadable", "off the scale"]
    assert project.model_labels()["reason"].tolist() == ["A\N{REPLACEMENT CHARACTER} ?."]
    assert plan().retries == 2
    project.assist(plan(), Limits(concurrency=1))
    assert set(endpoint.passages()[-2:]) == set(endpoint.passages()[:2])
    assert project.assist_failures().empty


def test_a_job_in_which_everything_fails_gives_up(project, endpoint, plan):
    fill(project, 10, first=2)
    endpoint.answer = in_turn(completion("What?"))
    job = project.assist(plan(), Limits(concurrency=1))
    assert (job.state, job.failed) == ("failed", runner.MAX_FAILURES_IN_A_ROW)
    assert "What?" in job.problem
    with pytest.raises(NotFoundError, match="no model labels"):
        project.model_labels()


def test_a_refused_key_ends_the_job_and_keeps_its_labels(project, endpoint, plan):
    endpoint.answer = in_turn(graded(1), error(401))
    job = project.assist(plan(), Limits(concurrency=1))
    assert (job.state, job.labelled, len(endpoint.requests)) == ("failed", 1, 2)


def test_replies_outwait_a_locked_database(project, endpoint, plan, monkeypatch):
    write, tries = type(store_of(project)).write, threading.Semaphore(0)

    def impatient(store):
        tries.release()
        return write(store, 0.01)

    endpoint.hold_after(0)
    project.start_assist(plan())
    with store_of(project).change():
        monkeypatch.setattr(type(store_of(project)), "write", impatient)
        endpoint.gate.set()
        assert all(tries.acquire(timeout=60) for _ in range(3))
    eventually(lambda: project.assist_job().state == "finished")
    assert len(project.model_labels()) == len(endpoint.requests) == 10


def test_no_label_is_stored_on_a_scale_that_was_replaced(project, plan):
    planned = plan()
    project.configure(scale="binary")
    assert "grades were changed" in project.assist(planned).problem
    assert project.models() == []


def test_each_prompt_has_labels_of_its_own(project, endpoint, plan):
    first = plan(limit=4)
    project.assist(first)
    project.set_prompt_template("Be harsh.\r\n{scale}")
    second = plan()
    assert (second.pairs, second.under_other_prompts) == (10, 4)
    project.assist(second)
    assert endpoint.requests[-1].body["messages"][0]["content"] == project.prompt()
    assert project.prompt().startswith("Be harsh.\n0 = Irrelevant")
    titles = [f"m@{planned.prompt.version}" for planned in (second, first)]
    assert project.model_names() == titles
    assert [len(project.model_labels(name)) for name in (None, "m", titles[1])] == [10, 10, 4]
    project.set_prompt_template(None)
    assert plan().pairs == 6
    with pytest.raises(InputError, match="prompt version too"):
        project.remove_model("m")
    project.remove_model(titles[0])
    assert project.model_names() == titles[1:]


def test_a_job_sends_nothing_that_was_retired_or_reworded_since_its_plan(project, endpoint, plan):
    planned = plan()
    project.edit_query("q0", text="another question", labels_hold=False)
    project.retire_passage("q1-d0")
    project.assist(planned)
    assert (len(endpoint.requests), set(project.model_labels().query_id), plan().pairs) == (4, {"q1"}, 5)
