"""What assignments cost the queue, and how many of dl19's topics three simulated judges split.

python -m benchmarks.assigning cost [--pairs 1000 100000]
python -m benchmarks.assigning split [--data ../shared/data]
"""

import argparse
import random
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import pandas as pd

from annotation import Project, Workspace
from benchmarks.replay.known import trec

PAIRS_A_QUERY, REQUESTS, AHEAD = 10, 25, 40
SPEEDS = {"ann": 3, "bo": 2, "cy": 1}
LEAVING = 0.005
"""The chance, after a label, that its judge closes the tab."""


def milliseconds(work: Callable[[], object]) -> float:
    """Of this thread's processor time, which a busy machine moves less than the clock."""
    start = time.thread_time()
    work()
    return 1000 * (time.thread_time() - start)


def requests(project: Project) -> list[float]:
    """The time of each request for ten pairs."""
    times = []
    for _ in range(REQUESTS):
        times.append(milliseconds(lambda: project.next_pairs("ann", 10)))
        for pair in project.next_pairs("ann", 10):
            project.record("ann", pair.query_id, pair.doc_id, 1)
    return times


def cost(folder: Path, pairs: int) -> None:
    table = pd.DataFrame(
        {"query_id": [f"q{n // PAIRS_A_QUERY}" for n in range(pairs)], "doc_id": range(pairs)}
    )
    ids = table["query_id"].unique().tolist()
    with Workspace(folder / f"{pairs}.db") as workspace:
        project = workspace.create_project("study")
        project.import_data(
            pairs=table.assign(query=table["query_id"], passage="text " + table["doc_id"].astype(str))
        )
        project.next_pairs("ann", 1)
        steps: dict[str, Callable[[], object]] = {
            "no assignments": lambda: None,
            "all assigned, the last 50 to this judge": lambda: (
                project.assign("bo", ids[:-50]),
                project.assign("ann", ids[-50:]),
            ),
            "the same, with same_judges": lambda: project.configure(same_judges=True),
        }
        for name, step in steps.items():
            change = milliseconds(step)
            times = requests(project)
            left = project.desk("judge", "ann", project.desk("judge", "ann").setup()["uid"]).progress
            print(
                f"{pairs:,} pairs, {name}: request {median(times):.1f} ms, at most {max(times):.1f}; "
                f"the change {change:.0f}; the desk's count {milliseconds(left):.0f}; "
                f"waiting work {milliseconds(project.waiting_work):.0f}",
                flush=True,
            )


def split(folder: Path, dl19: Path, same_judges: bool) -> None:
    """Judges of unequal speed each hold 40 pairs, as at the desk, and give NIST's labels."""
    known = trec(dl19.parent, dl19.name).labels
    with Workspace(folder / f"{same_judges}.db") as workspace:
        project = workspace.create_project("dl19", same_judges=same_judges)
        project.import_data(queries=dl19 / "topics.tsv", passages=dl19 / "passages.tsv", runs=dl19 / "runs")
        rng, busy = random.Random(0), dict(SPEEDS)
        while busy:
            (name,) = rng.choices(list(busy), list(busy.values()))
            pairs = project.next_pairs(name, AHEAD)[: AHEAD // 4]
            for pair in pairs:
                project.record(name, pair.query_id, pair.doc_id, known.get((pair.query_id, pair.doc_id), 0))
            if not pairs:
                del busy[name]
            elif rng.random() < LEAVING * len(pairs):
                project.release(name)
                busy = dict(SPEEDS)
        labels = project.judgments()
        judges = labels.groupby("query_id")["judge"].nunique()
        print(
            f"same_judges={same_judges}: {(judges > 1).sum()} of {len(judges)} topics split; "
            f"{len(labels):,} labels, {project.status().labels_needed} missing; "
            f"{labels['judge'].value_counts().to_dict()}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("what", choices=["cost", "split"])
    parser.add_argument("--pairs", type=int, nargs="+", default=[1000, 100_000])
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.what == "cost":
            for pairs in options.pairs:
                cost(Path(folder), pairs)
        else:
            for same_judges in (False, True):
                split(Path(folder), options.data / "dl19", same_judges)


if __name__ == "__main__":
    main()
