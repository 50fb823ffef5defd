"""Makes the three runs in runs/. Needs `pip install bm25s PyStemmer sentence-transformers`."""

import csv
from pathlib import Path

import bm25s
import numpy as np
import Stemmer
from sentence_transformers import CrossEncoder, SentenceTransformer

HERE = Path(__file__).parent
DEPTH = 30


def read(name):
    with (HERE / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def best(scores):
    """The columns of one query's highest scores, without the passages that were not retrieved."""
    return [column for column in np.argsort(-scores, kind="stable")[:DEPTH] if np.isfinite(scores[column])]


def bm25(queries, passages):
    """Lucene's BM25 over stemmed words. A passage that shares no word with the query is not retrieved."""
    options = {"stopwords": "en", "stemmer": Stemmer.Stemmer("english"), "return_ids": False}
    index = bm25s.BM25()
    index.index(bm25s.tokenize(passages, **options))
    scores = np.array([index.get_scores(words) for words in bm25s.tokenize(queries, **options)])
    return np.where(scores > 0, scores, -np.inf)


def embedding(queries, passages):
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    return model.similarity(model.encode(queries), model.encode(passages)).numpy()


def rerank(queries, passages, first_stages):
    """A cross-encoder's scores for every passage that either first stage retrieved."""
    model = CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")
    scores = np.full((len(queries), len(passages)), -np.inf)
    for row, query in enumerate(queries):
        found = sorted({column for stage in first_stages for column in best(stage[row])})
        scores[row, found] = model.predict([(query, passages[column]) for column in found])
    return scores


def main():
    queries, passages = read("queries.csv"), read("passages.csv")
    texts = [row["query"] for row in queries], [f"{row['title']}. {row['text']}" for row in passages]
    runs = {"bm25": bm25(*texts), "embedding": embedding(*texts)}
    runs["reranker"] = rerank(*texts, list(runs.values()))
    for name, matrix in runs.items():
        lines = (
            f"{query['query_id']} Q0 {passages[column]['doc_id']} {rank} {scores[column]:.5f} {name}\n"
            for query, scores in zip(queries, matrix, strict=True)
            for rank, column in enumerate(best(scores), 1)
        )
        (HERE / "runs" / f"{name}.txt").write_text("".join(lines), encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
