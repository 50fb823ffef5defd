"""A run's list for one query, with its texts and labels. The ids are those of the run's corpus."""

import polars as pl

from annotation.corpus import runs
from annotation.corpus.runs import Run
from annotation.corpus.stored import texts
from annotation.metrics.moves import with_moves
from annotation.qrels.labels import ProjectLabels


def top(labels: ProjectLabels, run: str, query_id: str, depth: int, against: str | None) -> pl.DataFrame:
    """rank, doc_id, relevance (null if unjudged), title, text."""
    contents = labels.contents
    chosen = contents.run(run)
    ranks = runs.top(contents.ranking(chosen).filter(query_id=query_id), depth).select("rank", "doc_id")
    grades = contents.pairs_by_id.filter(query_id=query_id).join(labels.qrels, "pair_pk")
    listed = ranks.join(grades.select("doc_id", "relevance"), "doc_id", how="left")
    return _described(labels, listed, chosen, query_id, against)


def first_relevant(labels: ProjectLabels, run: str, query_id: str) -> pl.DataFrame:
    """The row of the best-ranked relevant passage, however deep.

    If the run has none, it is the relevant passage of its corpus with the highest grade, and has no rank.
    """
    contents = labels.contents
    chosen = contents.run(run)
    ranks = (
        contents.ranking(chosen).filter(query_id=query_id).select("rank", pl.col("doc_id").cast(pl.String))
    )
    grades = labels.qrels_in(contents.corpus_of(chosen)).select("pair_pk", "relevance")
    relevant = (
        contents.pairs_by_id.filter(query_id=query_id)
        .join(grades, "pair_pk")
        .filter(pl.col("relevance") >= labels.settings.scale.relevant_from)
        .join(ranks, "doc_id", how="left")
        .sort("rank", "relevance", "doc_id", descending=[False, True, False], nulls_last=True)
    )
    return _described(labels, relevant.select("rank", "doc_id", "relevance").head(1), chosen, query_id, None)


def _described(
    labels: ProjectLabels, listed: pl.DataFrame, run: Run, query_id: str, against: str | None
) -> pl.DataFrame:
    contents = labels.contents
    passages = texts.passages(labels.tx, listed["doc_id"].to_list()).select("doc_id", "title", "text")
    listed = listed.join(passages, "doc_id", how="left")
    if against is not None:
        listed = with_moves(contents, listed, run, contents.run(against), query_id)
    return contents.with_own_ids(listed, contents.corpus_of(run)).sort("rank")
