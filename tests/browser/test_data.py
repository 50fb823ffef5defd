import pytest
from playwright.sync_api import expect

from tests.browser.harness import go, settle

MARKUP = "<b>plum</b> **x** $5 or $6 ![](http://pixel.test/a.png)"


@pytest.mark.slow
def test_a_lead_uploads_texts_makes_a_run_and_adds_a_passage_that_it_missed(project, server, visit, tmp_path):
    (tmp_path / "queries.csv").write_text("id;query\nq1;red apple\n", encoding="utf-16")
    (tmp_path / "passages.csv").write_text(f"id,text\na,Red apple pie\nb,{MARKUP}\n")
    page = visit(server.link())
    go(page, "Data")
    page.locator("input[type=file]").set_input_files([tmp_path / "queries.csv", tmp_path / "passages.csv"])
    expect(page.get_by_text("Would add 1 query and 2 passages.")).to_be_visible()
    page.get_by_text("Columns of the passages").click()
    expect(page.get_by_text(MARKUP)).to_be_visible()
    for view in ("Queries", "Import"):
        page.get_by_role("radio", name=view, exact=True).click()
        settle(page)
        expect(page.get_by_text("Would add")).to_be_visible(visible=view == "Import")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("Added 1 query and 2 passages.")).to_be_visible()

    page.get_by_role("button", name="Make a BM25 run").filter(visible=True).click()
    expect(page.get_by_text("Added 1 run and 1 pair.")).to_be_visible()

    settle(page)
    page.get_by_role("radio", name="Find a passage").click()
    page.get_by_label("Search for").fill("plum")
    page.keyboard.press("Enter")
    expect(page.get_by_text(MARKUP)).to_be_visible()
    page.get_by_role("button", name="Add to the pool").click()
    expect(page.get_by_text("The pool has 2 pairs")).to_be_visible()
    assert project.next_pairs("ann", 1)[0].passage == MARKUP

    page.get_by_role("radio", name="Past imports").click()
    expect(page.get_by_text("BM25 (run)")).to_be_visible()
    settle(page)
    page.get_by_role("button", name="Undo").first.click()
    page.get_by_role("button", name="Undo import 2").click()
    expect(page.get_by_text("Undid import 2. Removed 1 run and 1 pair.")).to_be_visible()
    expect(page.get_by_text("Undone by lead")).to_be_visible()
