"""How far a project has come."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from annotation.frames import is_among
from annotation.judging.stored import stopping, waiting, workload
from annotation.qrels import models
from annotation.qrels.labels import ProjectLabels, has_label

_MOMENTS = 100


@dataclass(frozen=True)
class Status:
    queries: int
    passages: int
    """Those whose text is there."""
    pairs: int
    """In the pool, or judged after they left it."""
    runs: int
    judges: int
    """Who have judged at least one pair."""
    judgments: int
    """Each judge's current labels."""
    cannot_judge: int
    """Judgments of "can't judge"."""
    judged_pairs: int
    """Pairs in the qrels."""
    finished_pairs: int
    """Pairs that are due no more judges."""
    begun_pairs: int
    """Pairs that have had some of their judges."""
    judged_twice: int
    """Pairs with two labels or more."""
    labels_needed: int
    """To finish what is asked for now."""
    waiting_for_text: int
    disputed: int
    to_review: int
    """Disputed pairs and those that somebody could not judge, until a lead decides them."""
    gold: int
    model_labels: int
    carried: int = 0
    """Of the `judged_pairs`, those whose label follows from another text."""
    pairs_without_judge: int = 0
    """They need more labels than the judges to whom their query is assigned can give."""
    stopped: bool = False
    """The verdict is in, and the order asks for no more labels although some pairs lack them."""


def status(labels: ProjectLabels) -> Status:
    contents, judgments, qrels = labels.contents, labels.judgments, labels.qrels
    cannot_judge = judgments["label"].null_count()
    unpooled = contents.pairs.filter(~pl.col("pooled"))
    # A judge who held a pair when its import was undone may have labelled it since.
    judged_late = unpooled.filter(is_among(labels.answered))
    removed = contents.removed_queries.filter(~is_among(judged_late, "query_pk"))
    removed = removed.filter(~is_among(contents.waiting_for_text, "query_pk"))
    retired_queries = contents.retired_queries.filter(~is_among(removed, "query_pk"))
    retired_passages = contents.retired_passages
    if len(retired_passages):
        retired_passages = retired_passages.filter(
            is_among(contents.passages.filter("has_text"), "passage_pk")
        )
    return Status(
        queries=len(contents.queries) - len(removed) - len(retired_queries),
        passages=contents.passages_with_text
        + len(contents.removed_passages.filter(is_among(judged_late, "passage_pk")))
        - len(retired_passages),
        pairs=int(contents.pairs["pooled"].sum()) + len(judged_late),
        runs=len(contents.runs),
        judges=judgments["judge_pk"].n_unique(),
        judgments=len(judgments) - cannot_judge,
        cannot_judge=cannot_judge,
        judged_pairs=len(qrels),
        finished_pairs=len(labels.finished),
        begun_pairs=len(labels.answered) - len(labels.finished),
        judged_twice=int((qrels["labels"] > 1).sum()),
        labels_needed=workload.labels_needed(labels.tx),
        waiting_for_text=len(contents.waiting_for_text),
        disputed=int(qrels["disputed"].sum()),
        to_review=len(labels.unsettled),
        gold=int((qrels["source"] == "gold").sum()),
        model_labels=sum(model.labels for model in models.listed(labels))
        if len(contents.retired_pairs)
        else labels.version.model_labels.rows,
        carried=len(labels.carried),
        pairs_without_judge=waiting.pairs_without_judge(labels.tx),
        stopped=stopping.is_stopped(labels.tx),
    )


def labels_over_time(labels: ProjectLabels) -> pl.DataFrame:
    times = labels.judgments.select(pl.col("made_at").filter(has_label).sort()).to_series()
    moments = times.gather(np.linspace(0, len(times) - 1, min(_MOMENTS, len(times)), dtype=int)).unique(
        maintain_order=True
    )
    return pl.DataFrame(
        {"time": moments.cast(pl.Datetime("ms", "UTC")), "labels": times.search_sorted(moments, "right")}
    )
