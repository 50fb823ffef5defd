import json

from tests.cli.terminal import refusal
from tests.helpers import fill


def test_the_pool_is_scored_once_and_the_scores_are_listed_and_deleted(project, run, cross_encoder):
    fill(project)
    assert "10 pairs will be scored" in run("score-pool", "--dry-run").output
    assert project.scoring_job() is None
    job = json.loads(run("score-pool", "--json").stdout)
    assert (job["state"], job["scored"]) == ("finished", 10)
    again = run("score-pool")
    assert (again.exit_code, "no pair left" in again.output) == (0, True)
    assert json.loads(run("hints", "--json").stdout) == {
        "scorers": [{"name": str(cross_encoder), "scored": 10}]
    }
    assert "no hints" in run("hints", "--remove", cross_encoder).output


def test_a_model_that_cannot_be_loaded_fails_the_command(project, run, cross_encoder, tmp_path):
    fill(project)
    assert "could not be loaded" in refusal(run("score-pool", "--model", tmp_path))


def test_scores_are_imported_under_the_files_name(project, run, tmp_path):
    fill(project)
    file = tmp_path / "gpu.csv"
    file.write_text("query_id,doc_id,logit\nq0,q0-d0,-1.5\nq9,q0-d0,2\n")
    assert "score=logit" in refusal(run("hints", "--import", file))
    assert "Left out 1 row" in run("hints", "--import", file, "--column", "score=logit").output
    assert project.hints("gpu").values.tolist() == [["q0", "q0-d0", -1.5]]
