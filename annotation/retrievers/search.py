"""Search a project's own passages: for a first run, and for a passage that no run found."""

import polars as pl

from annotation.corpus.contents import Contents
from annotation.corpus.corpora import Corpus
from annotation.corpus.stored import texts
from annotation.errors import InputError
from annotation.formats.bundle import RUN, Bundle
from annotation.frames import is_among
from annotation.importing import plan
from annotation.importing.corpus_choice import CorpusRequest
from annotation.importing.plan import Change, Origin
from annotation.importing.summary import Imported
from annotation.retrievers.bm25 import Bm25Index
from annotation.settings import clean_name
from annotation.store.transactions import ProjectStore
from annotation.store.versions import incremental

RUN_LENGTH = 100


def add_bm25_run(
    store: ProjectStore, name: str, depth: int | None, replace: bool, by: str, corpus: str | None
) -> Imported:
    with store.read() as tx:
        queries = Contents.of(tx).not_retired(texts.queries(tx)).select("query_id", "text").drop_nulls()
        if queries.is_empty():
            raise InputError("A BM25 run needs queries with their text. Import them first.")
        contents = Contents.of(tx)
        chosen = contents.corpus(corpus)
        index = index_of(contents, chosen)
    length = max(RUN_LENGTH, depth or 0)
    lists = [
        index.search(text, length).with_columns(query_id=pl.lit(query_id))
        for query_id, text in queries.iter_rows()
    ]
    missed = sum(hits.is_empty() for hits in lists)
    if missed == len(lists):
        raise InputError("No passage shares a word with any query.")
    notes = (f"No passage shares a word with {missed:,} of the queries.",) if missed else ()
    run = pl.concat(lists).select(RUN.names())
    bundle = Bundle(runs={name: run}, asked={name: queries["query_id"]}, notes=notes)
    return plan.save(
        store,
        Change(
            bundle,
            depth,
            replace,
            corpus=CorpusRequest(chosen.name),
            origin=Origin(clean_name(by, "person"), "BM25 (run)"),
        ),
    )


def search(contents: Contents, query_id: str, words: str | None, limit: int) -> pl.DataFrame:
    if limit < 1:
        raise InputError(f"The limit must be at least 1, not {limit}.")
    query, index = texts.query(contents.tx, query_id), index_of(contents, contents.corpus())
    hits = index.search(words or query["text"][0] or "", limit).join(
        index.passages, "doc_id", maintain_order="left"
    )
    pooled = contents.pairs_by_id.filter(
        "pooled", is_among(contents.pairs_in(contents.corpus())), query_id=str(query_id)
    )
    pooled = contents.with_own_ids(pooled, contents.corpus())
    return hits.select("doc_id", "title", "text", "score", pooled=is_among(pooled, "doc_id"))


@incremental
def index_of(contents: Contents, earlier: Bm25Index | None, corpus: Corpus) -> Bm25Index:
    """Adding a pair changes the contents, but must not cost a new index."""
    passages = contents.texts_in(corpus).select("doc_id", "title", "text", "fields").drop_nulls("text")
    if passages.is_empty():
        raise InputError("There are no passages to search. Import them first.")
    return earlier if earlier and earlier.passages.equals(passages) else Bm25Index(passages)
