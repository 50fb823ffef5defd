"""Who gave which label and when, for each line of the qrels."""

import polars as pl

from annotation.corpus.queries import with_users_ids
from annotation.corpus.stored import pairs, texts
from annotation.corpus.stored import wordings as stored_wordings
from annotation.errors import InputError, NotFoundError
from annotation.frames import IDS, is_among
from annotation.qrels import snapshots, wordings
from annotation.qrels.carrying.of_project import carried_from
from annotation.qrels.evidence import quote_texts
from annotation.qrels.labels import ProjectLabels, latest
from annotation.qrels.stored import labels as stored
from annotation.qrels.stored import snapshots as stored_snapshots
from annotation.store.tables import DecisionRow, JudgmentRow
from annotation.wording import storable

LEAVE_OUT = "leave out"
"""What users read for a decision of the kind `cannot`, which keeps its pair out of the qrels."""

_COLUMNS = [*IDS, "relevance", "at", "judge", "kind", "label", "status", "note"]
_kind = pl.col("kind")


def trace(
    labels: ProjectLabels, query_id: str | None, doc_id: str | None, snapshot: str | None
) -> pl.DataFrame:
    """Every judgment and decision on a pair, a query or the project, by pair and then by time.

    query_id, doc_id, relevance (null if the pair is not in the qrels), at, judge, kind, label, status, note,
    evidence.
    The rows whose status is "counts" make the relevance. With a snapshot, all is as it was then.
    If any of the queries was edited, `wording` follows, with what it said at the time. For one query of a
    project with several corpora, so does the `passage` that was judged.
    """
    tx, chosen = labels.tx, _keys(labels, query_id, doc_id)
    then = None if snapshot is None else snapshots.named(tx, snapshot)
    decisions = stored.history(tx, DecisionRow, *chosen, then.decisions if then else None)
    judgments = stored.history(tx, JudgmentRow, *chosen, then.judgments if then else None)
    set_aside = wordings.statuses(labels.contents, then)

    # Of a pair's decisions the latest stands, whoever made it.
    replaced = ~is_among(decisions.sort("made_at", "pk").unique("pair_pk", keep="last"), "pk")
    decisions = decisions.with_columns(
        status=_first_that_holds({"replaced": replaced, "no label": _kind == "undo", **set_aside}),
        kind=_kind.replace("cannot", LEAVE_OUT),
    )
    judgments = judgments.rename({"pk": "judgment_pk"})
    statuses = {
        "replaced": ~is_among(latest(judgments), "judgment_pk"),
        "no label": _kind != "label",
        "practice": pl.col("purpose") == "practice",
        **set_aside,
        "left out": pl.col("judge").is_in(then.left_out if then else labels.left_out),
        "overruled": is_among(decisions.filter(status="counts")),
    }
    judgments = judgments.with_columns(status=_first_that_holds(statuses))

    rows = pl.concat([judgments, decisions], how="diagonal").sort("made_at", maintain_order=True)
    rows = pl.concat([rows, _carried(labels, then, *chosen)], how="diagonal")
    rows = wordings.with_wording_seen(labels.contents, labels.contents.sorted_by_ids(rows))
    rows = rows.with_columns(at=pl.col("made_at").cast(pl.Datetime("ms", "UTC")))
    qrels = stored_snapshots.qrels(tx, then.name) if then else labels.contents.with_ids(labels.qrels)
    rows = rows.join(qrels.select(*IDS, "relevance"), IDS, how="left", maintain_order="left")
    if query_id is not None and len(labels.contents.chunkings) > 1:
        seen = texts.passages(tx, rows["doc_id"].unique().to_list()).select("doc_id", passage="text")
        rows = rows.join(seen, "doc_id", how="left", maintain_order="left")
    return rows.select(*_COLUMNS, quote_texts(), pl.col("^(wording|passage)$"))


def traceable(labels: ProjectLabels) -> pl.DataFrame:
    """query_id and doc_id of the pairs that have any judgment, decision or carried label, sorted."""
    decided = stored.decisions(labels.tx) if len(labels.contents.retired_pairs) else labels.decisions
    found = labels.contents.pairs_by_id.filter(
        is_among(labels.log) | is_among(decided) | is_among(labels.carried)
    ).select(IDS)
    return with_users_ids(found).unique().sort(IDS) if len(labels.contents.retired_queries) else found


def _carried(
    labels: ProjectLabels,
    then: snapshots.Snapshot | None,
    query_pks: list[int] | None,
    passage_pk: int | None,
) -> pl.DataFrame:
    """A row for each carried label, whose note names its rule and its source."""
    pairs = labels.contents.pairs_by_id.select(*IDS, "query_pk", "passage_pk", "pair_pk").filter(
        pl.lit(True) if query_pks is None else pl.col("query_pk").is_in(query_pks),
        passage_pk is None or pl.col("passage_pk") == passage_pk,
    )
    if then is None:
        rows = (
            carried_from(labels)
            .join(labels.carried.select("pair_pk", "relevance"), "pair_pk")
            .join(pairs, "pair_pk")
        )
    elif "rule" in (kept := stored_snapshots.qrels(labels.tx, then.name)).columns:
        rows = kept.drop_nulls("rule").join(pairs, IDS)
    else:
        return pl.DataFrame()
    note = pl.concat_str("rule", "from passage " + pl.col("carried_from"), separator=", ", ignore_nulls=True)
    return rows.select(
        "pair_pk", kind=pl.lit("carried"), label="relevance", status=pl.lit("counts"), note=note
    )


def _keys(
    labels: ProjectLabels, query_id: str | None, doc_id: str | None
) -> tuple[list[int] | None, int | None]:
    """Those of the query's wordings and of the passage, as far as they are named."""
    if query_id is None:
        if doc_id is not None:
            raise InputError("Name the passage's query too.")
        return None, None
    if doc_id is not None:
        pair = labels.contents.pairs.filter(pair_pk=pairs.find(labels.tx, query_id, doc_id).pk)
    query_id = storable(str(query_id))
    ids = [query_id, *(row.query_id for row in stored_wordings.earlier(labels.tx, query_id))]
    found = labels.contents.pairs_by_id.filter(pl.col("query_id").is_in(ids))
    if found.is_empty():
        raise NotFoundError(f'Query "{query_id}" has no pair in this project.')
    passage_pk = None if doc_id is None else pair["passage_pk"][0]
    return found["query_pk"].unique().to_list(), passage_pk


def _first_that_holds(statuses: dict[str, pl.Expr]) -> pl.Expr:
    return pl.coalesce(
        *(pl.when(holds).then(pl.lit(status)) for status, holds in statuses.items()), pl.lit("counts")
    )
