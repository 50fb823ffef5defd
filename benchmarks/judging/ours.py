"""This project, as its users run it."""

import csv
import subprocess
import sys
import time

from playwright.sync_api import Page

from annotation import Workspace
from benchmarks.judging.tool import ENVIRONMENT, Pair, Tool
from tests.browser import harness

DB, _JUDGE = "annotation.db", "judge"
_ANNOTATION = [sys.executable, "-m", "annotation", "--db", DB]


class Ours(Tool):
    title = "annotation"
    desk = "/"
    query = '[data-part="query"]'

    def command(self) -> list[str]:
        return [*_ANNOTATION, "serve", "--no-browser", "--port", str(self.port)]

    def import_pairs(self, pairs: list[Pair]) -> float:
        """The whole command is timed, with Python's start."""
        with (self.folder / "pairs.csv").open("w", newline="") as file:
            csv.writer(file).writerow(["query_id", "query", "doc_id", "passage"])
            csv.writer(file).writerows([marker, query, marker, passage] for marker, query, passage in pairs)
        with Workspace(self.folder / DB) as workspace:
            project = workspace.create_project("Benchmark")
            began = time.perf_counter()
            command = [*_ANNOTATION, "import", "--pairs", "pairs.csv"]
            subprocess.run(command, cwd=self.folder, env=ENVIRONMENT, stdout=subprocess.DEVNULL, check=True)
            seconds = time.perf_counter() - began
            self.expect_count(project.status().pairs, pairs)
        return seconds

    def sign_in(self, page: Page) -> None:
        with Workspace(self.folder / DB) as workspace:
            harness.sign_in(page, workspace.project().invite(_JUDGE, url=self.url))

    def stored(self) -> dict[str, int]:
        with Workspace(self.folder / DB) as workspace:
            return {
                marker: grade for (marker, _), grade in harness.stored(workspace.project(), _JUDGE).items()
            }
