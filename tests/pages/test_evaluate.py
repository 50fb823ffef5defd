from tests import chunked
from tests.helpers import fill, ids, judge_all
from tests.pages.screen import follow, labelled, listing, open_view, pick, press, shown, table_with, unfold
from tests.runs import add_run, label


def test_an_empty_page_says_what_is_missing(project, render):
    assert "no run to score" in shown(render("evaluate", project))
    add_run(project, "one", "abc")
    assert "there are none yet" in shown(render("evaluate", project))


def test_one_click_queues_the_pairs_that_keep_a_range_open(project, render):
    add_run(project, "one", "abc")
    label(project, "q2", b=3)
    page = follow(render("evaluate", project), "one")
    for words in ("MRR@10 0.50 to 1.00", "in the range 0.16 to 1.00", "no label yet: 2 queries"):
        assert words in shown(page)
    assert ["R@10 (relative to the pool)", "withheld"] in listing(page, "Scores")
    project.configure(order="estimate")
    press(follow(render("evaluate", project), "one"), "Put 8 pairs first")
    assert project.status().labels_needed == 8


def test_a_run_that_is_not_pooled_is_offered_for_pooling(project, render):
    add_run(project, "one", "abc")
    add_run(project, "two", "xyz", depth=0)
    judge_all(project, "ann", lambda pair: 3)
    page = follow(render("evaluate", project), "two (not pooled)")
    assert "not pooled" in shown(page)
    assert "not pooled" not in shown(press(page, "Pool its top"))
    assert project.status().labels_needed == 9


def test_a_miss_of_unknown_cause_can_be_judged_deeper(project, render):
    add_run(project, "one", "abcd")
    judge_all(project, "ann", lambda pair: 0)
    press(follow(render("evaluate", project), "one"), "Queue more results of 3 queries")
    assert {pair.doc_id for pair in judge_all(project, "ann")} == {"d"}


def test_a_withheld_measure_gives_its_reason_in_both_views(project, render):
    add_run(project, "one", "abc")
    add_run(project, "two", "cba")
    judge_all(project, "ann", lambda pair: 3)
    page = render("evaluate", project)
    assert "R@10 is withheld, because" in shown(pick(page, "Measure", "R@10"))
    assert "R@10 is withheld for two, because" in shown(open_view(page, "Compare runs"))


def test_it_opens_on_all_runs_by_the_measure_that_fits_and_a_run_or_query_opens_from_there(project, render):
    add_run(project, "one", "abc")
    add_run(project, "two", "bac")
    project.edit_query("q1", text="Late <b>refund</b>", labels_hold=True)
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id == ("c" if pair.query_id == "q1" else "b")))
    page = render("evaluate", project)
    assert "two is ahead on MRR@10, with 0.78" in shown(page)
    assert [(run, verdict) for run, _, verdict in listing(page, "Runs")] == [
        ("two", ""),
        ("one", "No significant difference"),
    ]
    assert listing(page, "Queries")[0] == ["Late <b>refund</b>", "0.33", "0.33"]
    labelled(page.text_input, "Find a query").input("REFUND").run()
    assert len(listing(page, "Queries")) == 1
    assert "Rank 3   ✓ 3 Answers fully" in shown(follow(page, "Late <b>refund</b>"))
    follow(follow(page, "← Back to the list"), "one")
    assert listing(page, "Queries")[0] == ["Late <b>refund</b>", "0.33", "Rank 3"]
    follow(follow(page, "← All runs"), "No significant difference")
    assert "No significant difference between two and one" in shown(page)

    for query in ("q0", "q2"):
        label(project, query, a=2)
    assert "two is ahead on nDCG@10" in shown(render("evaluate", project))


def test_a_miss_shows_its_first_relevant_passage_however_deep_or_the_one_that_was_not_found(project, render):
    add_run(project, "deep", "abcdefghijklmn", depth=14)
    add_run(project, "short", "ab")
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id in "mn" and pair.query_id == "q0"))
    page = follow(follow(render("evaluate", project), "deep"), "q0")
    assert "The first relevant passage is at rank 13" in shown(page)
    assert "passage m" in shown(page) and "passage n" not in shown(page)
    labelled(page.multiselect, "Runs").set_value(["short"]).run()
    assert "does not find this relevant passage" in shown(page) and "passage m" in shown(page)
    assert "No relevant passage is known" in shown(follow(follow(page, "← Back to the list"), "q1"))


def test_an_address_with_what_is_gone_gives_a_message_or_the_usual_view(project, render):
    add_run(project, "one", "abc")
    judge_all(project, "ann", lambda pair: 3)
    page = render("evaluate", project)
    for address, words in [
        ({"run": "gone", "view": "gone"}, "one scores 1.00"),
        ({"query": "gone"}, '"gone"'),
        ({"measure": "gone"}, 'Unknown measure "gone"'),
    ]:
        page.query_params = address
        assert not page.run().exception and words in shown(page)


def test_the_detectable_difference_is_shown_only_while_the_verdict_is_open(project, render):
    fill(project, 12, 3)
    lists = {
        "old": lambda q: (2, 1, 0) if q % 2 else (1, 0, 2),
        "new": lambda q: (0, 1, 2),
        "alike": lambda q: (2, 1, 0) if q % 3 else (1, 0, 2),
    }
    project.import_data(
        runs={
            name: {f"q{q}": [f"q{q}-d{d}" for d in order(q)] for q in range(12)}
            for name, order in lists.items()
        }
    )
    judge_all(project, "ann", lambda pair: 3 * pair.doc_id.endswith("d0"))
    page = render("evaluate", project)
    open_view(page, "Compare runs")
    pick(page, "Baseline", "old")
    assert "can detect a difference" not in shown(pick(page, "Run", "new"))
    assert "can detect a difference" in shown(pick(page, "Run", "alike"))


def test_first_hit_is_called_done_only_when_mrr_is_exact(project, render):
    project.configure(order="first-hit")
    add_run(project, "one", "abcd")
    project.cannot_judge("ann", "q0", "a")
    judge_all(project, "ann", lambda pair: 3 * (pair.query_id != "q1" or pair.doc_id == "d"), batch=1)
    assert 'MRR@10 is not exact yet for "one"' in shown(render("overview", project))
    project.queue_unjudged("RR@10")
    judge_all(project, "ann", lambda pair: 3, batch=1)
    assert 'MRR@10 is not exact yet for "one"' in shown(render("overview", project))
    project.record("ann", "q0", "a", 0)
    assert "Every run is judged as far down as MRR@10 needs" in shown(render("overview", project))


def test_first_hit_leads_with_the_projects_cutoff(project, render):
    project.configure(order="first-hit", cutoff=2)
    add_run(project, "one", "abc")
    judge_all(project, "ann", lambda pair: 3 * (pair.query_id == "q0"), batch=1)
    page = render("evaluate", project)
    assert "on MRR@2" in shown(page) and "MRR@10" not in shown(page)


def test_across_chunkings_the_pages_lead_with_the_answers_found_in_the_same_amount_of_text(project, render):
    chunked.add(project, "large", 12, depth=2)
    chunked.add(project, "small", 1, place=2, depth=4)
    chunked.judge(project)
    verdict = "small is better than large on known answers found within 180 characters"
    assert verdict in shown(render("overview", project))
    page = render("evaluate", project)
    assert verdict in shown(page)
    assert verdict in shown(open_view(page, "Compare runs"))
    assert "Answers found as more text is read" in shown(page)
    assert table_with(unfold(page, "All runs against the baseline, and downloads"), "Verdict")[
        "Corpus"
    ].tolist() == ["small"]
    assert "nDCG@10 is withheld for small" in shown(pick(page, "Measure", "nDCG@10"))
    assert "does not tell which chunking is better" in shown(pick(page, "Measure", "MRR@10"))
    assert "cannot rank runs that are chunked differently" in shown(open_view(page, "All runs"))


def test_weights_order_the_losses_and_can_be_switched_off(project, render):
    add_run(project, "one", "abc")
    add_run(project, "two", "cba")
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id in ("ab" if pair.query_id == "q2" else "a")))
    project.edit_query("q2", weight=8, tags={"band": "head"})
    page = open_view(render("evaluate", project), "Compare runs")
    assert "Weighted difference -0.53" in shown(page)
    assert listing(page, "Queries")[0] == ["q2", "1.00", "0.50", "-0.50", "8"]
    page.query_params["tag"] = "band"
    assert table_with(unfold(page, "By tag"), "Segment")["Segment"].tolist() == ["head", "(none)"]
    assert "Difference -0.61" in shown(labelled(page.toggle, "Weight").set_value(False).run())


def decide(page, place, grade):
    [button for button in page.button if button.label == "Decide this label"][place].click().run()
    labelled(page.selectbox, "Grade").set_value(grade)
    return press(page, "Save decision")


def test_a_lead_decides_a_label_in_a_result_list_and_the_query_stays_open(project, render):
    add_run(project, "one", "abcd", depth=2)
    judge_all(project, "ann", lambda pair: 0)
    page = follow(render("evaluate", project), "q1")
    assert "Rank 1   ✓ 3" in shown(decide(page, 0, 3))
    assert "Rank 1   ✗ 0" in shown(press(page, "Undo decision"))
    decide(press(page, "Close"), 3, 2)
    assert project.decisions()[["query_id", "doc_id", "label"]].values.tolist() == [["q1", "d", 2]]
    press(page, "Put 1 result first in the queue")
    assert ids(judge_all(project, "ann")) == [("q1", "c")]
