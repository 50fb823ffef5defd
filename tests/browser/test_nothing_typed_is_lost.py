"""Notes, second devices, second leads and closed projects, at the desk."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import PAIR, go, label, on_screen, settle, sign_in, stored, wait_until_saved
from tests.helpers import fill

pytestmark = pytest.mark.desk(slow_elsewhere=True)


def note(page):
    return expect(page.get_by_label("Note", exact=True))


def type_note(page, text):
    page.keyboard.press("n")
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def dispute(project, count):
    for pair in fill(project, 1, count):
        project.record("ann", *pair, 0)
        project.record("bo", *pair, 3)


def test_a_typed_note_outlasts_undo_history_skip_and_a_reload(project, server, visit):
    fill(project, 1, 3)
    page = visit(project.invite("ann"))
    press = page.keyboard.press
    label(page, 1)
    second = on_screen(page)
    type_note(page, "Half a thought")
    press("u")
    note(page).to_be_hidden()
    press("1")
    note(page).to_have_value("Half a thought")
    press("h")
    page.locator(".desk-row").click()
    press("Escape")
    note(page).to_have_value("Half a thought")
    page.reload()
    note(page).to_have_value("Half a thought")
    press("s")
    note(page).to_be_hidden()
    press("0")
    note(page).to_have_value("Half a thought")
    press("2")
    wait_until_saved(page)
    assert project.trace(*second).query("status == 'counts'").note.tolist() == ["Half a thought"]


def test_a_laptop_replaces_the_phones_answer_only_once_it_has_shown_it(project, server, visit):
    fill(project)
    laptop, phone = visit(project.invite("ann")), visit(project.invite("ann"))
    pair = on_screen(laptop)
    assert on_screen(phone) == pair
    type_note(phone, "From the phone")
    phone.keyboard.press("3")
    wait_until_saved(phone)
    laptop.keyboard.press("0")
    expect(laptop.get_by_test_id("refused")).to_contain_text("From the phone")
    assert stored(project, "ann") == {pair: 3}
    laptop.get_by_role("button", name="Replace it").click()
    wait_until_saved(laptop)
    phone.keyboard.press("u")
    phone.get_by_role("button", name="Keep that").click()
    wait_until_saved(phone)
    assert stored(project, "ann") == {pair: 0}


def test_answers_left_in_another_project_are_sent_and_until_then_nothing_is_saved(
    workspace, project, server, visit
):
    other = workspace.create_project("other")
    for each in (project, other):
        fill(each)
    page = visit(project.invite("ann"))
    page.wait_for_selector(PAIR)
    unreachable = f"**/api/projects/{project.key}/**"
    page.context.route(unreachable, lambda route: route.abort())
    given = label(page, 3)
    sign_in(page, other.invite("ann"))
    expect(page.get_by_test_id("status")).to_have_text("Offline · 3 waiting")
    expect(page.get_by_role("alert").filter(has_text="In study:")).to_be_visible()
    page.context.unroute(unreachable)
    wait_until_saved(page)
    assert (stored(project, "ann"), stored(other, "ann")) == (given, {})


def test_two_leads_review_different_pairs_and_overwrite_nothing_unseen(project, server, visit):
    dispute(project, 6)
    lee, max_ = (visit(project.invite(name, "lead")) for name in ("lee", "max"))
    for page in (lee, max_):
        go(page, "Review")
        page.wait_for_selector(PAIR)
    first = on_screen(lee)
    assert on_screen(max_) != first
    lee.keyboard.press("1")
    wait_until_saved(lee)
    project.decide(*first, 3, gold=True, by="max")
    for key in "u0":
        lee.keyboard.press(key)
    expect(lee.get_by_test_id("status")).to_have_text("2 not saved")
    expect(lee.get_by_test_id("refused")).to_contain_text('max has decided "3 Answers fully" as gold')
    assert project.decision(*first).kind == "gold"


def test_the_form_keeps_what_was_typed_when_another_lead_was_quicker(project, server, visit):
    dispute(project, 1)
    page = visit(server.link())
    go(page, "Review")
    page.get_by_role("radio", name="Trace").click()
    page.get_by_role("link", name="passage q0-d0").click()
    page.get_by_label("Why").fill("My reason")
    project.decide("q0", "q0-d0", 2, gold=True, by="max")
    page.get_by_role("button", name="Save decision").click()
    expect(page.get_by_text("Meanwhile max has decided")).to_be_visible()
    assert project.decision("q0", "q0-d0").judge == "max"
    settle(page)
    page.get_by_role("button", name="Save decision").click()
    expect(page.get_by_text("The decision is saved.")).to_be_visible()
    assert project.decision("q0", "q0-d0").note == "My reason"


def test_answers_on_their_way_to_a_closed_project_wait_for_its_lead(project, server, visit):
    fill(project)
    page = visit(project.invite("ann"))
    page.wait_for_selector(PAIR)
    page.context.set_offline(True)
    given = label(page, 2)
    project.configure(archived=True)
    page.context.set_offline(False)
    expect(page.get_by_test_id("idle")).to_contain_text("2 answers")
    page.keyboard.press("u")
    assert stored(project, "ann") == {}
    lead = visit(server.link())
    go(lead, "Review")
    lead.get_by_role("radio", name="Kept aside").click()
    lead.get_by_role("button", name="Accept these").click()
    expect(lead.get_by_text("Accepted 2 answers.")).to_be_visible()
    assert stored(project, "ann") == given
