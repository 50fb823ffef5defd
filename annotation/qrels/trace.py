"""Who gave which label and when, for each line of the qrels."""

import polars as pl

from annotation.corpus.stored import pairs
from annotation.errors import InputError, NotFoundError
from annotation.frames import IDS, is_among
from annotation.qrels import snapshots
from annotation.qrels.evidence import quote_texts
from annotation.qrels.labels import ProjectLabels, latest
from annotation.qrels.stored import labels as stored
from annotation.qrels.stored import snapshots as stored_snapshots
from annotation.store.tables import DecisionRow, JudgmentRow
from annotation.wording import storable

_COLUMNS = [*IDS, "relevance", "at", "judge", "kind", "label", "status", "note", quote_texts()]
_kind = pl.col("kind")


def trace(
    labels: ProjectLabels, query_id: str | None, doc_id: str | None, snapshot: str | None
) -> pl.DataFrame:
    """Every judgment and decision on a pair, a query or the project, by pair and then by time.

    query_id, doc_id, relevance (null if the pair is not in the qrels), at, judge, kind, label, status, note,
    evidence.
    The rows whose status is "counts" make the relevance. With a snapshot, all is as it was then.
    """
    tx, chosen = labels.tx, _keys(labels, query_id, doc_id)
    then = None if snapshot is None else snapshots.named(tx, snapshot)
    decisions = stored.history(tx, DecisionRow, *chosen, then.decisions if then else None)
    judgments = stored.history(tx, JudgmentRow, *chosen, then.judgments if then else None)

    # Of a pair's decisions the latest stands, whoever made it.
    replaced = ~is_among(decisions.sort("made_at", "pk").unique("pair_pk", keep="last"), "pk")
    decisions = decisions.with_columns(
        status=_first_that_holds({"replaced": replaced, "no label": _kind == "undo"})
    )
    judgments = judgments.rename({"pk": "judgment_pk"})
    statuses = {
        "replaced": ~is_among(latest(judgments), "judgment_pk"),
        "no label": _kind != "label",
        "practice": pl.col("purpose") == "practice",
        "left out": pl.col("judge").is_in(then.left_out if then else labels.left_out),
        "overruled": is_among(decisions.filter(status="counts")),
    }
    judgments = judgments.with_columns(status=_first_that_holds(statuses))

    rows = pl.concat([judgments, decisions], how="diagonal").sort("made_at", maintain_order=True)
    rows = labels.contents.sorted_by_ids(rows).with_columns(
        at=pl.col("made_at").cast(pl.Datetime("ms", "UTC"))
    )
    qrels, key = (stored_snapshots.qrels(tx, then.name), IDS) if then else (labels.qrels, ["pair_pk"])
    return rows.join(qrels.select(*key, "relevance"), key, how="left", maintain_order="left").select(_COLUMNS)


def traceable(labels: ProjectLabels) -> pl.DataFrame:
    """query_id and doc_id of the pairs that have any judgment or decision, sorted."""
    return labels.contents.pairs_by_id.filter(is_among(labels.log) | is_among(labels.decisions)).select(IDS)


def _keys(labels: ProjectLabels, query_id: str | None, doc_id: str | None) -> tuple[int | None, int | None]:
    """Those of the query and of the pair, as far as they are named."""
    if query_id is None:
        if doc_id is not None:
            raise InputError("Name the passage's query too.")
        return None, None
    if doc_id is not None:
        pair = pairs.find(labels.tx, query_id, doc_id)
        return pair.query_pk, pair.pk
    found = labels.contents.pairs_by_id.filter(query_id=storable(str(query_id)))
    if found.is_empty():
        raise NotFoundError(f'Query "{query_id}" has no pair in this project.')
    return found["query_pk"][0], None


def _first_that_holds(statuses: dict[str, pl.Expr]) -> pl.Expr:
    return pl.coalesce(
        *(pl.when(holds).then(pl.lit(status)) for status, holds in statuses.items()), pl.lit("counts")
    )
