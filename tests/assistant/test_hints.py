import io

import pandas as pd
import pytest

from annotation import Workspace
from annotation.errors import InputError, NotFoundError
from tests.helpers import fill


def table(pairs, first=0.5):
    return pd.DataFrame(
        [(*pair, first - number) for number, pair in enumerate(pairs)],
        columns=["query_id", "doc_id", "score"],
    )


def scores(project, name=None):
    return {(query, doc): score for query, doc, score in project.hints(name).values}


def counts(project):
    return [(scorer.name, scorer.scored) for scorer in project.scorers()]


@pytest.fixture
def pairs(project):
    filled = fill(project, passages=3)
    project.import_scores("reader", table(filled))
    return filled


def test_imported_scores_come_back_and_a_later_import_replaces_only_its_own_pairs(project, pairs, tmp_path):
    assert project.hints().values.tolist() == table(pairs).values.tolist()
    version, file = project.version(), tmp_path / "more.txt"
    file.write_text("q0 Q0 q0-d1 1 1e-7 x\nq0 Q0 unknown 2 -3 x\n")
    imported = project.import_scores("reader", file)
    assert (imported.scored, imported.left_out) == (1, 1)
    assert project.version() != version
    assert list(scores(project).values()) == [0.5, 1e-7, -1.5, -2.5, -3.5, -4.5]
    project.import_scores("few", table(pairs[:2]))
    assert counts(project) == [("reader", 6), ("few", 2)]
    project.remove_scorer("reader")
    assert counts(project) == [("few", 2)]
    with pytest.raises(NotFoundError, match='those from "few"'):
        project.hints("reader")


@pytest.mark.sqlite
@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows.drop(columns="score"), "no column of scores"),
        (lambda rows: rows.assign(score=float("inf")), "number"),
        (lambda rows: rows.assign(score=[1.0, None]), "number|empty"),
        (lambda rows: rows.assign(query_id="other"), "None of the 2 scores"),
        (lambda rows: rows.assign(doc_id="q0-d0"), "listed twice"),
    ],
)
def test_bad_scores_are_refused_and_change_nothing(project, pairs, change, message):
    version = project.version()
    with pytest.raises(InputError, match=message):
        project.import_scores("reader", change(table(pairs[:2])))
    assert project.version() == version


def test_hints_are_never_labels(project, pairs):
    assert (project.models(), project.has_labels(), project.status().model_labels) == ([], False, 0)
    project.record("ann", *pairs[0], 1)
    assert len(project.qrels()) == 1
    with pytest.raises(NotFoundError, match="no model labels"):
        project.export(io.BytesIO(), fill_from="reader")


def test_an_archive_carries_hints(project, pairs, tmp_path):
    project.export(tmp_path / "study.zip", "archive")
    with Workspace(tmp_path / "elsewhere.db") as elsewhere:
        assert scores(elsewhere.import_archive(tmp_path / "study.zip")) == scores(project)


def test_a_retired_pair_has_no_hint_until_it_is_restored(project, pairs):
    project.retire_query("q0")
    assert (counts(project), list(scores(project))) == ([("reader", 3)], pairs[3:])
    project.retire_query("q0", undo=True)
    assert list(scores(project)) == pairs


def test_a_hint_stays_with_the_wording_that_was_scored(project, pairs):
    project.record("ann", *pairs[0], 1)
    project.edit_query("q0", text="another question", labels_hold=False)
    assert list(scores(project)) == pairs[3:]
    project.edit_query("q0", text="query q0", labels_hold=False)
    project.edit_query("q0", text="Query q0", labels_hold=True)
    assert list(scores(project)) == pairs
    project.edit_query("q1", text="nobody has judged this one")
    assert list(scores(project)) == pairs[:3]


def test_a_text_that_an_import_or_its_undo_changes_loses_its_hints(project, pairs):
    project.import_data(queries=[{"query_id": "q0", "text": "query q0", "tags": "a"}])
    assert list(scores(project)) == pairs
    project.import_data(queries=[{"query_id": "q0", "text": "another question"}])
    assert list(scores(project)) == pairs[3:]
    project.import_scores("reader", table(pairs))
    project.undo_import(project.imports()["number"].max().item())
    assert list(scores(project)) == pairs[3:]
    project.undo_import(1)
    assert counts(project) == []


def test_scores_go_to_the_passages_of_their_corpus(project):
    for corpus, text in (("old", "Ten days."), ("new", "Thirty days.")):
        rows = [{"query_id": "q", "query": "refund", "doc_id": "d", "passage": text}]
        project.import_data(pairs=rows, corpus=corpus)
    project.import_scores("reader", table([("q", "d")], 1.0), corpus="old")
    project.import_scores("reader", table([("q", "d")], 2.0))
    assert scores(project) == {("q", project.doc_id("d", "old")): 1.0, ("q", project.doc_id("d", "new")): 2.0}
