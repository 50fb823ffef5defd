"""Label Studio, with a hotkey for each grade."""

import json
import secrets
import sqlite3
import time
from contextlib import closing

import httpx
from playwright.sync_api import Page

from benchmarks import label_studio
from benchmarks.judging.tool import Pair, Tool

_TOKEN = secrets.token_hex(20)
_LABELS = (
    "SELECT data, result FROM task_completion JOIN task ON task.id = task_id ORDER BY task_completion.id"
)


class LabelStudio(Tool):
    title = "Label Studio 1.23.2"
    desk = "/projects/1/data?labeling=1"
    query = ".lsf-htx-richtext"

    def command(self) -> list[str]:
        executable = self.install("label-studio==1.23.2") / "label-studio"
        return label_studio.command(str(executable), self.port, _TOKEN)

    def environment(self) -> dict[str, str]:
        return label_studio.environment(str(self.folder))

    def keys(self, grade: int) -> list[str]:
        return [str(grade), "Control+Enter"]

    def import_pairs(self, pairs: list[Pair]) -> float:
        """The request is timed, with the server already up."""
        self.start()
        tasks = json.dumps([{"data": pair._asdict()} for pair in pairs]).encode()
        headers = {"Authorization": f"Token {_TOKEN}", "Content-Type": "application/json"}
        with httpx.Client(base_url=self.url, headers=headers, timeout=None, trust_env=False) as client:
            project = label_studio.new_project(client)
            began = time.perf_counter()
            reply = client.post(f"/api/projects/{project}/import", content=tasks)
            seconds = time.perf_counter() - began
        self.expect_count(reply.raise_for_status().json()["task_count"], pairs)
        return seconds

    def sign_in(self, page: Page) -> None:
        page.goto(f"{self.url}/user/login/")
        page.fill("#email", label_studio.USER)
        page.fill("#password", label_studio.PASSWORD)
        page.press("#password", "Enter")
        page.wait_for_url(lambda url: "/user/login" not in url)

    def stored(self) -> dict[str, int]:
        with closing(sqlite3.connect(self.folder / "label_studio.sqlite3")) as database:
            return {
                json.loads(task)["marker"]: int(answer["value"]["choices"][0])
                for task, result in database.execute(_LABELS)
                for answer in json.loads(result)
            }
