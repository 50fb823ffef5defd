"""One stored query."""

import json

from sqlalchemy import exists, or_, select

from annotation.corpus.queries import Query
from annotation.errors import NotFoundError
from annotation.formats.sheet import as_text
from annotation.importing.stored import texts
from annotation.store.tables import (
    AsideRow,
    DecisionRow,
    EarlierQueryRow,
    HandoutRow,
    JudgeRow,
    JudgmentRow,
    ModelJobRow,
    ModelLabelRow,
    ModelRow,
    PairRow,
    QueryRow,
    QuoteRow,
)
from annotation.store.tables.models import SCORER
from annotation.store.transactions import PROJECT, Transaction
from annotation.wording import storable

_is_read = or_(
    *(exists().where(table.pair_pk == PairRow.pk) for table in (JudgmentRow, DecisionRow, ModelLabelRow)),
    PairRow.pk.in_(select(AsideRow.pair_pk).where(AsideRow.project_pk == PROJECT)),
    exists()
    .where(
        JudgeRow.project_pk == PROJECT, HandoutRow.judge_pk == JudgeRow.pk, HandoutRow.pair_pk == PairRow.pk
    )
    .correlate(PairRow),
    exists().where(
        ModelJobRow.project_pk == PROJECT,
        ModelJobRow.ending.is_(None),
        ModelRow.pk == ModelJobRow.model_pk,
        ModelRow.prompt_version != SCORER,
    ),
)


def find(tx: Transaction, query_id: str) -> QueryRow | None:
    """Also one whose import was undone."""
    rows = select(QueryRow).where(QueryRow.project_pk == PROJECT, QueryRow.earlier_of.is_(None))
    return tx.row(rows.where(QueryRow.query_id == storable(str(query_id))))


def get(tx: Transaction, query_id: str) -> QueryRow:
    row = find(tx, query_id)
    if row is None or (row.removed and row.text is None):
        raise NotFoundError(f'There is no query "{query_id}" in this project.')
    return row


def described(tx: Transaction, row: QueryRow) -> Query:
    has_labels = tx.exists(PairRow.query_pk == row.pk, _is_read) or tx.exists(
        QuoteRow.project_pk == PROJECT, QuoteRow.query_pk == row.pk
    )
    tags, weight = json.loads(row.tags or "{}"), None if row.weight is None else float(row.weight)
    return Query(row.query_id, row.text, row.description, tags, row.retired, row.wording, has_labels, weight)


def add(tx: Transaction, query: Query, empty: QueryRow | None) -> None:
    """In place of `empty`, if the id has a row already that counts as having no text."""
    if empty is None:
        tx.insert(QueryRow, query_id=query.query_id, **_values(query))
    else:
        texts.keep_wording(tx, texts.QUERIES, [empty.pk])
        wording = max(query.wording, empty.wording)
        tx.update(QueryRow, empty.pk, removed=False, retired=False, wording=wording, **_values(query))


def replace(tx: Transaction, row: QueryRow, query: Query, by: str) -> None:
    """Keeps what the row said, for snapshots, for the trace, and for files that still say so."""
    before = {name: getattr(row, name) for name in ("text", "description", "wording")}
    tx.insert(EarlierQueryRow, query_pk=row.pk, edited_by=by, **before)
    tx.update(QueryRow, row.pk, wording=query.wording, **_values(query))


def _values(query: Query) -> dict[str, str | None]:
    tags = json.dumps(query.tags, ensure_ascii=False) if query.tags else None
    weight = as_text(query.weight) or None
    return {"text": query.text, "description": query.description, "tags": tags, "weight": weight}
