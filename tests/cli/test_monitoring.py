import json

from markdown_it import MarkdownIt
from typer.testing import CliRunner

from annotation import Project
from annotation.cli import app
from tests.cli.terminal import refusal
from tests.helpers import judge_all
from tests.series import add_night, alike, grade

AWKWARD = "`@team` | <b>x</b> [a](https://example.org) www.example.org #1\n# big"


def test_check_has_an_exit_code_for_each_outcome_and_keeps_text_as_text(run, project):
    series = "@team|<i>`"
    project.import_data(queries=[{"query_id": "q0", "text": AWKWARD}])
    add_night(project, 1, alike("abc"), series=series)
    assert run("check", series).exit_code == 0
    add_night(project, 2, alike("cba"), series=series)
    waiting = run("check", series, "--json")
    assert (waiting.exit_code, json.loads(waiting.stdout)["queued"]) == (3, 36)
    judge_all(project, "ann", grade)

    failed = run("check", series, "-m", "MRR@10")
    assert failed.exit_code == 1 and "| MRR@10 | worse | 1.00 | 0.33 | -0.67 |" in failed.stdout
    parts = [
        part for block in MarkdownIt().enable("table").parse(failed.stdout) for part in block.children or ()
    ]
    assert {part.type for part in parts} == {"text", "code_inline"}
    assert {series, " ".join(AWKWARD.split())} <= {
        part.content for part in parts if part.type == "code_inline"
    }
    assert not [part for part in parts if part.type == "text" and "team" in part.content]

    assert "0.33 " in run("trend", series, "-m", "RR@10").stdout
    assert len(json.loads(run("trend", series, "--json", "--last", 1).stdout)["points"]) == 1
    assert "the pinned run" in run("baseline", series, f"{series}-2").stdout
    assert "is itself the baseline" in run("check", series).stdout
    assert "the one before" in run("baseline", series, "--clear").stdout
    project.take_snapshot("march")
    for command in ("eval", "compare"):
        assert json.loads(run(command, "--snapshot", "march", "--json").stdout)["snapshot"] == "march"
        assert "no model labels" in refusal(run(command, "--fill-from", "tiny"))
        assert "for a project" in refusal(run(command, "qrels.txt", "run.txt", "--snapshot", "march"))


def test_no_error_of_check_looks_like_a_verdict(run, project, tmp_path, monkeypatch):
    add_night(project, 1, alike("abc"))
    mistakes = [["nope"], [], ["site", "--nope"], ["site", "-m", "nope"], ["site", "--baseline", "nope"]]
    mistakes += [["site", "--snapshot", "nope"], ["site", "--fill-from", "nope"], ["site", "-p", "nope"]]
    assert {run("check", *words).exit_code for words in mistakes} == {2}
    assert CliRunner().invoke(app, ["--db", str(tmp_path / "none.db"), "check", "site"]).exit_code == 2
    monkeypatch.setattr(Project, "check", lambda *_, **__: 1 / 0)
    crashed = run("check", "site")
    assert crashed.exit_code == 2 and "ZeroDivisionError" in crashed.stderr
