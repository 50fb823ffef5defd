import json

from tests.cli.terminal import refusal
from tests.helpers import judge_all
from tests.runs import add_run


def test_the_commands_write_a_report_and_a_paper_and_make_a_viewer(run, project, tmp_path):
    add_run(project, "one", "abc")
    add_run(project, "two_b", "cab")
    judge_all(project, "Annabel", lambda pair: 3 * (pair.doc_id == "a"))
    assert run("report", "-o", tmp_path / "week.html").exit_code == 0
    assert "Annabel" not in (tmp_path / "week.html").read_text(encoding="utf-8")
    assert "Annabel" in run("report", "-o", "-", "--name-judges").stdout
    assert "no such folder" in refusal(run("report", "-o", tmp_path / "none" / "week.html"))

    table = run("compare", "--paper", "--format", "latex").stdout
    assert r"two\_b & 0.50 & 0.63 \\" in table
    assert run("paper", "--format", "latex").stdout.startswith(f"{table}\nThe pool has 9 query-passage pairs")
    assert "markdown or latex" in refusal(run("compare", "--paper", "--json"))

    run("invite", "vi", "--role", "viewer")
    team = json.loads(run("team", "--make-viewer", "annabel", "--json").stdout)["team"]
    assert [person["role"] for person in team] == ["viewer", "viewer"]
