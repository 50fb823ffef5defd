import json

from tests.cli.terminal import refusal
from tests.helpers import fill, judge_all


def test_queries_are_listed_added_edited_and_retired(run, project):
    fill(project, 2, 2)
    judge_all(project, "ann")
    assert (
        run("add-query", "one more", "--id", "new", "--tag", "a=1", "--tag", "b=2").stdout
        == 'Added query "new".\n'
    )
    assert json.loads(run("edit-query", "new", "--tag", "a=", "--json").stdout)["tags"] == {"b": "2"}
    assert refusal(run("edit-query", "q0", "--text", "other")).endswith("(--labels-hold or --no-labels-hold)")
    assert (
        "Only labels for this wording"
        in run("edit-query", "q0", "--text", "other", "--no-labels-hold").stdout
    )
    assert "name=value" in refusal(run("edit-query", "q0", "--tag", "a"))

    assert run("retire", "--query", "q1").stdout.startswith('Retired query "q1".')
    assert run("retire", "--query", "q1").stdout.startswith("Nothing changed")
    listed = run("queries", "--limit", 2)
    assert (listed.stdout, "--offset 2" in listed.stderr) == ("q0  other\nq1  (retired) query q1\n", True)
    assert run("retire", "--query", "q1", "--undo").stdout.startswith("Restored")
    run("retire", "--passage", "q1-d0")
    assert [
        row["doc_id"] for row in json.loads(run("passages", "--retired", "--json").stdout)["passages"]
    ] == ["q1-d0"]
    assert len(project.qrels()) == 1
    assert "either" in refusal(run("retire")) and "no query" in refusal(run("retire", "--query", "q9"))
