import json
import subprocess
import sys

import pytest

from annotation import InputError
from tests.helpers import fill


@pytest.fixture
def run(run):
    return lambda *words: run(*words).stdout


@pytest.fixture
def readers(tmp_path):
    """Two judges with the table [[20, 5], [10, 15]], whose kappa is 0.4."""
    labels = {"ann": [1] * 25 + [0] * 25, "bo": [1] * 20 + [0] * 5 + [1] * 10 + [0] * 15}
    for judge, row in labels.items():
        (tmp_path / f"{judge}.qrels").write_text(
            "".join(f"q{n % 10} 0 d{n} {x}\n" for n, x in enumerate(row))
        )
    return [tmp_path / f"{judge}.qrels" for judge in labels]


def test_each_qrels_file_is_a_judge(run, readers):
    report = json.loads(run("agreement", *readers, "--json"))
    assert [(each["judges"], each["kappa"]) for each in report["judge_pairs"]] == [
        (["ann", "bo"], pytest.approx(0.4))
    ]
    assert report["interval"][0] < report["alpha"] < report["interval"][1]


def test_the_text_answers_three_questions_in_order(run, readers):
    questions = [line for line in run("agreement", *readers).splitlines() if line.endswith("?")]
    assert questions == ["Can I trust these labels?", "Who or what is the problem?", "What next?"]


def test_undefined_alpha_is_null_and_no_error(run, readers, project):
    assert json.loads(run("agreement", readers[0], "--json"))["alpha"] is None
    assert json.loads(run("agreement", "--json"))["alpha"] is None
    assert "Alpha is undefined. No pair has labels from two judges" in run("agreement")


def test_files_need_no_database_and_no_pandas(readers):
    command = [sys.executable, "-X", "importtime", "-m", "annotation", "agreement", *readers]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "krippendorff" in loaded and not loaded & {"pandas", "sqlalchemy", "streamlit"}


def test_options_for_files_are_refused_on_a_project(run, project):
    with pytest.raises(InputError, match="are for files"):
        run("agreement", "--relevant-from", "1")


def test_a_dispute_is_listed_decided_kept_and_traced(run, project):
    pair = fill(project, 1, 1)[0]
    project.record("ann", *pair, 0)
    project.record("bo", *pair, 3)
    assert json.loads(run("review", "--json"))["pairs"][0]["highest"] == 3
    assert "relevance is 2" in run("decide", *pair, "2", "--gold", "--note", "Half of it")
    assert "Nothing waits" in run("review")
    run("snapshot", "v1")
    assert "not in the qrels" in run("decide", *pair, "--exclude")
    last = json.loads(run("trace", *pair, "--snapshot", "v1", "--json"))["trace"][-1]
    assert (last["kind"], last["label"], last["status"], last["note"]) == ("gold", 2, "counts", "Half of it")
    assert [each["name"] for each in json.loads(run("snapshot", "--json"))["snapshots"]] == ["v1"]
    run("decide", *pair, "--undo")
    assert "disputed" in run("review") and "replaced" in run("trace")
    with pytest.raises(InputError, match="Give one of"):
        run("decide", *pair, "2", "--undo")
