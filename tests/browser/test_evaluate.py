from playwright.sync_api import expect

from tests.browser.harness import go, settle
from tests.browser.image_host import image_host
from tests.helpers import fill, judge_all
from tests.runs import add_run

NAME = "**new** <b>$1$</b>"


def test_a_lead_reads_a_score_compares_two_runs_and_takes_the_table(project, server, visit):
    add_run(project, "old", "abc")
    add_run(project, NAME, "bde")
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id == ("a" if pair.query_id == "q1" else "b")))
    page = visit(server.link())
    go(page, "Evaluate")
    expect(page.get_by_test_id("stMetric").filter(has_text="MRR@10")).to_contain_text("0.6667")

    page.get_by_text("Compare runs").click()
    expect(page.get_by_text(f"No significant difference between {NAME} and old")).to_be_visible()
    settle(page)
    expect(page.get_by_role("heading", name="q1")).to_be_visible()  # The query that lost the most.
    expect(page.get_by_text("Rank 1 · ✓ 3 Answers fully · a")).to_be_visible()
    expect(page.get_by_text("passage d")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="LaTeX").click()
    assert "2/0/1" in download.value.path().read_text()


def test_between_importing_a_run_and_judging_it_nothing_is_ranked_and_no_click_is_lost(
    project, server, visit
):
    fill(project, 8, 2)

    def ranking(doc):
        return {f"q{n}": [f"q{n}-d{doc}"] for n in range(8)}

    project.import_data(runs={"old": ranking(0)})
    for n in range(8):
        project.record("ann", f"q{n}", f"q{n}-d0", 3 * (n == 0))
    project.import_data(runs={"new": ranking(1)})
    page = visit(server.link())
    go(page, "Evaluate")
    page.get_by_role("combobox", name="Run").first.click()
    page.get_by_role("option", name="new").click()
    expect(page.get_by_test_id("stMetric").filter(has_text="MRR@10")).to_contain_text("0.00–1.00")
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=True).click()
    assert "new,MRR@10,," in download.value.path().read_text()

    page.get_by_text("Compare runs").click()
    expect(page.get_by_text("Undecided between new and old")).to_contain_text("Judge 8 pairs next.")
    settle(page)
    project.record(
        "bob", "q0", "q0-d1", 3
    )  # A second person is at work, so the button's count is out of date.
    for count in (8, 7):
        page.get_by_role("button", name=f"Have {count} pairs judged first").click()
        expect(page.get_by_text("Put 7 pairs first in the queue.")).to_be_visible()
        settle(page)
    assert {pair.doc_id[-2:] for pair in project.next_pairs("bob", 7)} == {"d1"}

    judge_all(project, "bob", lambda pair: 3)
    page.reload()
    page.get_by_text("Compare runs").click()
    expect(page.get_by_text("new is better than old on MRR@10 (+0.8750")).to_be_visible()


def test_a_ticked_query_stays_open_while_labels_change_the_order(project, server, visit):
    add_run(project, "one", "abc")
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id == "abc"[int(pair.query_id[1])]))
    page = visit(server.link())
    go(page, "Evaluate")
    expect(page.get_by_role("heading", name="q2")).to_be_visible()
    settle(page)
    project.record("ann", "q2", "a", 3)  # On the screen q1 is still second. It is now the lowest.
    table = page.get_by_test_id("stDataFrame").last
    table.scroll_into_view_if_needed()
    table.click(position={"x": 16, "y": 35 * 2 + 18})
    expect(page.get_by_role("heading", name="q1")).to_be_visible()


def test_a_lead_sees_a_product_as_its_judges_would_before_deciding_it(project, server, visit):
    name = "iPhone 15 هو هاتف ذكي"
    with image_host() as host:
        rows = [
            {"doc_id": doc, "text": name, "price": "€20", "thumb": f"{host.url}/{doc}.jpg"} for doc in "ab"
        ]
        project.import_data(queries={"q": "phone"}, passages=rows, runs={"one": {"q": ["a", "b"]}}, depth=1)
        project.configure(image_fields="thumb")
        project.record("ann", "q", "a", 0)
        page = visit(server.link())
        go(page, "Evaluate")
        expect(page.get_by_text(name).first).to_have_attribute("dir", "rtl")
        for doc in "ab":  # The second lies below the pool.
            page.get_by_role("button", name="Decide this label").nth(-1 if doc == "b" else 0).click()
            expect(page.locator(f'img[src$="/{doc}.jpg"]')).to_have_js_property("naturalWidth", 800)
            settle(page)
            expect(page.get_by_text("price: €20")).to_be_visible()
    assert not any("Referer" in headers for _, headers in host.requests)
