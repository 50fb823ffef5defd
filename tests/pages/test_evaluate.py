from tests import chunked
from tests.helpers import fill, ids, judge_all
from tests.pages.screen import labelled, open_view, pick, press, shown, table_with
from tests.runs import add_run, label


def test_an_empty_page_says_what_is_missing(project, render):
    assert "no run to score" in shown(render("evaluate", project))
    add_run(project, "one", "abc")
    assert "there are none yet" in shown(render("evaluate", project))


def test_one_click_queues_the_pairs_that_keep_a_range_open(project, render):
    add_run(project, "one", "abc")
    label(project, "q2", b=3)
    page = render("evaluate", project)
    for words in ("MRR@10 0.50–1.00", "from 0.167 to 1.000", "Recall@10 Withheld", "2 more not begun"):
        assert words in shown(page)
    project.configure(order="estimate")
    press(open_view(render("evaluate", project), "Scores"), "Have 8 pairs judged first")
    assert project.status().labels_needed == 8


def test_a_run_that_is_not_pooled_is_offered_for_pooling(project, render):
    add_run(project, "one", "abc")
    add_run(project, "two", "xyz", depth=0)
    judge_all(project, "ann", lambda pair: 3)
    page = render("evaluate", project)
    pick(page, "Run", "two")
    assert "not pooled" in shown(page)
    assert "not pooled" not in shown(press(page, "Pool its top"))
    assert project.status().labels_needed == 9


def test_a_miss_of_unknown_cause_can_be_judged_deeper(project, render):
    add_run(project, "one", "abcd")
    judge_all(project, "ann", lambda pair: 0)
    press(render("evaluate", project), "Judge 3 queries deeper")
    assert {pair.doc_id for pair in judge_all(project, "ann")} == {"d"}


def test_a_withheld_measure_gives_its_reason_in_both_views(project, render):
    add_run(project, "one", "abc")
    add_run(project, "two", "cba")
    judge_all(project, "ann", lambda pair: 3)
    page = render("evaluate", project)
    assert "Withheld, because" in shown(labelled(page.multiselect, "Measures").set_value(["R@10"]).run())
    assert not page.exception
    open_view(page, "Compare runs")
    assert "R@10 withheld, because" in shown(pick(page, "Measure", "R@10"))


def test_the_list_of_queries_leads_with_their_text_and_score(project, render):
    add_run(project, "one", "abc")
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id == "b"))
    page = render("evaluate", project)
    queries = table_with(page, "First relevant")
    assert labelled(page.multiselect, "Measures").value[0] == "MRR@10"
    assert queries.iloc[0, :2].tolist() == [project.query_texts()[queries["Id"].iloc[0]], 0.5]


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
    assert "Smaller ones need more" not in shown(pick(page, "Run", "new"))
    assert "Smaller ones need more" in shown(pick(page, "Run", "alike"))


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
    assert "MRR@2 0.3333" in shown(page) and "MRR@10" not in shown(page)


def test_across_chunkings_the_pages_lead_with_the_answers_found_in_the_same_amount_of_text(project, render):
    chunked.add(project, "large", 12, depth=2)
    chunked.add(project, "small", 1, place=2, depth=4)
    chunked.judge(project)
    verdict = "small is better than large on known answers found within 180 characters"
    assert verdict in shown(render("overview", project))
    page = render("evaluate", project)
    assert "Scored within the corpus small" in shown(page)
    assert verdict in shown(open_view(page, "Compare runs"))
    assert "Answers found as more text is read" in shown(page)
    assert table_with(page, "Verdict")["Corpus"].tolist() == ["small"]
    assert "nDCG@10 is withheld for small" in shown(pick(page, "Measure", "nDCG@10"))
    assert "does not tell which chunking is better" in shown(pick(page, "Measure", "MRR@10"))


def test_weights_order_the_losses_and_can_be_switched_off(project, render):
    add_run(project, "one", "abc")
    add_run(project, "two", "cba")
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id in ("ab" if pair.query_id == "q2" else "a")))
    project.edit_query("q2", weight=8, tags={"band": "head"})
    page = open_view(render("evaluate", project), "Compare runs")
    assert "Weighted difference -0.5333" in shown(page)
    assert table_with(page, "Effect")[["Id", "Effect"]].iloc[0].tolist() == ["q2", -0.4]
    assert table_with(pick(page, "Tag", "band"), "Segment")["Segment"].tolist() == ["head", "(none)"]
    assert "Difference -0.6111" in shown(labelled(page.toggle, "Weight").set_value(False).run())


def decide(page, place, grade):
    [button for button in page.button if button.label == "Decide this label"][place].click().run()
    labelled(page.selectbox, "Grade").set_value(grade)
    return press(page, "Save decision")


def test_a_lead_decides_a_label_in_a_result_list_and_the_query_stays_open(project, render):
    add_run(project, "one", "abcd", depth=2)
    judge_all(project, "ann", lambda pair: 0)
    page = render("evaluate", project)
    first = table_with(page, "Miss")["Id"][0]
    assert "Rank 1 · ✓ 3" in shown(decide(page, 0, 3))
    assert table_with(page, "Miss")["Id"][0] == first
    assert "Rank 1 · ✗ 0" in shown(press(page, "Undo decision"))
    decide(press(page, "Close"), 3, 2)
    assert project.decisions()[["query_id", "doc_id", "label"]].values.tolist() == [[first, "d", 2]]
    press(page, "Have 1 more result of this query judged")
    assert ids(judge_all(project, "ann")) == [(first, "c")]
