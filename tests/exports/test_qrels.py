import pytest

from annotation.errors import InputError, NotFoundError
from annotation.exports import EXPORT_FORMATS
from annotation.judging.sent import SentJudgment
from annotation.judging.stored import decisions
from annotation.qrels import snapshots
from tests.helpers import store_of

QRELS = "q_x0020_2 0 d0 2\nq1 0 d0 3\nq1 0 d1 0\nq1 0 d2 0\nq1 0 d3 1\n"


def test_qrels_hold_only_what_people_labelled(study, exported):
    text, notes = exported(study)
    assert text == QRELS
    assert "5 labelled pairs for 2 queries." in notes
    assert "3 pooled pairs with no label" in notes
    assert "_x0020_" in notes


def test_binary_qrels_are_cut_at_the_threshold(study, exported):
    assert [line[-1] for line in exported(study, "trec-binary")[0].splitlines()] == list("11000")
    study.configure(relevant_from=1)
    assert [line[-1] for line in exported(study, "trec-binary")[0].splitlines()] == list("11001")


@pytest.mark.parametrize("format", [name for name in EXPORT_FORMATS if not name.startswith("runs")])
def test_an_export_of_labels_states_the_threshold_and_the_disputed_pairs(study, format):
    notes = study.describe_export(format).notes
    assert any("relevant from grade 2 (Answers in part)" in note for note in notes)
    assert "Not yet reviewed: 1 disputed pair." in notes


def test_a_model_fills_only_unjudged_pairs_and_is_named(study, exported):
    decisions.record(store_of(study), "lead", SentJudgment("q1", "d5", "cannot"))
    text, notes = exported(study, fill_from="robot")
    assert text == QRELS + "q1 0 d4 0\n"
    assert 'from the model "robot": 1 pair ' in notes


def test_a_snapshot_is_exported_as_it_was_taken(study, exported):
    snapshots.take(store_of(study), "v1")
    binary = exported(study, "trec-binary")[0]
    study.record("ann", "q1", "d4", 3)
    study.configure(relevant_from=1)
    text, notes = exported(study, snapshot="v1")
    assert text == QRELS
    assert 'snapshot "v1"' in notes
    assert "relevant from grade 2" in notes
    assert exported(study, "trec-binary", snapshot="v1")[0] == binary


def test_qrels_from_the_first_hit_order_are_called_shallow(study, exported):
    assert "shallow" not in exported(study)[1]
    study.configure(order="first-hit")
    assert "shallow" in exported(study)[1]


@pytest.mark.parametrize("format", ["trec", "ranx", "quepid", "opensearch", "ranklib", "judgments"])
def test_a_project_with_no_labels_says_so(project, exported, format):
    assert exported(project, format)[1].startswith("The export has 0 label")


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"format": "xml"}, 'Unknown format "xml". Use trec, '),
        ({"format": "runs", "snapshot": "v1"}, '"snapshot" does not apply to runs'),
        ({"format": "triplets", "fill_from": "robot"}, '"fill-from" does not apply to triplets'),
        ({"snapshot": "v1", "fill_from": "robot"}, "cannot be filled"),
        ({"snapshot": "v1"}, 'no snapshot "v1"'),
        ({"fill_from": "other"}, 'no model "other"'),
    ],
)
def test_a_refused_export_writes_nothing(study, tmp_path, options, problem):
    with pytest.raises((InputError, NotFoundError), match=problem):
        study.export(tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.sqlite
def test_an_export_never_overwrites_the_database(study, db):
    with pytest.raises(InputError, match="the database itself"):
        study.export(db)
