"""What is retired counts nowhere, and comes back as it was."""

import io
import json
import random
import zipfile

import pytest
import pytrec_eval

from annotation import SentJudgment
from annotation.errors import NotFoundError
from tests.editing.test_queries import exported
from tests.helpers import fetch, fill, ids, judge_all, sit

QUERIES, PASSAGES = [f"q{n}" for n in range(5)], [f"d{n}" for n in range(14)]
MEASURES = {"RR@10": "recip_rank", "nDCG@10": "ndcg_cut_10", "P@5": "P_5"}


def runs(*names):
    def ranking(seed):
        return {doc: -rank for rank, doc in enumerate(["d0", *random.Random(seed).sample(PASSAGES[1:], 7)])}

    return {name: {query: ranking(name + query) for query in QUERIES} for name in names}


def truth(pair):
    return 3 if pair.doc_id == "d0" else random.Random(pair.query_id + pair.doc_id).choice([0, 0, 1, 2])


def by_trec_eval(project, run):
    qrels = pytrec_eval.parse_qrel(exported(project, "trec").decode().splitlines())
    with zipfile.ZipFile(io.BytesIO(exported(project, "runs"))) as folder:
        (name,) = (name for name in folder.namelist() if name.endswith(f"{run}.txt"))
        ranking = pytrec_eval.parse_run(folder.read(name).decode().splitlines())
    scores = pytrec_eval.RelevanceEvaluator(qrels, set(MEASURES.values()), relevance_level=2).evaluate(
        ranking
    )
    return {
        ours: sum(each[theirs] for each in scores.values()) / len(scores) for ours, theirs in MEASURES.items()
    }


@pytest.mark.parametrize("order", ["pool", "first-hit", "estimate"])
def test_scores_are_those_of_trec_eval_and_await_nothing_that_is_retired(project, order):
    project.configure(order=order)
    project.import_data(
        queries=[{"query_id": query, "query": f"words {query}"} for query in QUERIES],
        passages=[{"doc_id": doc, "passage": f"words {doc}"} for doc in PASSAGES],
        runs=runs("a", "b"),
    )
    judge_all(project, "ann", truth)
    project.retire_query("q0")
    project.retire_passage("d0")
    later = project.import_data(runs=runs("c"))
    assert [note[-13:] for note in later.notes] == [': query "q0".', 'passage "d0".']
    asked = judge_all(project, "ann", truth)
    assert asked and not [pair for pair in asked if pair.query_id == "q0" or pair.doc_id == "d0"]

    measures = ["RR@10"] if order == "first-hit" else list(MEASURES)
    for run in project.evaluate(measures).runs:
        expected = by_trec_eval(project, run.name)
        assert [score.mean for score in run.scores.values()] == pytest.approx(
            [expected[name] for name in measures]
        )
    assert project.queue_unjudged(measures).pairs == project.status().labels_needed == 0
    assert project.evaluate(measures).to_dict()["queries_not_begun"] == 0
    if order != "first-hit":
        assert project.estimate().settled


def test_restoring_brings_everything_back_and_no_snapshot_moves(project):
    pairs = fill(project, 3, 3)
    project.import_data(model_labels=[{"query_id": q, "doc_id": d, "label": 1} for q, d in pairs])
    project.import_data(
        runs={"log": [{"query_id": "q0", "contexts": []}, {"query_id": "q2", "contexts": ["x"]}]}
    )
    for pair in [*pairs[:2], *pairs[3:5], pairs[6]]:
        project.record("ann", *pair, 0)
        project.record("bo", *pair, 3)
    project.decide(*pairs[1], 2)
    project.take_snapshot("before")

    def state():
        tables = (
            project.qrels(),
            project.trace(),
            project.to_review(),
            project.model_labels(),
            project.decisions(),
        )
        return [table.to_csv() for table in tables], project.status(), exported(project, "beir")

    before, snapshot = state(), exported(project, "beir", snapshot="before")
    assert [project.retire_query("q0").texts for _ in range(2)] == [1, 0]
    project.retire_passage("q1-d0")
    project.take_snapshot("retired")
    assert project.to_review()[["query_id", "doc_id"]].values.tolist() == [[*pairs[4]], [*pairs[6]]]
    status = project.status()
    assert (status.queries, status.passages, status.pairs, status.model_labels) == (2, 9, 6, 5)
    assert project.plan_assist("model", "http://127.0.0.1:1/v1").pairs == 6
    assert "q1-d0" not in set(project.search("q1", "passage", 20).doc_id)
    assert project.evaluate("RR@10").to_dict()["queries"] == 1
    assert set(project.trace("q0").status) == {"retired"} and len(project.traceable()) == 5
    retired, trace = exported(project, "beir", snapshot="retired"), project.trace(snapshot="retired")
    with zipfile.ZipFile(io.BytesIO(retired)) as folder:
        assert not any(b"q1-d0" in folder.read(name) for name in folder.namelist())
    assert exported(project, "beir", snapshot="before") == snapshot

    project.retire_query("q0", undo=True)
    project.retire_passage("q1-d0", undo=True)
    assert state() == before
    assert exported(project, "beir", snapshot="retired") == retired
    assert project.trace(snapshot="retired").equals(trace)
    with pytest.raises(NotFoundError):
        project.retire_passage("no such")


def test_judges_lose_retired_pairs_and_a_label_on_its_way_is_kept(project):
    pairs = fill(project, 2, 3)
    project.configure(practice=1)
    project.decide(*pairs[0], 3, gold=True)
    desk = sit(project, "ann")
    assert len(fetch(desk).held) == 6
    project.retire_query("q0")
    reply = fetch(desk, SentJudgment(*pairs[1], label=2))
    assert (reply.refused, {pair["query_id"] for pair in reply.pairs}) == ({}, {"q1"})
    assert project.qrels().empty and json.dumps(desk.history()).count('"retired": true') == 1
    project.retire_query("q0", undo=True)
    assert project.qrels().relevance.tolist() == [3, 2]
    assert {pairs[0], pairs[2]} <= set(ids(project.next_pairs("ann")))
