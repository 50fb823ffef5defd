"""axe-core's rules (WCAG 2.2 AA and its best practices) on every page and view, light and dark."""

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

from annotation.demo import ensure_demo
from tests.browser.harness import go, on_screen, settle, wait_until_saved
from tests.browser.image_host import image_host
from tests.helpers import judge_all
from tests.series import add_night, alike, grade
from tests.studies import Study

# What Streamlit's own markup causes, and no option or style reaches. By rule, the elements that are excused.
STREAMLITS_FAULTS = {
    # The sidebar's list of pages has a <div> around each group of items. Its links are still read and reached.
    "list": "[data-testid=stSidebarNavItems]",
    "listitem": "[data-testid=stSidebarNavItems] li",
    # The area for dropping files has a label and also role="presentation". Its button does the same work.
    "presentation-role-conflict": "[data-testid=stFileUploaderDropzone]",
}

FAULTS = """async ([options, excused]) => {
  for (const animation of document.getAnimations()) if (animation instanceof CSSTransition) animation.finish();
  const { violations } = await axe.run({ ...options, resultTypes: ["violations"], elementRef: true });
  return violations.flatMap(({ id, nodes }) =>
    nodes
      .filter(({ element }) => !(excused[id] && element.matches(excused[id])))
      .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
  );
}"""
IS_DARK = "getComputedStyle(document.querySelector('h1, .desk')).color.match(/\\d+/)[0] > 128"
OPEN_FOLDS = "document.querySelectorAll('details:not([open]) > summary').forEach((fold) => fold.click())"
# The two themes have the same markup, so the dark one needs only the rules on colour.
RULES = {
    "light": {"rules": {"target-size": {"enabled": True}}},
    "dark": {"runOnly": ["color-contrast", "link-in-text-block"]},
}


@pytest.fixture
def check():
    """Checks what a page shows now. The test fails at its end, with the faults of all pages."""
    faults = []

    def run(page, name):
        if not page.evaluate("'axe' in window"):
            page.evaluate(AXE_SCRIPT)
        # Begins with the theme that is on, since each change draws the page anew.
        for theme in ["dark", "light"] if page.evaluate(IS_DARK) else ["light", "dark"]:
            page.emulate_media(color_scheme=theme)
            page.wait_for_function(f"({IS_DARK}) === {str(theme == 'dark').lower()}")
            if page.get_by_test_id("stApp").count():
                settle(page)
            found = page.evaluate(FAULTS, [RULES[theme], STREAMLITS_FAULTS])
            faults.extend(f"{name}, {theme}: {' '.join(fault.split())}" for fault in found)

    yield run
    if faults:
        pytest.fail("\n".join(faults), pytrace=False)


def check_views(page, title, check):
    """Each of the page's views or tabs, with all that is folded away opened."""
    views = page.get_by_role("radiogroup", name="View").get_by_role("radio").or_(page.get_by_role("tab"))
    for number in range(max(1, views.count())):
        name = title
        if number:
            name += f" / {views.nth(number).inner_text()}"
            views.nth(number).click()
            settle(page)
        page.evaluate(OPEN_FOLDS)
        check(page, name)


@pytest.mark.slow
def test_every_page_of_a_lead(workspace, server, visit, check):
    demo = ensure_demo(workspace)
    disputed = demo.to_review().iloc[0]
    demo.decide(disputed.query_id, disputed.doc_id, 2, note="It answers in part.")
    demo.take_snapshot("v1")
    page = visit(server.link())
    for title in page.locator("[data-testid=stSidebarNavLink] p").all_text_contents():
        go(page, title)
        check_views(page, title, check)


@pytest.mark.slow
def test_the_pages_of_a_verdict(project, server, visit, check):
    project.configure(order="estimate")
    Study(project, queries=40, skills=(1.2, 0.5)).judge()
    page = visit(server.link())
    expect(page.get_by_role("button", name="Go on judging")).to_be_visible()
    for title in ("Overview", "Evaluate", "Settings"):
        go(page, title)
        check(page, title)


@pytest.mark.slow
def test_signing_in_an_upload_and_a_trend(project, server, visit, check, tmp_path):
    for day, docs in {1: "abc", 2: "bea"}.items():
        add_night(project, day, alike(docs, 6))
        judge_all(project, "ann", grade)
    page = visit(server.link())
    go(page, "Evaluate")
    page.get_by_role("radio", name="Trend").click()
    expect(page.get_by_role("heading", name="What changed")).to_be_visible()
    check(page, "Trend")

    go(page, "Data")
    (file := tmp_path / "pairs.csv").write_text("query,passage,label\nwhy,Because.,3\n")
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Would add")).to_be_visible()
    check(page, "An upload")

    for address in (
        server.link(),
        *(server.url + path for path in ("/sign-in", "/sign-in/used", "/sign-out")),
    ):
        page.goto(address)
        check(page, address)


def test_the_desk_in_each_of_its_states(project, server, visit, check):
    text = "A **refund** takes five days. Ask us.\n\n| Plan | Days |\n|---|---|\n| Pro | `2` |"
    with image_host() as host:
        shared = {"query_id": "q", "query": "refund", "narrative": "How long it takes.", "passage": text}
        product = {"title": "Refunds", "price": "€20", "thumb": f"{host.url}/a.jpg", "page": host.url}
        project.import_data(pairs=[shared | product | {"doc_id": f"d{number}"} for number in range(6)])
        project.configure(practice=1, markdown=True, image_fields="thumb", link_fields="page")
        project.decide("q", "d0", 3, gold=True, note="It says so.")
        page = visit(project.invite("ann"))
        on_screen(page)
        steps = {
            "Practice": ["1"],
            "Evidence": ["Enter", "e", "Shift+A"],
            "A note": ["Escape", "n"],
            "History": ["Enter", "3", "h"],
            "Guidelines": ["Escape", "g"],
            "Can't judge": ["Escape", "x"],
            "A whole query": ["Escape", "l", "1", "r"],
        }
        check(page, "A new query")
        for name, keys in steps.items():
            for key in keys:
                page.keyboard.press(key)
            wait_until_saved(page)
            check(page, name)

        page.keyboard.press("Escape")
        page.set_viewport_size({"width": 375, "height": 667})
        page.route("**/exchange", lambda route: route.abort())
        page.keyboard.press("2")
        expect(page.get_by_test_id("status")).to_contain_text("Offline")
        check(page, "Offline on a phone")
        page.unroute("**/exchange")
        for key in "00":
            page.keyboard.press(key)
        expect(page.locator(".desk-group")).to_have_count(4)
        check(page, "A query's answers by grade")
        page.keyboard.press("Enter")
        expect(page.get_by_test_id("idle")).to_be_visible()
        check(page, "No pairs left")
