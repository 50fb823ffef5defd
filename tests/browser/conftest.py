import os
import shutil
import subprocess
from contextlib import ExitStack
from functools import cache

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.harness import ForkedServer, find_chromium, launch, sign_in
from tests.browser.webdriver import browsers
from tests.browser.webdriver.locator import PATIENCE_MS, Expectation
from tests.helpers import free_port, missing

expect.set_options(timeout=PATIENCE_MS)


def pytest_generate_tests(metafunc):
    if desk := metafunc.definition.get_closest_marker("desk"):
        slow = [pytest.mark.slow] if desk.kwargs.get("slow_elsewhere") else []
        names = metafunc.config.getoption("browsers").split(",")
        metafunc.parametrize(
            "browser_name", [pytest.param(name, marks=slow * (name != "chromium")) for name in names]
        )


@pytest.fixture
def browser_name():
    return "chromium"


def chromium(playwright):
    shell = "chromium-headless-shell"  # The same engine with no windows around it, for a third less work.
    if not find_chromium(playwright, shell):
        missing("there is no Chromium: install it, or name it in $CHROMIUM")
    return launch(playwright, shell)


@pytest.fixture(scope="package")
def launched():
    """Gives a browser by its name, and starts it the first time."""
    with sync_playwright() as playwright, ExitStack() as running:
        launchers = {
            "chromium": lambda: running.enter_context(chromium(playwright)),
            "firefox": browsers.Firefox,
            "webkit": lambda: running.enter_context(browsers.webkit()),
        }
        yield cache(lambda name: launchers[name]())


@pytest.fixture
def browser(launched, browser_name, monkeypatch):
    """Tests are written once, with Playwright's API. One that asks for what its browser's driver lacks skips."""
    if browser_name != "chromium":
        monkeypatch.setattr(type(expect), "__call__", staticmethod(Expectation))
    return launched(browser_name)


@pytest.fixture
def server(db, browser):
    with ForkedServer(db) as running:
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


@pytest.fixture
def proxy(tmp_path):
    """Caddy on loopback, with a certificate of its own. Gives the public URL and the port that it passes to."""
    if not shutil.which("caddy"):
        missing("Caddy is not installed")
    url, port = f"https://judging.test:{free_port()}", free_port()
    (tmp_path / "Caddyfile").write_text(
        f"{{\nadmin off\nskip_install_trust\nauto_https disable_redirects\nstorage file_system {tmp_path}\n}}\n"
        f"{url} {{\nbind 127.0.0.1\ntls internal\nreverse_proxy 127.0.0.1:{port}\n}}\n"
    )
    process = subprocess.Popen(
        ["caddy", "run"], cwd=tmp_path, env={"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    )
    yield url, port
    process.kill()
    process.wait()
