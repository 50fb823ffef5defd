"""A whole query as one list or grid, at the desk."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import PAIR, label, on_screen, press, stored, wait_until_saved
from tests.browser.image_host import image_host
from tests.helpers import fill

pytestmark = pytest.mark.desk(slow_elsewhere=True)

ITEM = '[data-testid="item"]'
# The passages whose text is inside the list's box, but for so many pixels. It asks the desk nothing.
IN_VIEW = """(slack) => {
  const list = document.querySelector(".desk-items").getBoundingClientRect();
  const isInside = ({ top, bottom }) => top + slack >= list.top && bottom - slack <= list.bottom;
  return [...document.querySelectorAll('[data-testid="item"]')]
    .filter((item) => isInside(item.querySelector(".desk-card").getBoundingClientRect()))
    .map((item) => item.dataset.docId);
}"""


def open_list(page, count):
    """The passages' ids, in the list's order."""
    page.wait_for_selector(PAIR)
    page.keyboard.press("l")
    return listed(page, count)


def listed(page, count):
    expect(page.locator(ITEM)).to_have_count(count)
    page.wait_for_timeout(250)  # A glance.
    return page.locator(ITEM).evaluate_all("items => items.map((item) => item.dataset.docId)")


def grades(page, project):
    wait_until_saved(page)
    return {doc: grade for (_, doc), grade in stored(project, "ann").items()}


def groups(page):
    return expect(page.locator(".desk-group"))


def item(page, doc):
    return page.locator(f'{ITEM}[data-doc-id="{doc}"]')


@pytest.mark.desk
def test_twenty_results_take_a_handful_of_keys_and_are_then_checked_by_grade(project, server, visit):
    fill(project, 2, 20)
    for name in ("bo", "cy"):  # With them about, a fair share is less than a query.
        project.invite(name)
    project.next_pairs("bo", 1)
    page = visit(project.invite("ann"))
    docs = open_list(page, 20)
    press(page, "3", "ArrowRight", "2", "r", "0")
    given = dict.fromkeys(docs, 0) | {docs[0]: 3, docs[2]: 2}
    assert grades(page, project) == given
    groups(page).to_have_text(["3 · Answers fully (1)", "2 · Answers in part (1)", "0 · Irrelevant (18)"])

    press(page, "u")
    assert grades(page, project) == {docs[0]: 3, docs[2]: 2}
    press(page, "r", "0", "1")  # The last key has no pair to go to.
    assert grades(page, project) == given

    press(page, "ArrowRight", "2")
    item(page, docs[5]).get_by_role("button", name="1 · Related").click()
    groups(page).to_have_text(["2 · Answers in part (2)", "1 · Related (1)", "0 · Irrelevant (17)"])
    assert grades(page, project) == given | {docs[0]: 2, docs[5]: 1}
    press(page, "u")
    groups(page).to_have_text(["2 · Answers in part (2)", "0 · Irrelevant (18)"])
    assert grades(page, project) == given | {docs[0]: 2}

    press(page, "Enter")
    expect(page.get_by_text("New query", exact=True)).to_be_visible()
    assert not set(listed(page, 19)) & set(docs)


def test_a_lists_time_is_shared_among_its_labels_and_is_not_held_against_the_judge(project, server, visit):
    project.configure(judges_per_pair=2)
    for number, pair in enumerate(fill(project, 1, 4)):
        project.record("bo", *pair, number, seconds=9)
    page = visit(project.invite("ann"))
    open_list(page, 4)
    page.evaluate(
        "() => { const now = performance.now.bind(performance); performance.now = () => now() + 48_000; }"
    )
    press(page, "3", "r", "0")
    assert len(grades(page, project)) == 4
    assert 12 <= project.team().set_index("judge").seconds["ann"] < 20
    assert {each.judge: each.seconds for each in project.agreement().judges} == {"ann": None, "bo": 9}


def test_the_rest_are_only_pairs_that_have_been_on_screen_also_offline(project, server, visit):
    project.import_data(pairs=[{"query": "q", "doc_id": f"d{n}", "text": "word " * 60} for n in range(60)])
    page = visit(project.invite("ann"))
    docs = open_list(page, 60)
    page.context.set_offline(True)
    top, nearly = page.evaluate(IN_VIEW, 0), page.evaluate(IN_VIEW, 10)
    page.locator(".desk-items").evaluate("list => list.scrollTop = list.scrollHeight")
    listed(page, 60)
    bottom, nearly = page.evaluate(IN_VIEW, 0), nearly + page.evaluate(IN_VIEW, 10)
    assert top and bottom and len(nearly) < 15
    assert on_screen(page)[1] in docs[-len(bottom) - 1 :], "the cursor stays in sight"
    press(page, "r")
    question = page.get_by_test_id("list-status").text_content()
    press(page, "1")
    expect(page.get_by_test_id("status")).to_contain_text("Offline")
    page.context.set_offline(False)
    given = grades(page, project)
    assert set(top + bottom) <= set(given) <= set(nearly)
    assert set(given.values()) == {1}
    assert (
        question == f"Choose the grade for {len(given)} pairs. "
        f"This leaves out {60 - len(given)} that you have not seen yet."
    )
    assert on_screen(page)[1] == next(doc for doc in docs if doc not in given)


def test_a_list_outlasts_a_reload_and_follows_a_second_person(project, server, visit):
    fill(project, 1, 8)
    page = visit(project.invite("ann"))
    ((_, first),) = label(page, 1)
    docs = open_list(page, 7)
    press(page, "n")
    page.keyboard.type("Odd 1")
    press(page, "Enter", "2", "x", "1")
    wait_until_saved(page)
    page.reload()
    assert listed(page, 5) == docs[2:]
    project.decide("q0", docs[-1], 3)
    expect(item(page, docs[-1])).to_contain_text("No longer needed")
    press(page, "r", "1")
    groups(page).to_have_text(
        ["2 · Answers in part (1)", "1 · Related (4)", "0 · Irrelevant (1)", "No grade (2)"]
    )

    item(page, docs[0]).get_by_role("button", name="3 · Answers fully").dblclick()
    assert grades(page, project) == {first: 0, docs[0]: 3} | dict.fromkeys(docs[2:-1], 1)
    assert project.trace("q0", docs[0]).query("status == 'counts'").note.tolist() == ["Odd 1"]
    press(page, "Enter")
    expect(page.get_by_test_id("idle")).to_be_visible()

    press(page, "h")
    page.locator(".desk-row").first.click()
    press(page, "l")
    groups(page).to_have_count(4)
    press(page, "2")
    assert grades(page, project)[docs[0]] == 2


def test_practice_and_evidence_show_their_pair_alone_and_lead_back_to_the_list(project, server, visit):
    project.configure(practice=1, ask_evidence=True)
    gold, *_ = fill(project, 1, 5)
    project.decide(*gold, 0, gold=True)
    page = visit(project.invite("ann"))
    page.wait_for_selector(PAIR)
    press(page, "l", "0")
    expect(page.locator(".desk-feedback")).to_contain_text("Correct")
    press(page, "Enter")
    docs = listed(page, 4)
    press(page, "3")
    expect(page.get_by_test_id("evidence")).to_contain_text("Which words answer the query?")
    press(page, "a", "r", "2")
    expect(page.locator(".desk-last")).to_contain_text("needs evidence")
    assert on_screen(page)[1] == docs[1]
    listed(page, 4)
    press(page, "r", "0")
    groups(page).to_have_text(["3 · Answers fully (1)", "0 · Irrelevant (3)"])
    press(page, "ArrowDown", "2")
    assert grades(page, project) == dict.fromkeys(docs, 0) | {docs[0]: 2}
    (evidence,) = project.trace("q0", docs[0]).query("status == 'counts'").evidence
    assert list(evidence) == [f"passage {docs[0]}"]


def test_first_hit_adds_to_a_list_until_it_is_done_and_then_starts_another(project, server, visit):
    project.configure(order="first-hit")
    project.import_data(
        queries={"q": "desk lamp"},
        passages={doc: f"lamp {doc}" for doc in "abcd"},
        runs={"one": {"q": {"a": 2.0, "b": 1.0}}, "two": {"q": {"c": 2.0, "d": 1.0}}},
    )
    page = visit(project.invite("ann"))
    assert sorted(open_list(page, 2)) == ["a", "c"]
    for doc, name in {"a": "0 · Irrelevant", "b": "3 · Answers fully", "c": "0 · Irrelevant"}.items():
        item(page, doc).get_by_role("button", name=name).click()
    wait_until_saved(page)
    groups(page).to_have_count(2)
    press(page, "Enter")
    assert listed(page, 1) == ["d"]
    press(page, "l", "2")
    expect(page.get_by_test_id("idle")).to_be_visible()
    assert grades(page, project) == {"a": 0, "b": 3, "c": 0, "d": 2}


def test_a_grid_of_products_shows_each_image_and_the_arrows_follow_its_rows(project, server, visit):
    with image_host() as host:
        rows = [
            {"query": "lamp", "sku": f"d{n}", "name": f"Lamp {n}", "thumb": f"{host.url}/{n % 2}.jpg"}
            for n in range(7)
        ]
        project.import_data(pairs=rows)
        project.configure(image_fields="thumb")
        page = visit(project.invite("ann"))
        docs = open_list(page, 7)
        expect(page.locator(f'{ITEM} [data-state="loaded"] img')).to_have_count(7)
    press(page, "ArrowRight", "ArrowDown")
    above, below = (item(page, doc).bounding_box() for doc in (docs[1], on_screen(page)[1]))
    assert below["x"] == above["x"] and below["y"] > above["y"]
    press(page, "s", "r", "2")
    assert len(grades(page, project)) == 6
    groups(page).to_have_text(["2 · Answers in part (6)", "No grade (1)"])


def test_a_list_follows_a_leads_edits_and_no_other_takes_its_place_unasked(project, server, visit):
    project.import_data(
        pairs=[{"query_id": q, "query": q, "text": f"**{q}** {n}"} for q in "ab" for n in "12"]
    )
    page = visit(project.invite("ann"))
    open_list(page, 2)
    query_id, _ = on_screen(page)
    project.edit_query(query_id, description="Only new ones", labels_hold=True)
    project.configure(markdown=True)
    expect(page.locator("[data-part=description]")).to_have_text("Only new ones")
    expect(page.locator(f"{ITEM} strong")).to_have_count(2)

    project.assign("bo", [query_id])
    expect(page.get_by_test_id("list-status")).to_have_text("These pairs no longer need your answer.")
    press(page, "3", "Enter")
    listed(page, 2)
    assert on_screen(page)[0] != query_id
    assert grades(page, project) == {}
