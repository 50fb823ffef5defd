"""Collections whose labels are known, and random studies drawn from them."""

import json
import re
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from annotation import score_texts
from benchmarks import chunkings
from benchmarks.replay import lexical

IDS = ["query_id", "doc_id"]
DEPTH = 10


@dataclass(frozen=True)
class Collection:
    scale: str
    labels: dict[tuple[str, str], int]
    """A pair that is not here has grade 0, as in TREC."""
    runs: dict[str, pd.DataFrame]
    """query_id, doc_id, score; each query's best first."""
    queries: dict[str, str] = field(default_factory=dict)
    passages: dict[str, str] = field(default_factory=dict)
    """Their texts, where the collection has them."""
    model: dict[tuple[str, str], int] = field(default_factory=dict)
    scores: dict[tuple[str, str], float] = field(default_factory=dict)
    """A cross-encoder's."""

    @property
    def relevant_from(self) -> int:
        return {"graded": 2, "likert": 3}.get(self.scale, 1)

    def with_runs(self, *names: str) -> "Collection":
        return replace(self, runs={str(name): self.runs[name] for name in names})

    def some_runs(self, seed: int) -> "Collection":
        """Two to five of them."""
        return self.with_runs(
            *np.random.default_rng(seed).choice(list(self.runs), 2 + seed % 4, replace=False)
        )

    def some_queries(self, count: int, seed: int) -> "Collection":
        every = sorted({query for run in self.runs.values() for query in run.query_id})
        kept = np.random.default_rng(seed).permutation(every)[:count]
        return replace(self, runs={name: run[run.query_id.isin(kept)] for name, run in self.runs.items()})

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
    if name != "dl19":
        return Collection("0=No,1=Relevant,2=Highly relevant", labels, runs)
    return Collection(
        "graded", labels, runs, *(_texts(data / name / f"{file}.tsv") for file in ("topics", "passages"))
    )


def chunking(data: Path, size: int = 1000, overlap: int = 200) -> Collection:
    """Questions with about one answer each. A chunk is relevant if it holds at least half of an answer.

    The method's constants were tuned on chunks of 500 characters with no overlap.
    """
    source = chunkings.Collection(data / "chunking")
    chunks = {
        f"{name}-{start}": chunkings.Stretch(name, start, text[start : start + size])
        for name, text in source.documents.items()
        for start in range(0, len(text), size - overlap)
    }
    queries, passages = dict(enumerate(source.answers)), {doc: chunk.text for doc, chunk in chunks.items()}
    labels = {
        (f"q{number}", doc): 1
        for number, question in queries.items()
        for answer in source.answers[question]
        for doc, chunk in chunks.items()
        if 2 * len(chunk.shared_with(answer)) >= len(answer.text)
    }
    texts = {f"q{number}": question for number, question in queries.items()}
    return Collection("binary", labels, lexical.runs(texts, passages), texts, passages)


def chorus(data: Path) -> Collection:
    """Product search. The runs put each query's rated products in order."""
    rated = pd.read_csv(data / "chorus" / "ratings.csv", dtype={"docid": str}).drop_duplicates(
        ["query", "docid"]
    )
    rated = rated.assign(query_id=rated["query"].str.replace(" ", "_"), doc_id=rated.docid)
    labels = dict(zip(_pairs(rated), rated.final_rating.astype(int), strict=True))
    queries = dict(zip(rated.query_id, rated["query"], strict=True))
    passages = dict(
        zip(rated.doc_id, rated.name.fillna("") + ". " + rated.description.fillna(""), strict=True)
    )
    runs = lexical.runs(queries, passages, rated.groupby("query_id").doc_id.agg(set).to_dict())
    return Collection("graded", labels, runs, queries, passages)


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
    """Contract clauses, graded 0 to 4."""
    judged = pd.read_csv(
        data / "acord" / "qrels" / "test.tsv",
        sep="\t",
        header=0,
        names=["query", "doc_id", "label"],
        dtype={"doc_id": str},
    )
    judged = judged.assign(
        query_id=judged["query"].map(lambda text: re.sub(r"\s", "_", text))
    ).drop_duplicates(IDS)
    lines = (data / "acord" / "corpus.jsonl").read_text(encoding="utf-8").splitlines()
    passages = {row["_id"]: row["text"] for row in map(json.loads, lines)}
    queries = dict(zip(judged.query_id, judged["query"], strict=True))
    runs = lexical.runs(queries, passages, judged.groupby("query_id").doc_id.agg(set).to_dict())
    return Collection("likert", dict(zip(_pairs(judged), judged.label, strict=True)), runs, queries, passages)


def with_model(collection: Collection, file: Path) -> Collection:
    return replace(collection, model=_qrels(file))


def with_cross_encoder(collection: Collection, file: Path, *, shuffled: bool = False) -> Collection:
    """The scores are kept in the file, since reading a pool takes minutes."""
    pairs = [(query, doc) for query, doc in collection.pool() if doc in collection.passages]
    if not file.exists():
        texts = [(collection.queries[query], collection.passages[doc]) for query, doc in pairs]
        np.save(file, score_texts(texts))
    scores = np.random.default_rng(0).permutation(np.load(file)) if shuffled else np.load(file)
    return replace(collection, scores=dict(zip(pairs, scores.tolist(), strict=True)))


def _texts(file: Path) -> dict[str, str]:
    return dict(line.split("\t", 1) for line in file.read_text(encoding="utf-8").rstrip("\n").split("\n"))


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
