"""Training triplets: a query, a relevant passage, and a hard negative.

A hard negative is a passage that a run ranked high and that people judged irrelevant.
"""

from collections.abc import Iterator

import pyarrow as pa
import pyarrow.compute as pc

from annotation.errors import InputError
from annotation.formats.writers.tables import json_lines
from annotation.wording import counted
from annotation.workflow import runs, texts
from annotation.workflow.exporting.qrels import chosen, with_query_text
from annotation.workflow.exporting.request import Draft, Request
from annotation.workflow.scope import Tx

NEGATIVES = 5
"""For each positive, so that the file grows with the labels and not with their square."""
_BATCH_ROWS = 5_000
_PAIR = ["query_id", "doc_id"]


def triplets(tx: Tx, request: Request, path: str) -> Draft:
    qrels = with_query_text(tx, chosen(tx, request))
    worst = request.negatives_up_to or 0
    if worst not in range(qrels.threshold):
        raise InputError(f"A negative must be below the threshold: a grade from 0 to {qrels.threshold - 1}.")
    passages = texts.passages(tx).filter(pc.field("text").is_valid())
    worded = _with_titles(passages).dictionary_encode()  # Passages with the same words share a code.
    row = pc.index_in(qrels.table["doc_id"], passages["doc_id"].combine_chunks())
    usable = qrels.table.append_column("text", worded.indices.take(row))
    usable = usable.filter(pc.field("text").is_valid() & ~pc.field("disputed"))
    positives = usable.filter(pc.field("relevance") >= qrels.threshold).select(["query_id", "query", "text"])
    negatives = usable.filter(pc.field("relevance") <= worst).select([*_PAIR, "text"])
    negatives = _hardest(tx, negatives.join(positives, ["query_id", "text"], join_type="left anti"))
    rows = positives.join(negatives, "query_id", join_type="inner")
    rows = rows.sort_by([(name, "ascending") for name in ("query_id", "text", "rank", "negative")])
    queries = pc.count_distinct(rows["query_id"]).as_py()
    notes = [
        f"{counted(len(rows), 'triplet')} for {counted(queries, 'query')}.",
        f"Each relevant passage comes with up to {NEGATIVES} negatives: the best-ranked passages in a run's "
        f"top {tx.settings.depth} that people graded {f'0 to {worst}' if worst else 0}.",
        "Unjudged pairs, disputed pairs and passages with no text are never used.",
        *qrels.notes[1:],
    ]
    usage = (
        f'from datasets import load_dataset\ntrain = load_dataset("json", data_files={path!r}, split="train")'
    )
    return Draft(_content(rows, worded.dictionary), notes, usage)


def _with_titles(passages: pa.Table) -> pa.Array:
    space = pa.scalar(" ", pa.large_string())
    titled = pc.binary_join_element_wise(passages["title"], passages["text"], space)
    return pc.coalesce(titled, passages["text"]).combine_chunks()


def _hardest(tx: Tx, negatives: pa.Table) -> pa.Table:
    """query_id, negative, rank: each query's few negatives that came highest in any run."""
    tops = [runs.top(runs.ranking(tx, run), tx.settings.depth) for run in runs.listed(tx)]
    if not tops:
        raise InputError("Hard negatives are passages that runs ranked high. Import a run first, with --run.")
    ranked = pa.concat_tables(tops).join(negatives, _PAIR, join_type="inner")
    best = ranked.group_by(["query_id", "text"]).aggregate([("rank", "min")])
    best = best.rename_columns({"text": "negative", "rank_min": "rank"})
    ordered = best.to_pandas().sort_values(["rank", "negative"]).groupby("query_id").head(NEGATIVES)
    return best.take(ordered.index.to_numpy())


def _content(rows: pa.Table, passages: pa.Array) -> Iterator[bytes]:
    for batch in rows.to_batches(_BATCH_ROWS):
        positive, negative = passages.take(batch["text"]), passages.take(batch["negative"])
        yield from json_lines(pa.table({"query": batch["query"], "positive": positive, "negative": negative}))
