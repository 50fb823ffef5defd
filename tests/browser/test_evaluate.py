from playwright.sync_api import expect

from tests.browser.harness import go, settle
from tests.helpers import judge_all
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
    expect(page.get_by_role("heading", name="q1")).to_be_visible()  # The query that lost the most.
    expect(page.get_by_text("Rank 1 · ✓ 3 Answers fully · a")).to_be_visible()
    expect(page.get_by_text("passage d")).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="LaTeX").click()
    assert "2/0/1" in download.value.path().read_text()
