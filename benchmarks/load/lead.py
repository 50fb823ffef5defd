"""The lead, in Chromium: one tab stays on Agreement, and another imports a file on the Data page."""

import time
from pathlib import Path

from playwright.sync_api import Browser

from tests.browser import harness


class Lead:
    def __init__(self, browser: Browser, link: str) -> None:
        context = browser.new_context()
        context.set_default_timeout(120_000)
        self.agreement, self.data = harness.sign_in(context.new_page(), link), context.new_page()
        self.data.goto(self.agreement.url)
        harness.go(self.data, "Data")
        harness.go(self.agreement, "Agreement")
        self.seen: set[str] = set()
        """The different headline figures that Agreement has shown."""
        self.errors: set[str] = set()

    def watch(self, until: float) -> None:
        while time.monotonic() < until:
            self.agreement.wait_for_timeout(1000)
            if figures := self.agreement.get_by_test_id("stMetricValue").all_text_contents():
                self.seen.add(" ".join(figures[:4]))
            self.errors.update(self.agreement.get_by_test_id("stException").all_text_contents())

    def import_file(self, path: Path) -> tuple[float, float]:
        """When the upload began, and when the page said that the import was done."""
        began = time.monotonic()
        self.data.locator('input[type="file"]').set_input_files(path)
        self.data.get_by_role("button", name="Import", exact=True).click()
        self.data.get_by_text("Start judging").wait_for()
        return began, time.monotonic()
