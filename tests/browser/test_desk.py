"""The desk: keys, panels, and text that must stay text."""

import pytest
from playwright.sync_api import expect

from annotation.web import markup
from tests.browser.harness import PAIR, go, on_screen, stored, wait_until_saved
from tests.helpers import fill

pytestmark = pytest.mark.desk(slow_elsewhere=True)

TRICKY = '<script>window.ran=1</script> <img src=x onerror="window.ran=1"> $5 or $6 ![](x.png) **x** :smile:'

# Notes which pair is showing as each key goes down, before the desk sees the key.
WITNESS = """window.witnessed = [];
addEventListener("keydown", (event) => {
  const pair = document.querySelector('[data-testid="pair"]')?.dataset;
  witnessed.push([pair?.queryId, pair?.docId, +event.key]);
}, true);"""
SLOW_LINE = """() => {
  const send = fetch;
  window.fetch = (...request) => send(...request).then((reply) => new Promise((done) => setTimeout(done, 100, reply)));
}"""


@pytest.mark.desk
def test_a_hundred_fast_keys_each_land_on_the_pair_that_was_showing(project, server, visit):
    fill(project, 30, 10)
    page = visit(project.invite("ann"))
    page.add_init_script(WITNESS)
    page.reload()
    page.wait_for_selector(PAIR)
    page.evaluate(SLOW_LINE)
    for number in range(100):
        page.keyboard.press(str(number * 7 % 4))
        page.wait_for_timeout(30)
    wait_until_saved(page)
    witnessed = {(query, doc): grade for query, doc, grade in page.evaluate("witnessed")}
    assert len(witnessed) == 100
    assert stored(project, "ann") == witnessed
    expect(page.locator(".desk-progress")).to_have_text("100 judged · 200 left")


def test_every_key_does_its_one_thing(project, server, visit):
    project.configure(guidelines=TRICKY)
    fill(project, 2, 6)
    page = visit(project.invite("ann"))
    press, first = page.keyboard.press, on_screen(page)
    expect(page.get_by_text("New query", exact=True)).to_be_visible()

    for key, grade in zip(page.locator(".desk-grades kbd").all(), range(4), strict=True):
        assert f'class="{key.get_attribute("class")}"' in markup.grade(project.settings.scale, grade)

    for _ in range(5):  # Held down.
        page.keyboard.down("1")
    page.keyboard.up("1")
    second = on_screen(page)
    expect(page.get_by_text("Same query")).to_be_visible()
    for key in ("7", "Control+2", "r"):
        press(key)
    press("g")
    expect(page.locator(".desk-text")).to_have_text(TRICKY)
    press("2")
    press("g")
    assert on_screen(page) == second

    press("3")
    press("u")
    assert on_screen(page) == second
    press("u")
    assert on_screen(page) == first
    press("n")
    page.keyboard.type("sux 123")
    press("Enter")
    press("2")
    assert on_screen(page) == second
    press("s")
    unclear = on_screen(page)
    press("x")
    press("1")
    wait_until_saved(page)
    assert stored(project, "ann") == {first: 2}
    assert ids_of(project.to_review()) == [unclear]

    upcoming = on_screen(page)
    press("h")
    page.keyboard.type("sux")
    expect(page.locator(".desk-row")).to_have_count(1)
    press("Tab")
    press("Enter")
    assert on_screen(page) == first
    expect(page.get_by_label("Note", exact=True)).to_have_value("sux 123")
    press("0")
    assert on_screen(page) == upcoming
    wait_until_saved(page)
    assert stored(project, "ann") == {first: 0}
    press("u")
    wait_until_saved(page)
    assert stored(project, "ann") == {first: 2}


def ids_of(frame):
    return list(zip(frame.query_id, frame.doc_id, strict=True))


def test_a_phone_shows_any_text_as_typed_and_labels_by_one_tap(project, server, visit):
    passage = f"مرحبا بالعالم reset your Passwords {TRICKY} " + "long " * 2000
    pair = {
        "query": f"how to reset the password {TRICKY}",
        "text": passage.strip(),
        "title": TRICKY,
        "brand": TRICKY,
    }
    project.import_data(pairs=[pair])
    phone = {
        "viewport": {"width": 375, "height": 667},
        "has_touch": True,
        "is_mobile": True,
        "color_scheme": "dark",
    }
    page = visit(project.invite(TRICKY[:40]), **phone)
    for part, text in {
        "h2": pair["query"],
        "h3": TRICKY,
        "dd": TRICKY,
        "[data-part=passage]": pair["text"],
    }.items():
        assert page.locator(f"{PAIR} {part}").text_content() == text
    assert page.locator("[data-part=passage] mark").all_text_contents()[:2] == ["reset", "Passwords"]
    assert page.locator("[data-part=passage]").evaluate("node => getComputedStyle(node).direction") == "ltr"
    assert page.evaluate("window.ran") is None
    assert "New query: how to reset" in page.locator("[aria-live=polite].desk-spoken").text_content()
    for name in ("0 Irrelevant", "3 Answers fully", "History"):
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    page.get_by_role("button", name="3 Answers fully").tap()
    expect(page.get_by_test_id("idle")).to_contain_text("has been judged")
    assert project.judgments().label.tolist() == [3]


def test_practice_shows_the_answer_and_time_away_is_not_time_spent(project, server, visit):
    project.configure(practice=1, highlight=False)
    gold, *_ = fill(project)
    project.decide(*gold, 3, gold=True, note="It says so.")
    page = visit(project.invite("ann"))
    page.clock.install()
    assert on_screen(page) == gold
    assert not page.locator("mark").count()
    page.keyboard.press("1")
    expect(page.locator(".desk-feedback")).to_contain_text("The answer is 3 · Answers fully")
    expect(page.locator(".desk-feedback")).to_contain_text("It says so.")
    page.keyboard.press("2")
    page.keyboard.press("Enter")
    page.clock.fast_forward("04:00")
    page.keyboard.press("2")
    wait_until_saved(page)
    (ann,) = project.team().query("judge == 'ann'").to_dict("records")
    assert (list(stored(project, "ann").values()), ann["seconds"] // 10) == ([2], 6), (
        "four still minutes count as one"
    )

    page.clock.fast_forward("11:00")
    expect(page.get_by_test_id("idle")).to_contain_text("Paused")
    page.keyboard.press("0")
    page.wait_for_selector(PAIR)
    assert len(project.judgments()) == 1, "the key that ends a pause is not a label"


def test_a_lead_reviews_by_one_key_and_keys_do_nothing_on_other_pages(project, server, visit):
    for pair in fill(project, 1, 5)[:2]:
        project.record("ann", *pair, 0, note=TRICKY)
        project.record("bo", *pair, 3)
    page = visit(server.link())
    go(page, "Review")
    first = on_screen(page)
    expect(page.locator(".desk-judgments")).to_contain_text(TRICKY)
    for key in "1u2p3":
        page.keyboard.press(key)
    wait_until_saved(page)
    assert project.qrels().set_index("doc_id").relevance[first[1]] == 2
    assert (project.status().gold, project.status().to_review) == (1, 0)
    go(page, "Judge")
    page.wait_for_selector(PAIR)
    go(page, "Team")
    page.keyboard.press("1")
    go(page, "Judge")
    page.wait_for_selector(PAIR)
    wait_until_saved(page)
    assert stored(project, "lead") == {}


def test_a_desk_stays_quiet_when_another_judge_labels_the_pair_on_its_screen(project, server, visit):
    fill(project, 10, 10)
    page = visit(project.invite("ann"))
    showing, requests = on_screen(page), []
    project.record("bo", *showing, 1)
    page.on("request", lambda request: requests.append(request.url))
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    page.wait_for_timeout(1500)
    assert on_screen(page) == showing
    assert 1 <= sum(url.endswith("/exchange") for url in requests) <= 2
