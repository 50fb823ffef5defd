import pytest
from typer.testing import CliRunner

from annotation import InputError, evaluate
from annotation.cli import app
from annotation.cli.advice import as_typed
from tests.formats.inputs import workbook

PAIRS = [["lamp", "LED lamp"], ["lamp", "Oak desk"]]


@pytest.fixture
def book(tmp_path):
    def save(**sheets):
        (tmp_path / "book.xlsx").write_bytes(workbook(**sheets))
        return tmp_path / "book.xlsx"

    return save


def test_the_sheet_and_the_header_row_are_asked_for_and_can_be_given(project, book, db):
    path = book(Daten=[["Studie"], ["Suche", "Artikel"], *PAIRS], Notizen=[["von Ann"]])
    with pytest.raises(InputError, match=r"sheet='Daten' or sheet='Notizen'"):
        project.import_data(pairs=path)
    with pytest.raises(InputError, match="header_row=2 or header_row=0"):
        project.import_data(pairs=path, sheet="Daten")
    options = [
        "--sheet",
        "Daten",
        "--header-row",
        "book.xlsx:2",
        "--column",
        "query=Suche",
        "--column",
        "passage=2",
    ]
    result = CliRunner().invoke(app, ["--db", db, "import", "--pairs", str(path), *options])
    assert result.output == "Added 1 query, 2 passages and 2 pairs.\n"


def test_one_workbook_serves_two_kinds_and_a_sheet_that_is_not_read_is_named(project, book):
    path = book(A=[["id", "text"], ["q1", "lamp"]], B=[["id", "text"], ["d1", "LED lamp"], ["d2", "Desk"]])
    with pytest.raises(InputError) as doubt:
        project.import_data(queries=path, passages=path)
    assert as_typed(doubt.value.advice[0]) == "--sheet queries:A"
    added = project.import_data(queries=path, passages=path, sheet={"queries": "A", "*": "B"})
    assert added.sentence() == "Added 1 query and 2 passages."
    path = book(Queries=[["id", "text"], ["q2", "desk"]], Passages=[["id", "text"], ["d3", "Chair"]])
    assert 'not "Passages"' in project.import_data(queries=path, dry_run=True).notes[0]
    assert project.import_data(pairs=path).sentence() == "Added 1 query and 1 passage."


def test_unusual_names_above_sentences_are_no_pair(project, book):
    path = book(
        Sheet=[["Study, Q3"], ["What was typed", "Shown"], ["lamp", "It is lit."], ["desk", "Of oak."]]
    )
    assert project.import_data(pairs=path, columns={"query": "1", "passage": "2"}).pairs == 2


def test_files_are_scored_from_a_chosen_sheet(book):
    head = ["qid", "pid", "label"]
    path = book(old=[head, ["q", "a", 0]], new=[head, ["q", "a", 1]])
    assert evaluate(path, {"q": {"a": 1.0}}, ["RR@10"], sheet="new") == {"RR@10": 1}
