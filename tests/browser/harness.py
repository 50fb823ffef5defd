"""A real server process and a real browser, for tests and benchmarks."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx

from annotation import Workspace
from tests.forked import ForkedCommand
from tests.helpers import free_port

PAIR = '[data-testid="pair"]'
# Names under .test reach loopback but are not a secure context. Nothing else resolves.
CHROMIUM_FLAGS = ["--host-resolver-rules=MAP *.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]


def find_chromium(playwright, preferred=None):
    """The path of a Chromium, or None."""
    names = (
        os.environ.get("CHROMIUM"),
        preferred,
        "chromium",
        "chromium-browser",
        "google-chrome",
        playwright.chromium.executable_path,
    )
    return next(filter(None, (shutil.which(name) for name in names if name)), None)


def launch(playwright, preferred=None):
    return playwright.chromium.launch(
        executable_path=find_chromium(playwright, preferred), args=CHROMIUM_FLAGS
    )


class Server:
    """`annotation serve` on a port that it keeps across restarts."""

    def __init__(self, db, *options, port=None, command=None, cwd=None, env=None):
        self.db, self.port = str(db), port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        serve = [
            "-m",
            "annotation",
            "--db",
            self.db,
            "serve",
            "--no-browser",
            "--port",
            str(self.port),
            *options,
        ]
        self.command, self.cwd, self.env = command or [sys.executable, *serve], cwd, os.environ | (env or {})
        self.log = Path(tempfile.mkdtemp()) / "server.log"

    def start(self):
        self.log.touch()
        self.process = self.spawn()
        deadline = time.monotonic() + 90
        with httpx.Client(verify=False, trust_env=False) as client:
            while self.process.poll() is None and time.monotonic() < deadline:
                try:
                    if client.get(f"{self.url}/_stcore/health").is_success:
                        return self
                except httpx.TransportError:
                    time.sleep(0.02)
        self.kill()
        raise RuntimeError(f"The server did not start:\n{self.output}")

    def spawn(self):
        with self.log.open("a") as log:
            return subprocess.Popen(self.command, stdout=log, stderr=log, cwd=self.cwd, env=self.env)

    @property
    def output(self):
        return self.log.read_text()

    @property
    def printed_link(self):
        return re.findall(r"^https?://\S+/sign-in/\S+$", self.output, re.MULTILINE)[-1]

    def link(self):
        """For whoever runs the server."""
        with Workspace(self.db) as workspace:
            return workspace.lead_link(self.url)

    def kill(self):
        self.process.kill()
        self.process.wait()

    __enter__ = start

    def __exit__(self, *_):
        self.kill()
        shutil.rmtree(self.log.parent)


class ForkedServer(Server):
    """The same, but forked from a process that has already loaded the libraries, which saves seconds a test."""

    def spawn(self):
        return ForkedCommand(self.command[3:], self.log, self.env)


def sign_in(page, link):
    page.goto(link)
    page.get_by_role("button", name="Continue").click()
    settle(page)
    return page


def settle(page):
    """Waits until Streamlit has drawn the page, and fails if it shows a crash."""
    page.wait_for_selector('[data-testid="stMain"] [data-testid="stElementContainer"]', state="attached")
    for _ in range(2):  # A run may start just after the first look.
        page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]')
        page.wait_for_timeout(150)
    assert not page.locator('[data-testid="stException"]').count()


def go(page, title):
    """Follows the sidebar's link."""
    page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True).click()
    settle(page)


def click(page, button):
    # While a fold opens, its buttons can move between the press and the release.
    page.wait_for_selector('details[style*="overflow: hidden"]', state="detached")
    page.get_by_role("button", name=button, exact=True).click()
    settle(page)


def choose(page, label, option):
    """Picks from a select box."""
    box = page.get_by_role("combobox", name=label)
    box.scroll_into_view_if_needed()
    settle(page)  # Scrolling closes an open list.
    box.click()
    page.get_by_role("option", name=option, exact=True).click()
    settle(page)


def on_screen(page):
    """The query's and the passage's ids."""
    return tuple(page.locator(PAIR).evaluate("pair => [pair.dataset.queryId, pair.dataset.docId]"))


def wait_until_saved(page):
    page.wait_for_selector('[data-testid="status"][data-state="saved"]')


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def label(page, count):
    """Presses `count` grades, and returns what should be stored."""
    given = {}
    for number in range(count):
        given[on_screen(page)] = number % 4
        page.keyboard.press(str(number % 4))
    return given


def stored(project, judge):
    """The judge's labels by pair."""
    return {(query, doc): grade for query, doc, name, grade in project.judgments().values if name == judge}
