"""A real proxy's 502 and a disk that is really full, in the middle of judging."""

import errno
import shutil
import subprocess

import pytest
from playwright.sync_api import expect

from annotation import Workspace
from tests.browser.harness import PAIR, ForkedServer, label, stored, wait_until_saved
from tests.helpers import fill

pytestmark = pytest.mark.desk(slow_elsewhere=True)

# Notes the status of each reply to the desk.
WITNESS = """() => {
  const send = fetch;
  window.statuses = [];
  window.fetch = async (url, options) => {
    const reply = await send(url, options);
    if (`${url}`.endsWith("/exchange")) statuses.push(reply.status);
    return reply;
  };
}"""


def test_behind_an_https_proxy_the_cookie_is_secure_and_labels_outlast_a_502(db, project, visit, proxy):
    fill(project, 4, 10)
    url, port = proxy
    with ForkedServer(db, "--url", url, port=port) as server:
        page = visit(project.invite("ann"), ignore_https_errors=True)
        (cookie,) = (cookie for cookie in page.context.cookies() if cookie["name"].startswith("annotation"))
        assert (cookie["secure"], cookie["httpOnly"]) == (True, True)
        page.evaluate(WITNESS)
        given = {}
        for _ in range(2):
            given |= label(page, 3)
            wait_until_saved(page)
            server.kill()
            unsent = label(page, 4)
            expect(page.get_by_test_id("status")).to_have_text("Offline · 4 waiting")
            expect(page.locator("[data-part=trouble]")).to_contain_text("kept in this browser")
            assert (page.evaluate("statuses.at(-1)"), stored(project, "ann")) == (502, given)
            server.start()
            wait_until_saved(page)
            expect(page.locator("[data-part=trouble]")).to_be_hidden()
            given |= unsent
    assert (stored(project, "ann"), len(project.trace())) == (given, 14)


@pytest.fixture
def small_disk(tmp_path):
    """The folder of a file system that holds 8 MB."""
    (folder := tmp_path / "disk").mkdir()
    if not shutil.which("mount"):
        pytest.skip("this system has no `mount`")
    mount = subprocess.run(
        ["mount", "-t", "tmpfs", "-o", "size=8m", "tmpfs", folder], capture_output=True, text=True
    )
    if mount.returncode:
        pytest.skip(f"only root on Linux can mount a small file system: {mount.stderr}")
    yield folder
    subprocess.run(["umount", folder], check=True)


def use_up(folder):
    """Takes every byte that is free, and returns the file that has them."""
    ballast = folder / "ballast"
    with pytest.raises(OSError) as refusal:
        ballast.write_bytes(bytes(shutil.disk_usage(folder).total))
    assert (refusal.value.errno, shutil.disk_usage(folder).free) == (errno.ENOSPC, 0)
    return ballast


def test_on_a_full_disk_nothing_is_called_saved_and_all_is_saved_once_there_is_room(small_disk, visit):
    db = small_disk / "study.db"
    with Workspace(db) as workspace:
        fill(workspace.create_project("study"), 4, 10)
    with Workspace(db) as workspace, ForkedServer(db) as server:
        project = workspace.project()
        page = visit(project.invite("ann"))
        given = label(page, 3)
        wait_until_saved(page)

        ballast = use_up(small_disk)
        unsent = label(page, 5)
        status, trouble = page.get_by_test_id("status"), page.locator("[data-part=trouble]")
        expect(status).to_have_text("Not saved · 5 waiting")
        expect(trouble).to_contain_text("the disk is full")
        expect(trouble).to_contain_text("kept in this browser")
        # What a judge and whoever runs the server would try first.
        server.kill()
        server.start()
        assert "no sign-in link could be made" in server.output
        page.reload()
        expect(status).to_have_text("Not saved · 5 waiting")
        expect(trouble).to_contain_text("the disk is full")
        assert stored(project, "ann") == given

        ballast.unlink()
        page.wait_for_selector(PAIR)
        given |= unsent | label(page, 2)
        wait_until_saved(page)
        assert "Traceback" not in server.output
    with Workspace(db) as workspace:
        assert (stored(workspace.project(), "ann"), len(workspace.project().trace())) == (given, 10)
