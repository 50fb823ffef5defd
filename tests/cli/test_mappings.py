"""The options that say how files are read, in every command that reads them."""

import json
import re
import shlex
from pathlib import Path

import pytest

FILES = {
    "qrels.txt": "q 0 a 1\nq 0 b 0\n",
    "plain.csv": "qid,pid,rank,score\nq,a,1,0.9\nq,b,2,0.1\n",
    "k=2.csv": "qid,pid,rank,score\nq,a,1,0.1\nq,b,2,0.9\n",
    "relevant.csv": "qid,pid\nq,a\n",
    "stars.csv": "qid,pid,label\nq,a,1\nq,b,2\nq,c,3\n",
    "crowd.csv": "qid,pid,label\nq,a,2\nq,a,3\nq,b,0\nq,b,0\n",
}


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        Path(name).write_text(content)


def pasted(run, *words, place=0):
    """The command again, with one of the answers that it offered."""
    first = run(*words)
    answers = re.findall(r"\((--.*)\)$", first.output, re.MULTILINE)[0].split(" or ")
    again = run(*words, *shlex.split(answers[place]))
    assert again.exit_code == 0, again.output
    return again.stdout


def scores(output):
    return [float(line.split()[-1]) for line in output.splitlines() if "recip_rank" in line or "RR" in line]


def test_eval_asks_of_one_file_and_the_answer_changes_no_other(run):
    words = ["eval", "qrels.txt", "plain.csv", "k=2.csv", "-m", "RR@10", "--format", "trec"]
    assert (scores(pasted(run, *words)), scores(pasted(run, *words, place=1))) == ([1, 0.5], [1, 1])


def test_eval_notes_grades_that_count_from_1_and_maps_them(run):
    assert scores(pasted(run, "eval", "stars.csv", "plain.csv", "-m", "RR@10", "--format", "trec")) == [0.5]


def test_a_table_may_list_only_the_relevant_pairs(run, project):
    assert "1 label" in pasted(run, "import", "--labels", "relevant.csv")
    assert pasted(run, "compare", "relevant.csv", "plain.csv", "plain.csv")


def test_several_unnamed_judges_each_keep_their_label(run, project):
    assert "4 labels" in pasted(run, "import", "--labels", "crowd.csv")
    assert json.loads(pasted(run, "agreement", "crowd.csv", "--json"))["notes"]


def test_a_mapping_may_hold_for_one_file(run, project):
    assert not run("import", "--labels", "qrels.txt", "stars.csv", "--map", "stars.csv:1=0").exit_code
    assert sorted(project.judgments()["label"]) == [0, 0, 1, 2, 3]
    assert "no such file" in run("import", "--run", "plain.csv", "--column", "nope.csv:rank=rank").output


def test_an_option_takes_all_the_files_of_a_glob(run, project):
    assert not run("import", "--run", "plain.csv", "k=2.csv", "--column", "rank=rank").exit_code
    assert list(project.runs()["name"]) == ["plain", "k=2"]
    assert not run("agreement", "--run", "plain.csv", "qrels.txt", "stars.csv").exit_code


def test_a_repeat_in_a_log_keeps_its_place_in_a_project(run, project):
    row = {"question": "why", "retrieved_contexts": ["x", "x", "x", "z"], "reference_contexts": ["z"]}
    project.import_data(runs=[row], labels=[row])
    project.import_data(labels=[{"query": "why", "passage": "x", "label": 0}])
    assert list(project.evaluate(["RR@10", "Success@2"]).scores["score"]) == [0.25, 0]


def test_other_white_space_does_not_reword_a_judged_passage(project):
    project.import_data(labels=[{"query": "why", "doc_id": "a", "passage": "So it is.", "label": 1}])
    project.import_data(passages=[{"doc_id": "a", "text": "So\nit  is."}])
    assert list(project.passages()["text"]) == ["So it is."]
