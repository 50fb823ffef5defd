from dataclasses import replace

import numpy as np
import pytest

from annotation.agreement.analysis import analyse
from annotation.agreement.flags import flag_on_gold
from benchmarks.agreement_simulation import WORLDS, World, flag_rates, spoil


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


def test_a_judge_who_got_only_irrelevant_passages_is_not_careless():
    labels = World().labels(np.random.default_rng(0), 100)
    theirs = np.isin(labels.pair, labels.pair[labels.judge == 0])
    assert flags(replace(labels, grade=np.where(theirs, 0, labels.grade))) == {}


def test_gold_flags_only_a_large_gap_on_enough_pairs():
    asked, right = np.array([40.0, 40, 40, 5, 0]), np.array([36.0, 32, 12, 0, 0])
    assert list(flag_on_gold(asked, right)) == [2]


def test_a_careless_judge_is_shown_by_example_and_does_not_decide_which_guideline_looks_unclear():
    random = np.random.default_rng(0)
    labels = spoil(World().labels(random, 60), random, 0, "careless")
    report, without = analyse(labels), analyse(labels.where(labels.judge != 0))
    assert (report.boundaries, report.by_query) == (without.boundaries, without.by_query)
    assert [set(each.labels.values()) for each in report.judge_examples["judge0"]] == [{"0", "3"}] * 3
    assert (
        f"Without judge0, who is flagged below, alpha would be {without.alpha:.2f}." in report.findings.trust
    )
