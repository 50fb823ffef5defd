"""Reads the text of queries and passages, for leads' pages and for exports."""

from collections.abc import Sequence

import pyarrow as pa
from sqlalchemy import Table, select

from annotation.store import bulk
from annotation.store import tables as t
from annotation.workflow.scope import Tx


def queries(tx: Tx, query_ids: Sequence[str] | None = None) -> pa.Table:
    """query_id, text, description, tags (JSON), for all queries or these."""
    return _read(tx, t.query, ("query_id", "text", "description", "tags"), query_ids)


def passages(tx: Tx, doc_ids: Sequence[str] | None = None) -> pa.Table:
    """doc_id, text, title, fields (JSON), hidden (JSON), for all passages or these."""
    return _read(tx, t.passage, ("doc_id", "text", "title", "fields", "hidden"), doc_ids)


def _read(tx: Tx, table: Table, names: Sequence[str], ids: Sequence[str] | None) -> pa.Table:
    rows = select(*(table.c[name] for name in names)).where(table.c.project_pk == tx.project_pk)
    if ids is None:
        return bulk.read(tx.connection, rows.order_by(table.c.pk))
    pieces = list(bulk.chunks(ids)) or [[]]
    return pa.concat_tables(
        bulk.read(tx.connection, rows.where(table.c[names[0]].in_(some))) for some in pieces
    )
