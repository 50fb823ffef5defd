"""Assigned queries, queries that stay with their judges, and handing work on."""

from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from annotation import AnnotationError
from annotation.clock import MINUTE
from tests.helpers import fetch, fill, ids, judge_all, sit, take_turns

TEAM = ["ann", "bo", "cy", "di"]


def queries_of(pairs):
    return list(dict.fromkeys(pair.query_id for pair in pairs))


def judges_by_query(project):
    return project.judgments().groupby("query_id").judge.agg(set).to_dict()


def labels_a_pair(project):
    return Counter(project.judgments().groupby(["query_id", "doc_id"]).size())


def waiting(project):
    return project.waiting_work().fillna({"judge": "nobody"}).values.tolist()


def label_some(project, judge, count):
    pairs = project.next_pairs(judge, count)
    for pair in pairs:
        project.record(judge, pair.query_id, pair.doc_id, 1)
    project.release(judge)
    return pairs


def test_an_assigned_query_goes_only_to_its_judge_who_gets_it_first(project):
    fill(project, 4, 3)
    assert project.assign("ann", ["q3", "q2"]).queries == 2
    assert sit(project, "ann").progress() == {"done": 0, "left": 12}
    assert sit(project, "bo").progress() == {"done": 0, "left": 6}
    assert queries_of(label_some(project, "ann", 3)) == ["q2"]
    assert queries_of(judge_all(project, "bo")) == ["q0", "q1"]
    assert "assigned to other judges" in fetch(sit(project, "bo")).idle
    assert (project.status().labels_needed, waiting(project)) == (3, [["ann", "q3", 3]])
    assert queries_of(judge_all(project, "ann")) == ["q3"]
    assert "Thank you" in fetch(sit(project, "bo")).idle


def test_assigning_withdraws_held_pairs_and_taking_back_reaches_a_judge_who_has_gone_past(project):
    fill(project, 2, 2)
    late, _ = project.next_pairs("bo", 2)
    project.assign("ann", "q0")
    assert queries_of(judge_all(project, "bo")) == ["q1"]
    project.record("bo", late.query_id, late.doc_id, 3)
    assert len(project.qrels()) == 3, "a label that was under way is kept"
    assert str(project.unassign("ann")) == "Took 1 query back from ann."
    assert len(judge_all(project, "bo")) == 1


def test_a_tag_takes_in_the_queries_that_get_it_later_and_lets_go_of_those_that_lose_it(project):
    fill(project, 3, 2)
    assert "No query has the tag" in str(project.assign("ann", tags={"language": ["de", "nl"]}))
    project.edit_query("q0", tags={"language": "de"})
    later = [{"query_id": q, "query": f"query {q}", "language": "nl"} for q in ("q1", "q3")]
    number = project.import_data(queries=later, columns={"tag": "language"}).number
    fill(project, 1, 2, first=3)
    assert project.assignments().queries.tolist() == [1, 2]
    assert queries_of(judge_all(project, "bo")) == ["q2"]
    project.edit_query("q0", tags={"language": "en"})
    assert queries_of(judge_all(project, "bo")) == ["q0"]
    project.undo_import(number)
    assert "q1" in queries_of(judge_all(project, "bo"))


def test_an_assignment_follows_a_query_through_rewording_retiring_and_a_new_corpus(project):
    fill(project, 2, 2)
    project.assign("ann", "q0")
    label_some(project, "ann", 1)
    project.edit_query("q0", text="reworded", labels_hold=False)
    project.retire_query("q0")
    assert (waiting(project), project.assignments().queries.tolist()) == ([], [0])
    project.retire_query("q0", undo=True)
    chunks = [{"query_id": q, "doc_id": f"{q}-d0", "passage": f"cut anew for {q}"} for q in ("q0", "q1")]
    project.import_data(pairs=chunks, corpus="small")
    assert queries_of(judge_all(project, "bo")) == ["q1"]
    assert [pair.query for pair in judge_all(project, "ann")] == ["reworded"] * 2


def test_pairs_that_too_few_judges_have_wait_and_the_lead_is_told(project):
    project.configure(judges_per_pair=2, tiebreak=True)
    fill(project, 1, 3)
    assert "only when it has 3 judges" in str(project.assign("ann", "q0"))
    judge_all(project, "ann", lambda pair: 0)
    assert judge_all(project, "bo") == []
    assert (project.status().pairs_without_judge, waiting(project)) == (3, [["nobody", "q0", 3]])
    assert any("too few for 3 pairs" in step.sentence for step in project.next_steps())
    project.assign("bo", "q0")
    assert project.status().pairs_without_judge == 0
    judge_all(project, "bo", lambda pair: int(pair.doc_id == "q0-d1"))
    assert (judge_all(project, "cy"), project.status().pairs_without_judge) == ([], 1)
    assert project.assign("cy", "q0").notes == ()
    assert ids(judge_all(project, "cy")) == [("q0", "q0-d1")]


def test_work_waits_only_if_those_who_are_judging_cannot_finish_it(project, clock):
    fill(project, 1, 4)
    for name in ("ann", "bo"):
        project.assign(name, "q0")
    project.next_pairs("bo", 1)
    assert waiting(project) == []
    clock.time += 11 * MINUTE
    assert waiting(project) == [["ann", "q0", 4], ["bo", "q0", 4]]
    assert not any("has waited" in step.sentence for step in project.next_steps())
    clock.time += 25 * 60 * MINUTE
    assert any("has waited for 2 judges" in step.sentence for step in project.next_steps())


def test_a_removed_judges_assignments_wait_until_they_are_handed_on(project):
    fill(project, 2, 2)
    project.edit_query("q1", tags={"topic": "tax"})
    project.assign("ann", "q0", tags={"topic": "tax"})
    label_some(project, "ann", 1)
    project.remove_judge("ann")
    assert judge_all(project, "bo") == judge_all(project, "cy") == []
    assert waiting(project) == [["ann", "q0", 1], ["ann", "q1", 2], ["nobody", "q0", 1], ["nobody", "q1", 2]]
    assert str(project.hand_on("ann", "cy")) == "Handed 2 queries of ann to cy."
    assert project.hand_on("ann", "cy").queries == 0
    assert (len(judge_all(project, "bo")), len(judge_all(project, "cy"))) == (0, 3)


def test_gold_and_practice_from_an_assigned_query_go_only_to_its_judges(project):
    project.configure(gold_rate=0.5, practice=2)
    fill(project, 3, 6)
    for query in ("q0", "q1"):
        for place in range(3):
            project.decide(query, f"{query}-d{place}", 2, gold=True)
    project.assign("ann", "q0")
    assert {pair.query_id for pair in judge_all(project, "bo")} == {"q1", "q2"}
    assert len([pair for pair in judge_all(project, "ann") if pair.query_id == "q0"]) > 3


def test_a_pair_that_is_put_first_or_skipped_stays_with_its_judges(project):
    fill(project, 2, 1)
    project.skip("bo", "q0", "q0-d0")
    project.assign("ann", "q0")
    project.add_pair("q0", "q1-d0")
    assert queries_of(judge_all(project, "bo")) == ["q1"]
    assert ids(judge_all(project, "ann")) == [("q0", "q1-d0"), ("q0", "q0-d0")]


def test_a_mistake_changes_nothing(project):
    fill(project)
    project.invite("vi", "viewer", url="http://127.0.0.1:8501")
    project.edit_query("q1", tags={"topic": "tax"})
    project.assign("ann", tags={"topic": "tax"})
    before = project.assignments()
    for mistake, words in [
        (lambda: project.assign("new", ["q0", "q9"]), 'no query "q9"'),
        (lambda: project.assign("new"), "by id or by tag"),
        (lambda: project.assign("new", tags={"topic": ""}), "a name and a value"),
        (lambda: project.assign("new", tags="topic=tax"), "names with values"),
        (lambda: project.assign("vi", "q0"), "viewer"),
        (lambda: project.unassign("ann", "q1"), "name that tag to take it back"),
        (lambda: project.hand_on("ann", "ANN"), "another judge"),
        (lambda: project.hand_on("ann", "vi"), "viewer"),
        (lambda: project.hand_on("ann", "nobody"), "no judge"),
    ]:
        with pytest.raises(AnnotationError, match=words):
            mistake()
    assert project.unassign("ann", []).queries == 0
    assert project.assignments().equals(before)
    assert project.team().judge.tolist() == ["vi", "ann"]


def test_a_query_waits_for_the_judge_who_began_it_but_not_for_one_who_only_fetched_it(project, clock):
    project.configure(same_judges=True)
    fill(project, 3, 3)
    first, *_ = project.next_pairs("ann", 4)
    project.record("ann", first.query_id, first.doc_id, 1)
    assert queries_of(judge_all(project, "bo")) == ["q2"]
    assert sit(project, "bo").progress() == {"done": 3, "left": 0}
    clock.time += 11 * MINUTE
    assert queries_of(judge_all(project, "bo")) == ["q1"]
    assert "stays with the judges who began it" in fetch(sit(project, "bo")).idle
    assert waiting(project) == [["ann", "q0", 2]]
    assert project.hand_on("ann").queries == 1
    assert len(judge_all(project, "bo")) == 2


def test_a_later_runs_pairs_go_to_the_judge_who_did_the_query(project):
    project.configure(same_judges=True)
    fill(project, 2, 2)
    label_some(project, "ann", 2)
    label_some(project, "bo", 2)
    fill(project, 2, 4)
    assert queries_of(judge_all(project, "bo")) == ["q1"]
    project.configure(same_judges=False)
    assert (queries_of(judge_all(project, "bo")), len(project.query_judges())) == (["q0"], 0)


def test_turning_it_on_halfway_keeps_each_query_with_whoever_did_most_of_it(project):
    fill(project, 2, 5)
    project.import_data(labels=[{"query_id": "q1", "doc_id": "q1-d0", "judge": "file", "label": 1}])
    label_some(project, "ann", 1)
    label_some(project, "bo", 2)
    project.next_pairs("ann", 1)
    project.configure(same_judges=True)
    assert project.query_judges().values.tolist() == [["q0", "bo", False, True]]
    assert queries_of(judge_all(project, "ann")) == ["q1"]


def test_a_judge_who_takes_no_more_pairs_keeps_no_query(project):
    project.configure(same_judges=True)
    fill(project, 1, 4)
    label_some(project, "ann", 1)
    project.leave_out("ann")
    assert project.query_judges().empty
    project.leave_out("ann", False)
    assert judge_all(project, "bo") == []
    project.remove_judge("ann")
    assert len(judge_all(project, "bo")) == 3


def test_under_partial_overlap_one_judge_does_a_whole_query_and_one_other_its_shared_pairs(project):
    project.configure(judges_per_pair=2, overlap=0.3, same_judges=True)
    fill(project, 12, 10)
    take_turns(project, TEAM)
    shares = project.judgments().groupby("query_id").judge.agg(lambda names: sorted(Counter(names).values()))
    assert all(len(share) == 2 and share[0] <= 4 and share[1] == 10 for share in shares)
    assert set(labels_a_pair(project)) == {1, 2}
    assert project.status().labels_needed == 0


def test_one_more_judge_breaks_all_of_a_querys_ties_and_takes_nothing_else(project):
    project.configure(judges_per_pair=2, tiebreak=True, same_judges=True)
    fill(project, 1, 4)
    judge_all(project, "ann", lambda pair: 0)
    project.record("bo", "q0", "q0-d0", 0)
    assert judge_all(project, "cy") == []
    project.record("bo", "q0", "q0-d1", 3)
    assert ids(judge_all(project, "cy")) == [("q0", "q0-d1")]
    judge_all(project, "bo", lambda pair: 3)
    assert (len(judge_all(project, "di")), len(judge_all(project, "cy"))) == (0, 2)


def test_judges_at_once_split_no_query_and_keep_the_overlap_exact(project):
    project.configure(judges_per_pair=2, same_judges=True)
    fill(project, 16, 5)
    for name in TEAM[:3]:
        project.assign(name, ["q1", "q2", "q3"])
    with ThreadPoolExecutor(6) as threads:
        list(threads.map(lambda name: judge_all(project, name, batch=3), [*TEAM, "ed", "flo"]))
    found = judges_by_query(project)
    assert labels_a_pair(project) == {2: 80}
    assert {len(names) for names in found.values()} == {2}
    assert found["q1"] | found["q2"] | found["q3"] <= set(TEAM[:3])


@pytest.mark.parametrize("order", ["first-hit", "estimate"])
def test_under_any_order_a_judge_goes_on_while_anothers_work_waits(project, order):
    project.configure(order=order, cutoff=5, same_judges=True)
    pairs = fill(project, 12, 5)
    ranked = [{"query_id": q, "doc_id": d, "score": int(d[-1])} for q, d in pairs]
    project.import_data(runs={"a": ranked, "b": [row | {"score": -row["score"]} for row in ranked]})
    theirs = [f"q{number}" for number in range(8)]
    project.assign("ann", theirs)
    done = judge_all(project, "bo", lambda pair: 0)
    assert (set(queries_of(done)), len(done)) == ({"q8", "q9", "q10", "q11"}, 20)
    assert "assigned to other judges" in fetch(sit(project, "bo")).idle
    assert set(project.waiting_work().judge) == {"ann"}
    assert set(queries_of(judge_all(project, "ann", lambda pair: 0))) <= set(theirs)
    assert project.status().labels_needed == 0


def test_an_archive_carries_the_assignments_and_who_keeps_what(workspace, project, tmp_path):
    project.configure(same_judges=True)
    fill(project, 4, 2)
    project.edit_query("q3", tags={"topic": "tax"})
    project.assign("ann", "q2", tags={"topic": "tax"})
    label_some(project, "bo", 1)
    project.next_pairs("cy", 1)
    project.export(tmp_path / "all.zip", "archive")
    copy = workspace.import_archive(tmp_path / "all.zip", "copy")
    assert copy.assignments().equals(project.assignments())
    assert [queries_of(judge_all(copy, name)) for name in ("di", "bo", "ann")] == [
        ["q1"],
        ["q0"],
        ["q2", "q3"],
    ]
