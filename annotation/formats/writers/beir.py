"""The folder that BEIR's `GenericDataLoader` reads."""

import pyarrow as pa

from annotation.formats.writers.output import Folder
from annotation.formats.writers.tables import delimited, json_lines


def folder(qrels: pa.Table, passages: pa.Table) -> Folder:
    """`passages` has `doc_id`, `title` and `text`."""
    # BEIR's retrievers join title and text, and fail on a null title.
    corpus = {"_id": passages["doc_id"], "title": passages["title"].fill_null(""), "text": passages["text"]}
    queries = qrels.group_by(["query_id", "query"], use_threads=False).aggregate([])
    labels = qrels.select(["query_id", "doc_id", "relevance"])
    return {
        "corpus.jsonl": json_lines(pa.table(corpus)),
        "queries.jsonl": json_lines(queries.rename_columns(["_id", "text"])),
        "qrels/test.tsv": delimited(labels.rename_columns(["query-id", "corpus-id", "score"]), "\t"),
    }
