import json

from tests.cli.terminal import refusal
from tests.helpers import fill


def test_queries_are_assigned_listed_handed_on_and_taken_back(project, run):
    fill(project, 4, 2)
    project.edit_query("q3", tags={"language": "de"})
    said = run("assign", "ann", "--query", "q0", "q1", "--query", "q2", "--tag", "language=de").stdout
    assert said == "Assigned 4 queries to ann. ann is new on the team, and needs a link to sign in.\n"
    assert run("assign", "--query", "q0", "bo").stdout.startswith("Assigned 1 query to bo.")
    assert "tag language=de" in run("assign").stdout
    assert json.loads(run("assign", "BO", "--json").stdout)["waiting"] == [
        {"judge": "bo", "query_id": "q0", "pairs": 2}
    ]
    assert run("assign", "ann", "--undo", "--query", "q1").stdout == "Took 1 query back from ann.\n"
    assert run("assign", "ann", "--hand-on", "--to", "bo").stdout == "Handed 3 queries of ann to bo.\n"
    assert 'no query "q9"' in refusal(run("assign", "ann", "--query", "q9"))
    assert "Name the judge" in refusal(run("assign", "--query", "q0"))
    assert "takes no --query" in refusal(run("assign", "bo", "--hand-on", "--query", "q0"))
    assert json.loads(run("configure", "--same-judges", "--judges-per-pair", 2, "--json").stdout)[
        "same_judges"
    ]
    assert json.loads(run("status", "--json").stdout)["pairs_without_judge"] == 6
    assert "(one more judge)" in run("assign").stdout
    run("assign", "bo", "--undo")
    assert run("assign").stdout == "Nothing is assigned.\n"
