"""How often `check` fails on two runs that are equally good.

    python -m benchmarks.false_alarms [--nights 300]

Each night's run ranks the same 20 judged passages a query by their worth plus fresh noise of the same size, so no
night is better than another. It is checked against each of the three nights before it. In the last project, any
query finds nothing on one night in ten.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from annotation import Workspace

PASSAGES, BASELINES = 20, 3
PROJECTS = {
    "30 queries": (30, False, 0.0),
    "200 queries, weighted by 1 / rank": (200, True, 0.0),
    "50 queries, a tenth with no results": (50, False, 0.1),
}


def failures(workspace: Workspace, name: str, nights: int) -> np.ndarray:
    """For each check, whether it fails on the default measure, and with MRR as a second."""
    (queries, is_weighted, empty), chance = PROJECTS[name], np.random.default_rng(0)
    query, passage = np.indices((queries, PASSAGES)).reshape(2, -1)
    pairs = pl.DataFrame({"query_id": query.astype(str), "doc_id": passage.astype(str)})
    worth, project = chance.normal(size=len(pairs)), workspace.create_project(name)
    project.import_data(
        queries=[
            {"query_id": str(n), "text": f"query {n}", "weight": 1 / (n + 1) if is_weighted else 1}
            for n in range(queries)
        ],
        passages=[{"doc_id": str(n), "text": f"passage {n}"} for n in range(PASSAGES)],
        labels=pairs.with_columns(label=np.digitize(worth, [0.3, 1, 1.7])),
        judge="simulated",
    )
    found = []
    for night in range(nights):
        run = pairs.with_columns(score=worth + chance.normal(size=len(pairs)))
        answered = chance.random(queries) >= empty
        project.import_data(runs={f"night-{night}": run.filter(answered[query])}, series="site")
        for before in range(max(0, night - BASELINES), night):
            check = project.check("site", ["nDCG@10", "RR@10"], baseline=f"night-{before}")
            alone = check.comparisons[0].verdict == "worse" or check.vanished.is_regression
            found.append((alone, check.outcome == "regression"))
    return np.array(found)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--nights", type=int, default=300)
    nights = parser.parse_args().nights
    print("| Project | Checks | Failed on nDCG@10 | With MRR@10 too |\n|---|--:|--:|--:|")
    with tempfile.TemporaryDirectory() as folder, Workspace(Path(folder) / "alarms.db") as workspace:
        for name in PROJECTS:
            found = failures(workspace, name, nights)
            print(
                f"| {name} | {len(found)} | {found[:, 0].mean():.1%} | {found[:, 1].mean():.1%} |", flush=True
            )


if __name__ == "__main__":
    main()
