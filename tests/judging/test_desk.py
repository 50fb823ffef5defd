import json

import pytest

from annotation.clock import SECOND
from annotation.errors import InputError
from annotation.judging.desk import DESKS
from annotation.judging.desk.base import REPLY_BYTES, DeskRequest, SomeoneElseError
from annotation.judging.sent import SentJudgment
from annotation.judging.stored import decisions
from tests.helpers import fetch, fill, judge_all, sit, store_of


def test_a_desk_holds_at_least_twenty_pairs_ahead_where_there_are_enough(project):
    fill(project, 10, 20)
    project.invite("bo")
    assert len(fetch(sit(project, "ann")).pairs) > 20


def test_fetching_ahead_leaves_work_for_a_judge_who_is_invited(project):
    fill(project, 2, 6)
    project.invite("bo")
    assert [len(fetch(sit(project, name)).pairs) for name in ("ann", "bo")] == [6, 6]


def test_a_judge_who_holds_everything_is_told_to_share_with_a_newcomer(project):
    fill(project, 2, 6)
    ann, bo = sit(project, "ann"), sit(project, "bo")
    held = fetch(ann).pairs
    assert (len(held), fetch(bo).idle) == (
        12,
        "Other judges are working on the remaining pairs. If they give some back, those will appear here.",
    )
    assert fetch(ann).share == 6
    assert fetch(ann, passed=[pair["key"] for pair in held[6:]]).pairs == held[:6]
    assert fetch(bo).pairs == held[6:]


def test_leaving_frees_the_pairs_after_a_moment(project, clock):
    fill(project)
    ann = sit(project, "ann")
    fetch(ann)
    ann.exchange(DeskRequest(leaving=True), 5)
    assert project.next_pairs("bo") == []
    clock.time += 4 * SECOND
    assert len(project.next_pairs("bo")) == 10


def test_a_judge_with_nothing_to_do_is_told_why(project):
    ann = sit(project, "ann")
    assert "no pairs yet" in fetch(ann).idle
    fill(project)
    judge_all(project, "ann")
    assert "has been judged" in fetch(ann).idle
    project.configure(judges_per_pair=2)
    assert "must come from other judges" in fetch(ann).idle
    project.import_data(runs={"r": {"q0": {"unknown": 1.0}}})
    assert "text of 1 pair" in fetch(ann).idle
    project.leave_out("ann")
    assert "paused" in fetch(ann).idle
    project.configure(archived=True)
    assert "archived" in fetch(ann).idle


def test_a_refused_label_does_not_block_those_behind_it(project):
    fill(project)
    project.next_pairs("ann")
    receipt = fetch(
        sit(project, "ann"), SentJudgment("q0", "q0-d0", label=9), SentJudgment("q0", "q0-d1", label=1)
    )
    assert list(receipt.refused) == [0]
    assert project.judgments().doc_id.tolist() == ["q0-d1"]


def test_one_persons_outbox_is_never_stored_as_anothers(project):
    fill(project)
    project.invite("bo")
    with pytest.raises(SomeoneElseError):
        fetch(
            DESKS["judge"](store_of(project), "bo", sit(project, "ann").uid),
            SentJudgment("q0", "q0-d0", label=1),
        )
    assert project.judgments().empty


def test_a_judge_is_sent_nothing_but_the_texts(project):
    project.configure(judges_per_pair=2, gold_rate=0.5)
    pairs = [
        {"query": "q", "doc_id": f"d{n}", "text": "t", "brand": "Acme", "score": 0.987} for n in range(8)
    ]
    project.import_data(pairs=pairs)
    first, gold, *_ = judge_all(project, "secret-judge")
    project.record("secret-judge", first.query_id, first.doc_id, 3, note="secret-note")
    project.import_data(runs={"secret-run": {first.query_id: {first.doc_id: 0.987}}})
    decisions.record(
        store_of(project), "lead", SentJudgment(gold.query_id, gold.doc_id, "gold", 3, "secret-why")
    )
    project.release("secret-judge")
    project.next_pairs("ann", 2)
    ann = sit(project, "ann")
    sent = fetch(ann).pairs
    everything = json.dumps([ann.setup(), sent, ann.history(), ann.progress()])
    assert "secret" not in everything
    assert "0.987" not in everything
    assert len(sent) == 8
    assert len({json.dumps(pair | {"key": "", "doc_id": ""}) for pair in sent}) == 1, "one pair stands out"
    assert sent[0]["fields"] == {"brand": "Acme"}


def test_the_history_holds_ones_own_current_judgments_and_can_be_searched(project):
    fill(project)
    project.record("bo", "q0", "q0-d4", 1)
    for doc in ("q0-d0", "q0-d1", "q0-d2"):
        project.record("ann", "q0", doc, 1)
    project.record("ann", "q0", "q0-d0", 2, note="100% Sure")
    project.undo("ann", "q0", "q0-d2")
    ann = sit(project, "ann")
    assert [(pair["doc_id"], pair["judgment"]["label"]) for pair in ann.history()] == [
        ("q0-d0", 2),
        ("q0-d1", 1),
    ]
    assert [[pair["doc_id"] for pair in ann.history(words)] for words in ("sure %", "D1")] == [
        ["q0-d0"],
        ["q0-d1"],
    ]
    assert ann.progress() == {"done": 2, "left": 7}


def test_the_review_desk_shows_every_label_and_note_until_the_pair_is_decided(project):
    fill(project)
    project.record("ann", "q0", "q0-d0", 0, note="off topic")
    project.record("bo", "q0", "q0-d0", 3)
    project.cannot_judge("ann", "q0", "q0-d1", "garbled")
    lead = sit(project, "lead", "review")
    assert {
        pair["doc_id"]: [tuple(said.values()) for said in pair["answers"]] for pair in fetch(lead).pairs
    } == {
        "q0-d0": [("ann", 0, "off topic", ()), ("bo", 3, None, ())],
        "q0-d1": [("ann", None, "garbled", ())],
    }
    decision = SentJudgment("q0", "q0-d0", "gold", 2, uid="once")
    assert [pair["doc_id"] for pair in fetch(lead, decision, decision).pairs] == ["q0-d1"]
    assert (lead.progress(), project.status().gold) == ({"done": 1, "left": 1}, 1)
    assert len(lead.history()[0]["answers"]) == 2


def test_a_dispute_without_text_waits_for_it(project):
    project.import_data(
        labels=[{"query_id": "q", "doc_id": "d", "judge": f"j{n}", "label": n} for n in (0, 3)]
    )
    receipt = fetch(sit(project, "lead", "review"))
    assert (receipt.pairs, "import the missing text" in receipt.idle) == ([], True)


def test_a_desk_is_sent_only_the_texts_that_it_lacks_until_they_change(project):
    fill(project)
    ann = sit(project, "ann")
    first = fetch(ann)
    assert fetch(ann, holding=first.held[1:], revision=first.revision).pairs == first.pairs[:1]
    project.edit_query("q0", text="reworded", labels_hold=True)
    assert fetch(ann, holding=first.held, revision=first.revision).pairs[0]["query"] == "reworded"


def test_very_long_passages_come_a_few_at_a_time_and_all_arrive(project):
    project.import_data(pairs=[{"query": "q", "doc_id": f"d{n}", "text": "é" * 450_000} for n in range(5)])
    ann, holding = sit(project, "ann"), []
    for _ in range(3):
        reply = fetch(ann, holding=holding, revision=ann.setup()["revision"])
        assert 0 < len(json.dumps(reply.pairs, ensure_ascii=False).encode()) < REPLY_BYTES
        holding += [pair["key"] for pair in reply.pairs]
    assert holding == reply.held
    judge_all(project, "ann")
    assert [[pair["older"] for pair in ann.history("", offset)] for offset in (0, 4)] == [[True] * 2, [False]]


def test_a_search_has_a_stated_number_of_words(project):
    with pytest.raises(InputError, match="up to 12 words"):
        sit(project, "ann").history(" ".join("abcdefghijklm"))


def test_a_skipped_pair_comes_back_with_its_note(project):
    (pair,) = fill(project, 1, 1)
    ann = sit(project, "ann")
    fetch(ann)
    assert fetch(ann, SentJudgment(*pair, "skip", note="Ask Bo.")).pairs[0]["note"] == "Ask Bo."


def dispute(project, count):
    pairs = fill(project, 1, count)
    given = [{"query_id": q, "doc_id": d, "judge": f"j{n}", "label": n} for q, d in pairs for n in (0, 3)]
    project.import_data(labels=given)
    return pairs


@pytest.mark.parametrize(("disputes", "shares"), [(100, [40, 40]), (7, [4, 3]), (2, [1, 1]), (1, [1, 0])])
def test_two_leads_review_different_pairs_and_keep_the_one_on_screen(project, disputes, shares):
    dispute(project, disputes)
    lee, max_ = sit(project, "lee", "review"), sit(project, "max", "review")
    at_first = fetch(lee).held[::-1]  # The desk has an order of its own.
    fetch(lee, holding=at_first)
    theirs = fetch(max_).held
    mine = fetch(lee, holding=at_first).held
    assert ([len(mine), len(theirs)], mine[0]) == (shares, at_first[0])
    assert not set(mine) & set(theirs)
    lee.exchange(DeskRequest(leaving=True), 5)
    assert len(fetch(max_, holding=theirs).held) == min(disputes, 40)


def test_the_review_desk_takes_no_pair_that_was_never_up_for_review(project):
    pair, *_ = fill(project)
    assert fetch(sit(project, "lee", "review"), SentJudgment(*pair, "review", 1)).refused
    assert project.qrels().empty


def test_the_history_is_searched_in_any_case_and_composition(project):
    texts = {"de": "Über die Straße", "fr": "Cafe\u0301", "ru": "МОСКВА", "tr": "İstanbul", "ko": "서울에서"}
    project.import_data(
        pairs=[{"query_id": "q", "query": "x", "doc_id": d, "text": t} for d, t in texts.items()]
    )
    for doc_id in texts:
        project.record("ann", "q", doc_id, 1)
    ann = sit(project, "ann")
    searches = ["über STRASSE", "CAFÉ", "москва", "istanbul", "서울"]
    assert [[pair["doc_id"] for pair in ann.history(words)] for words in searches] == [[d] for d in texts]
    assert [pair["doc_id"] for pair in ann.history("X", 3)] == ["fr", "de"]
