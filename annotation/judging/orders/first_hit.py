"""The order `first-hit`: each run's list is judged from the top down to its first relevant passage.

A pair is asked for only once all above it are known not to be relevant. Reciprocal rank needs every such
pair, so no order could do with fewer labels. Queries are opened in random order, which allows an early verdict.
"""

import polars as pl

from annotation.corpus.contents import Contents
from annotation.frames import is_among
from annotation.metrics.located import ranks
from annotation.metrics.of_project import runs_by_chunking
from annotation.metrics.study import Coverage
from annotation.qrels.completion import completion
from annotation.qrels.consensus import consensus, with_decisions
from annotation.qrels.labels import ProjectLabels, has_label
from annotation.settings import Settings
from annotation.store.versions import derived


@derived
def tops(contents: Contents) -> pl.DataFrame:
    """A row for each place within the cut-off, by query, run and rank."""
    pairs = contents.not_retired(contents.pairs).select(
        "pair_pk", "query_pk", "id_hash", "overlap_slot", judgeable=pl.col("pooled") & pl.col("has_text")
    )
    return ranks(contents, contents.settings.cutoff).join(pairs, "pair_pk").sort("query_pk", "run", "rank")


def needed(
    places: pl.DataFrame, judgments: pl.DataFrame, decisions: pl.DataFrame, settings: Settings
) -> pl.Series:
    pairs, threshold = places.filter(pl.col("pair_pk").is_first_distinct()), settings.scale.relevant_from
    qrels = with_decisions(
        consensus(judgments.filter(has_label), pairs, settings.consensus, threshold), decisions
    )
    relevant = is_among(qrels.filter(pl.col("relevance") >= threshold))
    finished = is_among(completion(judgments, pairs, settings).filter(completion=1)) | is_among(decisions)
    # A list is not followed past a relevant pair, nor past one that still awaits a judge.
    stops = places.with_columns(stop=(relevant | (pl.col("judgeable") & ~finished)).cast(pl.Int32))
    return stops.filter(pl.col("stop").cum_sum().over("query_pk", "run") == pl.col("stop"))["pair_pk"]


def next_queries(labels: ProjectLabels, unopened: pl.DataFrame, size: int) -> pl.DataFrame:
    """Of these, by query_pk, the next of the random order: enough to give about so many pairs at once."""
    from annotation.estimation import project_pool, window

    for runs in runs_by_chunking(labels.contents):
        pool, pairs, *_ = project_pool.read(labels, runs, Coverage.FIRST_HITS.measure(labels.settings), False)
        queries = pairs[pool.starts[:-1]]
        opened = queries.select(~is_among(unopened, "query_pk").fill_null(False)).to_series().to_numpy()
        if (pool.open & ~opened[pool.query]).any():
            wanted = window.to_open(pool, opened, max(size // 2, window.FEWEST_QUERIES))
            return unopened.filter(is_among(queries.filter(wanted), "query_pk"))
    return unopened
