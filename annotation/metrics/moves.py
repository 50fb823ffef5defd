"""How one run's list for a query differs from another's."""

import polars as pl

from annotation.corpus.contents import Contents
from annotation.corpus.runs import Run
from annotation.corpus.stored import texts


def with_moves(contents: Contents, listed: pl.DataFrame, run: Run, other: Run, query_id: str) -> pl.DataFrame:
    """Adds `other_rank`, null where the other run lacks the result, and `text_changed` to a list with its texts.

    Within a chunking, a result is known by its own id, so a product with a new description is the same result.
    So is the same text under a new id.
    Across chunkings an id says nothing, and only the same text is.
    """
    theirs = contents.ranking(other).filter(query_id=query_id)
    theirs = theirs.select(pl.col("doc_id").cast(pl.String), other_rank=pl.col("rank").cast(pl.Int64))
    corpora = contents.corpus_of(run), contents.corpus_of(other)
    own, theirs = (rows.with_columns(text_id="doc_id") for rows in (listed, theirs))
    if corpora[0].chunking == corpora[1].chunking:
        own, theirs = (
            contents.with_own_ids(rows, corpus) for rows, corpus in zip((own, theirs), corpora, strict=True)
        )
    found = own.join(theirs.unique("doc_id", keep="first"), "doc_id", how="left", maintain_order="left")
    unmatched = theirs.join(own, "doc_id", how="anti").select("other_rank", doc_id="text_id")
    same_text = _ranks_by_text(contents, listed.with_columns(is_new=found["other_rank"].is_null()), unmatched)
    return listed.with_columns(
        found["other_rank"].fill_null(same_text),
        text_changed=(found["text_id"] != found["text_id_right"]).fill_null(False),
    )


def _ranks_by_text(contents: Contents, listed: pl.DataFrame, theirs: pl.DataFrame) -> pl.Series:
    """For each listed result that `is_new`, the `other_rank` of one with the same title and text. None serves twice."""
    worded = texts.passages(contents.tx, theirs["doc_id"].to_list()).drop_nulls("text").join(theirs, "doc_id")
    worded = worded.with_columns(nth=pl.col("other_rank").rank("ordinal").over("title", "text"), is_new=True)
    listed = listed.with_columns(nth=pl.col("rank").rank("ordinal").over("title", "text", "is_new"))
    keys = ["title", "text", "is_new", "nth"]
    return listed.join(worded, keys, how="left", nulls_equal=True, maintain_order="left")["other_rank"]
