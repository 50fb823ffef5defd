import runpy

import pandas as pd
import pytest

from annotation.demo import ensure_demo
from annotation.judging.stored import asking as refresh
from annotation.paths import SAMPLE_DATA


@pytest.fixture
def demo(workspace):
    return ensure_demo(workspace)


def test_the_demo_has_something_for_every_page(demo):
    status = demo.status()
    assert (status.queries, status.passages, status.runs, status.waiting_for_text) == (60, 225, 4, 0)
    assert status.disputed and status.judged_pairs < status.pairs
    assert status.carried and status.model_labels
    assert demo.corpora()[["name", "cut_like"]].values.tolist() == [["long-chunks"] * 2, ["articles"] * 2]
    assert [judge.judge for judge in demo.agreement(score_runs=False).judges if judge.flag] == [
        "simulated-careless"
    ]
    verdict = demo.model_report().verdict
    assert verdict.answer == "unsure" and "the sample model's own labels plus noise" in verdict.sentence


def test_the_visitors_labels_overlap_with_the_simulated_judges(demo):
    before = demo.agreement(score_runs=False).pairs
    for pair in demo.next_pairs("visitor", 20):
        demo.record("visitor", pair.query_id, pair.doc_id, 0)
    assert demo.agreement(score_runs=False).pairs >= before + 15


def test_a_second_start_keeps_the_visitors_labels(workspace, demo):
    demo.record("visitor", "q01", "p004", 3)
    demo.remove_run("bm25")
    status = demo.status()
    assert ensure_demo(workspace).status() == status


def test_an_interrupted_start_is_finished_by_the_next(workspace, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(refresh, "after_change", interrupt)  # The last step of an import.
        ensure_demo(workspace)
    labels = ensure_demo(workspace).judgments().query("judge != 'simulated-long-chunks'")
    assert len(labels) == len(pd.read_csv(SAMPLE_DATA / "simulated-labels.csv"))


def test_the_simulated_labels_are_what_their_script_makes():
    simulate = runpy.run_path(str(SAMPLE_DATA / "simulate_judges.py"))["simulate"]
    assert list(simulate()) == list(pd.read_csv(SAMPLE_DATA / "simulated-labels.csv").itertuples(index=False))
