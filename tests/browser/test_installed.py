"""The wheel, installed and run away from the checkout."""

import os
import subprocess
import sys

from annotation import Workspace, paths
from tests.browser.harness import Server, go, label, stored, wait_until_saved
from tests.helpers import free_port

ROOT = paths.APP.parent
TITLES = (
    "Agreement",
    "Review",
    "Evaluate",
    "Export",
    "Data",
    "Assistant",
    "Team",
    "Settings",
    "New project",
    "Judge",
)


def test_the_installed_demo_serves_every_page_keeps_labels_and_avoids_the_real_database(visit, tmp_path):
    home, elsewhere, port = tmp_path / "site", tmp_path / "elsewhere", free_port()
    elsewhere.mkdir()
    # The libraries are borrowed from the tests' environment, so this needs no network.
    install = ["pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--target", home, ROOT]
    subprocess.run([sys.executable, "-m", *install], check=True)
    environment = {"PYTHONPATH": str(home), "ANNOTATION_DB": "real.db"}
    where = [sys.executable, "-c", "from annotation import paths; print(paths.APP)"]
    assert str(home) in subprocess.check_output(where, cwd=elsewhere, env=os.environ | environment, text=True)

    command = [sys.executable, "-m", "annotation", "demo", "--no-browser", "--port", str(port)]
    with Server("", port=port, command=command, cwd=elsewhere, env=environment) as server:
        page = visit(server.printed_link)
        for title in TITLES:
            go(page, title)
        given = label(page, 3)
        wait_until_saved(page)
        server.kill()
        server.start()
        assert "Traceback" not in server.output
    assert [path.name for path in elsewhere.glob("*.db")] == ["annotation-demo.db"]
    with Workspace(elsewhere / "annotation-demo.db") as workspace:
        assert stored(workspace.project(), "lead") == given
