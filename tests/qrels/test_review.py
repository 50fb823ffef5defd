import io
import statistics

import pandas as pd
import pytest

from annotation import InputError
from annotation.errors import NotFoundError
from tests.helpers import fill


@pytest.fixture
def pairs(project):
    """The run ranks d3, d2, d1, d0. Judges dispute d0, d2 and the unranked d4, and one cannot judge d3."""
    pairs = fill(project, 1, 5)
    run = pd.DataFrame(
        [(*pair, n) for n, pair in enumerate(pairs[:4])], columns=["query_id", "doc_id", "score"]
    )
    project.import_data(runs={"run": run})
    for pair, labels in zip(pairs, [(1, 2), (3, 3), (1, 2), (), (0, 3)], strict=True):
        for judge, label in zip(("ann", "bo"), labels, strict=False):
            project.record(judge, *pair, label)
    project.cannot_judge("ann", *pairs[3], "not in English")
    return pairs


def waiting(project):
    return project.to_review()["doc_id"].str.removeprefix("q0-").tolist()


def exported(project, **options):
    project.export(file := io.BytesIO(), **options)
    return file.getvalue()


def test_pairs_that_most_affect_the_scores_come_first(project, pairs):
    assert waiting(project) == ["d3", "d2", "d0", "d4"]
    assert project.to_review()["reason"].tolist() == ["can't judge", "disputed", "disputed", "disputed"]


def test_without_runs_the_widest_disputes_come_first(project, pairs):
    project.remove_run("run")
    assert waiting(project) == ["d3", "d4", "d0", "d2"]


def test_a_decision_keeps_the_labels_and_can_be_undone(project, pairs):
    labels, qrels = project.judgments(), project.qrels()
    project.decide(*pairs[0], 0, note="Off topic")
    project.exclude(*pairs[2])
    assert waiting(project) == ["d3", "d4"]
    assert project.qrels()["relevance"].tolist()[:2] == [0, 3] and len(project.qrels()) == len(qrels) - 1
    assert project.decisions()["kind"].tolist() == ["cannot", "review"]
    assert project.trace(*pairs[2])["kind"].iloc[-1] == "leave out"
    assert project.judgments().equals(labels)
    project.undo_decision(*pairs[0])
    project.undo_decision(*pairs[2])
    assert project.qrels().equals(qrels) and len(waiting(project)) == 4


def test_the_trace_says_which_rows_count_and_why_the_others_do_not(project, pairs):
    project.record("ann", *pairs[0], 3, note="On second thought")
    project.record("cy", *pairs[0], 0)
    project.leave_out("cy")
    project.skip("di", *pairs[0])
    trace = project.trace(*pairs[0])
    assert trace["judge"].tolist() == ["ann", "bo", "ann", "cy", "di"] and trace["at"].is_monotonic_increasing
    assert trace["status"].tolist() == ["replaced", "counts", "counts", "left out", "no label"]
    assert trace["note"][2] == "On second thought"
    project.decide(*pairs[0], 1, by="eve")
    project.decide(*pairs[0], 0, by="fay")
    trace = project.trace(*pairs[0])
    assert trace["status"].tolist()[1:] == ["overruled"] * 2 + ["left out", "no label", "replaced", "counts"]
    assert set(trace["relevance"]) == {0}


def test_every_line_of_the_qrels_follows_from_its_trace(project, pairs):
    project.decide(*pairs[3], 2, gold=True)
    counted = project.trace().query("status == 'counts'").groupby("doc_id")
    assert set(counted.groups) == set(project.qrels()["doc_id"])
    for line in project.qrels().itertuples():
        rows = counted.get_group(line.doc_id)
        assert line.relevance in (statistics.median_low(rows["label"]), statistics.median_high(rows["label"]))
        assert set(rows["relevance"]) == {line.relevance}


def test_a_snapshot_and_its_trace_stay_the_same_after_more_work(project, pairs):
    project.decide(*pairs[2], 3)
    qrels, trace = exported(project), project.trace()
    taken = project.take_snapshot("v1")
    assert (taken.pairs, taken.disputed, taken.unjudged) == (4, 2, 1)
    project.record("cy", *pairs[3], 2)
    project.record("bo", *pairs[1], 0)
    project.undo_decision(*pairs[2])
    project.leave_out("ann")
    project.configure(consensus="lowest", relevant_from=1)
    assert exported(project, snapshot="v1") == qrels != exported(project)
    assert project.trace(snapshot="v1").equals(trace)
    assert project.snapshots() == [taken]


def test_a_snapshot_is_never_replaced(project, pairs):
    project.take_snapshot("v1")
    with pytest.raises(InputError, match="never changes"):
        project.take_snapshot(" v1 ")


def test_a_project_with_no_labels_has_nothing_to_review_trace_or_keep(project):
    assert project.to_review().empty and project.trace().empty
    with pytest.raises(InputError, match="no labels"):
        project.take_snapshot("v1")


@pytest.mark.parametrize("what", [{"query_id": "q9"}, {"query_id": "q0", "doc_id": "x"}, {"snapshot": "v9"}])
def test_tracing_something_unknown_is_an_error(project, pairs, what):
    with pytest.raises(NotFoundError):
        project.trace(**what)
