import json

import ir_measures
import krippendorff
import numpy as np
import pandas as pd
import pytest
from scipy.stats import kendalltau
from sklearn.metrics import cohen_kappa_score, confusion_matrix

QUERIES, PASSAGES = 40, 15
PAIRS = pd.DataFrame(
    [(f"q{q:02}", f"d{d:02}") for q in range(QUERIES) for d in range(PASSAGES)],
    columns=["query_id", "doc_id"],
)
TRUTH = np.random.default_rng(0).uniform(-0.5, 3.5, len(PAIRS))


def rater(seed, noise=0.5, lean=0.0):
    seen = TRUTH + lean + np.random.default_rng(seed).normal(0, noise, len(TRUTH))
    return seen.round().clip(0, 3).astype(int)


def run(seed):
    return PAIRS.assign(score=TRUTH + np.random.default_rng(100 + seed).normal(0, 2 + seed / 4, len(TRUTH)))


def report(project, model, *people, runs=None, judged=slice(None)):
    labels = [PAIRS.assign(judge=f"j{n}", label=each).iloc[judged] for n, each in enumerate(people)]
    project.import_data(
        queries=PAIRS[["query_id"]].drop_duplicates().assign(query="why?"),
        passages=PAIRS[["doc_id"]].drop_duplicates().assign(text="because"),
        runs=runs,
        labels=pd.concat(labels) if labels else None,
        model_labels=PAIRS.assign(judge="m", label=model, reason=PAIRS["query_id"] + PAIRS["doc_id"]),
    )
    found = project.model_report()
    json.dumps(found.to_dict(), allow_nan=False)
    return found


def alpha(*raters):
    return krippendorff.alpha(raters, level_of_measurement="ordinal")


def test_the_figures_against_one_person_match_the_libraries(project):
    model, person = rater(1, lean=0.5), rater(2)
    found = report(project, model, person)
    compared = found.comparison
    assert compared.alpha.value == pytest.approx(alpha(model, person))
    assert compared.kappa == pytest.approx(cohen_kappa_score(person, model))
    assert compared.confusion == confusion_matrix(person, model).tolist()
    assert compared.leniency.grades.value == pytest.approx((model - person).mean())
    assert compared.leniency[1:] == pytest.approx([(model >= 2).mean(), (person >= 2).mean()])
    assert "It is more lenient" in found.findings[1]
    assert (compared.same_pairs, found.verdict.answer) == (None, "unsure")


def test_the_model_meets_single_people_on_the_pairs_that_people_share(project):
    model, first, second = rater(1, 0.8), rater(2), rater(3)
    project.import_data(labels=PAIRS.assign(judge="other", label=second)[::2])
    same = report(project, model, first).comparison.same_pairs
    model, first, second = model[::2], first[::2], second[::2]
    assert same.pairs == 300
    assert same.people.value == pytest.approx(alpha(first, second))
    assert same.people == (
        pytest.approx(project.agreement().alpha),
        pytest.approx(project.agreement().interval),
    )
    assert same.model.value == pytest.approx(alpha([*model, *model], [*first, *second]), abs=1e-3)
    assert same.difference.value == pytest.approx(same.model.value - same.people.value)


@pytest.mark.parametrize(
    ("model", "people", "answer", "words"),
    [
        (rater(1), [rater(2), rater(3)], "yes", "about as well"),
        (rater(1, 1.2), [rater(2), rater(3)], "no", "less than they agree"),
        (rater(1)[::-1], [rater(2), rater(3)], "no", "chance"),
        (rater(1, 9), [rater(2, 9), rater(3, 9)], "no", "chance"),
        (rater(1, 1.2), [rater(2), rater(3), rater(4), rater(5)[::-1]], "unsure", "labels of j3"),
        (rater(2), [rater(2)], "yes", "closely"),
        (0, [0, 0], "unsure", "the same grade"),
        (rater(1), [], "unsure", "share none"),
    ],
    ids=[
        "like a person",
        "worse",
        "unrelated",
        "as random as the people",
        "beside a careless judge",
        "a copy",
        "constant",
        "no people",
    ],
)
def test_the_verdict_follows_the_models_quality(project, model, people, answer, words):
    verdict = report(project, model, *people).verdict
    assert verdict.answer == answer and words in verdict.sentence


def test_a_few_pairs_give_no_verdict_and_no_interval(project):
    found = report(project, rater(2), rater(2), judged=slice(30))
    assert (found.verdict.answer, found.comparison.alpha) == ("unsure", (1, None))


def test_a_judges_name_alone_does_not_change_the_verdict(project):
    project.import_data(labels=PAIRS.assign(judge="simulated-a", label=rater(4)))
    assert report(project, rater(1), rater(2), rater(3)).verdict.answer == "yes"


def test_a_judge_who_is_left_out_does_not_count(project):
    assert report(project, rater(1), rater(2), rater(3)[::-1]).comparison.same_pairs
    project.leave_out("j1")
    assert project.model_report().comparison.alpha.value == pytest.approx(alpha(rater(1), rater(2)))


def test_the_order_of_the_runs_matches_ir_measures_and_scipy(project):
    runs, model, person = {f"r{n}": run(n) for n in range(6)}, rater(1, 2), rater(2)
    orders = report(project, model, person, runs=runs).run_orders
    for order, measure in zip(orders, (ir_measures.nDCG @ 10, ir_measures.RR(rel=2) @ 10), strict=True):
        by_people, by_model = (
            [measure.calc_aggregate(PAIRS.assign(relevance=labels), runs[row.run]) for row in order.runs]
            for labels in (person, model)
        )
        assert [row.people for row in order.runs] == pytest.approx(sorted(by_people, reverse=True))
        assert [row.model for row in order.runs] == pytest.approx(by_model)
        assert order.tau.value == pytest.approx(kendalltau(*np.round([by_people, by_model], 9)).statistic)
        assert order.tau.interval[0] <= order.tau.value < 1


def test_runs_are_not_ordered_by_scattered_labels(project):
    found = report(project, rater(1), rater(2), runs={"a": run(1), "b": run(2)}, judged=slice(None, None, 3))
    assert found.run_orders == []
    assert "To compare the order" in found.findings[-1]


def test_the_worst_disagreements_come_first_with_their_reasons(project):
    model = np.zeros(len(PAIRS), int)
    model[[1, 2, 3, 16, 31]] = 1, 3, 3, 3, 2
    worst = report(project, model, 0).disagreements
    assert [(pair.reason, pair.model) for pair in worst] == [
        ("q00d02", 3),
        ("q01d01", 3),
        ("q00d03", 3),
        ("q02d01", 2),
        ("q00d01", 1),
    ]
    assert worst[0][:5] == ("q00", "d02", "why?", "because", 0)
