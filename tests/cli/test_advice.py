import json
import re
import shlex

import pytest

from annotation import Workspace
from annotation.advice import Advice
from annotation.cli.advice import as_typed
from annotation.cli.parsing import parse_columns, parse_label_map
from tests.cli.terminal import refusal


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("advice", "typed"),
    [
        (Advice(columns={"label": "HEADER"}), "--column label=HEADER"),
        (Advice(columns={"rater": ["Ann", "Bo Li"]}), '--column rater=Ann --column "rater=Bo Li"'),
        (Advice(label_map={"A": 1, "B": 2}), '--map "A=1,B=2"'),
        (Advice(runs=["a", "b"], project="NAME"), "--run a --run b -p NAME"),
        (Advice(replace=True), "--replace"),
        (Advice("configure", archived=False), "annotation configure --no-archived"),
        (Advice("import", model_labels="FILE"), "annotation import --model-labels FILE"),
    ],
)
def test_advice_reads_as_options_and_commands(advice, typed):
    assert as_typed(advice) == typed


@pytest.mark.parametrize("header", ["$HOME", "`date`", 'a "b"', "it's", "a;b", "a\\b", "größe (cm)"])
def test_any_header_reaches_the_command_as_it_is(header):
    typed = as_typed(Advice(columns={"passage": header}))
    _, value = shlex.split(typed)
    assert parse_columns([value]) == {"passage": [header]}
    assert not re.search(r'^--column ".*[$`]', typed), "a shell would expand these"


def test_a_map_may_hold_several_values_and_a_value_may_hold_a_comma():
    typed = ["100=3,0,5=Related", "exact=2"]
    assert parse_label_map(typed) == {"100": "3", "0,5": "Related", "exact": "2"}


def test_the_advice_of_an_error_can_be_pasted(run, workspace, tmp_path):
    project = workspace.create_project("study", "likert")
    rows = "".join(f"q,passage {grade},{grade}\n" for grade in range(1, 6))
    (tmp_path / "stars.csv").write_text(f"query,passage,label\n{rows}")
    advice = re.search(r"\((--map .*)\)$", refusal(run("import", "--labels", "stars.csv")))[1]
    run("import", "--labels", "stars.csv", *shlex.split(advice))
    assert sorted(project.judgments()["label"]) == [0, 1, 2, 3, 4]


def test_advice_names_its_file_where_several_are_read(run, project, tmp_path):
    (tmp_path / "labels.csv").write_text("query_id,doc_id,one,two\nq,d,x,y\n")
    (tmp_path / "dense.txt").write_text("q Q0 d 1 1 x\n")
    assert "(--column " in refusal(run("import", "--labels", "labels.csv"))
    assert "(--column labels.csv:label=" in refusal(run("eval", "labels.csv", "dense.txt"))


def test_a_note_has_its_advice_in_text_and_in_json(run, project, tmp_path):
    (tmp_path / "labels.csv").write_text("query,passage,label\nred apple,A pie,1\nred apple,A plum,0\n")
    words = ["import", "--labels", "labels.csv", "--dry-run"]
    notes = json.loads(run(*words, "--json").stdout)["notes"]
    assert any(note.endswith('(--map "1=3")') for note in notes)
    assert run(*words).stdout.splitlines()[1:] == notes


def test_a_fault_of_the_system_is_one_line_with_the_commands_own_error_code(run, project, monkeypatch):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied", "somewhere")

    monkeypatch.setattr(Workspace, "project", refuse)
    for words, code in ((["status"], 1), (["check", "site"], 2)):
        result = run(*words)
        assert (result.exit_code, result.stderr) == (
            code,
            "Error: [Errno 13] Permission denied: 'somewhere'\n",
        )
