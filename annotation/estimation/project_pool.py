"""A project's pairs, labels and runs as the arrays that estimates are made from."""

import hashlib
from typing import NamedTuple

import numpy as np
import polars as pl

from annotation.arrays import Flags, Floats, Ints
from annotation.corpus.contents import Contents
from annotation.estimation import project_hints, stored
from annotation.estimation.pool import PartialPool
from annotation.frames import is_among, look_up
from annotation.metrics import of_project as scoring
from annotation.metrics.asked import queries_by_id
from annotation.metrics.measures import Measure
from annotation.metrics.study import Coverage, Study
from annotation.qrels.completion import completion
from annotation.qrels.labels import ProjectLabels
from annotation.store.versions import derived

_FEW_WITHOUT_TEXT = 0.1
"""Up to this share of the pool, pairs with no text count as never judged. More are taken to await their text."""

_labelled = pl.col("relevance").is_not_null()


class ProjectPool(NamedTuple):
    pool: PartialPool
    pairs: pl.DataFrame
    """pair_pk and query_pk of each of its pairs, and `answered`: whether anybody has judged or decided it.

    A query for which no run found anything has one row with no pair_pk, so that it scores 0.
    """
    study: Study
    """Of the same runs. Its bounds are the same under every order."""
    beyond_judging: int
    """Pairs that stay without a label, and so have no gain, as in the exact scores."""
    hints: project_hints.Sources


@derived
def read(labels: ProjectLabels, runs: tuple[str, ...], measure: Measure, model: str | bool) -> ProjectPool:
    """The pool of some runs, on the queries that all of them were asked.

    `model` names the model whose labels may help. True is the one with the most, False none.
    """
    study = scoring.study(labels, Coverage.SAMPLE, runs, [measure])
    pairs, rank, in_corpus = _pairs_of(study)
    in_top = (rank > 0) & (rank <= (measure.cutoff or 0))
    pairs = pairs.with_columns(in_top=pl.Series(np.asarray(in_top.any(axis=1))))
    pairs = _with_evidence(labels, _with_completion(labels, pairs.with_row_index("row")))
    finished, is_pair = pl.col("completion") == 1, pl.col("pair_pk").is_not_null()
    beyond_judging = len(pairs.filter(~_labelled, finished, is_pair))
    # Like the exact scores, the mean leaves out a query that will never have a label.
    pairs = pairs.filter((_labelled | ~finished | ~is_pair).any().over("query"))

    weight = np.ones(len(study.query_ids)) if study.weights is None else study.weights
    # A query comes first with a chance in proportion to its weight.
    turn = _waiting_times(labels.contents) / weight.clip(1e-300)
    pairs = pairs.sort(pl.lit(pl.Series(turn)).gather("query"), "query", "row")
    rows, grade = pairs["row"].to_numpy(), pairs["relevance"].fill_null(0).cast(pl.Int64).to_numpy()
    has_gain = measure.family.has_gain
    hints, sources = project_hints.read(labels, pairs, model)
    pool = PartialPool(
        measure=measure,
        query=pairs["query"].rle_id().cast(pl.Int64).to_numpy(),
        rank=rank[rows],
        grades=len(labels.settings.scale) if has_gain else 2,
        label=grade if has_gain else (grade >= measure.relevant_from) * 1,
        completion=pairs["completion"].to_numpy(),
        evidence=pairs["evidence"].to_numpy(),
        sampled=pairs["sampled"].to_numpy(),
        hints=hints,
        in_corpus=in_corpus[rows],
        corpus_of_run=np.array([study.parts.index(study.runs[run]) for run in runs]),
        weight=weight[pairs["query"].unique(maintain_order=True).to_numpy()],
    )
    keys = pairs.select("pair_pk", "query_pk", answered=is_among(labels.answered).fill_null(False))
    return ProjectPool(pool, keys, study, beyond_judging, sources)


def _pairs_of(study: Study) -> tuple[pl.DataFrame, Ints, Flags]:
    """The labelled or pooled pairs of all of the study's corpora, their ranks, and in which corpora each is."""
    shared = study.final_queries(*study.runs)
    tables = [
        part.qrels.pairs.select("pair_pk", "query_pk", "pooled", "has_text").with_columns(
            relevance=pl.Series(part.qrels.grade).fill_nan(None), query=part.qrels.query.astype(int)
        )
        for part in study.parts
    ]
    pairs = pl.concat(table.filter(_labelled | pl.col("pooled"), shared[table["query"]]) for table in tables)
    if len(tables) > 1:
        pairs = pairs.unique("pair_pk", maintain_order=True)
    places = pairs.select("pair_pk").with_row_index("place")
    empty = np.setdiff1d(np.flatnonzero(shared), pairs["query"].to_numpy())
    pairs = pl.concat(
        [pairs, pl.DataFrame({"query": empty}).with_columns(pooled=False, has_text=True)], how="diagonal"
    )

    # The last row takes the pairs that are left out.
    rank, in_corpus = (
        np.zeros((len(pairs) + 1, len(study.runs)), np.int32),
        np.zeros((len(pairs) + 1, len(tables)), bool),
    )
    for corpus, (part, table) in enumerate(zip(study.parts, tables, strict=True)):
        place = look_up(table, places, "place").fill_null(len(pairs)).to_numpy()
        in_corpus[place, corpus] = True
        for run, ranking in part.rankings.items():
            rank[place[ranking.pair], list(study.runs).index(run)] = ranking.rank
    return pairs, rank[:-1], in_corpus[:-1]


@derived
def _waiting_times(contents: Contents) -> Floats:
    """An exponential random number for each query, which stays the same for as long as the project does.

    So a later run is judged on the same queries first, where most labels can be used again.
    """
    queries = queries_by_id(contents).select("query_id", pl.col("query_pk").rank("ordinal"))
    digests = (hashlib.blake2b(repr(row).encode(), digest_size=6).digest() for row in queries.iter_rows())
    return np.asarray(-np.log((np.array([*map(int.from_bytes, digests)], float) + 1) / 2**48))


def _with_completion(labels: ProjectLabels, pairs: pl.DataFrame) -> pl.DataFrame:
    shares = completion(labels.counted, labels.contents.pairs, labels.settings)
    no_text = pl.col("pooled") & ~pl.col("has_text")
    few_without_text = (no_text & ~_labelled).sum() <= _FEW_WITHOUT_TEXT * pl.col("pooled").sum()
    gets_no_more = ~pl.col("pooled") | (no_text & (_labelled | few_without_text)) | is_among(labels.decisions)
    gets_no_more |= is_among(labels.carried)
    share = pl.col("completion")
    return pairs.with_columns(look_up(pairs, shares, "completion").fill_null(0)).with_columns(
        completion=pl.when(gets_no_more | (share == 1)).then(1.0).when(_labelled).then(share).otherwise(0.0)
    )


def _with_evidence(labels: ProjectLabels, pairs: pl.DataFrame) -> pl.DataFrame:
    """Marks the pairs whose labels may teach about others, and those that an order has chosen.

    Gold pairs were picked for their labels. So were those of a file with no grade 0: it lists known answers.
    A carried label was not sampled either, and teaches nothing.
    """
    given = labels.graded.select("pair_pk", "judge_pk", "label", "purpose", "imported")
    from_files = given.filter("imported")
    here = is_among(given.filter(~pl.col("imported"), pl.col("purpose") != "gold"))
    from_a_full_file = is_among(
        from_files.filter(is_among(from_files.filter(label=0).unique("judge_pk"), "judge_pk"))
    )
    return pairs.with_columns(
        evidence=((here | (from_a_full_file & pl.col("in_top"))) & _labelled).fill_null(False),
        sampled=(is_among(stored.sampled(labels.tx)) & (here | ~_labelled)).fill_null(False),
    )
