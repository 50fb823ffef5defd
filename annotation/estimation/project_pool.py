"""A project's pairs, labels and runs as the arrays that estimates are made from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from annotation.arrays import Flags
from annotation.corpus.contents import Contents
from annotation.corpus.runs import Run
from annotation.estimation.pool import PartialPool
from annotation.frames import is_among, look_up
from annotation.metrics.located import located
from annotation.qrels import models
from annotation.qrels.completion import completion
from annotation.qrels.labels import ProjectLabels

_FEW_WITHOUT_TEXT = 0.1
"""Up to this share of the pool, pairs with no text count as never judged. More are taken to await their text."""

_labelled = pl.col("relevance").is_not_null()


class ProjectPool(NamedTuple):
    pool: PartialPool
    pairs: pl.DataFrame
    """pair_pk of each of its pairs, and `answered`: whether anybody has judged or decided it."""
    beyond_judging: int
    """Pairs that stay without a label, and so have no gain, as in the exact scores."""
    model: str | None


def runs_by_corpus(contents: Contents) -> list[list[Run]]:
    """The newest corpus first. An estimate has one ideal ranking, so it is for the runs of one corpus."""
    numbers = sorted({run.corpus for run in contents.current_runs}, reverse=True)
    return [[run for run in contents.current_runs if run.corpus == number] for number in numbers]


def read(
    labels: ProjectLabels,
    runs: Sequence[Run],
    cutoff: int,
    model: str | bool = True,
    queries: Flags | None = None,
) -> ProjectPool:
    """The pool of some runs of one corpus.

    `model` names the model whose labels may help. True is the one with the most, False none.
    `queries` keeps just these of the located qrels.
    """
    ((qrels, rankings),) = located(labels, chosen=runs)
    rank = np.zeros((len(qrels.pairs), len(rankings)), np.int32)
    for column, ranking in enumerate(rankings.values()):
        rank[ranking.pair, column] = ranking.rank

    pairs = (
        qrels.pairs.select(
            "pair_pk", "query_pk", "pooled", "has_text", relevance=pl.Series(qrels.grade).fill_nan(None)
        )
        .with_columns(in_top=pl.Series(np.asarray(((rank > 0) & (rank <= cutoff)).any(axis=1))))
        .with_row_index("row")
        .filter(_labelled | pl.col("pooled"), True if queries is None else queries[qrels.query])
    )
    pairs = _with_evidence(labels, _with_completion(labels, pairs))
    finished = pl.col("completion") == 1
    beyond_judging = len(pairs.filter(~_labelled & finished))
    # Like the exact scores, the mean leaves out a query that will never have a label.
    pairs = pairs.filter((_labelled | ~finished).any().over("query_pk"))

    chosen = _model(labels, model)
    hints = (
        look_up(pairs, models.labels_of(labels, chosen), "label")
        if chosen
        else pl.repeat(None, len(pairs), eager=True)
    )
    pool = PartialPool(
        query=pairs["query_pk"].rle_id().cast(pl.Int64).to_numpy(),
        rank=rank[pairs["row"].to_numpy()],
        cutoff=cutoff,
        grades=len(labels.settings.scale),
        label=pairs["relevance"].fill_null(0).cast(pl.Int64).to_numpy(),
        completion=pairs["completion"].to_numpy(),
        evidence=pairs["evidence"].to_numpy(),
        imported=pairs["imported"].to_numpy(),
        model=hints.cast(pl.Float64).to_numpy(),
    )
    keys = pairs.select("pair_pk", answered=is_among(labels.answered))
    return ProjectPool(pool, keys, beyond_judging, chosen.title if chosen and pool.uses_model else None)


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
    """Marks the pairs whose labels may teach about others, and those of them that only a file has labelled.

    Gold pairs were picked for their labels. So were those of a file with no grade 0: it lists known answers.
    A carried label was not sampled either, and teaches nothing.
    """
    given = labels.graded.select("pair_pk", "judge_pk", "label", "purpose", "imported")
    from_files = given.filter("imported")
    here = is_among(given.filter(~pl.col("imported"), pl.col("purpose") != "gold"))
    from_a_full_file = is_among(
        from_files.filter(is_among(from_files.filter(label=0).unique("judge_pk"), "judge_pk"))
    )
    imported = from_a_full_file & pl.col("in_top") & ~here
    return pairs.with_columns(imported=imported).with_columns(
        evidence=(here | pl.col("imported")) & _labelled
    )


def _model(labels: ProjectLabels, model: str | bool) -> models.Model | None:
    if isinstance(model, str):
        return models.named(labels, model)
    return next(iter(models.listed(labels)), None) if model else None
