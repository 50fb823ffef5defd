import json
import socket
import subprocess
import sys

import pytest

from annotation import CONSENSUS_RULES, ORDERS, Workspace
from tests.cli.terminal import modules_loaded_by
from tests.helpers import fill, judge_all


def process(*words, cwd):
    command = [sys.executable, "-m", "annotation", *map(str, words)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, encoding="utf-8")


def test_create_takes_a_custom_scale_and_guidelines(run, db, tmp_path):
    (tmp_path / "rules.txt").write_text("Soyez généreux.\n", encoding="utf-16")
    run("create", "faq", "--scale", "0=No,1=Some,2=Yes", "--relevant-from", 1, "--judges-per-pair", 2)
    run("configure", "--guidelines", tmp_path / "rules.txt", "--tiebreak", "--no-highlight")
    settings = json.loads(run("configure", "--json").stdout)
    assert [grade["name"] for grade in settings["scale"]["grades"]] == ["No", "Some", "Yes"]
    wanted = {"judges_per_pair": 2, "guidelines": "Soyez généreux.", "tiebreak": True, "highlight": False}
    assert wanted.items() <= settings.items()
    assert settings["scale"]["relevant_from"] == 1


def test_status_counts_and_names_the_next_step(run, workspace, project):
    project.record("ann", *fill(project)[0], 2)
    workspace.create_project("other")
    counts = json.loads(run("status", "-p", "study", "--json").stdout)
    assert {"queries": 2, "passages": 10, "pairs": 10, "judgments": 1}.items() <= counts.items()
    assert "Give 9 more labels" in run("-p", "study", "status").stdout


def test_the_last_line_of_an_invitation_is_the_link(run, project):
    link = run(
        "invite", "ann", "--role", "lead", "--url", "https://Judging.example.org/"
    ).stdout.splitlines()[-1]
    assert link.startswith("https://judging.example.org/sign-in/")
    (ann,) = json.loads(run("team", "--leave-out", "ann", "--json").stdout)["team"]
    assert (ann["role"], ann["state"], ann["left_out"]) == ("lead", "invited", True)


def test_a_backup_is_restored_by_copying_it(run, project, tmp_path):
    project.record("ann", *fill(project)[0], 2)
    run("backup", tmp_path / "backup.db")
    assert "1 judgment" in run("--db", tmp_path / "backup.db", "copy", tmp_path / "new.db").stdout
    with Workspace(tmp_path / "new.db") as restored:
        assert restored.project().judgments().equals(project.judgments())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["status", "--json"], "There is no database"),
        (["create", "faq", "--scale", "stars"], "Unknown scale"),
    ],
)
def test_an_error_is_one_line_exits_non_zero_and_leaves_no_file(tmp_path, words, cause):
    result = process(*words, cwd=tmp_path)
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert cause in result.stderr
    assert not list(tmp_path.iterdir())


def test_a_port_in_use_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert (
            f"Port {port} is in use" in process("serve", "--no-browser", "--port", port, cwd=tmp_path).stderr
        )


def test_the_demo_refuses_a_real_database(db, workspace, project, tmp_path):
    assert "real projects" in process("--db", db, "demo", "--no-browser", cwd=tmp_path).stderr
    assert workspace.projects() == ["study"]


def test_help_loads_no_heavy_library():
    heavy = {"numpy", "pandas", "polars", "pyarrow", "pydantic", "sqlalchemy", "streamlit"}
    assert not modules_loaded_by("--help") & heavy


def test_the_help_names_every_order_and_consensus_rule(run):
    text = "".join(run("configure", "--help").stdout.split())
    assert [name for name in (*ORDERS, *CONSENSUS_RULES) if name not in text] == []


def test_an_invitation_names_a_known_person_without_reading_all_labels(run, project, monkeypatch):
    fill(project)
    judge_all(project, "Ann")
    project.undo("Ann", "q0", "q0-d0")
    monkeypatch.delattr("annotation.qrels.labels.ProjectLabels.read_version")
    assert (
        "Ann is on the team already, with 9 labels" in run("invite", " ann ", "--url", "http://a.test").stderr
    )
    assert "already" not in run("invite", "bo", "--url", "http://a.test").stderr
