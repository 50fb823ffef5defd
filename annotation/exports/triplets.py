"""Training triplets: a query, a relevant passage, and a hard negative.

A hard negative is a passage that a run ranked high and that people judged irrelevant.
"""

from collections.abc import Iterator
from hashlib import sha256

import polars as pl

from annotation.advice import Advice
from annotation.corpus.contents import Contents
from annotation.corpus.stored.earlier_texts import TextsAt, TextsVersion
from annotation.errors import InputError
from annotation.exports.qrels import with_query_text
from annotation.exports.request import Draft, ExportRequest
from annotation.exports.serialising import json_lines
from annotation.frames import IDS
from annotation.qrels.labels import ProjectLabels
from annotation.store.versions import derived
from annotation.wording import counted

NEGATIVES = 5
"""For each positive, so that the file grows with the labels and not with their square."""

_BATCH_ROWS = 5_000
_words = pl.concat_str("title", "text", separator=" ", ignore_nulls=True)


def triplets(labels: ProjectLabels, request: ExportRequest, path: str) -> Draft:
    qrels = with_query_text(labels, request)
    worst = request.negatives_up_to or 0
    if worst not in range(qrels.threshold):
        raise InputError(f"A negative must be below the threshold: a grade from 0 to {qrels.threshold - 1}.")
    if qrels.best_ranks is None:
        raise qrels.lacks("a run, whose top passages make the hard negatives", Advice("import", runs="FILE"))
    texts = qrels.texts
    originals = _of_project(labels.contents, texts.version) if texts.members is None else _originals(texts)
    usable = qrels.table.filter(~pl.col("disputed")).join(originals, "doc_id")
    positives = usable.filter(pl.col("relevance") >= qrels.threshold)
    negatives = usable.filter(pl.col("relevance") <= worst).join(
        positives, ["query_id", "original"], how="anti"
    )
    rows = positives.select("query_id", "query", "place", positive="original").join(
        _hardest(qrels.best_ranks(), negatives), "query_id"
    )
    rows = rows.sort("query_id", "place", "rank", "negative_place")
    notes = [
        f"The export has {counted(len(rows), 'triplet')} for {counted(rows['query_id'].n_unique(), 'query')}.",
        f"Each relevant passage comes with up to {NEGATIVES} negatives. These are the highest-ranked "
        f"pooled passages that people graded {f'0 to {worst}' if worst else 0}.",
        "Unjudged pairs, disputed pairs and passages with no text are never used.",
        *qrels.notes[1:],
    ]
    usage = (
        f'from datasets import load_dataset\ntrain = load_dataset("json", data_files={path!r}, split="train")'
    )
    return Draft(_content(qrels.texts, rows), notes, usage)


@derived
def _of_project(contents: Contents, version: TextsVersion) -> pl.DataFrame:
    return _originals(TextsAt(contents.tx, version))


def _originals(texts: TextsAt) -> pl.DataFrame:
    """For each doc_id that has a text: the first passage with the same words (`original`), and its `place`."""
    batches = [
        batch.select(
            "doc_id",
            digest=pl.Series([sha256(text.encode()).digest() for text in batch.select(_words).to_series()]),
        )
        for batch in texts.passages_in_batches()
    ]
    passages = pl.concat(
        batches or [pl.DataFrame(schema={"doc_id": pl.String, "digest": pl.Binary})]
    ).with_row_index("place")
    return passages.select(
        "doc_id", pl.first("place").over("digest"), original=pl.first("doc_id").over("digest")
    )


def _hardest(ranked: pl.DataFrame, negatives: pl.DataFrame) -> pl.DataFrame:
    """Each query's few negatives that came highest in any run."""
    best = (
        negatives.join(ranked, IDS)
        .group_by("query_id", negative="original", negative_place="place")
        .agg(pl.min("rank"))
    )
    return best.sort("rank", "negative_place").group_by("query_id").head(NEGATIVES)


def _content(texts: TextsAt, rows: pl.DataFrame) -> Iterator[bytes]:
    for batch in rows.iter_slices(_BATCH_ROWS):
        doc_ids = pl.concat([batch["positive"], batch["negative"]]).unique().to_list()
        words = dict(texts.passages(doc_ids).select("doc_id", _words).iter_rows())
        yield from json_lines(batch.select("query", pl.col("positive", "negative").replace_strict(words)))
