import pytest
from sqlalchemy import event

from annotation import InputError
from annotation.clock import MINUTE
from tests.helpers import database_of, fill

PAIR = ("q0", "q0-d0")


@pytest.fixture(autouse=True)
def pairs(project):
    fill(project)


def label(grade, **more):
    return [{"query_id": PAIR[0], "doc_id": PAIR[1], "label": grade, **more}]


@pytest.mark.parametrize("kind", ["labels", "gold"])
def test_an_imported_correction_counts_though_the_clock_was_set_back(project, clock, kind):
    project.import_data(**{kind: label(1)})
    clock.time -= 60 * MINUTE
    project.import_data(**{kind: label(2)})
    assert project.qrels().relevance.tolist() == [2]


def test_what_was_undone_can_be_imported_again_and_what_was_corrected_is_not_overtaken(project):
    both = {"labels": label(1, judge="ann"), "gold": label(3)}
    project.import_data(**both)
    project.record("ann", *PAIR, 0)
    project.decide(*PAIR, 2)
    assert project.import_data(**both).sentence().startswith("Nothing new")
    project.undo("ann", *PAIR)
    project.undo_decision(*PAIR)
    assert project.import_data(**both).sentence() == "Added 1 label and 1 gold label."
    assert (project.judgments().label.tolist(), project.qrels().relevance.tolist()) == ([1], [3])


@pytest.mark.parametrize("kind", ["labels", "gold", "model_labels"])
@pytest.mark.parametrize("step", ["Comparing with the project", "Saving"])
def test_labels_are_not_stored_on_a_scale_that_was_changed_while_they_were_read(project, kind, step):
    def meanwhile(now, _):
        if now == step:
            project.configure(scale="binary")

    with pytest.raises(InputError, match="scale was changed"):
        project.import_data(**{kind: label(3)}, progress=meanwhile)
    assert not project.has_labels()


@pytest.mark.parametrize("kind", ["labels", "gold", "model_labels"])
def test_a_nul_in_a_note_is_replaced(project, kind):
    project.import_data(**{kind: label(1, note="a\0b")})
    notes = project.model_labels().reason if kind == "model_labels" else project.trace().note
    assert notes.tolist() == ["a\N{REPLACEMENT CHARACTER}b"]


def test_the_number_of_statements_does_not_grow_with_the_judges(workspace, project):
    project.invite("JUDGE 0")
    statements = []
    event.listen(
        database_of(workspace).engine, "before_cursor_execute", lambda *each: statements.append(each)
    )
    project.import_data(labels=[row for number in range(500) for row in label(1, judge=f"judge {number}")])
    assert len(statements) < 100
    assert (len(project.team()), len(project.judgments())) == (500, 500)


def exported_evidence(project, path):
    """Two judges have marked different words of one passage, and one label has no evidence."""
    pairs = [
        {"query_id": "x", "query": "when", "doc_id": each, "text": f'We open at "7", {each}.'}
        for each in "ab"
    ]
    project.import_data(pairs=pairs)
    project.record("ann", "x", "a", 3, evidence=["We open", '"7", a'])
    project.record("bo", "x", "a", 2, evidence="at")
    project.record("ann", "x", "b", 0)
    project.export(path, "judgments")
    return pairs


def marked(project):
    return sorted(project.trace().dropna(subset="evidence")[["judge", "label", "evidence"]].values.tolist())


@pytest.mark.parametrize("suffix", ["csv", "jsonl", "parquet"])
def test_exported_evidence_comes_back_with_its_label(workspace, project, tmp_path, suffix):
    pairs = exported_evidence(project, path := tmp_path / f"labels.{suffix}")
    assert project.import_data(labels=path).number is None
    copy = workspace.create_project("copy", "graded")
    imported = copy.import_data(pairs=pairs, labels=path)
    assert (imported.labels, imported.quotes) == (3, 0)
    assert marked(copy) == [["ann", 3, ["We open", '"7", a']], ["bo", 2, ["at"]]]
    assert copy.import_data(labels=path).number is None


def test_evidence_that_came_before_its_passage_is_added_by_a_second_import(workspace, project, tmp_path):
    pairs = exported_evidence(project, path := tmp_path / "labels.csv")
    copy = workspace.create_project("copy", "graded")
    first = copy.import_data(labels=path)
    assert first.labels == 3 and first.notes[0].startswith("The evidence of 2 labels was left out")
    copy.import_data(pairs=pairs)
    copy.record("bo", "x", "a", 2)
    second = copy.import_data(labels=path)
    assert marked(copy) == [["ann", 3, ["We open", '"7", a']]]
    copy.undo_import(second.number)
    assert (marked(copy), len(copy.judgments())) == ([], 3)
