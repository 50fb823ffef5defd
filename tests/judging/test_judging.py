import pytest

from annotation.clock import MINUTE
from annotation.errors import InputError, NotFoundError
from annotation.judging.sent import SentJudgment, UnseenAnswerError
from annotation.judging.stored import decisions, judgments
from annotation.qrels.labels import ProjectLabels
from tests.helpers import fill, ids, judge_all, store_of

PAIR = ("q0", "q0-d0")


@pytest.fixture(autouse=True)
def pairs(project):
    return fill(project)


def log(project):
    with store_of(project).read() as tx:
        return ProjectLabels.of(tx).log.sort("judgment_pk").select("kind", "label").to_dict(as_series=False)


def test_a_correction_and_an_undo_are_new_rows(project):
    project.record("ann", *PAIR, 1)
    project.record("ann", *PAIR, "Answers fully")
    assert project.judgments().values.tolist() == [[*PAIR, "ann", 3]]
    project.undo("ann", *PAIR)
    assert project.judgments().empty
    assert log(project) == {"kind": ["label", "label", "undo"], "label": [1, 3, None]}
    assert ids(project.next_pairs("ann", 1)) == [PAIR]


def test_a_resent_judgment_is_stored_once_and_does_not_overtake_a_correction(project):
    project.record("ann", *PAIR, 1, id="first")
    project.record("ann", *PAIR, 2, id="second")
    project.record("ann", *PAIR, 1, id="first")
    assert log(project)["label"] == [1, 2]
    assert project.judgments().label.tolist() == [2]


def test_a_label_held_up_on_another_device_does_not_overtake_a_correction(project, clock):
    held_up = SentJudgment(*PAIR, label=1, made_at=clock.time, uid="laptop")
    clock.time += MINUTE
    project.record("ann", *PAIR, 3)
    judgments.record(store_of(project), "ann", held_up)
    assert log(project)["label"] == [3, 1]
    assert project.judgments().label.tolist() == [3]


def test_a_correction_counts_though_the_clock_was_set_back(project, clock):
    project.record("ann", *PAIR, 1)
    clock.time -= 60 * MINUTE
    project.record("ann", *PAIR, 2)
    assert project.judgments().label.tolist() == [2]


def test_a_skip_from_a_second_tab_does_not_wipe_out_a_label(project):
    project.record("ann", *PAIR, 2)
    project.skip("ann", *PAIR)
    assert project.judgments().label.tolist() == [2]


def test_skipped_and_cannot_judge_are_not_label_zero(project):
    project.skip("ann", *PAIR)
    project.cannot_judge("ann", "q0", "q0-d1", "garbled")
    status = project.status()
    assert project.judgments().empty
    assert project.qrels().empty
    assert (status.cannot_judge, status.to_review, status.labels_needed) == (1, 1, 9)


@pytest.mark.parametrize(
    ("pair", "label", "note", "error"),
    [
        (PAIR, 4, None, InputError),
        (PAIR, 1.5, None, InputError),
        (PAIR, None, None, InputError),
        (PAIR, 1, "x" * 5001, InputError),
        (("q0", "q1-d0"), 1, None, NotFoundError),
        (("q0\0", "\ud800"), 1, None, NotFoundError),
    ],
    ids=["off the scale", "fraction", "none", "long note", "no such pair", "unstorable ids"],
)
def test_a_bad_label_changes_nothing(project, pair, label, note, error):
    with pytest.raises(error):
        project.record("ann", *pair, label, note=note)
    assert log(project)["kind"] == []
    assert project.team().empty


def test_of_two_middle_labels_each_is_taken_about_half_the_time_and_always_the_same(workspace):
    def qrels(name, low, high):
        project = workspace.create_project(name, judges_per_pair=2)
        pairs = fill(project, 10, 40)
        given = [(low, 1), (high, 2)]
        project.import_data(
            labels=[{"query_id": q, "doc_id": d, "judge": j, "label": n} for q, d in pairs for j, n in given]
        )
        return project.qrels()

    first = qrels("first", "ann", "bo")
    assert 0.42 < (first.relevance == 2).mean() < 0.58
    assert first.equals(qrels("second", "bo", "ann"))


def test_a_decision_outranks_the_labels_keeps_them_and_can_be_undone(project):
    project.record("ann", *PAIR, 0)
    project.record("bo", *PAIR, 3)
    before = project.qrels()
    assert project.status().disputed == 1
    decisions.record(store_of(project), "lead", SentJudgment(*PAIR, "review", 1))
    assert (project.qrels().relevance.tolist(), project.status().disputed) == ([1], 0)
    assert project.judgments().label.tolist() == [0, 3]
    decisions.record(store_of(project), "lead", SentJudgment(*PAIR, "undo"))
    assert project.qrels().equals(before)


@pytest.mark.parametrize(("rule", "grade"), [("median", 1), ("highest", 3), ("lowest", 0)])
def test_the_consensus_follows_the_projects_rule(project, rule, grade):
    for judge, label in {"ann": 0, "bo": 1, "cy": 3}.items():
        project.record(judge, *PAIR, label)
    project.configure(consensus=rule)
    assert project.qrels().relevance.tolist() == [grade]


def make_gold(project, pairs, note=None):
    for pair in pairs:
        project.decide(*pair, 3, gold=True, note=note)


@pytest.mark.slow
def test_gold_is_mixed_unseen_into_each_judges_queue_at_the_set_rate(project):
    project.configure(gold_rate=0.1, judges_per_pair=2)
    gold = fill(project, 8, 25, first=2)[::5]
    make_gold(project, gold)
    for judge in ("ann", "bo"):
        seen = judge_all(project, judge, lambda pair: 0)
        checks = [place for place, pair in enumerate(ids(seen)) if pair in gold]
        assert len(seen) - len(checks) == 170
        assert 17 <= len(checks) <= 19
        assert sum(place < len(seen) / 2 for place in checks) >= 7
        assert all(pair.answer is None for pair in seen)
    assert (project.qrels().relevance == 3).sum() == 40


def test_gold_from_other_queries_is_used_where_the_judges_own_have_none(project):
    project.configure(gold_rate=0.2)
    fill(project, 6, 5, first=2)
    make_gold(project, fill(project, 1, 20, first=99))
    assert 6 <= sum(pair.query_id == "q99" for pair in judge_all(project, "ann")) <= 10


def test_the_practice_round_comes_first_shows_the_answer_and_does_not_count(project, pairs):
    project.configure(practice=2, gold_rate=0)
    make_gold(project, pairs[:2], "Because it says so.")
    make_gold(project, pairs[2:4])
    seen = judge_all(project, "ann", batch=1)
    assert [(pair.answer, pair.explanation) for pair in seen[:3]] == [(3, "Because it says so.")] * 2 + [
        (None, None)
    ]
    assert (len(seen), len(project.judgments())) == (8, 6)


def test_a_label_from_an_offline_device_counts_though_the_pair_was_skipped_since(project, clock):
    held_up = SentJudgment(*PAIR, label=2, made_at=clock.time)
    clock.time += MINUTE
    project.skip("ann", *PAIR)
    judgments.record(store_of(project), "ann", held_up)
    assert project.judgments().label.tolist() == [2]


def test_a_label_given_on_another_scale_is_refused(project):
    with pytest.raises(InputError, match='1 no longer means "Relevant"'):
        judgments.record(store_of(project), "ann", SentJudgment(*PAIR, label=1, grade_name="Relevant"))


def test_new_gold_does_not_start_the_practice_round_again(project, pairs):
    project.configure(practice=1, gold_rate=0)
    make_gold(project, pairs[:1])
    (first,) = project.next_pairs("ann", 1)
    project.record("ann", first.query_id, first.doc_id, 1)
    make_gold(project, pairs[1:3], "Explained, so it would come first.")
    assert {pair.answer for pair in judge_all(project, "ann")} == {None}


def test_a_late_practice_answer_still_does_not_count(project):
    project.configure(practice=1)
    make_gold(project, [PAIR])
    project.next_pairs("ann", 1)
    project.release("ann")
    project.record("ann", *PAIR, 1)
    assert project.judgments().empty


def independent(project):
    with store_of(project).read() as tx:
        labels = ProjectLabels.of(tx)
        return sorted(labels.independent.join(labels.judges, "judge_pk")["judge"])


@pytest.mark.parametrize("third_undoes", [False, True])
def test_a_tiebreak_is_not_independent_though_a_first_judge_has_undone_meanwhile(project, third_undoes):
    project.configure(judges_per_pair=2, tiebreak=True)
    project.record("ann", *PAIR, 0)
    project.record("bo", *PAIR, 3)
    assert PAIR in ids(project.next_pairs("cy", 10))
    project.undo("bo", *PAIR)
    project.record("cy", *PAIR, 1)
    if third_undoes:
        project.undo("cy", *PAIR)
        project.record("cy", *PAIR, 2)
    project.record("bo", *PAIR, 0)
    assert independent(project) == ["ann", "bo"]


def test_a_first_judges_late_label_is_independent_though_others_have_disagreed_since(project):
    project.configure(judges_per_pair=2, tiebreak=True)
    project.next_pairs("cy", 10)
    project.release("cy")
    project.record("ann", *PAIR, 0)
    project.record("bo", *PAIR, 3)
    project.record("cy", *PAIR, 1)
    assert independent(project) == ["ann", "bo", "cy"]


def test_a_decision_replaces_or_undoes_only_the_one_that_was_seen(project):
    project.decide(*PAIR, 1, by="lee", seen="")
    first = project.decision(*PAIR)
    project.decide(*PAIR, 3, gold=True, note="Sure.", by="max", seen=first.id)
    for attempt in (
        lambda: project.decide(*PAIR, 0, seen=""),
        lambda: project.exclude(*PAIR, seen=first.id),
        lambda: project.undo_decision(*PAIR, seen=first.id),
    ):
        with pytest.raises(UnseenAnswerError, match='max has decided "3 Answers fully" as gold'):
            attempt()
    assert project.decision(*PAIR)[1:] == ("max", "gold", 3, "Sure.", ())
    project.undo_decision(*PAIR, seen=project.decision(*PAIR).id)
    assert project.decision(*PAIR) is None


@pytest.mark.parametrize("bad", ["\ud83d", "a\0"])
def test_an_id_that_cannot_be_stored_is_refused(project, bad):
    with pytest.raises(InputError):
        project.record("ann", *PAIR, 1, id=bad)
    for attempt in (project.decision, project.trace, project.add_pair, project.undo_decision):
        with pytest.raises(NotFoundError):
            attempt(bad, bad)
    with pytest.raises(NotFoundError):
        project.trace(bad)


def test_an_undo_keeps_the_judges_seat_and_calls_off_the_tiebreak(project):
    project.configure(judges_per_pair=2, tiebreak=True)
    project.record("ann", *PAIR, 0)
    project.record("bo", *PAIR, 3)
    assert PAIR in ids(project.next_pairs("cy", 10))
    project.undo("bo", *PAIR)
    assert PAIR in ids(project.next_pairs("bo", 10))
    assert PAIR not in ids(project.next_pairs("cy", 10))
