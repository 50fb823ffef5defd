import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

from annotation.assistant.stored import jobs
from annotation.cli import app
from tests.cli.terminal import refusal
from tests.endpoint import error, eventually, graded, in_turn
from tests.helpers import fill, judge_all


@pytest.fixture
def run(db, project, endpoint, monkeypatch):
    fill(project)
    monkeypatch.setenv("ANNOTATION_DB", db)
    monkeypatch.setenv("ANNOTATION_ENDPOINT", endpoint.url)
    return lambda line, typed="": CliRunner().invoke(app, line.split(), typed, catch_exceptions=False)


@pytest.fixture
def held_job(run, endpoint):
    """The command in a process of its own, with two labels stored and two requests under way."""
    endpoint.hold_after(2)
    # A shell starts background jobs deaf to Ctrl-C, and the tests may be one.
    listen = (
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); import annotation.__main__"
    )
    line = [sys.executable, "-c", listen, "assist", "--model", "m", "--yes", "--concurrency", "2"]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        eventually(lambda: len(endpoint.requests) == 4)
        yield process
        process.kill()


def test_nothing_is_sent_until_the_number_of_pairs_is_confirmed(run, endpoint):
    for typed in ("", "\n", "n\n"):
        assert "Nothing was sent" in refusal(run("assist --model m", typed))
    assert json.loads(run("assist --model m --dry-run --yes --json").stdout)["pairs"] == 10
    assert endpoint.requests == []
    output = run("assist --model m --limit 4", "y\n").output
    assert "Send 4 pairs?" in output and "4 of 4 labelled, 0 failed; 400 tokens in, 40 out" in output


def test_the_advised_command_sends_only_what_the_job_left(project, run, endpoint):
    endpoint.answer = in_turn(graded(5), graded(1))
    output = run("assist --model m --limit 4 --max-tokens 77 --yes").output
    assert "`annotation assist --resume -p study` sends only the 1 pair" in output
    assert f"`annotation agreement --model {project.model_names()[0]} -p study`" in output
    assert "Leave those options out" in refusal(run("assist --resume --limit 9"))
    assert "1 of 1 labelled" in run("assist --resume -p study --timeout 5 --yes").output
    assert [request.body["max_tokens"] for request in endpoint.requests] == [77] * 5


def test_json_lists_the_failures(run, endpoint):
    endpoint.answer = in_turn(graded(5), graded(1))
    result = run("assist --model m --yes --json")
    job = json.loads(result.stdout)
    assert (result.exit_code, job["labelled"], job["failures"][0]["kind"]) == (0, 9, "off the scale")


def test_a_refused_key_fails_the_command_and_is_neither_shown_nor_stored(run, endpoint, db, monkeypatch):
    key = "sk-test-0123456789"
    monkeypatch.setenv("ANNOTATION_API_KEY", key)
    endpoint.answer = in_turn(graded(1, key), error(401, key))
    result = run("assist --model m --yes")
    assert result.exit_code == 1 and "does not accept the key" in result.stderr
    stored = b"".join(file.read_bytes() for file in Path(db).parent.iterdir())
    assert b"[key]" in stored
    assert key not in result.output and key.encode() not in stored


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_waits_for_the_replies_that_are_paid_for(held_job, project, endpoint):
    held_job.send_signal(signal.SIGINT)
    eventually(lambda: project.assist_job().state == "stopping")
    endpoint.gate.set()
    assert "Stopped: 4 of 10 labelled" in held_job.communicate()[0]
    assert len(endpoint.requests) == 4


def test_a_killed_job_resumes_and_repeats_only_the_requests_under_way(held_job, run, endpoint, monkeypatch):
    held_job.kill()
    endpoint.gate.set()
    monkeypatch.setattr(jobs, "SILENCE_SECONDS", 0.2)
    assert "8 of 8 labelled" in run("assist --model m --yes").output
    assert (len(endpoint.passages()), len(set(endpoint.passages()))) == (12, 10)


def test_the_prompt_can_be_printed_edited_and_reset(run, tmp_path):
    default = run("prompt").output
    (tmp_path / "prompt.txt").write_text(f"Sé strict.\n{run('prompt --template').output}", "utf-16")
    assert run(f"prompt --set {tmp_path / 'prompt.txt'}").output == f"Sé strict.\n{default}"
    assert run("prompt --reset").output == default


def test_agreement_reports_on_the_model_until_it_is_removed(run, project):
    judge_all(project, "ann")
    run("assist --model m --yes")
    assert "judges 1, model 2: It says so." in run("agreement").output
    assert json.loads(run("agreement --json").stdout)["model"]["comparison"]["confusion"][1][2] == 10
    (listed,) = json.loads(run("models --json").stdout)["models"]
    assert "no model labels" in run(f"models --remove {listed['model']}").output
