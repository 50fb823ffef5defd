import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.harness import Server, find_chromium, launch, sign_in
from tests.helpers import missing

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        if not find_chromium(playwright):
            missing("there is no Chromium: install it, or name it in $CHROMIUM")
        yield launch(playwright)


@pytest.fixture
def server(db, browser):
    with Server(db) as running:
        yield running
        assert "Traceback" not in running.output, running.output


@pytest.fixture
def visit(browser):
    """Follows a sign-in link in a browser of its own, and returns the page."""
    contexts, crashes = [], []

    def open_link(link, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1366, "height": 768}} | options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: crashes.append(error))
        return sign_in(page, link)

    yield open_link
    for context in contexts:
        context.close()
    assert not crashes
