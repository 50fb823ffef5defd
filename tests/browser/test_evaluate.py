import pytest
from playwright.sync_api import expect

from tests.browser.harness import choose, go, settle
from tests.browser.image_host import image_host
from tests.helpers import fill, judge_all
from tests.runs import add_run
from tests.series import add_night, alike, grade

NAME = "**new** <b>$1$</b>"


def test_a_lead_reads_a_score_compares_two_runs_and_takes_the_table(project, server, visit):
    add_run(project, "old", "abc")
    add_run(project, NAME, "bde")
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id == ("a" if pair.query_id == "q1" else "b")))
    page = visit(server.link())
    go(page, "Evaluate")
    expect(page.get_by_role("row", name=f"{NAME} 0.67")).to_be_visible()

    page.get_by_text("Compare runs").click()
    expect(page.get_by_text(f"No significant difference between {NAME} and old")).to_be_visible()
    settle(page)
    page.get_by_role("region", name="Queries").get_by_role("link").first.click()
    expect(page.get_by_role("heading", name="q1")).to_be_visible()  # The query that lost the most.
    expect(page.get_by_text("✓ 3 Answers fully").first).to_have_css("background-color", "rgb(27, 117, 63)")
    expect(page.get_by_text("passage d")).to_be_visible()
    page.go_back()
    page.get_by_text("All runs against the baseline").click()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="LaTeX").click()
    assert "2/0/1" in download.value.path().read_text()


@pytest.mark.slow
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
    expect(page.get_by_text("We cannot tell yet which run is best on MRR@10")).to_be_visible()
    expect(page.get_by_role("row", name="new 0.00 to 1.00")).to_be_visible()
    page.get_by_text("More measures, and downloads").click()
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
        page.get_by_role("button", name=f"Put {count} pairs first in the queue").click()
        expect(page.get_by_text("Put 7 pairs first in the queue.")).to_be_visible()
        settle(page)
    assert {pair.doc_id[-2:] for pair in project.next_pairs("bob", 7)} == {"d1"}

    judge_all(project, "bob", lambda pair: 3)
    page.reload()
    expect(page.get_by_text("new is better than old on MRR@10 (+0.88")).to_be_visible()


def test_the_address_holds_the_view_through_a_reload_back_a_shared_link_and_a_new_name(
    workspace, project, server, visit
):
    add_run(project, "one", "abc")
    add_run(project, NAME, "cab")
    judge_all(project, "ann", lambda pair: 3 * (pair.doc_id == "abc"[int(pair.query_id[1])]))
    page = visit(server.link())
    go(page, "Evaluate")
    page.get_by_role("link", name="one", exact=True).click()
    choose(page, "Measure", "P@10")
    project.record("ann", "q2", "a", 3)  # That changes the order of the queries on screen.
    page.get_by_role("link", name="q1").click()
    query = page.get_by_role("heading", name="q1")
    expect(query).to_be_visible()
    address = page.url

    project.configure(name="renamed & more")
    workspace.create_project("newer")
    other = visit(server.link())
    other.goto(address)
    expect(other.get_by_role("heading", name="q1")).to_be_visible()
    page.reload()
    expect(query).to_be_visible()
    for shown in ("P@10", "MRR@10"):
        settle(page)
        page.go_back()
        expect(page.get_by_test_id("stMetric").first).to_contain_text(shown)
    for heading in ("Queries", "Overview"):
        settle(page)
        page.go_back()
        expect(page.get_by_test_id("stMetric")).to_have_count(0)
        # Counting waits until the view that was left, with the same heading, has gone.
        expect(page.get_by_role("heading", name=heading, exact=True)).to_have_count(1)
    expect(page.get_by_test_id("stMain").get_by_text("renamed & more")).to_be_visible()

    stranger = visit(workspace.project("newer").invite("lee", "lead", server.url))
    stranger.goto(address)
    expect(stranger.get_by_text("a project that you are not part of")).to_be_visible()


@pytest.mark.slow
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
        page.get_by_role("link", name="phone").click()
        expect(page.get_by_text(name).first).to_have_attribute("dir", "rtl")
        for doc in "ab":  # The second lies below the pool.
            page.get_by_role("button", name="Decide this label").nth(-1 if doc == "b" else 0).click()
            expect(page.locator(f'img[src$="/{doc}.jpg"]')).to_have_js_property("naturalWidth", 800)
            settle(page)
            expect(page.get_by_text("price: €20")).to_be_visible()
    assert not any("Referer" in headers for _, headers in host.requests)


@pytest.mark.slow
def test_a_red_verdict_opens_on_the_same_runs_and_the_report_has_the_pages_measure(project, server, visit):
    for day, docs in enumerate(("abc", "cba", "bac"), 1):
        add_night(project, day, alike(docs))
        project.pin_baseline("site", "site-1")
        judge_all(project, "ann", grade)
    page = visit(server.link())
    verdict = page.get_by_text("site-3 is worse than site-1")
    expect(verdict).to_be_visible()
    page.get_by_role("link", name="See what changed").click()
    expect(page.get_by_role("combobox", name="Baseline")).to_have_value("site-1")
    expect(verdict).to_be_visible()

    choose(page, "Measure", "P@10")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    report = download.value.path().read_text()
    assert "P@10" in report and "nDCG@10" not in report

    judge = visit(project.invite("bo", url=server.url))
    judge.goto(page.url)
    expect(judge.get_by_text("That link is to the page Evaluate, which a judge cannot open.")).to_be_visible()
