"""Marking the words that answer."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import PAIR, go, on_screen, press, wait_until_saved

pytestmark = pytest.mark.desk(slow_elsewhere=True)

SENTENCES = [
    "👩‍🔧 Refunds take\nfive days.",
    "Dr. Li's is <b>free</b>!",
    "مرحبا بالعالم؟",
    "𠮷田は五日です。",
    "The end.",
]
TEXT = " ".join(SENTENCES)
MARKED = f"{PAIR} .desk-evidence"

# A point on the first and on the last letter of some words in the passage, in the window.
ENDS = """(passage, words) => {
  const walker = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT), letters = [];
  for (let node; (node = walker.nextNode()); ) for (let at = 0; at < node.length; at++) letters.push([node, at]);
  const start = passage.textContent.indexOf(words);
  return [start, start + words.length - 1].map((place, isLast) => {
    const range = new Range(), [node, at] = letters[place];
    range.setStart(node, at);
    range.setEnd(node, at + 1);
    const box = range.getBoundingClientRect();
    return [box.x + box.width * (isLast ? 0.8 : 0.2), box.y + box.height / 2];
  });
}"""


def add_pairs(project, count, text=TEXT):
    project.import_data(
        pairs=[{"query_id": "q", "query": "refund", "doc_id": f"d{n}", "passage": text} for n in range(count)]
    )


def ends_of(page, words):
    return page.locator("[data-part=passage]").evaluate(ENDS, words)


def drag(page, words):
    start, end = ends_of(page, words)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def marked(page):
    return "".join(page.locator(MARKED).all_text_contents())


def saved(page, project, pair):
    """The last label that is stored for the pair, and its quotes."""
    wait_until_saved(page)
    return tuple(project.trace(*pair).iloc[-1][["label", "evidence"]])


def test_evidence_is_marked_by_mouse_or_keys_and_travels_with_its_label(project, server, visit):
    add_pairs(project, 4)
    page = visit(project.invite("ann"))
    first = on_screen(page)
    page.mouse.click(*ends_of(page, "days")[0])
    assert marked(page) == SENTENCES[0]
    page.mouse.click(*ends_of(page, "Refunds")[0])
    page.mouse.dblclick(*ends_of(page, "free")[0])
    assert (marked(page), page.evaluate("`${getSelection()}`")) == ("", "free")
    drag(page, "he en")
    assert marked(page) == "The end"
    press(page, "Control+c")
    expect(page.locator(MARKED)).to_have_count(0)

    drag(page, "ake\nfive da")
    press(page, "e", "d")
    quotes = ["take\nfive days", SENTENCES[3]]
    page.reload()
    assert (on_screen(page), marked(page)) == (first, "".join(quotes))
    assert page.locator("[data-part=passage]").text_content() == TEXT
    page.route("**/exchange", lambda route: route.abort())
    press(page, "3")
    assert marked(page) == ""
    page.reload()
    page.unroute("**/exchange")
    page.wait_for_selector(PAIR)
    assert saved(page, project, first) == (3, quotes)

    second = on_screen(page)
    press(page, "e", "Shift+B", "c", "2", "u")
    assert (on_screen(page), marked(page)) == (second, " ".join(SENTENCES[1:3]))
    press(page, "Delete", "0", "h")
    page.locator(".desk-row", has_text="“take").click()
    press(page, "e", "ArrowRight", "Enter", "3")
    assert saved(page, project, first) == (3, quotes[1:])
    press(page, "u")
    assert (saved(page, project, first), marked(page)) == ((3, quotes), "".join(quotes))
    expect(page.get_by_test_id("evidence")).to_have_text("2 quotes saved.")

    project.record("bo", *first, 0)
    lead = visit(server.link())
    go(lead, "Review")
    expect(lead.locator(".desk-judgments")).to_contain_text(SENTENCES[3])
    assert "".join(lead.locator(".desk-theirs").all_text_contents()) == "".join(quotes)
    press(lead, "e", "f", "2")
    assert saved(lead, project, first) == (2, ["The end."])


def test_a_project_can_ask_for_evidence_and_a_phone_gives_it_by_a_tap(project, server, visit):
    project.configure(ask_evidence=True)
    text = TEXT + "".join(f" This is filler number {n}." for n in range(99))
    add_pairs(project, 6, text)
    page = visit(
        project.invite("ann"), viewport={"width": 375, "height": 667}, has_touch=True, is_mobile=True
    )
    for keys, expected in [
        (["1"], (1, None)),
        (["3", "3", "u", "2", "b"], (2, [SENTENCES[1]])),
        (["3", "w"], (3, [text])),
        (["3", "0"], (0, None)),
    ]:
        pair = on_screen(page)
        press(page, *keys)
        assert saved(page, project, pair) == expected

    pair, grade = on_screen(page), page.get_by_role("button", name="3 Answers fully")
    grade.tap()
    expect(page.get_by_test_id("evidence")).to_contain_text("Which words")
    for name in ("Whole passage", "History"):
        expect(page.get_by_role("button", name=name)).to_be_in_viewport(ratio=1)
    page.touchscreen.tap(*ends_of(page, "بالعالم")[1])
    page.locator("kbd[data-letter]").first.tap()
    x, y = ends_of(page, "The end")[0]
    finger = page.context.new_cdp_session(page)
    for kind, heights in [("Start", [y]), ("Move", [y - 30]), ("Move", [y - 90]), ("End", [])]:
        points = [{"x": x, "y": height} for height in heights]
        finger.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
        page.wait_for_timeout(150)  # A flick would go on scrolling, and swallow the next tap.
    expect(page.locator("[data-part=scroller]")).not_to_have_js_property("scrollTop", 0)
    grade.tap()
    assert saved(page, project, pair) == (3, [SENTENCES[0], SENTENCES[2]])


def test_more_evidence_than_one_request_can_hold_is_all_saved(project, server, visit):
    text = "𠮷" * 19_000
    add_pairs(project, 1, text)
    page = visit(project.invite("ann"))
    pair = on_screen(page)
    page.evaluate(
        """([query_id, doc_id, text]) => {
          const desk = Object.values(annotationDesks)[0];
          for (let count = 0; count < 60; count++)
            desk.send({ key: "", query_id, doc_id }, { kind: "label", label: 3, evidence: [[0, text]] }, 0);
          desk.renderStatus();
          desk.connection.sync();
        }""",
        [*pair, text],
    )
    assert (saved(page, project, pair), len(project.trace())) == ((3, [text]), 60)


@pytest.mark.slow
def test_what_was_read_is_dimmed_and_each_label_is_shown_with_its_own_text(project, server, visit):
    read = "🙂 Parcels are sent on the day after they are ordered."
    texts = {"c12": f"Hello. {read} A refund takes", "c12@week2": f"{read} A refund takes five days."}
    pair = {"query_id": "q", "query": "refund", "doc_id": "c12"}
    project.import_data(pairs=[pair | {"passage": texts["c12"]}])
    project.record("lead", "q", "c12", 0)
    project.import_data(pairs=[pair | {"passage": texts["c12@week2"]}], corpus="week2")
    page = visit(server.link())
    go(page, "Judge")
    assert on_screen(page) == ("q", "c12@week2")
    assert page.locator(".desk-read").all_text_contents() == [read], "the answer's sentence stays whole"
    expect(page.get_by_text("small grey text")).to_be_visible()

    press(page, "e", "b", "3", "h")
    page.locator(".desk-row", has_text="0 · Irrelevant").click()
    assert (on_screen(page)[1], page.locator("[data-part=passage]").text_content()) == ("c12", texts["c12"])
    expect(page.get_by_text("small grey text")).to_be_hidden()
    assert saved(page, project, ("q", "c12@week2")) == (3, ["A refund takes five days."])
    for doc_id, text in texts.items():
        page.goto(f"{server.url}/review?view=trace&query=q&passage={doc_id}")
        expect(page.get_by_text(text, exact=True)).to_be_visible()
