import io

import pytest

from annotation import File, Workspace
from benchmarks.carrying import replay
from benchmarks.chunkings import Collection
from tests.helpers import judge_all


def sentences(query, first, last):
    return " ".join(
        f"Sentence {number} on topic {query} has words of its own." for number in range(first, last)
    )


def log(size, queries):
    return [
        {
            "question": f"topic {query}",
            "contexts": [sentences(query, n, n + size) for n in range(0, 12, size)],
        }
        for query in range(queries)
    ]


def truth(pair):
    return 3 * ("Sentence 5 " in pair.passage)


def judged_project(db, queries=1, **settings):
    project = Workspace(db).create_project("rag", "graded", **settings)
    project.import_data(runs={"small": log(2, queries)}, corpus="small")
    judge_all(project, "ann", truth)
    return project


def test_a_carried_label_follows_its_source_and_yields_to_a_person(db):
    project = judged_project(db)
    assert project.import_data(runs={"large": log(4, 1)}, corpus="large").carried == 3
    assert (project.next_pairs("ann"), project.status().carried, len(project.judgments())) == ([], 3, 6)
    query_id, doc_id, _, rule, source = project.carried().query("relevance == 3").iloc[0]
    assert rule == "holds a passage"
    assert "Carried from other texts, with nobody asked: 3 labels." in project.describe_export().notes
    trace = project.trace(query_id, doc_id)
    assert (trace["kind"].tolist(), source in trace["note"][0]) == (["carried"], True)

    def grade():
        return dict(project.qrels()[["doc_id", "relevance"]].to_numpy()).get(doc_id)

    project.record("ann", query_id, source, 2)
    assert grade() == 2
    project.decide(query_id, source, 0)
    assert grade() == 0
    project.exclude(query_id, source)
    assert (grade(), project.status().labels_needed) == (None, 1)
    project.undo_decision(query_id, source)
    assert (grade(), project.next_pairs("ann")) == (2, [])
    project.record("bob", query_id, doc_id, 1)
    assert (grade(), project.status().carried) == (1, 2)

    project.export(archive := io.BytesIO(), "archive")
    copy = Workspace(db).import_archive(File("copy.zip", archive.getvalue()), "copy")
    assert copy.qrels().equals(project.qrels())
    assert (copy.carried().equals(project.carried()), copy.next_pairs("ann")) == (True, [])
    project.configure(carry=False)
    assert (project.status().carried, len(project.next_pairs("ann"))) == (0, 2)


@pytest.mark.sqlite
def test_a_label_is_carried_only_once_its_judges_are_done_and_agree(db):
    project = judged_project(db, judges_per_pair=2)
    project.import_data(runs={"large": log(4, 1)})
    assert project.carried().empty
    for row in project.judgments().itertuples():
        project.record("bob", row.query_id, row.doc_id, 0)
    assert project.carried()["relevance"].tolist() == [0, 0]
    assert project.alpha().pairs == 6


@pytest.mark.sqlite
@pytest.mark.parametrize("order", ["pool", "first-hit", "estimate"])
def test_checks_go_to_judges_and_stop_carrying_where_it_does_worse(db, order):
    project = judged_project(db, queries=12)
    project.configure(order=order)
    project.import_data(runs={"large": log(4, 12)})
    checked = judge_all(project, "ann", truth)
    (check,) = project.carrying_checks()
    assert (len(checked), sum(map(truth, checked))) == (12, 6 * 3)
    assert (check.checked, check.matched, check.carried, check.stopped) == (12, 12, 24, False)

    for pair in checked:
        project.record("ann", pair.query_id, pair.doc_id, 3 - truth(pair))
    (check,) = project.carrying_checks()
    assert (check.matched, check.carried, check.stopped) == (0, 0, True)
    assert project.next_pairs("ann")


def windows(text, size, overlap):
    return [(start, text[start : start + size]) for start in range(0, len(text), size - overlap)]


@pytest.mark.sqlite
def test_carrying_saves_labels_on_real_documents_and_moves_no_score(db, shared_data):
    collection = Collection(shared_data / "chunking", windows, queries=12)
    project = Workspace(db).create_project("rag", "graded")
    counts = replay(project, collection, [(1000, 200), (500, 100), (800, 0)], marks_evidence=True)
    assert (counts["corpora"], counts["wrong"]) == (3, 0)
    assert counts["carried"] > 60
    assert counts["MRR error"] < 1e-9
