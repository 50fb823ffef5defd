"""A simulated judge who presses random keys, three times as fast as the others, through the real queue."""

import numpy as np
import pytest

from annotation.agreement.kappa import Overlaps
from benchmarks.careless_judge import rates, seating, sources, work_through
from tests.helpers import fill


@pytest.mark.parametrize("overlap", [0.2, 1])
def test_the_others_share_enough_pairs_and_the_lead_is_told_who_is_careless(project, overlap):
    project.configure(judges_per_pair=2, overlap=overlap)
    random = np.random.default_rng(0)
    truth = {doc_id: random.choice([0, 0, 1, 2, 3]) for _, doc_id in fill(project, 30, 20)}

    def label(judge, pair):
        return int(random.integers(4) if judge == "judge0" or random.random() < 0.1 else truth[pair.doc_id])

    work_through(project, 3, random, label)
    report = project.agreement()
    assert abs(report.pairs - 600 * overlap) <= 2 and report.labels == 600 + report.pairs
    assert {each.judges: each.pairs for each in report.judge_pairs}["judge1", "judge2"] >= 30
    assert [each.flag for each in report.judges] == ["careless", None, None]
    assert "times as fast" in report.findings.problems[0]
    assert "judge0" in report.findings.next_steps[0]
    assert "guidelines" not in " ".join(report.findings.next_steps)


@pytest.mark.parametrize("team", [3, 8])
@pytest.mark.slow
def test_nine_times_in_ten_on_real_labels(shared_data, team):
    seats = seating(team, 0.2, seed=1)
    overlaps = Overlaps.of(seats.shared())
    assert overlaps.pairs[overlaps.first > 0].sum() >= 40
    for name in ("dl19-rejudged", "dl19"):
        found, _, partners, careful = rates(sources(shared_data)[name], seats, trials=200, seed=1)
        assert found >= 0.9 and max(partners, careful) <= 0.05
