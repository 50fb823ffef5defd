import random

import numpy as np
import pytest

from annotation import InputError
from annotation.metrics.score import Score
from tests.helpers import judge_all
from tests.series import add_night, alike, grade


@pytest.mark.sqlite
def test_a_trend_is_by_date_on_shared_queries_with_its_changes_marked(project):
    add_night(project, 8, alike("abc", 4))
    add_night(project, 1, alike("cab", 4))
    judge_all(project, "ann", grade)
    project.configure(guidelines="Be strict.")
    add_night(project, 15, alike("cba", 6, q0=""), {"c": "product c, now in red"})
    project.pin_baseline("site", "site-1")

    waiting = project.trend("site", "RR@10")
    assert [point.score for point in waiting.points] == [0.5, 1, None]
    assert (
        waiting.points[2].range == pytest.approx((0.25, 0.75)) and "a range and no score" in waiting.notes[1]
    )

    judge_all(project, "ann", grade)
    trend = project.trend("site", "RR@10")
    assert project.runs()["name"].tolist() == trend.scores["run"].tolist() == ["site-1", "site-8", "site-15"]
    assert trend.scores["score"].tolist() == pytest.approx([0.5, 1, 0.25]) and trend.queries == 4
    assert [point.changes for point in trend.points] == [["baseline"], [], ["new corpus", "new guidelines"]]
    assert [point.no_results for point in trend.points] == [0, 0, 1 / 6]
    assert "leaves out 2 queries" in trend.notes[0] and not trend.notes[0].advice  # One run is no trend.
    assert project.trend("site", "RR@10", last=1).points[0].score == pytest.approx(5 / 18)
    assert trend.to_dict()["points"][0]["date"] == "2026-03-01T00:00:00+00:00"
    assert "new guidelines" in trend.chart().to_json() and "16.7%" in trend.no_results_chart().to_json()
    assert project.trend("site").measure == "nDCG@10"
    with pytest.raises(InputError, match="1 or more"):
        project.trend("site", last=0)

    moves = project.results("site-15", "q1", against="site-8")
    assert moves[["doc_id", "other_rank", "text_changed"]].to_numpy().tolist() == [
        ["c", 3, True],
        ["b", 2, False],
        ["a", 1, False],
    ]


def assert_as_evaluated(project, measure):
    trend = project.trend("site", measure)
    reports = [project.evaluate(measure, runs=[point.run]) for point in trend.points]
    shared = np.all([report.study.any_final for report in reports], axis=0)
    assert trend.queries == shared.sum() > 0
    for point, report in zip(trend.points, reports, strict=True):
        score = Score.of(report.study.runs[point.run], point.run, report.measures[0], shared)
        assert point.score == pytest.approx(score.mean)
        assert point.interval == pytest.approx(score.interval)
        assert point.range == pytest.approx(score.so_far)


@pytest.mark.sqlite
def test_each_point_is_what_evaluating_its_run_gives_after_any_change(project):
    chance, texts = random.Random(1), {}
    project.import_data(queries=[{"query_id": f"q{n}", "text": f"query {n}", "weight": n} for n in range(6)])

    def night(day, queries=6, **options):
        texts[chance.choice("abcd")] = f"a product that was described anew on day {day}"
        lists = {f"q{n}": chance.sample("abcdefghxyz", 4) for n in range(queries)}
        add_night(project, day, lists, texts if day % 2 else None, **options)

    def judge(count):
        for pair in project.next_pairs("ann", count):
            project.record("ann", pair.query_id, pair.doc_id, chance.randrange(4))

    changes = [
        lambda: (night(1), night(2), judge(20)),
        lambda: (night(3), judge(100)),
        lambda: (night(4), night(5, 11), night(6, 11), night(7, 11, depth=2)),
        lambda: judge(3),
        lambda: (project.retire_query("q2"), project.retire_passage("x"), project.decide("q1", "e", 3)),
        lambda: (project.remove_run("site-2"), judge(200)),
    ]
    for change in changes:
        change()
        for measure in ("nDCG@10", "RR@3", "AP"):
            assert_as_evaluated(project, measure)
    assert_as_evaluated(project, "Judged@10")
    assert [run.name for run in project.evaluate().runs] == project.current_runs() == ["site-6", "site-7"]
    assert "Its trend shows the 4 other runs" in " ".join(project.compare().notes)
    assert len(project.compare("RR@10", baseline="site-1").results) == 2


@pytest.mark.sqlite
def test_a_new_chunking_is_checked_on_answers_and_breaks_the_line(project):
    project.import_data(queries=[{"query_id": f"q{n}", "text": f"topic{n}"} for n in range(6)])

    def pull(size, starts):
        def search(query):
            sentences = [
                f"Rule {n} on {query} says that form {37 * n} goes to desk {11 * n}." for n in range(6)
            ]
            return [{"doc_id": f"{query}-{n}", "text": " ".join(sentences[n : n + size])} for n in starts]

        project.pull("site", search)
        judge_all(project, "ann", lambda pair: 3 * ("Rule 0" in pair.passage), 50)

    pull(2, [0, 2, 4])
    pull(1, [5, 4, 3, 2, 1, 0])
    assert project.check("site", "Answers@200").outcome == "regression"
    assert project.check("site").comparisons[0].measure == project.trend("site").measure != "nDCG@10"
    with pytest.raises(InputError, match="chunked differently"):
        project.check("site", "RR@10")

    pull(1, [])
    answers = project.trend("site", "Answers@200")
    assert [point.text for point in answers.points] == ["1.00", "0.00", "unknown"]
    pull(1, [])
    trend = project.trend("site")
    assert (trend.measure, trend.breaks) == ("nDCG@10", [False, True, False, False])
    assert (
        f"scores {trend.points[1].score:.2f}." in trend.sentence
    )  # Its carried labels outlast its place in the pool.
    assert "Results have disappeared for 6 of 6 queries" in project.check("site").markdown()
    project.pin_baseline("site", trend.points[2].run)
    assert "finds nothing for 6 queries" in project.check("site").markdown()
