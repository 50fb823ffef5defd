import json
import re

import pytest

from annotation.paths import SAMPLE_DATA
from tests.cli.terminal import modules_loaded_by, refusal
from tests.helpers import fill


@pytest.fixture
def printed(run):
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


def test_each_qrels_file_is_a_judge(printed, readers):
    report = json.loads(printed("agreement", *readers, "--json"))
    assert [(each["judges"], each["kappa"]) for each in report["judge_pairs"]] == [
        (["ann", "bo"], pytest.approx(0.4))
    ]
    assert report["interval"][0] < report["alpha"] < report["interval"][1]


def test_the_text_answers_three_questions_in_order(printed, readers):
    questions = [line for line in printed("agreement", *readers).splitlines() if line.endswith("?")]
    assert questions == ["Can I trust these labels?", "Who or what is the problem?", "What next?"]


def test_the_text_has_the_digits_that_the_interval_supports_and_json_has_all(printed, readers):
    assert json.loads(printed("agreement", *readers, "--json"))["alpha"] == pytest.approx(0.4)
    text = printed("agreement", *readers)
    assert "alpha, nominal: 0.40 (" in text and not re.search(r"\d\.\d{3}", text.replace("0.667", ""))


def test_undefined_alpha_is_null_and_no_error(printed, readers, project):
    assert json.loads(printed("agreement", readers[0], "--json"))["alpha"] is None
    assert json.loads(printed("agreement", "--json"))["alpha"] is None
    assert "Alpha is undefined. No pair has labels from two judges" in printed("agreement")


def test_the_sample_model_gets_no_yes_from_the_judges_that_were_made_from_it(printed, project):
    project.import_data(
        labels=SAMPLE_DATA / "simulated-labels.csv", model_labels=SAMPLE_DATA / "model-labels.txt"
    )
    assert "These labels cannot answer that" in printed("agreement")
    assert json.loads(printed("agreement", "--json"))["model"]["verdict"]["answer"] == "unsure"


def test_files_need_no_database_and_no_pandas(readers):
    loaded = modules_loaded_by("agreement", *readers)
    assert "krippendorff" in loaded and not loaded & {"pandas", "sqlalchemy", "streamlit"}


def test_options_for_files_are_refused_on_a_project(run, project):
    assert "are for files" in refusal(run("agreement", "--relevant-from", "1"))


def test_a_dispute_is_listed_decided_kept_and_traced(run, printed, project):
    pair = fill(project, 1, 1)[0]
    project.record("ann", *pair, 0)
    project.record("bo", *pair, 3)
    assert json.loads(printed("review", "--json"))["pairs"][0]["highest"] == 3
    options = "--gold", "--note", "Half of it", "--evidence", "q0-d0"
    assert "relevance is 2" in printed("decide", *pair, "2", *options)
    assert printed("trace").rstrip().endswith('"q0-d0"')
    assert "No pair needs review" in printed("review")
    printed("snapshot", "v1")
    assert "not in the qrels" in printed("decide", *pair, "--exclude")
    last = json.loads(printed("trace", *pair, "--snapshot", "v1", "--json"))["trace"][-1]
    assert (last["kind"], last["label"], last["status"], last["note"]) == ("gold", 2, "counts", "Half of it")
    assert last["evidence"] == ["q0-d0"]
    assert [each["name"] for each in json.loads(printed("snapshot", "--json"))["snapshots"]] == ["v1"]
    printed("decide", *pair, "--undo")
    assert "disputed" in printed("review") and "replaced" in printed("trace")
    assert "Give one of" in refusal(run("decide", *pair, "2", "--undo"))
