"""Collections whose labels are known, and random studies drawn from them."""

from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

IDS = ["query_id", "doc_id"]
DEPTH = 10


@dataclass(frozen=True)
class Collection:
    scale: str
    labels: dict[tuple[str, str], int]
    """A pair that is not here has grade 0, as in TREC."""
    runs: dict[str, pd.DataFrame]
    """query_id, doc_id, score; each query's best first."""
    model: dict[tuple[str, str], int] = field(default_factory=dict)

    def some_runs(self, seed: int) -> "Collection":
        """Two to five of them."""
        names = np.random.default_rng(seed).choice(list(self.runs), 2 + seed % 4, replace=False)
        return replace(self, runs={str(name): self.runs[name] for name in names})

    def pool(self) -> dict[tuple[str, str], int]:
        tops = pd.concat(run.groupby("query_id").head(DEPTH) for run in self.runs.values())
        return {pair: self.labels.get(pair, 0) for pair in sorted(_pairs(tops))}


def trec(data: Path, name: str, part: str = "held out") -> Collection:
    """The method's constants were tuned on every other run, in order of name. The rest are `held out`."""
    labels = _qrels(data / name / "qrels.txt")
    files = sorted((data / name / "runs").iterdir())
    files = {"tuning": files[::2], "held out": files[1::2], "all": files}[part]
    queries = {query for query, _ in labels}
    runs = {file.stem: _run(file)[lambda run: run.query_id.isin(queries)] for file in files}
    return Collection("graded" if name == "dl19" else "0=No,1=Relevant,2=Highly relevant", labels, runs)


def binary(collection: Collection, relevant_from: int) -> Collection:
    labels = {pair: int(label >= relevant_from) for pair, label in collection.labels.items()}
    return replace(collection, scale="binary", labels=labels)


def careless(collection: Collection, share: float) -> Collection:
    """A simulated judge who presses a random key for this share of the pairs."""
    rng, pool, grades = np.random.default_rng(0), collection.pool(), max(collection.labels.values()) + 1
    slips = {pair: int(rng.integers(grades)) for pair in pool if rng.random() < share}
    return replace(collection, labels=pool | slips)


def rejudged(data: Path) -> Collection:
    """dl19 with one of the later judges' labels for each pair that was judged again."""
    dl19 = trec(data, "dl19")
    again = pd.read_csv(data / "dl19-rejudged" / "main.csv", dtype=dict.fromkeys(IDS, str))
    return replace(dl19, labels=dl19.labels | dict(zip(_pairs(again), again.label, strict=True)))


def acord(data: Path) -> Collection:
    """Grades 0 to 4 with simulated runs: they see the grade through noise, part of which they share."""
    judged = pd.read_csv(data / "acord" / "qrels" / "test.tsv", sep="\t", header=0, names=[*IDS, "label"])
    judged = judged.drop_duplicates(IDS).astype({"doc_id": str})
    rng, query = np.random.default_rng(0), pd.factorize(judged.query_id)[0]
    shared, runs = rng.normal(size=len(judged)), {}
    for number, skill in enumerate(np.linspace(0.6, 1.4, 10)):
        by_query = skill * rng.lognormal(0, 0.4, query.max() + 1)[query]
        score = by_query * judged.label + shared + 0.7 * rng.standard_t(5, len(judged))
        runs[f"simulated-{number}"] = _best_first(judged[IDS].assign(score=score))
    return Collection("likert", dict(zip(_pairs(judged), judged.label, strict=True)), runs)


def with_model(collection: Collection, file: Path, *, shuffled: bool = False) -> Collection:
    model = _qrels(file)
    grades = np.random.default_rng(0).permutation(list(model.values())) if shuffled else model.values()
    return replace(collection, model=dict(zip(model, map(int, grades), strict=True)))


def _qrels(file: Path) -> dict[tuple[str, str], int]:
    return {
        (query, doc): int(label) for query, _, doc, label in map(str.split, file.read_text().splitlines())
    }


@cache
def _run(file: Path) -> pd.DataFrame:
    columns = {"usecols": [0, 2, 4], "names": [*IDS, "score"], "dtype": dict.fromkeys(IDS, str)}
    return _best_first(pd.read_csv(file, sep=r"\s+", header=None, float_precision="round_trip", **columns))


def _best_first(run: pd.DataFrame) -> pd.DataFrame:
    ordered = run.sort_values(["query_id", "score", "doc_id"], ascending=[True, False, False])
    return ordered.groupby("query_id").head(100)


def _pairs(table: pd.DataFrame) -> list[tuple[str, str]]:
    return list(zip(table.query_id, table.doc_id, strict=True))
