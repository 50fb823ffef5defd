"""The pairs that wait for a lead's decision."""

import polars as pl

from annotation.agreement.effect import DEPTH, effects
from annotation.frames import IDS, look_up
from annotation.metrics.located import begin_locating, located
from annotation.qrels.labels import ProjectLabels
from annotation.store.versions import derived


@derived
def review_order(labels: ProjectLabels) -> pl.DataFrame:
    """Disputed and can't-judge pairs with no decision, those that most affect the scores first.

    query_id, doc_id, reason, lowest, highest (null with no label), effect (see `effects`), pair_pk.
    """
    scale = labels.settings.scale
    begin_locating(labels.contents, DEPTH, cut=True)
    waiting = labels.contents.sorted_by_ids(labels.unsettled.join(labels.consensus, "pair_pk", how="left"))
    # A pair with no label could turn out to have any grade.
    waiting = waiting.with_columns(
        least=pl.col("lowest").fill_null(0), most=pl.col("highest").fill_null(len(scale) - 1), effect=0.0
    )
    for qrels, rankings in located(labels, DEPTH, cut=True) if len(waiting) else ():
        least, most = (
            look_up(qrels.pairs, waiting, end).fill_null(0).to_numpy() for end in ("least", "most")
        )
        share_of_runs = len(rankings) / len(labels.contents.current_runs)
        by_pair = qrels.pairs.select(
            "pair_pk", effect=effects(qrels, rankings, least, most, scale.relevant_from) * share_of_runs
        )
        waiting = waiting.with_columns(pl.col("effect") + look_up(waiting, by_pair, "effect").fill_null(0))
    reason = pl.when("disputed").then(pl.lit("disputed")).otherwise(pl.lit("can't judge")).alias("reason")
    ordered = waiting.sort("effect", pl.col("most") - pl.col("least"), descending=True, maintain_order=True)
    return ordered.select(*IDS, reason, "lowest", "highest", "effect", "pair_pk")
