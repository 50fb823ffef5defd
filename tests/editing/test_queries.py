"""Editing a query loses no label, and lets none count for words that its judge did not read."""

import io

import pytest

from annotation import File, InputError, SentJudgment
from annotation.errors import ConflictError, NotFoundError
from tests.helpers import fetch, fill, ids, judge_all, sit


def exported(project, format, **options):
    project.export(stream := io.BytesIO(), format, **options)
    return stream.getvalue()


def log(*questions):
    return [{"question": question, "contexts": ["first text", "second text"]} for question in questions]


def test_after_a_typo_all_stays_and_the_old_wording_meets_the_same_query(project):
    project.import_data(runs={"one": log("reset my pasword")})
    (query_id,) = project.queries().query_id
    project.edit_query(query_id, description="Locked out")
    judge_all(project, "ann", lambda pair: 3)
    project.take_snapshot("before")
    qrels, snapshot = project.qrels(), exported(project, "beir", snapshot="before")

    with pytest.raises(InputError, match="Say whether its labels still hold"):
        project.edit_query(query_id, text="reset my password")
    with pytest.raises(InputError, match="Edit the query") as refusal:
        project.import_data(queries=[{"query_id": query_id, "query": "reset my password"}])
    assert refusal.value.advice[0].command == "edit-query ID"
    project.edit_query(query_id, tags={"topic": "sign-in"})
    edited = project.edit_query(query_id, text="reset my password", description="No access", labels_hold=True)

    project.import_data(runs={"two": log("reset my  pasword"), "three": log("reset my password")})
    old = {"query_id": query_id, "query": "reset my pasword", "description": "Locked\nout"}
    assert "keep their current wording" in project.import_data(queries=[old]).notes[-1]
    run = {"query_id": query_id, "query": "Reset my pasword?", "doc_id": qrels.doc_id[0], "score": 1}
    project.import_data(runs={"four": [run]})
    assert (project.query(query_id), project.status().queries) == (edited, 1)
    assert project.qrels().equals(qrels) and not project.next_pairs("bo")
    assert set(project.trace().wording) == {"reset my pasword — Locked out"}
    assert exported(project, "beir", snapshot="before") == snapshot


@pytest.mark.parametrize("order", ["pool", "first-hit", "estimate"])
def test_labels_that_no_longer_hold_stop_counting_and_come_back_with_their_wording(workspace, project, order):
    pairs = fill(project, 2, 3)
    run = {
        query: {doc: -place for place, (q, doc) in enumerate(pairs) if q == query} for query in ("q0", "q1")
    }
    project.import_data(runs={"run": run}, model_labels=[{"query_id": "q0", "doc_id": "q0-d0", "label": 2}])
    project.configure(order=order)
    judge_all(project, "ann", lambda pair: 0)
    project.decide("q0", "q0-d2", 3, gold=True)
    project.take_snapshot("before")
    qrels, then = project.qrels(), project.trace(snapshot="before")

    project.edit_query("q0", text="another question", labels_hold=False)
    status = project.status()
    assert (status.queries, status.pairs, status.judgments, status.gold, status.model_labels) == (
        2,
        6,
        3,
        0,
        0,
    )
    assert (set(project.qrels().query_id), project.models(), project.decision("q0", "q0-d2")) == (
        {"q1"},
        [],
        None,
    )
    again = judge_all(project, "ann", lambda pair: 1)
    assert sorted(ids(again)) == pairs[:3] and {pair.query for pair in again} == {"another question"}
    trace = project.trace("q0", "q0-d0")
    assert trace[["label", "status", "wording"]].values.tolist() == [
        [0, "reworded", "query q0"],
        [1, "counts", "another question"],
    ]
    history = {
        (pair["query_id"], pair["query"], pair["retired"]) for pair in sit(project, "ann").history("q0")
    }
    assert history == {("q0", "query q0", True), ("q0", "another question", False)}
    assert project.trace(snapshot="before")[then.columns].equals(then)
    assert project.evaluate("RR@10").to_dict()["queries"] == 2

    project.configure(name="first")
    copy = workspace.import_archive(File("copy.zip", exported(project, "archive")), name="copy")
    assert copy.trace().equals(project.trace()) and copy.qrels().equals(project.qrels())

    reworded = project.qrels()
    for text, expected in [("query q0", qrels), ("another question", reworded), ("query q0", qrels)]:
        project.edit_query("q0", text=text, labels_hold=False)
        assert project.qrels().equals(expected) and not project.next_pairs("ann")
    project.edit_query("q0", text="by mistake", labels_hold=False)
    project.edit_query("q0", text="query q0")
    assert project.qrels().equals(qrels) and project.status().queries == 2


def test_a_label_on_its_way_stays_with_the_wording_that_its_judge_read(project, caplog):
    fill(project, 1, 2)
    project.configure(judges_per_pair=2)
    desk = sit(project, "ann")
    on_screen, scripts = fetch(desk).pairs[0], project.next_pairs("script")
    with pytest.raises(InputError, match="given to judges"):
        project.import_data(queries=[{"query_id": "q0", "query": "another question"}])
    project.edit_query("q0", text="another question", labels_hold=False)

    project.record("script", "q0", scripts[0].doc_id, 3)
    assert "does not count" in caplog.text
    assert {pair.wording for pair in project.next_pairs("script")} == {1}
    project.record("script", "q0", scripts[1].doc_id, 3, wording=scripts[1].wording)
    assert {pair["query"] for pair in fetch(desk).pairs} == {"another question"}
    late = [
        SentJudgment("q0", on_screen["doc_id"], kind, 3, wording=0) for kind in ("label", "undo", "label")
    ]
    reply = fetch(desk, *late)
    assert (reply.refused, len(reply.held), project.qrels().empty) == ({}, 2, True)
    assert project.trace().query("status == 'reworded'").wording.tolist() == ["query q0"] * 3
    with pytest.raises(NotFoundError, match="no wording 7"):
        project.record("script", "q0", "q0-d0", 1, wording=7)
    assert len(judge_all(project, "script")) == len(project.qrels()) == 2


def test_a_file_with_the_old_wording_revives_no_label_and_an_undo_takes_no_edit_back(project):
    labels = [{"query": "cheap flights", "passage": "a text", "label": 3, "judge": "ann"}]
    first = project.import_data(labels=labels).number
    (query_id,) = project.queries().query_id
    tagged = project.import_data(
        queries=[{"query_id": query_id, "query": "cheap flights", "topic": "a"}], columns={"tag": "topic"}
    ).number
    project.edit_query(query_id, text="cheap hotels", tags={"topic": "b"}, labels_hold=False)
    again = project.import_data(labels=labels)
    assert again.added == [] and "do not count" in again.notes[-1]
    assert project.qrels().empty and len(project.next_pairs("ann")) == 1

    project.undo_import(tagged)
    assert (project.query(query_id).text, project.query(query_id).tags) == ("cheap hotels", {"topic": "b"})
    project.undo_import(first)
    assert project.trace().empty and project.browse_queries().empty and not project.next_pairs("ann")


def test_two_leads_at_once_get_a_conflict_unless_they_change_different_things(project):
    seen = project.add_query(" Über uns ", description="About", tags={"a": "1"})
    assert (seen.text, seen.has_labels) == ("Über uns", False)
    project.edit_query(seen.query_id, text="Wer wir sind", seen=seen)
    with pytest.raises(ConflictError, match="changed the text"):
        project.edit_query(seen.query_id, text="Impressum", seen=seen)
    both = project.edit_query(seen.query_id, text=seen.text, description="", tags={}, seen=seen)
    assert (both.text, both.description, both.tags) == ("Wer wir sind", None, {})


def test_an_added_query_is_met_by_later_logs_and_not_held_against_earlier_runs(project):
    project.import_data(runs={"early": {"q0": {"d": 1}}}, labels={"q0": {"d": 3}})
    project.add_query("named by a run", query_id="q0")
    added = project.add_query("a new question")
    project.import_data(runs={"late": log("a new question")})
    assert {pair.query_id for pair in judge_all(project, "ann", lambda pair: 3)} == {added.query_id}
    assert project.evaluate("RR@10", runs=["early"]).to_dict()["queries"] == 1
    for problem, act in {
        "already": lambda: project.add_query("a  new question"),
        "another id": lambda: project.add_query("other words", query_id="q0"),
        "needs a text": lambda: project.edit_query("q0", text=" "),
        "on one line": lambda: project.add_query("words", query_id="a\x1eb"),
        "cannot be stored": lambda: project.add_query("a\0b"),
        "must be text": lambda: project.edit_query("q0", tags={"size": 3}),
    }.items():
        with pytest.raises(InputError, match=problem):
            act()
    project.configure(archived=True)
    for act in (
        lambda: project.add_query("more"),
        lambda: project.edit_query("q0", tags={"a": "b"}),
        lambda: project.retire_query("q0"),
        lambda: project.retire_passage("d"),
    ):
        with pytest.raises(InputError, match="archived"):
            act()
