"""Potato, set to move on at once after a key."""

import json
import secrets

import httpx
from playwright.sync_api import Page

from benchmarks.judging.tool import Pair, Tool

_JUDGE, _SECRET = "judge", secrets.token_hex(16)
_CONFIG = {
    "annotation_task_name": "Benchmark",
    "task_dir": ".",
    "output_annotation_dir": "output",
    "data_files": ["pairs.jsonl"],
    "item_properties": {"id_key": "id", "text_key": "text"},
    "user_config": {"allow_all_users": True, "users": []},
    "assignment_strategy": "fixed_order",
    # Its default is to wait 350 ms before it moves on.
    "review_mode": {"enabled": True, "auto_advance": True, "delay_ms": 0},
    "annotation_schemes": [
        {
            "annotation_type": "radio",
            "name": "grade",
            "description": "How relevant is the passage?",
            "labels": [{"name": str(grade), "key_value": str(grade)} for grade in range(4)],
        }
    ],
    # So that the judge stays signed in through a restart.
    "persist_sessions": True,
    "secret_key": _SECRET,
    "admin_api_key": _SECRET,
}


class Potato(Tool):
    title = "Potato 2.12.1"
    desk = "/"
    query = "#instance-text"

    def command(self) -> list[str]:
        potato = self.install("potato-annotation==2.12.1") / "potato"
        return [str(potato), "start", "config.yaml", "--host", "127.0.0.1", "-p", str(self.port)]

    def import_pairs(self, pairs: list[Pair]) -> float:
        """Potato reads its file at every start, so a start is timed."""
        (self.folder / "config.yaml").write_text(json.dumps(_CONFIG))
        with (self.folder / "pairs.jsonl").open("w") as file:
            for marker, query, passage in pairs:
                print(json.dumps({"id": marker, "text": f"{query}\n\n{passage}"}), file=file)
        seconds = self.start()
        reply = httpx.get(
            f"{self.url}/admin/api/overview", headers={"X-API-Key": _SECRET}, timeout=None, trust_env=False
        )
        self.expect_count(reply.raise_for_status().json()["overview"]["total_items"], pairs)
        return seconds

    def sign_in(self, page: Page) -> None:
        page.goto(self.url)
        page.click("#register-tab")
        page.fill("#register-email", _JUDGE)
        page.fill("#register-pass", _SECRET)
        page.press("#register-pass", "Enter")
        page.wait_for_selector(self.query)

    def stored(self) -> dict[str, int]:
        state = json.loads((self.folder / "output" / _JUDGE / "user_state.json").read_text())
        given = state["instance_id_to_label_to_value"]
        return {marker: int(value) for marker, labels in given.items() for _, value in labels}
