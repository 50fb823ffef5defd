"""How soon the desk answers a key while it shows a whole query.

    python -m benchmarks.judging.lists [--queries N]

Each query has 20 synthetic products. A judge grades three by key, gives the rest one grade, and goes on. Each
time is from the key to the end of the next frame. Keys are 200 ms apart, and every stored grade is checked.
"""

import argparse
import random
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from annotation import Workspace
from tests.browser import harness

RESULTS, BY_KEY = 20, 3
_PAUSE_MS = 200
# A message that is posted in a frame arrives once the frame is done.
_PROBE = """addEventListener("keydown", ({ timeStamp }) => {
  window.answered = new Promise((done) => requestAnimationFrame(() => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => done(performance.now() - timeStamp);
    port2.postMessage(null);
  }));
}, true);"""


def judge(page: Page, queries: int) -> dict[str, list[float]]:
    """The milliseconds that each kind of key took."""
    waits, chance = defaultdict(list), random.Random(0)
    steps = [("Grade one pair", "3")] * BY_KEY
    steps += [("", "r"), ("Grade the rest, and group by grade", "0"), ("Show the next query", "Enter")]
    for step, key in steps * queries:
        page.wait_for_timeout(_PAUSE_MS + chance.uniform(0, 1000 / 60))
        page.keyboard.press(key)
        waits[step].append(page.evaluate("answered"))
    return {step: times for step, times in waits.items() if step}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--queries", type=int, default=20)
    queries = parser.parse_args().queries
    with tempfile.TemporaryDirectory() as folder, Workspace(db := Path(folder) / "lists.db") as workspace:
        project = workspace.create_project("Shop")
        project.import_data(
            pairs=[
                {"query": f"desk lamp {query}", "passage": f"Desk lamp {query}-{result} in brushed steel"}
                for query in range(queries + 1)
                for result in range(RESULTS)
            ]
        )
        with (
            sync_playwright() as playwright,
            harness.launch(playwright) as browser,
            harness.Server(db) as server,
        ):
            page = browser.new_page(viewport={"width": 1440, "height": 900})
            page.add_init_script(_PROBE)
            harness.sign_in(page, project.invite("judge", url=server.url)).wait_for_selector(harness.PAIR)
            page.keyboard.press("l")
            waits = judge(page, queries)
            harness.wait_until_saved(page)
        grades = sorted(harness.stored(project, "judge").values())
    if grades != [0] * (RESULTS - BY_KEY) * queries + [3] * BY_KEY * queries:
        raise RuntimeError("The grades that were pressed were not stored.")
    print("| Key to frame | p50 | p95 |\n| --- | ---: | ---: |")
    for step, times in waits.items():
        print("| {} | {:.1f} ms | {:.1f} ms |".format(step, *np.percentile(times, [50, 95])))


if __name__ == "__main__":
    main()
