"""The documents of the public set `chunking`, cut in different ways, with BM25's results and a simulated judge."""

import csv
import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from annotation.retrievers.bm25 import Bm25Index

SIZES = ((1000, 200), (500, 100), (2000, 200), (800, 0), (1500, 300), (400, 0), (1200, 100), (600, 150))
"""Of a chunk and of its overlap, in characters."""
DEPTH = 10

Splitter = Callable[[str, int, int], list[tuple[int, str]]]


@dataclass(frozen=True)
class Stretch:
    document: str
    start: int
    text: str

    def shared_with(self, other: "Stretch") -> str:
        if self.document != other.document:
            return ""
        return self.text[
            max(other.start - self.start, 0) : max(other.start + len(other.text) - self.start, 0)
        ]


def recursive_splitter(text: str, size: int, overlap: int) -> list[tuple[int, str]]:
    from langchain_text_splitters import RecursiveCharacterTextSplitter

    splitter = RecursiveCharacterTextSplitter(chunk_size=size, chunk_overlap=overlap, add_start_index=True)
    return [(each.metadata["start_index"], each.page_content) for each in splitter.create_documents([text])]


class Collection:
    def __init__(
        self, folder: Path, split: Splitter = recursive_splitter, queries: int | None = None
    ) -> None:
        with (folder / "questions.csv").open(encoding="utf-8", newline="") as file:
            rows = list(csv.DictReader(file))[:queries]
        self.split = split
        self.documents = {
            name: (folder / f"{name}.md").read_text(encoding="utf-8")
            for name in sorted({r["corpus_id"] for r in rows})
        }
        self.answers = {
            row["question"]: [
                Stretch(row["corpus_id"], each["start_index"], each["content"])
                for each in json.loads(row["references"])
            ]
            for row in rows
        }
        self._places: dict[str, list[Stretch]] = {}

    def log(self, size: int, overlap: int) -> list[dict[str, object]]:
        """A row for each question, with its best chunks as texts alone."""
        chunks = [
            Stretch(name, start, chunk)
            for name, text in self.documents.items()
            for start, chunk in self.split(text, size, overlap)
        ]
        for chunk in chunks:
            self._places.setdefault(" ".join(chunk.text.split()), []).append(chunk)
        texts = list(dict.fromkeys(chunk.text for chunk in chunks))
        table = pl.DataFrame({"doc_id": list(map(str, range(len(texts)))), "text": texts})
        index = Bm25Index(table.with_columns(title=pl.lit(None, pl.String), fields=pl.lit(None, pl.String)))
        return [
            {
                "question": question,
                "contexts": [texts[int(n)] for n in index.search(question, DEPTH)["doc_id"]],
            }
            for question in self.answers
        ]

    def evidence(self, question: str, chunk: str) -> list[str]:
        """What the simulated judge marks: the part of each answer of which the chunk holds at least half."""
        parts = (
            (place.shared_with(answer), answer)
            for place in self._places[" ".join(chunk.split())]
            for answer in self.answers[question]
        )
        return list(dict.fromkeys(part for part, answer in parts if 2 * len(part) >= len(answer.text)))

    def reciprocal_rank(self, log: list[dict[str, object]]) -> float:
        """The mean, with everything judged."""
        firsts = (
            next(
                (
                    rank
                    for rank, chunk in enumerate(row["contexts"], 1)
                    if self.evidence(row["question"], chunk)
                ),
                None,
            )
            for row in log
        )
        return sum(1 / rank for rank in firsts if rank) / len(log)

    def answers_within(self, log: list[dict[str, object]], amount: int) -> float:
        """The mean share of a question's true answers that the first characters of its list hold."""
        shares = []
        for row in log:
            read, left = set(), amount
            for chunk in row["contexts"]:
                words = " ".join(chunk.split())
                length, left = round(len(chunk) * min(max(left, 0) / len(words), 1)), left - len(words)
                read |= {(at.document, at.start + n) for at in self._places[words] for n in range(length)}
            found = [
                sum((answer.document, answer.start + n) in read for n in range(len(answer.text)))
                / len(answer.text)
                for answer in self.answers[row["question"]]
            ]
            shares.append(sum(found) / len(found))
        return sum(shares) / len(shares)
