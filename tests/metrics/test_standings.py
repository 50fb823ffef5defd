import numpy as np
import pytest

from annotation.metrics.verdict import REVERSED
from tests.helpers import fill, judge_all
from tests.runs import add_run, label


def add_ranks(project, **ranks):
    """Runs with each query's one answer at these ranks, all judged."""
    fill(project, len(next(iter(ranks.values()))), 3)
    lists = {1: (0, 1, 2), 2: (1, 0, 2), 3: (2, 1, 0)}
    runs = {
        name: {f"q{q}": [f"q{q}-d{d}" for d in lists[rank]] for q, rank in enumerate(own)}
        for name, own in ranks.items()
    }
    project.import_data(runs=runs)
    judge_all(project, "ann", lambda pair: 3 * pair.doc_id.endswith("d0"))


def test_a_winner_is_named_only_once_it_beats_every_run(project):
    add_ranks(project, old=[3] * 8, near=[1] * 7 + [2], new=[1] * 8)
    found = project.standings()
    assert (found.leader, found.verdicts) == ("new", {"old": "better", "near": "not significant"})
    assert found.sentence.startswith("new is ahead on MRR@10, with 1.00 (95% interval: 0.")
    assert found.sentence.endswith(
        "new is better than old. The difference between new and near may be chance."
    )
    assert project.standings(runs=["old", "new"]).sentence.startswith("new is better than old on MRR@10.")


def test_no_run_is_ahead_of_its_equal_or_of_one_that_is_not_judged(project):
    add_ranks(project, one=[2] * 8, same=[2] * 8)
    assert project.standings().sentence.startswith("We cannot tell which run is best on MRR@10.")
    project.import_data(passages={"x": "new"}, runs={"new": {f"q{q}": ["x"] for q in range(8)}})
    found = project.standings(runs=["one", "new"])
    assert (found.is_ahead, found.verdicts) == (False, {"new": "undecided"})
    assert found.to_dict()["sentence"].endswith("More labels are needed to compare one with new.")


@pytest.mark.sqlite
def test_a_close_call_has_the_verdict_of_the_comparison_with_the_earlier_run_as_baseline(project):
    # Alone, p is 0.031. Holm's correction doubles that unless the baseline's other test is clearer.
    add_ranks(project, first=[2] * 6 + [1] * 14, middle=[2] * 6 + [3] * 14, last=[1] * 20)
    assert project.standings().verdicts == {"first": "better", "middle": "better"}
    for baseline, run in (("first", "last"), ("last", "first")):
        found = project.compare("RR@10", baseline=baseline)
        assert [each.run for each in found.results if found.close_call(each)] == [run]
        assert "is a close call" in found.notes[0]
    alone = project.compare("RR@10", runs=["first", "last"])
    assert alone.close_call(alone.results[0]) is None
    random = np.random.default_rng(0)
    for trial in range(6):
        lists = {
            f"{trial}{name}": {
                f"q{q}": [f"q{q}-d{d}" for d in np.argsort(random.normal([-skill, 0, 0]))] for q in range(20)
            }
            for name, skill in zip("abcd", (0, 0.3, 0.6, 1.6), strict=True)
        }
        project.import_data(runs=lists)
        found, names = project.standings(runs=[*lists]), [*lists]
        for run, verdict in found.verdicts.items():
            baseline, later = sorted((run, found.leader), key=names.index)
            results = project.compare("MRR@10", runs=names, baseline=baseline).results
            (own,) = (each.verdict for each in results if each.run == later)
            assert verdict == (own if later == found.leader else REVERSED.get(own, own))


def test_the_measure_fits_the_labels_the_depth_of_the_pool_and_the_order(project):
    add_run(project, "one", "abc")
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id == "a"))
    assert project.fitting_measure() == "MRR@10"
    for query in ("q0", "q1"):
        label(project, query, b=2)
    assert project.fitting_measure() == "nDCG@10"
    add_run(project, "long", "abcde")
    assert (project.fitting_measure(), project.fitting_measure("one")) == ("nDCG@3", "nDCG@10")
    project.configure(order="first-hit", cutoff=2)
    assert project.fitting_measure() == "MRR@2"
