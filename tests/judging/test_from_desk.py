"""The server believes nothing that a browser says about a pair."""

import gzip
import json
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from sqlalchemy import select

from annotation import DeskRequest, SentJudgment, Workspace
from annotation.clock import DAY, MINUTE
from annotation.errors import BusyError
from annotation.judging.stored.allowance import NOTE_CHARACTERS_A_DAY
from annotation.judging.stored.from_desk import ANSWERS_A_PAIR
from annotation.store.tables import AllowanceRow
from tests.helpers import fetch, fill, judge_all, sit, store_of
from tests.store.test_released import MADE_AT, RELEASED


def send(desk, *judgments):
    return desk.exchange(DeskRequest(judgments), 5).refused


def first_pair(desk):
    pair = fetch(desk).pairs[0]
    return pair["query_id"], pair["doc_id"]


def test_guessed_ids_label_nothing_show_nothing_and_reserve_nothing(project):
    pairs = fill(project, 4, 10)
    project.configure(practice=1)
    for pair in pairs[:10]:
        project.decide(*pair, 3, gold=True, note="secret")
    ann = sit(project, "ann")
    guesses = [
        SentJudgment(*pair, kind, 1) for pair in [*pairs, ("no", "such")] for kind in ("undo", "label")
    ]
    refused = send(ann, *guesses)
    assert (len(refused), len({error.message for error in refused.values()})) == (len(guesses), 1)
    assert (project.judgments().empty, ann.history()) == (True, [])
    assert len(judge_all(project, "bo")) >= 30
    assert json.dumps(fetch(ann).pairs).count("secret") == 1, "only the practice pair has its answer"


def test_an_undo_does_not_tell_the_answer_to_a_gold_check(project):
    project.configure(gold_rate=0.5)
    for pair in fill(project, 4, 10)[::2]:
        project.decide(*pair, 3, gold=True)
    ann = sit(project, "ann")
    given = [(pair["query_id"], pair["doc_id"]) for pair in fetch(ann).pairs]
    reply = fetch(ann, *(SentJudgment(*pair, kind, 1) for pair in given for kind in ("label", "undo")))
    assert (reply.refused, {pair["answer"] for pair in reply.pairs}) == ({}, {None})


def test_skipping_everything_and_undoing_it_does_not_reserve_the_project(project):
    pairs, ann = fill(project, 20, 20), sit(project, "ann")
    for _ in range(10):
        send(ann, *(SentJudgment(pair["query_id"], pair["doc_id"], "skip") for pair in fetch(ann).pairs))
    assert not send(ann, *(SentJudgment(*pair, "undo") for pair in pairs))
    assert len(project.next_pairs("bo", 400)) == 100


def test_a_label_is_kept_long_after_its_pair_went_to_somebody_else(project, clock):
    fill(project)
    pair = first_pair(ann := sit(project, "ann"))
    clock.time += 30 * DAY
    judge_all(project, "bo")
    assert not send(ann, SentJudgment(*pair, label=2))
    assert project.judgments().query("judge == 'ann'").label.tolist() == [2]


@pytest.mark.sqlite
def test_an_outbox_from_before_the_upgrade_loses_nothing(db, clock):
    clock.time = MADE_AT + DAY
    Path(db).write_bytes(gzip.decompress((RELEASED / "0001.db.gz").read_bytes()))
    with Workspace(db) as workspace:
        project = workspace.project("faq")
        project.release("simulated-b")
        refused = send(sit(project, "simulated-b"), *(SentJudgment("007", doc, label=1) for doc in "fe"))
        # The first was still reserved at the upgrade. Of the second, format 0001 kept no record.
        assert (list(refused), project.kept_aside().doc_id.tolist()) == ([1], ["e"])
        project.accept_aside()
        assert {*"ef"} <= set(project.judgments().query("judge == 'simulated-b'").doc_id)


def test_a_laptop_does_not_replace_the_label_and_note_from_a_phone(project):
    fill(project)
    pair = first_pair(ann := sit(project, "ann"))
    send(ann, SentJudgment(*pair, label=3, note="From the phone.", uid="phone", seen=""))
    skip = SentJudgment(*pair, "skip", seen="")
    assert not send(ann, SentJudgment(*pair, label=3, seen=""), skip)
    refused = send(ann, SentJudgment(*pair, label=0, seen=""), SentJudgment(*pair, "undo", seen=skip.uid))
    assert [error.standing.id for error in refused.values()] == ["phone", "phone"]
    assert project.trace()[["label", "note"]].values.tolist() == [[3, "From the phone."]]
    assert not send(ann, SentJudgment(*pair, label=0, seen="phone"))
    assert project.judgments().label.tolist() == [0]


def test_a_label_from_a_file_can_be_corrected_from_the_history(project):
    (query_id, doc_id), *_ = fill(project)
    project.import_data(labels=[{"query_id": query_id, "doc_id": doc_id, "judge": "ann", "label": 1}])
    ann = sit(project, "ann")
    assert not send(ann, SentJudgment(query_id, doc_id, label=2, seen=ann.history()[0]["judgment"]["id"]))


def test_corrections_and_notes_have_stated_limits_that_hold_up_no_plain_label(project, clock):
    clock.time -= clock.time % DAY - MINUTE
    fill(project)
    ann = sit(project, "ann")
    *pairs, last = [(pair["query_id"], pair["doc_id"]) for pair in fetch(ann).pairs][:6]
    refused = send(ann, *(SentJudgment(*pairs[0], label=1) for _ in range(ANSWERS_A_PAIR + 1)))
    assert [error.message for error in refused.values()] == [
        "One person may answer the same pair up to 100 times."
    ]
    long = [SentJudgment(*pair, label=1, note="x" * 5000) for pair in pairs[1:] for _ in range(100)]
    assert (send(ann, *long), len(long) * 5000) == ({}, NOTE_CHARACTERS_A_DAY)
    noted = SentJudgment(*last, label=1, note="x")
    assert list(send(ann, noted, SentJudgment(*last, label=1))) == [0]
    clock.time += DAY
    assert not send(ann, noted)


def test_labels_that_wait_together_are_each_stored_or_refused_by_themselves(project):
    fill(project, 20, 40)
    desks = [sit(project, f"judge {number}") for number in range(10)]
    labels = [SentJudgment(*first_pair(desk), label=1) for desk in desks]
    desks[5] = project.desk("judge", "judge 5", "somebody else's")
    with ThreadPoolExecutor(10) as threads:
        for _ in range(2):
            with store_of(project).change():
                sent = [threads.submit(send, *each) for each in zip(desks, labels, strict=True)]
                assert not wait(sent, 0.2).done
            assert [place for place, each in enumerate(sent) if each.exception()] == [5]
            assert len(project.trace()) == 9


def test_a_label_that_ran_out_of_patience_is_not_reported_as_saved(project):
    fill(project)
    request = DeskRequest([SentJudgment(*first_pair(ann := sit(project, "ann")), label=1)])
    with ThreadPoolExecutor(2) as threads, store_of(project).change():
        sent = [threads.submit(ann.exchange, request, patience) for patience in (0.3, 0.05)]
        assert [type(each.exception()) for each in sent] == [BusyError] * 2
    assert project.judgments().empty


def test_corrections_end_at_the_days_limit_and_first_labels_do_not(project, clock):
    clock.time -= clock.time % DAY
    fill(project)
    ann = sit(project, "ann")
    first, second = ((pair["query_id"], pair["doc_id"]) for pair in fetch(ann).pairs[:2])
    assert not send(ann, SentJudgment(*first, label=0), SentJudgment(*first, label=1))
    with store_of(project).write() as tx:  # As after a long day.
        tx.update(AllowanceRow, tx.row(select(AllowanceRow)).pk, corrections=9_999)
    refused = send(
        ann, SentJudgment(*first, label=2), SentJudgment(*first, label=3), SentJudgment(*second, label=2)
    )
    assert {place: "10,000 answers per day" in error.message for place, error in refused.items()} == {1: True}
    assert project.judgments().label.tolist() == [2, 2]
    clock.time += DAY
    assert not send(ann, SentJudgment(*first, label=3))


@pytest.mark.sqlite
def test_500_answers_of_a_judge_are_kept_aside_and_the_next_is_refused(project):
    fill(project)
    project.configure(judges_per_pair=2)
    pair = first_pair(ann := sit(project, "ann"))
    fetch(bo := sit(project, "bo"))
    project.configure(archived=True)
    answers = [SentJudgment(*pair, label=number % 4) for number in range(501)]
    assert list(send(ann, *answers)) == [500]
    assert not send(ann, answers[0]) and not send(bo, SentJudgment(*pair, label=1))
    assert project.kept_aside().judge.value_counts().to_dict() == {"ann": 500, "bo": 1}
    project.discard_aside([answers[0].uid])
    assert not send(ann, answers[500])
