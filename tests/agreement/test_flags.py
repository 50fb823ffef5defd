from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from annotation.agreement.analysis import History, analyse
from annotation.agreement.judges import NO_RECORDS
from annotation.agreement.signals import misses
from benchmarks.agreement_simulation import WORLDS, World, flag_rates, spoil


def with_records(labels, seconds=None, gold_right=None):
    """The report, where each judge's pace is known, or how many of 20 gold pairs they got right."""
    asked = 20 if gold_right else None
    columns = {"judge": labels.judges, "seconds": seconds, "gold_asked": asked, "gold_right": gold_right}
    records = pl.DataFrame(columns, NO_RECORDS.schema)
    return analyse(labels, history=History(np.zeros(len(labels)), [], records, 0))


def around_one_judge(kind, judges=3):
    """The first judge is in every shared pair."""
    random = np.random.default_rng(0)
    labels = spoil(World(judges=judges).labels(random, 40), random, 0, kind)
    return labels.where(np.isin(labels.pair, labels.pair[labels.judge == 0]))


def said(report):
    return " ".join(report.findings.problems + report.findings.next_steps)


def flags(labels):
    return {judge.judge: judge.flag for judge in analyse(labels).judges if judge.flag}


@pytest.mark.parametrize("kind", ["careless", "strict"])
@pytest.mark.parametrize("world", ["the same, noisy as TREC re-judged", "three judges, all on every pair"])
def test_a_bad_judge_is_flagged_within_100_labels_and_their_partners_are_not(world, kind):
    found, wronged = flag_rates(WORLDS[world], kind, trials=150)
    assert found >= 0.9 and wronged < 0.05


@pytest.mark.parametrize("world", WORLDS)
def test_an_ordinary_judge_is_flagged_under_one_time_in_twenty(world):
    assert flag_rates(WORLDS[world], "ordinary", trials=100)[1] < 0.05


def test_each_flag_names_its_kind():
    random = np.random.default_rng(0)
    labels = World(judges=7, cuts=(-0.8, 0, 0.8)).labels(random, 200)
    labels = spoil(spoil(labels, random, 0, "careless"), random, 1, "strict")
    labels = replace(labels, grade=np.minimum(labels.grade + (labels.judge == 2), 3))
    assert flags(labels) == {"judge0": "careless", "judge1": "strict", "judge2": "lenient"}


def test_nobody_is_flagged_on_a_few_labels():
    random = np.random.default_rng(0)
    labels = World(per_pair=5).labels(random, 2)
    assert flags(replace(labels, grade=np.where(labels.judge == 0, 3, 0))) == {}


def test_of_two_judges_who_differ_neither_is_blamed():
    random = np.random.default_rng(0)
    report = analyse(spoil(World(judges=2).labels(random, 30), random, 1, "strict"))
    assert [judge.flag for judge in report.judges] == [None, None]
    assert "judge1 differs from their partner" in report.findings.problems[0]
    assert "least clear boundary" in said(report), "neither of them is guessing"


def test_a_judge_who_got_only_irrelevant_passages_is_not_careless():
    labels = World().labels(np.random.default_rng(0), 100)
    theirs = np.isin(labels.pair, labels.pair[labels.judge == 0])
    assert flags(replace(labels, grade=np.where(theirs, 0, labels.grade))) == {}


def test_gold_flags_only_a_large_gap_on_enough_pairs():
    asked, right = np.array([40.0, 40, 40, 5, 0]), np.array([36.0, 32, 12, 0, 0])
    assert np.flatnonzero(misses(asked, right).strength).tolist() == [2]


def test_a_careless_judge_is_shown_by_example_and_does_not_decide_which_guideline_looks_unclear():
    random = np.random.default_rng(0)
    labels = spoil(World().labels(random, 60), random, 0, "careless")
    report, without = analyse(labels), analyse(labels.where(labels.judge != 0))
    assert (report.boundaries, report.by_query) == (without.boundaries, without.by_query)
    assert [set(each.labels.values()) for each in report.judge_examples["judge0"]] == [{"0", "3"}] * 3
    assert f"Without the flagged judge judge0, alpha would be {without.alpha:.2f}." in report.findings.trust


def test_a_judge_who_guesses_is_found_even_if_the_others_share_no_pair():
    report = analyse(around_one_judge("careless"))
    assert [each.flag for each in report.judges] == ["careless", None, None]
    assert "guidelines" not in said(report)


def test_a_test_that_could_not_run_is_named_in_place_of_an_all_clear():
    report = analyse(around_one_judge("ordinary"))
    assert "could not run in full for judge0: the others share fewer than 30 pairs" in said(report)
    assert "differs clearly" not in said(report)
    few = analyse(World().labels(np.random.default_rng(0), 3))
    assert all(each.untested == "they have fewer than 30 shared labels" for each in few.judges)
    assert "no judge differs clearly" in said(analyse(World().labels(np.random.default_rng(0), 50)))


def test_of_two_judges_whose_grades_are_unrelated_speed_tells_which_is_guessing():
    labels = around_one_judge("careless", judges=2)
    untimed, timed = analyse(labels), with_records(labels, seconds=[3, 9])
    assert not any(each.flag for each in untimed.judges)
    assert "Find out whether one judge is the cause" in said(untimed) and "guidelines" not in said(untimed)
    assert [each.flag for each in timed.judges] == ["careless", None]
    assert "3.0 times as fast" in timed.judges[0].evidence


def test_speed_alone_is_no_fault():
    report = with_records(around_one_judge("ordinary"), seconds=[1, 9, 9])
    assert not any(each.flag for each in report.judges)


def test_a_task_on_which_nobody_agrees_is_not_blamed_on_the_fastest():
    labels = World(judges=4, noise=30).labels(np.random.default_rng(0), 60)
    report = with_records(labels, seconds=[3, 9, 9, 9])
    assert not any(each.flag for each in report.judges)
    assert "differs clearly" not in said(report)


@pytest.mark.parametrize("seconds", [None, [3, 9], [9, 3]])
def test_advice_follows_what_gold_has_shown(seconds):
    report = with_records(around_one_judge("careless", judges=2), seconds, gold_right=[5, 17])
    assert [(bool(each.flag), each.gold) for each in report.judges] == [(True, "misses"), (False, "passes")]
    assert any(step.startswith("Leave judge0 out") for step in report.findings.next_steps)
    assert not any(words in said(report) for words in ("guidelines", "Find out", "judge1 differs"))


def test_a_judge_who_differs_but_is_right_on_gold_is_not_the_one_to_correct():
    random = np.random.default_rng(0)
    labels = spoil(World().labels(random, 60), random, 0, "strict")
    report = with_records(labels, gold_right=[18, 14, 14, 14, 14])
    assert "the other judges may be wrong" in report.findings.next_steps[0]
