"""A pretend search engine for docs/shop.md. The sample's articles are its products, and the sample's runs its results.

It changes with the number in the file week.txt, in the current folder.
"""

import csv
from pathlib import Path

HERE = Path(__file__).parent


def rows(name):
    with (HERE / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


QUERY_IDS = {row["query"]: row["query_id"] for row in rows("queries.csv")}
PRODUCTS = {row["doc_id"]: row for row in rows("passages.csv")}


def search(query):
    week = int(Path("week.txt").read_text(encoding="utf-8"))
    run = HERE / "runs" / ("bm25.txt" if week == 1 else "reranker.txt")
    lines = map(str.split, run.read_text(encoding="utf-8").splitlines())
    found = [doc_id for query_id, _, doc_id, *_ in lines if query_id == QUERY_IDS.get(query)]
    if week >= 4:
        found.sort(reverse=True)  # The newest product comes first.
    return [product(doc_id, week) for doc_id in found[:10]]


def product(doc_id, week):
    row = PRODUCTS[doc_id]
    if week >= 3 and doc_id.endswith("0"):
        return row | {"text": f"{row['text']} This is new in the spring edition."}
    return row
