"""The ways in which the app is started and reached."""

import re
import sys

import psutil
import pytest
from playwright.sync_api import expect

from annotation import paths
from tests.browser.harness import PAIR, ForkedServer, Server, go, label, settle, stored, wait_until_saved
from tests.helpers import fill, free_port


def test_streamlit_run_listens_on_loopback_asks_nobody_else_and_gates_the_first_request(
    db, project, visit, tmp_path
):
    fill(project)
    port = free_port()
    command = [sys.executable, "-m", "streamlit", "run", str(paths.APP), "--server.port", str(port)]
    with Server(db, port=port, command=command, cwd=tmp_path, env={"ANNOTATION_DB": db}) as server:
        assert {link.laddr.ip for link in psutil.Process(server.process.pid).net_connections()} == {
            "127.0.0.1"
        }
        judge = visit(project.invite("ann"))
        judge.goto("about:blank")
        server.kill()
        server.start()
        for name in ("export", "team", "pages/settings.py"):
            judge.goto(f"{server.url}/{name}")
            expect(judge.get_by_role("heading", name=re.compile("Export|Team|Settings"))).to_have_count(0)
            if "/" not in name:
                judge.wait_for_selector(PAIR)

        lead, hosts = visit(server.printed_link), set()
        lead.on("request", lambda request: hosts.update(re.findall(r"^https?://[^/]+", request.url)))
        lead.reload()
        settle(lead)
        go(lead, "Team")
        assert hosts == {server.url}


@pytest.mark.desk(slow_elsewhere=True)
def test_plain_http_under_an_office_name_works_without_a_secure_context(db, project, visit):
    fill(project)
    port = free_port()
    with ForkedServer(db, "--url", f"http://office.test:{port}", port=port):
        page = visit(project.invite("ann"))
        assert page.evaluate("[isSecureContext, typeof crypto.randomUUID]") == [False, "undefined"]
        given = label(page, 3)
        wait_until_saved(page)
        assert stored(project, "ann") == given


@pytest.mark.slow
def test_judging_loads_none_of_the_large_libraries_that_it_does_not_need(db, project, visit):
    fill(project)
    with Server(db, env={"PYTHONPROFILEIMPORTTIME": "1"}) as server:
        page = visit(project.invite("ann"))
        label(page, 3)
        wait_until_saved(page)
        loaded = {line.rpartition("|")[2].strip() for line in server.output.splitlines()}
    assert "streamlit" in loaded
    assert not loaded & {"pandas", "scipy", "altair", "markdown_it"}
