"""Carrying: the labels that it saves, how often they match people's, and how long it takes.

pip install langchain-text-splitters
python -m benchmarks.carrying [replay] [dl19] [speed]
"""

import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from annotation import Project, Workspace
from benchmarks.chunkings import SIZES, Collection

DATA = Path(__file__).parents[2] / "shared" / "data"


@contextmanager
def new_project(**settings: object) -> Iterator[Project]:
    with tempfile.TemporaryDirectory() as folder:
        yield Workspace(f"{folder}/benchmark.db").create_project("carrying", "graded", **settings)


def replay(
    project: Project, collection: Collection, sizes: Sequence[tuple[int, int]], marks_evidence: bool
) -> Counter[str]:
    """Judges one chunking after the other through the queue. The counts are for all but the first."""
    counts: Counter[str] = Counter()
    for number, (size, overlap) in enumerate(sizes):
        name, log = f"{size}-{overlap}", collection.log(size, overlap)
        project.import_data(runs={name: log})
        while pairs := project.next_pairs("simulated", 20):
            for pair in pairs:
                quotes = collection.evidence(pair.query, pair.passage)
                evidence = quotes if marks_evidence and quotes else None
                project.record("simulated", pair.query_id, pair.doc_id, 3 * bool(quotes), evidence=evidence)
            counts["labels"] += len(pairs) * bool(number)
        (report,) = project.evaluate("RR@10", runs=[name]).runs
        (score,) = report.scores.values()
        counts["MRR error"] = max(counts["MRR error"], abs(score.mean - collection.reciprocal_rank(log)))
    queries, passages = project.query_texts(), dict(project.passages()[["doc_id", "text"]].to_numpy())
    for row in project.carried().itertuples():
        counts["carried"] += 1
        counts["wrong"] += (row.relevance >= 2) != bool(
            collection.evidence(queries[row.query_id], passages[row.doc_id])
        )
    counts["corpora"] = len(project.corpora())
    counts["checks"] = sum(check.checked for check in project.carrying_checks())
    return counts


def savings() -> None:
    collection = Collection(DATA / "chunking")
    for order in ("pool", "first-hit"):
        before = None
        for way, carry, marks in (
            ("off", False, False),
            ("on", True, False),
            ("on, with evidence", True, True),
        ):
            with new_project(order=order, carry=carry) as project:
                counts = replay(project, collection, SIZES, marks)
            before = before or counts["labels"]
            print(
                f"{order}, carrying {way}: {before / counts['labels']:.2f}x fewer, {dict(counts)}", flush=True
            )


def against_assessors() -> None:
    """Each half of NIST's passages is carried to the other, as a corpus of its own."""
    folder = DATA / "dl19"
    qrels = pd.read_csv(
        folder / "qrels.txt", sep=r"\s+", names=["query_id", "_", "doc_id", "label"], dtype=str
    )
    qrels = qrels.drop(columns="_").astype({"label": int})
    with new_project() as project:
        project.import_data(passages=sorted(folder.glob("passages*")))
        texts = project.passages()[["doc_id", "text"]].rename(columns={"text": "passage"})
    pairs = qrels.merge(texts).assign(query=lambda rows: "query " + rows["query_id"])
    is_first = pairs["doc_id"].astype(int) % 2 == 0
    found = []
    for judged, unjudged in ((pairs[is_first], pairs[~is_first]), (pairs[~is_first], pairs[is_first])):
        with new_project() as project:
            project.import_data(labels=judged, judge="NIST", corpus="judged")
            project.import_data(pairs=unjudged.drop(columns="label"), corpus="new")
            found.append(project.carried().merge(unjudged))
    carried = pd.concat(found)
    carried["same side"] = (carried["relevance"] >= 2) == (carried["label"] >= 2)
    carried["same grade"] = carried["relevance"] == carried["label"]
    for rule, rows in [*carried.groupby("rule"), ("all", carried)]:
        print(f"{rule}: {len(rows)} pairs, {rows[['same side', 'same grade']].mean().round(3).to_dict()}")


def speed(queries: int) -> None:
    """Each query has a document of its own: 100 judged chunks of 1,000 characters, and 100 new ones of 500."""
    generator = random.Random(0)
    words = ["".join(generator.choices("abcdefghijklmnop", k=generator.randint(2, 9))) for _ in range(5_000)]
    judged, log = [], []
    for query in range(queries):
        text = " ".join(generator.choices(words, k=13_000))
        judged += [
            {"query": f"query {query}", "passage": text[n * 800 : n * 800 + 1000], "label": 3 * (n % 20 == 0)}
            for n in range(100)
        ]
        log.append(
            {"question": f"query {query}", "contexts": [text[n * 770 : n * 770 + 500] for n in range(100)]}
        )
    with new_project(carry=False) as project:
        project.import_data(labels=pd.DataFrame(judged), judge="simulated")
        project.import_data(runs={"small": log}, depth=100)
        start = time.perf_counter()
        project.configure(carry=True)
        whole = time.perf_counter() - start
        (pair,) = project.next_pairs("simulated", 1)
        project.record("simulated", pair.query_id, pair.doc_id, 0)
        start = time.perf_counter()
        count = project.status().carried
        after = time.perf_counter() - start
    print(
        f"{queries:,} queries: {count:,} labels carried and queued in {whole:.2f} s; {after:.2f} s after a label"
    )


def speeds() -> None:
    for queries in (100, 1_000, 3_000):
        speed(queries)


if __name__ == "__main__":
    parts = {"replay": savings, "dl19": against_assessors, "speed": speeds}
    for part in sys.argv[1:] or parts:
        parts[part]()
