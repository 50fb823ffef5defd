import io

import pytest

from annotation import AnnotationError, File, InputError
from tests.helpers import ids, judge_all
from tests.series import add_night, alike, grade


@pytest.mark.sqlite
def test_a_check_queues_only_what_could_show_a_regression(project):
    add_night(project, 1, alike("abc"))
    alone = project.check("site")
    assert (alone.exit_code, alone.baseline) == (0, None) and "its only run" in alone.markdown()
    judge_all(project, "ann", grade)

    add_night(project, 2, alike("abx"))  # Whatever x is, it is no worse than c.
    harmless = project.check("site")
    assert (harmless.exit_code, harmless.comparisons[0].verdict, harmless.queued) == (0, "undecided", 0)
    assert harmless.comparisons[0].statement.startswith("site-2 is not significantly worse than site-1")
    judge_all(project, "ann", grade)

    add_night(project, 3, alike("yab", q0="abz", q1="abz"))
    assert project.check("site", "RR@10", queue=False).queued == 0
    waiting = project.check("site", "RR@10")
    needed = {(f"q{number}", "y") for number in range(2, 12)}
    assert (waiting.exit_code, waiting.queued, set(waiting.pairs.rows())) == (3, 10, needed)
    assert waiting.comparisons[0].statement.startswith("Undecided")
    first = project.next_pairs("ann", 10)
    assert set(ids(first)) == needed
    for pair in first:
        project.record("ann", pair.query_id, pair.doc_id, 0)
    failed = project.check("site", ["Success@10", "RR@10"])
    assert failed.exit_code == 1 and failed.losses == []
    assert failed.comparisons == project.compare(["Success@10", "RR@10"]).results


def test_a_pinned_baseline_catches_a_slow_slide_and_travels_in_an_archive(project, workspace):
    for day in range(1, 5):
        add_night(project, day, alike("abc", **{f"q{number}": "cba" for number in range(3 * day - 3)}))
    add_night(project, 1, alike("abc"), series="other")
    judge_all(project, "ann", grade)
    assert project.check("site").outcome == "passed"
    assert project.check("site", baseline="site-1").outcome == "regression"
    with pytest.raises(InputError, match="not in the series"):
        project.pin_baseline("site", "other-1")

    for run in ("site-4", "site-1"):
        project.pin_baseline("site", run)
        assert project.check("site").exit_code == (run == "site-1")
    project.export(archive := io.BytesIO(), "archive")
    copy = workspace.import_archive(File("study.zip", archive.getvalue()), name="copy")
    assert "pinned baseline `site-1`" in copy.check("site").markdown()
    project.pin_baseline("site", None)
    assert (project.pinned_baseline("site"), project.check("site").baseline) == (None, "site-3")


@pytest.mark.sqlite
@pytest.mark.parametrize("kept, outcome", [(19, "passed"), (13, "regression"), (4, "regression")])
def test_vanished_results_are_a_regression_without_any_label(project, kept, outcome):
    add_night(project, 1, alike("abc", 20))
    add_night(project, 2, alike("abc", kept))  # With 4, the file is taken to be of some queries only.
    found = project.check("site")
    assert (found.outcome, found.vanished.queries) == (outcome, 20 - kept)


@pytest.mark.sqlite
def test_a_snapshot_and_a_model_stand_in_for_todays_labels(project):
    add_night(project, 1, alike("abc"))
    judge_all(project, "ann", grade)
    add_night(project, 2, alike("cba"), {"b": "product b, described anew"})
    judge_all(project, "ann", grade)
    project.take_snapshot("march")
    then = project.evaluate(runs=["site-1", "site-2"]).scores

    for number in range(12):
        project.decide(f"q{number}", "c", 3)
    add_night(project, 3, alike("yab", 13), {"b": "product b, described anew"})
    assert project.evaluate(runs=["site-1", "site-2"], snapshot="march").scores.equals(then)
    verdicts = [
        project.compare("RR@10", runs=["site-1", "site-2"], snapshot=name).results[0].verdict
        for name in ("march", None)
    ]
    assert verdicts == ["worse", "not significant"]

    version = project.version()
    frozen = project.check("site", "RR@10", baseline="site-1", snapshot="march")
    assert (frozen.exit_code, frozen.queued, len(frozen.pairs), project.version()) == (3, 0, 12, version)
    assert "The snapshot lacks 12 pairs" in frozen.markdown()

    guesses = [{"query_id": f"q{number}", "doc_id": doc, "label": 0} for number in range(12) for doc in "ya"]
    project.import_data(model_labels=guesses, judge="tiny")
    for snapshot in (None, "march"):
        filled = project.check("site", "RR@10", baseline="site-1", snapshot=snapshot, fill_from="tiny")
        assert (filled.exit_code, filled.comparisons[0].score) == (1, 0.5)
        assert "model `tiny` gave the labels of 12 of the 60 pairs" in filled.markdown()
    report = project.evaluate("RR@10", runs=["site-3"], fill_from="tiny").to_dict()
    assert report["fill_from"] == {"model": "tiny", "model_labels": 12, "labels": 48}
    assert project.evaluate("RR@10", runs=["site-3"]).runs[0].scores["RR@10"].mean is None

    project.configure(archived=True)
    closed = project.check("site", "RR@10", baseline="site-1")
    assert (closed.exit_code, closed.queued) == (3, 0) and "archived" in closed.markdown()
    with pytest.raises(AnnotationError, match="archived"):
        project.pin_baseline("site", "site-1")


def _pull(project, results=lambda text: "abc"):
    return project.pull(
        "site",
        lambda text: [{"doc_id": doc, "text": f"product {doc}"} for doc in results(text)],
        concurrency=1,
    )


def _start(project):
    """A judged first night. Returns each query's text."""
    add_night(project, 1, alike("abc"))
    judge_all(project, "ann", grade)
    return [project.query(f"q{number}").text for number in range(12)]


def test_a_regression_fails_once_when_its_labels_come_after_the_next_run(project, workspace):
    _start(project)
    add_night(project, 2, alike("ghc"))
    assert project.check("site", queue=False, remember=False).exit_code == 3
    add_night(project, 3, alike("ghc"))
    assert project.baseline_of("site") == "site-2"
    project.undo_import(int(project.imports()["number"].max()))
    for day in (3, 4):
        assert project.check("site").exit_code == 3
        add_night(project, day, alike("ghc"))
    assert project.runs()["depth"].astype(bool).tolist() == [True, False, True, True]

    project.export(archive := io.BytesIO(), "archive")
    copy = workspace.import_archive(File("study.zip", archive.getvalue()), name="copy")
    judge_all(copy, "ann", lambda pair: 0)
    failed = copy.check("site")
    assert (failed.exit_code, failed.baseline) == (1, "site-1") and "still the baseline" in failed.markdown()
    assert copy.check("site").markdown() == failed.markdown()
    add_night(copy, 5, alike("ghc"))
    assert (copy.check("site").exit_code, copy.current_runs()) == (0, ["site-4", "site-5"])

    for run in ("site-3", None):
        project.pin_baseline("site", run)
    assert project.baseline_of("site") == "site-3"


@pytest.mark.sqlite
def test_retired_and_reworded_queries_are_no_regression(project):
    texts = _start(project)
    for undo in (False, True):
        for number in range(7):
            project.retire_query(f"q{number}", undo=undo)
        for _ in range(0 if undo else 2):
            assert "loses" not in _pull(project).sentence()
    assert project.check("site", baseline="site-1").vanished.queries == 0

    first = _pull(project).run
    for number in range(8):
        project.edit_query(f"q{number}", text=f"another question {number}", labels_hold=False)
    project.edit_query("q8", description="The retriever never sees this.", labels_hold=False)
    second = _pull(project, lambda text: "abc" if text in texts else "").run
    judge_all(project, "ann", grade)
    found = project.check("site")
    assert (found.exit_code, found.comparisons[0].queries) == (0, 4)
    for said in (
        found.markdown(),
        *(" ".join(each.notes) for each in (project.compare(), project.trend("site"))),
    ):
        assert "8 reworded queries" in said
    project.edit_query("q0", text=texts[0], labels_hold=False)
    assert [len(project.evaluate(runs=[run]).runs[0].queries.nonzero()[0]) for run in (first, second)] == [
        5,
        11,
    ]


@pytest.mark.sqlite
def test_results_vanish_by_weight(project):
    texts = _start(project)
    for number in range(6):
        project.edit_query(f"q{number}", weight=0)
    _pull(project, lambda text: "" if text in texts[:7] else "abc")
    light = project.check("site")
    assert (light.exit_code, light.vanished.queries) == (0, 1) and "6 queries, weighted" in light.markdown()
    assert project.check("site", weighted=False).exit_code == 1
    project.edit_query("q6", weight=5)
    heavy = project.check("site")
    assert heavy.exit_code == 1 and "50.0% of the weight" in heavy.markdown()


@pytest.mark.sqlite
def test_a_pinned_series_has_one_verdict_and_the_summary_says_what_it_rests_on(project):
    _start(project)
    project.pin_baseline("site", "site-1")
    for day, worse in ((2, 2), (3, 6)):
        add_night(project, day, alike("abc", **{f"q{number}": "cba" for number in range(worse)}))
    (checked,) = project.check("site").comparisons
    assert (checked.verdict, checked) == ("worse", project.compare("nDCG@10").results[-1])
    project.report(page := io.BytesIO())
    assert b"Against the pinned baseline: site-3 is worse" in page.getvalue()

    project.pin_baseline("site", None)
    for day, results in ((4, "abc"), (5, "xyz")):
        add_night(project, day, alike("abc", 24, **{f"q{number}": results for number in range(12, 24)}))
    summary = project.check("site").markdown()
    assert (
        "over 12 queries. The figures leave out 12 queries" in summary and "Range with all labels" in summary
    )
    project.report(page := io.BytesIO())
    assert b"The verdict needs the labels of" in page.getvalue() and b"pairs next" not in page.getvalue()


@pytest.mark.sqlite
def test_the_same_text_under_a_new_id_is_the_same_result(project):
    first = _pull_texts(project, {"a": "A red kettle", "b": "A blue pan"})
    second = _pull_texts(project, {"c": "A green pot", "renamed": "A red kettle"})
    assert project.results(second, "q", against=first)["other_rank"].fillna(0).tolist() == [0, 1]


def test_an_outage_does_not_become_the_baseline(project):
    project.import_data(queries={f"q{number}": f"query {number}" for number in range(12)})

    def pull(docs):
        pulled = project.pull("site", lambda _: [(doc, f"product {doc}") for doc in docs])
        judge_all(project, "ann", grade)
        return pulled

    working = pull("abc").run
    for _ in range(2):
        assert "found nothing for any query" in pull("").notes[-1]
        assert (project.check("site").baseline, project.check("site").exit_code) == (working, 1)
    worse = pull("cba").run
    found = project.check("site")
    assert (found.baseline, found.exit_code, found.comparisons[0].verdict) == (working, 1, "worse")
    assert "found nothing, so it is not the baseline" in found.markdown()
    assert working in project.current_runs()
    pull("cba")
    assert project.check("site").baseline == worse and working not in project.current_runs()


def test_products_with_one_name_keep_their_own_prices_and_are_not_one_result(project):
    project.import_data(queries={"q": "tv mount"})

    def pull(*prices):
        rows = [{"doc_id": doc, "text": "wall mount", "price": price} for doc, price in prices]
        return project.pull("site", lambda _: rows, fields=["price"]).run

    first = pull(("a", "20"))
    judge_all(project, "ann", lambda pair: 3)
    second = pull(("b", "900"), ("c", "5"))
    assert [project.pair("q", project.doc_id(doc)).fields["price"] for doc in "bc"] == ["900", "5"]
    assert project.pair("q", "a").fields["price"] == "20"
    assert project.results(second, "q", against=first)["other_rank"].fillna(0).tolist() == [1, 0]


def _pull_texts(project, passages):
    project.import_data(queries=[{"query_id": "q", "text": "kitchen"}])
    return project.pull("site", lambda _: [*passages.items()]).run
