"""Small screens, slips of the hand and a browser's own habits, at the desk."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import PAIR, go, label, on_screen, settle, stored, wait_until_saved
from tests.endpoint import eventually
from tests.helpers import fill

pytestmark = pytest.mark.desk(slow_elsewhere=True)

PHONE = {"viewport": {"width": 375, "height": 667}, "has_touch": True}
# Whether the browser would ask before it leaves the page.
WARNS = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"


def part(page, name):
    return page.locator(f"[data-part={name}]")


def box(page, name):
    page.wait_for_timeout(200)  # The desk fits itself to the window in the next frames.
    return part(page, name).evaluate("node => node.getBoundingClientRect().toJSON()")


def test_on_a_phone_each_query_starts_at_its_top_and_a_double_tap_labels_once(project, server, visit):
    texts = {"narrative": "Say what counts. " * 100, "passage": "Short."}
    project.import_data(
        pairs=[{"query": f"query {q}", "doc_id": f"d{d}", **texts} for q in "ab" for d in range(2)]
    )
    page = visit(project.invite("ann"), **PHONE)
    first, card = on_screen(page), part(page, "queryCard")
    card.evaluate("node => node.scrollTop = 200")
    page.get_by_role("button", name="3 Answers fully").dblclick()
    wait_until_saved(page)
    assert stored(project, "ann") == {first: 3}
    expect(page.get_by_text("Last: 3 · Answers fully")).to_be_in_viewport(ratio=1)
    assert card.evaluate("node => node.scrollTop") == 200, "within a query, the judge keeps their place"
    page.wait_for_timeout(450)
    page.get_by_role("button", name="0 Irrelevant").click()
    assert on_screen(page)[0] != first[0]
    assert card.evaluate("node => node.scrollTop") == 0


@pytest.mark.slow
def test_the_passage_has_room_on_a_small_screen_and_the_grades_are_near_it_on_a_tall_one(
    project, server, visit
):
    project.import_data(pairs=[{"query": "refund time", "passage": "word " * 500}])
    project.import_data(pairs=[{"query": "desk lamp", "passage": "Short."}])
    page = visit(project.invite("ann"), **PHONE)
    page.wait_for_selector(PAIR)
    for width, height in [(844, 390), (375, 553)]:
        page.set_viewport_size({"width": width, "height": height})
        assert box(page, "scroller")["height"] >= 150, (width, height)
        for name in ("0 Irrelevant", "3 Answers fully", "History"):
            expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    page.keyboard.press("0")
    for width, height in [(1200, 1600), (412, 915)]:
        page.set_viewport_size({"width": width, "height": height})
        assert box(page, "grades")["top"] - box(page, "passage")["bottom"] < 220, (width, height)


@pytest.mark.slow
def test_a_phone_on_its_side_has_no_sidebar_and_a_long_query_card_says_that_it_goes_on(
    project, server, visit
):
    project.import_data(pairs=[{"query_id": "q", "query": "refund time", "passage": "Five days."}])
    project.edit_query("q", description="word " * 300, labels_hold=True)
    page = visit(project.invite("ann", role="lead"), viewport={"width": 844, "height": 390})
    page.goto(f"{server.url}/judge")
    page.wait_for_selector(PAIR)
    eventually(lambda: box(page, "scroller")["width"] > 500)
    card = page.locator("[data-part=queryCard]")
    expect(card).to_have_attribute("data-goes-on", "")
    card.evaluate("node => node.scrollTop = node.scrollHeight")
    expect(page.locator("[data-goes-on]")).to_have_count(0)


@pytest.mark.slow
def test_review_on_a_small_phone_has_room_for_the_passage_and_the_judges_answers(project, server, visit):
    project.configure(judges_per_pair=2)
    project.import_data(
        pairs=[{"query_id": "q", "query": "refund time", "doc_id": "d", "text": "word " * 300}]
    )
    for judge, grade in {"ann": 0, "bo": 3}.items():
        project.record(judge, "q", "d", grade)
    page = visit(server.link(), viewport={"width": 375, "height": 553})
    page.goto(f"{server.url}/review")
    page.wait_for_selector(PAIR)
    page.wait_for_function("() => document.querySelector('.desk').style.minHeight")
    assert box(page, "scroller")["height"] >= 150
    assert box(page, "judgments")["bottom"] <= box(page, "grades")["top"]


def test_an_input_methods_enter_and_redo_and_going_back_do_nothing_else(project, server, visit):
    fill(project, 1, 6)
    page = visit(server.link())
    go(page, "Judge")
    press, given = page.keyboard.press, label(page, 2)
    press("Control+z")
    given.popitem()
    press("Control+Shift+Z")
    press("n")
    note = page.get_by_label("Note", exact=True)
    note.evaluate(
        """node => node.dispatchEvent(Object.defineProperty(
             new KeyboardEvent("keydown", { key: "Enter", bubbles: true, cancelable: true }),
             "keyCode", { value: 229 }))"""
    )
    page.keyboard.type("3 us")
    expect(note).to_have_value("3 us")
    press("Enter")

    press("g")
    page.go_back()
    expect(page.locator(PAIR)).to_have_count(0)
    page.go_forward()
    settle(page)
    given |= label(page, 1)
    wait_until_saved(page)
    assert len(given) == 2
    assert stored(project, "lead") == given


def test_offline_the_desk_warns_before_leaving_and_says_when_its_pairs_run_out(project, server, visit):
    fill(project, 1, 2)
    page = visit(project.invite("ann"))
    page.wait_for_selector(PAIR)
    assert not page.evaluate(WARNS)
    page.context.set_offline(True)
    label(page, 1)
    expect(part(page, "trouble")).to_contain_text("You can continue")
    assert page.evaluate(WARNS)
    label(page, 1)
    expect(page.get_by_test_id("idle")).to_contain_text("No pairs are left in this browser")
    expect(part(page, "trouble")).not_to_contain_text("You can continue")
    page.context.set_offline(False)
    wait_until_saved(page)
    assert not page.evaluate(WARNS)


def test_a_judge_who_is_left_out_or_removed_is_shown_no_pair(project, server, visit):
    fill(project)
    page = visit(project.invite("ann"))
    label(page, 1)
    project.leave_out("ann")
    expect(page.get_by_test_id("idle")).to_contain_text("paused your judging")
    project.leave_out("ann", False)
    page.wait_for_selector(PAIR)
    project.remove_judge("ann")
    expect(page.get_by_test_id("idle")).to_contain_text("You are signed out")
    for key in "u2":
        page.keyboard.press(key)
    expect(page.locator(PAIR)).to_have_count(0)
    expect(page.get_by_test_id("status")).to_have_text("Signed out · 0 waiting")


@pytest.mark.slow
def test_in_review_p_makes_the_last_decision_gold_and_x_is_called_left_out(project, server, visit):
    for pair in fill(project, 1, 3):
        project.record("ann", *pair, 0)
        project.record("bo", *pair, 3)
    page = visit(server.link())
    go(page, "Review")
    press, last = page.keyboard.press, part(page, "last")

    def decided():
        wait_until_saved(page)
        return project.decisions().set_index("doc_id").kind.to_dict()

    _, first = on_screen(page)
    press("p")
    expect(last).to_contain_text("Choose a grade first")
    press("2")
    _, second = on_screen(page)
    for key in "ppp":
        press(key)
    expect(last).to_have_text("Last: 2 · Answers in part (gold)")
    assert on_screen(page)[1] == second
    press("1")
    _, third = on_screen(page)
    press("x")
    press("1")
    expect(last).to_have_text("Last: Left out")
    press("p")
    assert decided() == {first: "gold", second: "review", third: "cannot"}

    press("h")
    expect(page.locator(".desk-row b")).to_have_text(
        ["Left out", "1 · Related", "2 · Answers in part (gold)"]
    )
    page.locator(".desk-row").nth(1).click()
    press("p")
    assert decided()[second] == "gold"
    press("u")
    assert decided()[second] == "review"
