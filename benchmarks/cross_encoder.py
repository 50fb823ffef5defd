"""How fast the default cross-encoder scores a pool inside the server, and what that costs the judges.

    python -m benchmarks.cross_encoder [--judges 50] [--seconds 20]

It needs the extra `cross-encoder` and ../shared/data/dl19, whose depth-10 pool it scores. Simulated judges label
every two seconds through the desk's route, as in `benchmarks.load`: first alone, and then for the same time while
a job scores that a lead has started on the page. The job's speed is taken from its first scores on. Its speed for
each second of CPU is what one free core would give.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
from playwright.sync_api import sync_playwright

from annotation import Workspace
from benchmarks.load.__main__ import at_work, sign_in
from benchmarks.load.judge import Tally
from tests.browser import harness

DL19 = Path(__file__).parents[2] / "shared" / "data" / "dl19"


def progress(project, worker):
    """The time, the pairs scored and the worker's seconds of CPU, just after the job has stored some scores."""
    before = project.scoring_job().scored
    while (job := project.scoring_job()).scored == before:
        assert job.active, job
        time.sleep(0.1)
    return np.array([time.monotonic(), job.scored, sum(worker.cpu_times()[:2])])


def waits(tally, began, ended):
    times = [
        1000 * (each.saved_at - each.given_at) for each in tally.labels if began <= each.given_at < ended
    ]
    return (
        "{:,.0f}, {:,.0f}, {:,.0f} ms".format(*np.percentile(times, [50, 95, 100]))
        + f" ({len(times)} labels)"
    )


def run(db, count, seconds):
    project, tally = Workspace(db).create_project("dl19", judges_per_pair=5), Tally()
    project.import_data(queries=DL19 / "topics.tsv", passages=DL19 / "passages.tsv", runs=DL19 / "runs")
    with harness.Server(db) as server, sync_playwright() as playwright, harness.launch(playwright) as browser:
        page = harness.sign_in(browser.new_page(), server.link())
        harness.go(page, "Assistant")
        with at_work(list(sign_in(project, server, count, tally)), 2):
            time.sleep(5)
            alone = time.monotonic()
            time.sleep(seconds)
            clicked = time.monotonic()
            page.get_by_role("button", name="Score").click()
            page.get_by_text("You can leave this page").wait_for()
            (worker,) = psutil.Process(server.process.pid).children()
            first = progress(project, worker)
            time.sleep(seconds)
            elapsed, scored, cpu = progress(project, worker) - first
            memory = worker.memory_info().rss / 2**20
    assert not tally.errors, tally.errors
    rows = {
        "From the click to the first scores": f"{first[0] - clicked:.0f} s",
        "Pairs a second": f"{scored / elapsed:.0f}",
        "Pairs for each second of CPU": f"{scored / cpu:.0f}",
        "Memory of the model's process": f"{memory:,.0f} MiB",
        'To "saved" with no job: p50, p95, longest': waits(tally, alone, clicked),
        'To "saved" during the job: p50, p95, longest': waits(tally, clicked, first[0] + elapsed),
    }
    print(f"| {count} judges | |\n|---|---:|")
    print(*(f"| {title} | {value} |" for title, value in rows.items()), sep="\n")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--judges", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=20)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        run(f"{folder}/annotation.db", options.judges, options.seconds)


if __name__ == "__main__":
    main()
