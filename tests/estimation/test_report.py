from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from annotation.estimation import choice, verdicts
from annotation.estimation.forecast import forecast
from annotation.estimation.outlook import Outlook
from annotation.estimation.report import Estimate, estimates_over_time
from annotation.estimation.simulation import simulate
from annotation.metrics.corpus_study import CorpusStudy
from annotation.metrics.qrels import Qrels, Ranking
from annotation.metrics.study import Study
from tests.studies import full_pool, scores_by_query

RUNS = ["a", "b", "c"]


def estimate(pool, margin=0.02):
    outlook = Outlook(pool, RUNS[: pool.runs], margin)
    qrels = Qrels([*map(str, range(pool.queries))], pool.query, np.where(pool.completion, pool.label, np.nan))
    rankings = {
        run: Ranking.of(qrels, np.flatnonzero(rank), rank[rank > 0])
        for run, rank in zip(outlook.runs, pool.rank.T, strict=True)
    }
    study = Study.of(
        CorpusStudy(qrels, rankings, 1, pool.grades - 1),
        forecaster=lambda _, run, baseline, *__: outlook.prospect(run, baseline),
    )
    found = verdicts.of_all(study, pool.measure, outlook.ranked[0])
    return Estimate.of(outlook, outlook.ranked, found, best=verdicts.best(outlook.ranked, found))


def by_estimate(full, share=0.25):
    taken = np.zeros(len(full.query), bool)
    while taken.mean() < share:
        taken[choice.choose(full.without(~taken), taken, max(20, taken.sum() // 4))] = True
    return full.without(~taken)


def by_whole_queries(full, share=0.25):
    return full.without(full.query >= share * full.queries)


def by_first_hit(full):
    """And three whole queries, so that there are enough labels for an interval."""
    needed = full.query < 3
    for rank in full.rank.T:
        hit, relevant = np.full(full.queries, full.measure.cutoff), full.label >= full.grades // 2
        np.minimum.at(hit, full.query[relevant], rank[relevant])
        needed |= rank <= hit[full.query]
    return full.without(~needed)


def one_answer_each(seed, **options):
    """As in an FAQ: of a query's relevant passages, only one is kept."""
    full = full_pool(seed, grades=2, **options)
    merit = full.label / (
        full.rank.mean(axis=1) + np.random.default_rng(seed).uniform(0, 10, len(full.label))
    )
    best = np.maximum.reduceat(merit, full.starts[:-1])[full.query]
    return replace(full, label=full.label * (merit == best))


def second_judges_due(full):
    """A third of the pairs have one of two labels, which may be a grade off the consensus."""
    rng, pool = np.random.default_rng(0), by_estimate(full, 0.33)
    first = np.where(
        rng.random(len(full.label)) < 0.5,
        full.label,
        (full.label + rng.integers(-1, 2, len(full.label))).clip(0, 3),
    )
    return replace(pool, label=first * pool.evidence, completion=pool.completion / 2)


def misleading_model(seed):
    """It is right except that it gives run c's top passages the top grade."""
    full = full_pool(seed)
    return replace(full, hints=np.where(full.in_top[:, 2], 3.0, full.label)[:, None])


@pytest.mark.parametrize(
    ("make", "judge"),
    [
        (full_pool, by_estimate),
        (one_answer_each, by_estimate),
        (misleading_model, by_estimate),
        (lambda seed: full_pool(seed, measure="nDCG@3"), by_estimate),
        (full_pool, second_judges_due),
        (lambda seed: full_pool(seed, grades=5), by_whole_queries),
        (lambda seed: full_pool(seed, grades=2), by_first_hit),
    ],
    ids=[
        "graded",
        "one answer each",
        "misleading model",
        "nDCG@3",
        "second judges due",
        "whole queries on 0-4",
        "first-hit on binary",
    ],
)
@pytest.mark.slow
def test_intervals_hold_nine_times_in_ten_and_are_not_idle(make, judge):
    held, errors, halves = [], [], []
    for full in map(make, range(10)):
        found, true = estimate(judge(full)), estimate(full).scores.set_index("run")["estimate"]
        gaps = true[found.differences["run"]].to_numpy() - true[found.differences["other"]].to_numpy()
        for table, truth in ((found.scores, true[found.scores["run"]].to_numpy()), (found.differences, gaps)):
            held += [*((table["low"] <= truth) & (truth <= table["high"]))]
            errors += [*(table["estimate"] - truth)]
            halves += [*(table["high"] - table["estimate"])]
    assert np.mean(held) >= 0.9
    assert np.mean(halves) < 5 * np.sqrt(np.mean(np.square(errors)))


@pytest.mark.slow
def test_a_quarter_of_the_pool_beats_half_of_the_queries():
    errors = []
    for full in map(full_pool, range(10)):
        true = forecast(full)
        off = forecast(by_estimate(full)).means - true.means
        miss = off[:, None] - off
        errors.append(((miss**2).sum(), (true.query_errors**2).sum()))
    ours, whole_queries = np.mean(errors, axis=0)
    assert ours < whole_queries


def test_on_a_judged_pool_only_the_doubt_about_queries_is_left():
    full = full_pool(skills=(1.0, 0.2))
    a, b = scores_by_query(full).T
    row = estimate(full).differences.iloc[0]
    assert row["low"] == row["high"] == pytest.approx((a - b).mean())
    assert (row["queries_low"], row["queries_high"]) == pytest.approx(
        stats.ttest_rel(a, b).confidence_interval()
    )


def test_a_clear_gap_is_called_early():
    found = estimate(by_estimate(full_pool(skills=(0.0, 2.0)), 0.3))
    assert (found.best, found.differences["verdict"][0]) == (("b",), "better")
    assert found.sentence() == '"b" is better than "a" on nDCG@10, for queries like these.'


def test_scores_are_not_too_low_where_each_query_has_one_answer():
    """With scattered labels, most of the pairs before a judged one are unjudged, and may hold the answer."""
    errors, answers = [], []
    for seed in range(3):
        full = one_answer_each(seed, queries=150, skills=(1.0, 0.7))
        errors.append(forecast(by_estimate(full, 0.15)).means - forecast(full).means)
        scattered = full.without(np.random.default_rng(10 + seed).random(len(full.query)) < 0.5)
        answers += [
            (grades.sum(axis=1).mean(axis=1))
            for _, grades, _ in simulate(scattered, np.random.default_rng(0))
        ]
    assert abs(np.mean(errors)) < 0.04
    assert np.concatenate(answers).mean() == pytest.approx(1, abs=0.05)


def test_runs_that_are_closer_than_the_margin_are_called_so_before_the_pool_is_judged():
    full = full_pool(queries=60, skills=(1.0,))
    swapped = np.select([full.rank == 9, full.rank == 10], [10, 9], full.rank)
    pool = by_estimate(
        replace(full, rank=np.hstack([full.rank, swapped]), corpus_of_run=np.zeros(2, int)), 0.05
    )
    found = estimate(pool)
    assert found.differences.iloc[0][["verdict", "within_margin"]].tolist() == ["too close", True]
    assert "by less than 0.02, which is too small to matter" in found.sentence()
    assert not estimate(pool, margin=0).settled


def test_a_sure_gap_on_too_few_queries_is_not_called_better():
    found = estimate(full_pool(queries=3, skills=(1.0, 0.8)))
    row = found.differences.iloc[0]
    assert row["queries_low"] < 0 < row["low"]
    assert (row["verdict"], set(found.best)) == ("too close", {"a", "b"})
    assert "You would need more queries." in found.sentence()


@pytest.mark.parametrize(
    ("queries", "skills", "grades"), [(1, (1.0, 0.5), 4), (5, (1.0,), 2), (4, (1.0, 0.5), 10)]
)
def test_one_query_one_run_or_a_long_scale_is_estimated(queries, skills, grades):
    found = estimate(by_estimate(full_pool(0, queries, skills, grades)))
    assert found.scores.notna().all(axis=None)
    assert "better" not in found.sentence()


def test_identical_runs_do_not_differ():
    full = full_pool(skills=(1.0,))
    found = estimate(
        by_estimate(replace(full, rank=np.repeat(full.rank, 2, axis=1), corpus_of_run=np.zeros(2, int)))
    )
    assert found.differences.iloc[0][["estimate", "low", "high", "verdict"]].tolist() == [
        0,
        0,
        0,
        "too close",
    ]


def test_the_chart_follows_the_last_leader_through_a_change_of_lead():
    full = full_pool(skills=(1.0, 0.2))
    rows = estimates_over_time([estimate(replace(full, rank=full.rank[:, ::-1])), estimate(full)], rivals=3)
    assert rows["name"].tolist() == ["a − b"] * 2
    assert rows["estimate"][0] == pytest.approx(-rows["estimate"][1])


def test_many_finished_queries_count_exactly_though_only_some_are_fitted():
    pool = full_pool(queries=1_300, skills=(1.0, 0.5))
    exact = estimate(pool).scores
    found = estimate(pool.without(pool.query % 50 == 0)).scores
    assert (found["low"] < exact["estimate"]).all() and (exact["estimate"] < found["high"]).all()
    assert found["estimate"].tolist() == pytest.approx(exact["estimate"].tolist(), abs=0.003)
