"""The pages and commands on a year of nightly runs.

    python -m benchmarks.nightly [--nights 365] [--queries 1000] [--only pages,commands,api] [--keep FILE]

Each run has 20 results a query, from a catalogue of ten products a query. Every night a tenth of the lists change,
and on three nights in five some products get a new text, which starts a corpus. A simulated judge labels what is
new, but for the last night's.
"""

import argparse
import os
import sys
import tempfile
from datetime import date, timedelta
from pathlib import Path

import numpy as np
import polars as pl
from playwright.sync_api import sync_playwright

from annotation import Workspace
from benchmarks import scale
from tests.browser.harness import Server, launch, settle

CANDIDATES, RESULTS, NEW_TEXTS = 40, 20, 5
CHANGING_LISTS, NIGHTS_WITH_NEW_TEXTS = 0.1, 0.6

COMMANDS = ["status", "trend site", "check site --no-queue", "eval", "compare", "report -o -"]
CALLS = {
    "status()": lambda project: project.status(),
    "trend()": lambda project: project.trend("site"),
    "check()": lambda project: project.check("site", queue=False),
    "evaluate()": lambda project: project.evaluate(),
    "compare()": lambda project: project.compare(),
    "agreement()": lambda project: project.agreement(),
    "corpora()": lambda project: project.corpora(),
}
# What to click, and what then shows that all of that page has come.
STEPS = {
    title: f'[data-test-script-state="notRunning"] {sign}'
    for title, sign in {
        "Evaluate": '[aria-label="Runs"]',
        "Trend": 'h2:has-text("What changed")',
        "Compare runs": '[data-testid="stSelectbox"]:has-text("Baseline")',
        "Agreement": 'h1:has-text("Agreement")',
        "Data": 'h1:has-text("Data")',
        "Overview": 'h1:has-text("Overview")',
    }.items()
}


def build(db: Path, nights: int, queries: int) -> None:
    chance, products = np.random.default_rng(0), 10 * queries
    candidates = np.array([chance.choice(products, CANDIDATES, replace=False) for _ in range(queries)])
    worth, noise = chance.normal(size=(2, *candidates.shape))
    words = np.array(["".join(chance.choice(list("etaoinshrdlu"), 5)) for _ in range(5_000)])
    texts = [" ".join(chance.choice(words, 30)) for _ in range(products)]
    query_ids, judged = np.arange(queries).astype(str), np.zeros(candidates.shape, bool)

    def pairs(query: np.ndarray, place: np.ndarray, **more: object) -> pl.DataFrame:
        return pl.DataFrame(
            {"query_id": query_ids[query], "doc_id": candidates[query, place].astype(str), **more}
        )

    with Workspace(db) as workspace:
        project = workspace.create_project("shop")
        project.import_data(
            queries=[{"query_id": id_, "text": " ".join(chance.choice(words, 3))} for id_ in query_ids],
            passages=[{"doc_id": str(number), "text": text} for number, text in enumerate(texts)],
        )
        corpora = 1
        for night in range(nights):
            changing = chance.random(queries) < CHANGING_LISTS
            noise[changing] = chance.normal(size=(changing.sum(), CANDIDATES))
            lists = np.argsort(-(worth + noise))[:, :RESULTS]
            has_new_texts = night and chance.random() < NIGHTS_WITH_NEW_TEXTS
            renewed = chance.choice(
                np.unique(np.take_along_axis(candidates, lists, 1)), NEW_TEXTS, replace=False
            )
            new_texts = [{"doc_id": str(each), "text": f"{texts[each]} ({night})"} for each in renewed]
            if has_new_texts:
                corpora += 1
                judged &= ~np.isin(candidates, renewed)
            query, rank = np.indices(lists.shape).reshape(2, -1)
            day = date(2026, 1, 1) + timedelta(night)
            project.import_data(
                passages=new_texts if has_new_texts else None,
                runs={f"site-{day}": pairs(query, lists.ravel(), score=-rank)},
                series="site",
            )
            new = (rank < 10) & ~judged[query, lists.ravel()]
            query, place = query[new], lists.ravel()[new]
            judged[query, place] = True
            for judge in range(1 + (night == 0)) if night < nights - 1 and new.any() else ():
                grades = np.digitize(worth[query, place] + chance.normal(0, 0.4, len(query)), [0.3, 1, 1.7])
                project.import_data(
                    labels=pairs(query, place, label=grades), judge=f"simulated-{judge}", corpus=f"v{corpora}"
                )
            print(f"\rBuilt {night + 1} of {nights} nights.", end="", file=sys.stderr)
        print(f" {corpora} corpora. {project.status()}", file=sys.stderr)


def time_pages(db: Path) -> dict[str, str]:
    """The first visit after a start, and a later one after a new label. Each until the page is complete."""
    times: dict[str, list[float]] = {title: [] for title in STEPS}
    with Workspace(db) as workspace, Server(db) as server, sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 1366, "height": 900})
        page.set_default_timeout(scale.PATIENCE_SECONDS * 1000)
        page.goto(server.link())
        landing = scale.timed(scale.follow, page.get_by_role("button", name="Continue"), "Overview")
        for title in [*STEPS, *STEPS]:
            settle(page)
            scale.add_label(workspace.project())
            link = page.get_by_text(title, exact=True).first
            times[title].append(scale.timed(scale.follow, link, title, STEPS))
    times["Overview"][0] = landing
    return {f"Page {title}": f"{first:.2f} / {later:.2f}" for title, (first, later) in times.items()}


def main() -> None:
    parts = {
        "pages": time_pages,
        "commands": lambda db: scale.time_commands(db, COMMANDS),
        "api": lambda db: scale.time_api(db, CALLS),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--nights", type=int, default=365)
    parser.add_argument("--queries", type=int, default=1000)
    parser.add_argument("--only", default=",".join(parts))
    parser.add_argument("--keep", type=Path, help="a file in which to keep the project for the next run")
    options = parser.parse_args()
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as folder:
        db = options.keep or Path(folder) / "nightly.db"
        if not db.exists():
            build(db, options.nights, options.queries)
        print("| | Seconds |\n|---|--:|")
        for part in options.only.split(","):
            for name, seconds in parts[part](db).items():
                print(f"| {name} | {seconds} |")


if __name__ == "__main__":
    main()
