"""Turns the assignments, by id and by tag, into one row for each query and judge, which the queue can index."""

import polars as pl
from sqlalchemy import delete, select

from annotation.corpus.queries import values_by_tag
from annotation.store import bulk
from annotation.store.tables import AssigneeRow, AssignmentRow, QueryRow
from annotation.store.transactions import PROJECT, Transaction

_KEYS = ["query_pk", "judge_pk"]
_TAGGED = pl.Schema({"tag": pl.String, "value": pl.String, "query_id": pl.String})
_ASSIGNMENTS = (
    select(AssignmentRow.pk, AssignmentRow.judge_pk, AssignmentRow.query_pk)
    .add_columns(AssignmentRow.tag, AssignmentRow.value)
    .where(AssignmentRow.project_pk == PROJECT)
    .order_by(AssignmentRow.pk)
)
_TAGS = select(QueryRow.pk.label("query_pk"), QueryRow.query_id, QueryRow.tags).where(
    QueryRow.project_pk == PROJECT, QueryRow.tags.is_not(None)
)
_STORED = select(AssigneeRow.pk, AssigneeRow.query_pk, AssigneeRow.judge_pk).where(
    AssigneeRow.project_pk == PROJECT
)


def assignments(tx: Transaction) -> pl.DataFrame:
    """pk, judge_pk, and query_pk or else tag and value; oldest first."""
    return bulk.read(tx.connection, _ASSIGNMENTS, project=tx.project_pk)


def with_queries(tx: Transaction, rows: pl.DataFrame) -> pl.DataFrame:
    """Some `assignments`, once for each query_pk that they stand for now."""
    by_id, by_tag = rows.drop_nulls("query_pk"), rows.drop_nulls("tag").drop("query_pk")
    if by_tag.is_empty():
        return by_id
    queries = bulk.read(tx.connection, _TAGS, project=tx.project_pk)
    tags = values_by_tag(queries)
    tagged = [(tag, value, id_) for tag in set(by_tag["tag"]) for id_, value in tags.get(tag, {}).items()]
    found = by_tag.join(pl.DataFrame(tagged, _TAGGED, orient="row"), ["tag", "value"])
    return pl.concat([by_id, found.join(queries, "query_id").select(rows.columns)])


def refresh(tx: Transaction) -> bool:
    """Inside `ProjectStore.change`. Returns whether any row had to change."""
    wanted = with_queries(tx, assignments(tx)).select(_KEYS).unique().sort(_KEYS)
    stored = bulk.scan(tx.connection, _STORED, project=tx.project_pk)
    stale, new = stored.join(wanted, _KEYS, how="anti"), wanted.join(stored, _KEYS, how="anti")
    for some in bulk.chunks(stale["pk"].to_list()):
        tx.execute(delete(AssigneeRow).where(AssigneeRow.pk.in_(some)))
    if len(new):
        bulk.insert(tx.connection, AssigneeRow.__table__, new, project_pk=tx.project_pk)
    return bool(len(stale) or len(new))
