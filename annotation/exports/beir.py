"""The folder that BEIR's `GenericDataLoader` reads."""

from collections.abc import Iterator

import polars as pl

from annotation.advice import Advice
from annotation.corpus.stored.earlier_texts import TextsAt
from annotation.exports.output import Folder
from annotation.exports.qrels import with_query_text
from annotation.exports.request import Caveat, Draft, ExportRequest, if_any
from annotation.exports.serialising import delimited, json_lines
from annotation.frames import is_among
from annotation.qrels.labels import ProjectLabels
from annotation.wording import counted


def data_set(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    qrels = with_query_text(labels, request)
    passages = qrels.texts.doc_ids()
    if passages.is_empty():
        raise qrels.lacks("the passages' text", Advice("import", passages="FILE"))
    absent = qrels.table.filter(~is_among(passages, "doc_id"))
    notes = [
        *qrels.notes,
        f"The corpus holds all imported text, judged or not: {counted(len(passages), 'passage')}.",
        *if_any(
            len(absent), "pair", Caveat("In the qrels but not in the corpus: {} whose passage has no text.")
        ),
        "BEIR gives the same nDCG as this app. Its other measures count every grade above 0 as relevant.",
    ]
    usage = (
        "import json\n"
        "from beir.datasets.data_loader import GenericDataLoader\n"
        "from beir.retrieval.evaluation import EvaluateRetrieval\n"
        f"corpus, queries, qrels = GenericDataLoader({path.removesuffix('.zip')!r}).load()\n"
        'run = {query_id: {} for query_id in qrels} | json.load(open("RUN.json", "rb"))\n'
        "print(EvaluateRetrieval.evaluate(qrels, run, [10], ignore_identical_ids=False)[0])"
    )
    names = {"query_id": "query-id", "doc_id": "corpus-id", "relevance": "score"}
    files: Folder = {
        "corpus.jsonl": _corpus(qrels.texts),
        "queries.jsonl": json_lines(
            qrels.table.select(_id="query_id", text="query").unique(maintain_order=True)
        ),
        "qrels/test.tsv": delimited(qrels.table.select(*names).rename(names), "\t"),
    }
    return Draft(files, notes, usage)


def _corpus(texts: TextsAt) -> Iterator[bytes]:
    for batch in texts.passages_in_batches():
        # BEIR's retrievers join title and text, and fail on a null title.
        yield from json_lines(batch.select(_id="doc_id", title=pl.col("title").fill_null(""), text="text"))
