"""What the trace says of queries that were edited, and of whatever is retired."""

import polars as pl

from annotation.corpus.contents import Contents
from annotation.corpus.queries import with_users_ids
from annotation.corpus.stored import wordings
from annotation.frames import IDS, is_among
from annotation.qrels.snapshots import Snapshot


def statuses(contents: Contents, then: Snapshot | None) -> dict[str, pl.Expr]:
    """Why a row with pair_pk does not count, now or at a snapshot, whoever gave it."""
    if then is None and contents.retired_pairs.is_empty():
        return {}
    pairs = contents.pairs_by_id.select("pair_pk", "query_id", "doc_id")
    rows = wordings.of_edited(contents.tx)
    if then is None:
        reworded, retired = rows.filter("is_earlier"), contents.retired_pairs
    else:
        in_force = pl.col("own_id").replace_strict(then.wordings, default=0, return_dtype=pl.Int64)
        reworded = rows.filter(pl.col("wording") != in_force)
        retired = with_users_ids(pairs).filter(
            pl.col("query_id").is_in(then.retired_queries)
            | pl.col("doc_id").is_in(then.texts.retired_passages)
        )
    return {"reworded": is_among(pairs.filter(is_among(reworded, "query_id"))), "retired": is_among(retired)}


def with_wording_seen(contents: Contents, rows: pl.DataFrame) -> pl.DataFrame:
    """Gives the trace's rows their query's own id and, if any was edited, its `wording` at their time."""
    said = pl.concat_str("text", "description", separator=" — ", ignore_nulls=True)
    last = wordings.of_edited(contents.tx).filter(is_among(rows, "query_id"))
    if last.is_empty():
        return rows
    last = last.select("query_id", "own_id", number="wording", last_said=said)
    edits = wordings.edits(contents.tx).drop_nulls("text")
    edits = edits.select("replaced_at", own_id="query_id", number="wording", said=said)
    found = (
        rows.join(last, "query_id", how="left", maintain_order="left")
        .sort("made_at", maintain_order=True)
        .join_asof(
            edits.sort("replaced_at", maintain_order=True),
            left_on="made_at",
            right_on="replaced_at",
            by=["own_id", "number"],
            strategy="forward",
            check_sortedness=False,
        )
    )
    found = with_users_ids(found.select(*rows.columns, wording=pl.coalesce("said", "last_said")))
    return found.sort(IDS, maintain_order=True)
