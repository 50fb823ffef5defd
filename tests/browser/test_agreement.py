import pytest
from playwright.sync_api import expect

from tests.browser.harness import go, on_screen, settle, wait_until_saved
from tests.helpers import fill

NAME = "**bo** <b>$1$</b>"


@pytest.mark.slow
def test_agreement_keeps_itself_current_and_leaves_a_judge_out(project, server, visit):
    pairs = fill(project, 1, 5)
    for pair, label in zip(pairs, (0, 1, 2, 3), strict=False):
        project.record("ann", *pair, label)
        project.record(NAME, *pair, label)
    page = visit(server.link())
    go(page, "Agreement")
    alpha = page.get_by_test_id("stMetric").filter(has_text="Krippendorff")
    expect(alpha).to_contain_text("1.00")

    project.record("ann", *pairs[4], 0)
    project.record(NAME, *pairs[4], 3)
    expect(alpha).to_contain_text(f"{project.alpha().alpha:.2f}", timeout=90_000)
    page.get_by_role("radio", name="Grades").click()
    expect(page.get_by_text(f"{NAME}: ✓ 3 Answers fully").first).to_be_visible()
    page.get_by_role("radio", name="Judges").click()
    expect(page.get_by_test_id("stVegaLiteChart").filter(has_text=NAME)).to_have_count(2)
    page.get_by_role("radio", name="Summary").click()

    settle(page)
    page.get_by_role("combobox", name="Leave a judge out").press_sequentially("bo")
    page.get_by_role("option", name=NAME).click()
    page.get_by_role("button", name="Leave out").click()
    expect(page.get_by_text("no pair has two judges")).to_be_visible()
    assert project.agreement().left_out == [NAME]


def test_a_dispute_is_decided_by_one_key_and_kept_in_a_snapshot(project, server, visit):
    pair = fill(project, 1, 1)[0]
    project.record("ann", *pair, 0, note="![](x.png)")
    project.record(NAME, *pair, 3)
    page = visit(server.link())
    go(page, "Review")
    expect(page.get_by_text("![](x.png)")).to_be_visible()
    assert on_screen(page) == pair
    page.keyboard.press("2")
    expect(page.get_by_text("Nothing is left to review")).to_be_visible()
    wait_until_saved(page)

    page.get_by_text("Snapshots").click()
    page.get_by_role("textbox", name="Name").fill(NAME)
    page.get_by_role("button", name="Take snapshot").click()
    expect(page.get_by_text(f'Snapshot "{NAME}" is taken.')).to_be_visible()
    assert set(project.trace(snapshot=NAME)["relevance"]) == {2}
