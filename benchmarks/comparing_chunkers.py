"""How near the measure `Answers` comes to the true share of answers found, judged through the real queue.

pip install langchain-text-splitters
python -m benchmarks.comparing_chunkers [ORDER...]
"""

import sys
from itertools import product

import numpy as np

from annotation import span
from benchmarks.carrying import DATA, new_project, replay
from benchmarks.chunkings import Collection

SIZES = ((400, 0), (1000, 200), (2000, 200))


def errors(collection: Collection, sizes: list[tuple[int, int]], order: str, marks_evidence: bool) -> str:
    with new_project(order=order) as project:
        replay(project, collection, sizes, marks_evidence)
        names = [f"{size}-{overlap}" for size, overlap in sorted(sizes)]
        comparison = project.compare(runs=names)
    measure, curve = comparison.measures[0], comparison.curve
    found = curve[curve["characters"] == measure.cutoff]["share"].to_numpy()
    true = np.array(
        [collection.answers_within(collection.log(*cut), measure.cutoff) for cut in sorted(sizes)]
    )
    lines = [f"{measure.name}: true {true.round(3)}, off by {(found - true).round(3)}"]
    for result, gap in zip(comparison.results, true[1:] - true[0], strict=False):
        lines.append(
            f"{result.run}: true {gap:+.3f}, interval {span(result.interval, '+.3f')}, {result.verdict}"
        )
    return "\n  ".join(lines)


if __name__ == "__main__":
    public = Collection(DATA / "chunking")
    print("Chunks of", SIZES)
    for order, marks, step in product(sys.argv[1:] or ("pool", "first-hit"), (True, False), (1, -1)):
        way = (
            f"{order}, {'with' if marks else 'no'} evidence, {'small' if step == 1 else 'large'} chunks first"
        )
        print(f"{way}: {errors(public, list(SIZES[::step]), order, marks)}", flush=True)
