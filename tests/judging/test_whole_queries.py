"""What the server gives a desk that shows a whole query as one list."""

from collections import Counter

from annotation.judging.desk.judging import WHOLE_QUERIES
from annotation.judging.sent import SentJudgment
from tests.helpers import fetch, fill, sit


def sizes(reply):
    return list(Counter(pair["query_id"] for pair in reply.pairs).values())


def labels(pairs, kind="label"):
    return [SentJudgment(pair["query_id"], pair["doc_id"], kind, 1) for pair in pairs]


def test_a_desk_with_lists_holds_each_of_its_queries_whole_and_starts_no_other(project):
    fill(project, 5, 30)
    ann = sit(project, "ann")
    assert sizes(fetch(ann)) == [30, 10]
    assert sizes(fetch(ann, whole_queries=True)) == [30, 30]
    assert sizes(fetch(ann, whole_queries=True)) == [30, 30]
    assert sizes(fetch(sit(project, "bo"), whole_queries=True)) == [30, 30]


def test_a_list_is_whole_also_where_a_judges_share_is_smaller(project):
    fill(project, 2, 20)
    project.invite("di")
    ann = sit(project, "ann")
    project.next_pairs("bo", 1)
    reply = fetch(ann, whole_queries=True)
    assert reply.share < 20
    assert sizes(reply) == [20]


def test_a_very_long_query_comes_in_parts(project):
    fill(project, 1, WHOLE_QUERIES + 20)
    ann = sit(project, "ann")
    first = fetch(ann, whole_queries=True).pairs
    assert len(first) == WHOLE_QUERIES
    assert len(fetch(ann, *labels(first), whole_queries=True).pairs) == 20


def test_one_grade_for_a_long_list_can_be_undone_without_losing_its_pairs(project):
    fill(project, 3, WHOLE_QUERIES)
    ann = sit(project, "ann")
    first = fetch(ann, whole_queries=True)
    fetch(ann, *labels(first.pairs), whole_queries=True)
    assert set(fetch(ann, *labels(first.pairs, "undo"), whole_queries=True).held) >= set(first.held)


def test_a_list_is_in_the_same_order_whatever_the_ranks(workspace):
    docs, orders = [f"d{n}" for n in range(50)], []
    for name, ranked in {"up": docs, "down": docs[::-1]}.items():
        project = workspace.create_project(name)
        project.import_data(
            queries={"q": "desk lamp"},
            passages={doc: f"lamp {doc}" for doc in ranked},
            runs={"shop": {"q": {doc: 50.0 - rank for rank, doc in enumerate(ranked)}}},
            depth=50,
        )
        orders.append([pair["doc_id"] for pair in fetch(sit(project, "ann"), whole_queries=True).pairs])
    assert orders[0] == orders[1]
    assert sorted(orders[0]) == sorted(docs)
    assert orders[0] not in (docs, docs[::-1])


def test_practice_brings_no_list_and_gold_is_among_a_lists_pairs(project):
    project.configure(practice=1, gold_rate=0.5)
    pairs = fill(project, 4, 25)
    project.decide("q3", "q3-d0", 3, gold=True, note="It says so.")
    project.decide("q1", "q1-d0", 3, gold=True)
    practice, *rest = fetch(sit(project, "ann"), whole_queries=True).pairs
    assert (practice["doc_id"], practice["answer"]) == ("q3-d0", 3)
    assert {(pair["query_id"], pair["doc_id"]) for pair in rest} == set(pairs[:50])
    assert {pair["answer"] for pair in rest} == {None}


def test_a_querys_answers_are_the_judges_own_that_count(project):
    project.configure(practice=1, judges_per_pair=2)
    fill(project, 2, 4)
    project.decide("q0", "q0-d0", 3, gold=True)
    ann = sit(project, "ann")
    fetch(ann, *labels(pair for pair in fetch(ann).pairs if pair["doc_id"] != "q0-d3"))
    project.record("bo", "q0", "q0-d3", 2)
    project.retire_passage("q0-d2")
    assert [pair["doc_id"] for pair in ann.history(query_id="q0")] == ["q0-d1"]


def test_gold_from_another_query_comes_among_that_querys_open_pairs(project):
    project.configure(gold_rate=0.2)
    pairs = fill(project, 6, 25)
    project.decide("q5", "q5-d0", 3, gold=True)
    held = fetch(sit(project, "ann"), whole_queries=True).pairs
    assert {(pair["query_id"], pair["doc_id"]) for pair in held} == set(pairs[:50] + pairs[125:])
