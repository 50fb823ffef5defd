"""Every page, command and API call, on the sample and on large synthetic projects.

    python -m benchmarks.scale [--sizes sample,100k,1m] [--only pages,commands,api] [--keep FOLDER]

A large project has 50 pairs a query, three simulated judges' labels on each pair and 20 runs of 50 passages
a query. A hundredth more pairs are left unjudged, so that there is something to judge.
"""

import argparse
import io
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
from playwright.sync_api import sync_playwright

from annotation import Workspace
from annotation.demo import ensure_demo
from tests.browser.harness import PAIR, Server, launch, settle

SIZES = {"sample": 0, "100k": 100_000, "1m": 1_000_000}
PER_QUERY, RUNS, TEAM = 50, 20, 12
PATIENCE_SECONDS = 300

# What shows that the page's main figures are there. The page before it must not show the same.
PAGES = {
    "Judge": PAIR,
    "Agreement": '[data-testid="stMetric"]',
    "Review": PAIR,
    "Evaluate": '[aria-label="Runs"]',
    "Export": 'a[href*="/export"][href*="api"]',
    "Data": 'h1:has-text("Data")',
    "Assistant": 'h1:has-text("Assistant")',
    "Team": '[data-testid="stMain"]:has(h1:has-text("Team")) .listing',
    "Settings": 'button:has-text("Save settings")',
    "Overview": '[data-testid="stMain"]:has(h1:has-text("Overview")) .notice',
}
COMMANDS = [
    "--help",
    "status",
    "invite somebody",
    "team",
    "runs",
    "agreement",
    "review",
    "eval",
    "compare",
    "estimate",
    "export",
    "export --format judgments",
    "export --format archive",
]
CALLS = {
    "status()": lambda project: project.status(),
    "judgments()": lambda project: project.judgments(),
    "qrels()": lambda project: project.qrels(),
    "agreement()": lambda project: project.agreement(),
    "to_review()": lambda project: project.to_review(),
    "evaluate()": lambda project: project.evaluate(),
    "compare()": lambda project: project.compare(),
    "estimate()": lambda project: project.estimate(),
    "export()": lambda project: project.export(io.BytesIO()),
}


def build(db: Path, pairs: int) -> None:
    with Workspace(db) as workspace:
        if not pairs:
            ensure_demo(workspace)
            return
        chance, total = np.random.default_rng(0), pairs + pairs // 100
        row = np.arange(total)
        ids = {
            "query_id": pa.array(row // PER_QUERY).cast(pa.string()),
            "doc_id": pa.array(row).cast(pa.string()),
        }
        words = np.array(["".join(chance.choice(list("etaoinshrdlu"), 5)) for _ in range(5_000)])
        texts = pa.array([" ".join(chance.choice(words, 60)) for _ in range(10_007)])
        queries = pa.array([" ".join(chance.choice(words, 5)) for _ in range(total // PER_QUERY + 1)])
        worth = chance.normal(size=total)
        project = workspace.create_project("large", judges_per_pair=3)
        project.import_data(
            pairs=pa.table(
                ids | {"query": queries.take(row // PER_QUERY), "text": texts.take(row % len(texts))}
            ),
            runs={
                f"run{n}": pa.table(ids | {"score": worth + chance.normal(0, 1 + n / 10, total)})
                for n in range(RUNS)
            },
        )
        names, judged = pa.array([f"simulated-{n}" for n in range(TEAM)]), pa.table(ids).slice(0, pairs)
        seats = [
            judged.append_column("judge", names.take((row[:pairs] // PER_QUERY + seat) % TEAM)).append_column(
                "label", [np.digitize(worth[:pairs] + chance.normal(0, 0.5, pairs), [0.3, 1, 1.7])]
            )
            for seat in range(3)
        ]
        project.import_data(labels=pa.concat_tables(seats))


def timed(work, *arguments, **options) -> float:
    start = time.perf_counter()
    work(*arguments, **options)
    return time.perf_counter() - start


def add_label(project) -> None:
    for pair in project.next_pairs("benchmark", 1):
        project.record("benchmark", pair.query_id, pair.doc_id, 1)


def follow(link, title: str, signs: dict[str, str] = PAGES) -> None:
    """Looks more often than Playwright's own waiting, which would add up to half a second."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    link.dispatch_event("click")
    while not link.page.locator(signs[title]).count():
        if time.monotonic() > deadline:
            sys.exit(f"The page {title} did not show its figures.")
        time.sleep(0.02)


def time_pages(db: Path) -> dict[str, str]:
    """The first visit after a start, and a later one after a new label."""
    times: dict[str, list[float]] = {title: [] for title in PAGES}
    with Workspace(db) as workspace, Server(db) as server, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1366, "height": 900})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.goto(server.link())
        landing = timed(follow, page.get_by_role("button", name="Continue"), "Overview")
        for title in [*PAGES, *PAGES]:
            settle(page)
            add_label(workspace.project())
            link = page.get_by_test_id("stSidebarNav").get_by_text(title, exact=True)
            times[title].append(timed(follow, link, title))
    times["Overview"][0] = landing
    return {f"Page {title}": f"{first:.2f} / {later:.2f}" for title, (first, later) in times.items()}


def time_commands(db: Path, commands: list[str] = COMMANDS) -> dict[str, str]:
    def run(words: str) -> None:
        command = [Path(sys.executable).with_name("annotation"), "--db", db, *words.split()]
        ended = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        if ended.returncode not in (0, 3):  # A check may need labels.
            ended.check_returncode()

    return {f"`annotation {words}`": f"{timed(run, words):.2f}" for words in commands}


def time_api(db: Path, calls: dict = CALLS) -> dict[str, str]:
    """The first call, and a later one after a new label. The very first reads the project for them all."""
    rows = {}
    with Workspace(db) as workspace:
        project = workspace.project()
        for name, call in calls.items():
            first = timed(call, project)
            add_label(project)
            rows[f"`{name}`"] = f"{first:.2f} / {timed(call, project):.2f}"
        rows["`next_pairs()` and `record()`"] = (
            f"{np.median([timed(add_label, project) for _ in range(25)]):.4f}"
        )
    return rows


def main() -> None:
    parts = {"pages": time_pages, "commands": time_commands, "api": time_api}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", default=",".join(SIZES))
    parser.add_argument("--only", default=",".join(parts))
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the projects for the next run")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    if options.keep:
        options.keep.mkdir(parents=True, exist_ok=True)
    columns: dict[str, dict[str, str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        for size in options.sizes.split(","):
            db = (options.keep or Path(folder)) / f"{size}.db"
            if not db.exists():
                build(db, SIZES[size])
            columns[size] = {}
            for part in options.only.split(","):
                columns[size] |= parts[part](db)
                print(f"Timed the {part} at {size}.", file=sys.stderr)
    print(f"| Seconds | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for name in next(iter(columns.values())):
        print(f"| {name} | {' | '.join(column[name] for column in columns.values())} |")


if __name__ == "__main__":
    main()
