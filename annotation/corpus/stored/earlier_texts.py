"""Queries and passages as they were at an earlier moment.

Neither is ever deleted, and a change first appends the old wording to a table of its own. So three counts mark
a moment, nothing is copied to keep it, and it means the same in a copy of the project.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import polars as pl
from sqlalchemy import ColumnElement, Select, case, func, select, true
from sqlalchemy.orm import aliased

from annotation.corpus.stored import texts
from annotation.store import bulk
from annotation.store.tables import EarlierPassageRow, EarlierQueryRow, PassageRow, QueryRow
from annotation.store.transactions import PROJECT, Transaction

_Earlier = type[EarlierQueryRow] | type[EarlierPassageRow]


class TextsVersion(NamedTuple):
    """How many rows the project had in each table, and the ids of the passages that were retired."""

    passages: int
    earlier_queries: int
    earlier_passages: int
    retired_passages: tuple[str, ...] = ()


def version(tx: Transaction) -> TextsVersion:
    tables = PassageRow, EarlierQueryRow, EarlierPassageRow
    passages, queries_replaced, passages_replaced = (
        tx.count(table.project_pk == PROJECT) for table in tables
    )
    retired = tuple(texts.retired_passages(tx)["doc_id"].sort())
    return TextsVersion(passages, queries_replaced, passages_replaced, retired)


@dataclass(frozen=True)
class TextsAt:
    tx: Transaction
    version: TextsVersion
    members: pl.DataFrame | None = None
    """own_id and doc_id. With these, only one corpus's passages are given and asked for, by its own ids."""

    def queries(self) -> pl.DataFrame:
        """query_id and text. Queries that were added later are among them."""
        rows = select(QueryRow.query_id).where(QueryRow.project_pk == self.tx.project_pk)
        since = self._first_after(EarlierQueryRow, self.version.earlier_queries)
        return bulk.read(self.tx.connection, _worded(rows, QueryRow, EarlierQueryRow, since, "text"))

    def passages(self, doc_ids: Sequence[str]) -> pl.DataFrame:
        """doc_id, text and title, of those of these that had a text."""
        if self.members is not None:
            doc_ids = self.members.filter(pl.col("own_id").is_in(doc_ids))["doc_id"].to_list()
        return self.of_corpus(bulk.read_some(self.tx.connection, self._passages, PassageRow.doc_id, doc_ids))

    def passages_in_batches(self) -> Iterator[pl.DataFrame]:
        """The same for all that had a text and were not retired, in the order in which they were added."""
        return map(self._in_use, bulk.batches(self.tx.connection, self._passages.order_by(PassageRow.pk)))

    def doc_ids(self) -> pl.DataFrame:
        """doc_id of the same passages, in no set order."""
        return self._in_use(
            bulk.scan(self.tx.connection, self._passages.with_only_columns(PassageRow.doc_id))
        )

    def _in_use(self, passages: pl.DataFrame) -> pl.DataFrame:
        return self.of_corpus(passages.filter(~pl.col("doc_id").is_in(self.version.retired_passages)))

    def of_corpus(self, rows: pl.DataFrame) -> pl.DataFrame:
        """Those rows that are of the corpus, with its own id as their doc_id."""
        if self.members is None:
            return rows
        return (
            rows.join(self.members, "doc_id", maintain_order="left")
            .with_columns(doc_id="own_id")
            .drop("own_id")
        )

    @cached_property
    def _passages(self) -> bulk.Statement:
        added = self._first_after(PassageRow, self.version.passages)
        existed: ColumnElement[bool] = true() if added is None else PassageRow.pk < added
        rows = select(PassageRow.doc_id).where(PassageRow.project_pk == self.tx.project_pk, existed)
        since = self._first_after(EarlierPassageRow, self.version.earlier_passages)
        worded = _worded(rows, PassageRow, EarlierPassageRow, since, "text", "title")
        return worded.where(worded.selected_columns.text.is_not(None))

    def _first_after(self, table: _Earlier | type[PassageRow], rows: int) -> int | None:
        """The key of the project's first row beyond so many."""
        if self.tx.count(table.project_pk == PROJECT) == rows:
            return None
        keys = select(table.pk).where(table.project_pk == PROJECT).order_by(table.pk)
        return self.tx.execute(keys.offset(rows).limit(1)).scalar()


def _worded(
    rows: Select[str],
    table: type[QueryRow] | type[PassageRow],
    earlier: _Earlier,
    since: int | None,
    *names: str,
) -> bulk.Statement:
    """Adds these columns, as they were before the first change from the key `since` on."""
    if since is None:
        return rows.add_columns(*(getattr(table, name) for name in names))
    change: Any = aliased(earlier)
    its_own = getattr(change, f"{table.__table__.name}_pk") == table.pk
    first = select(func.min(change.pk)).where(its_own, change.pk >= since).correlate(table).scalar_subquery()
    return rows.outerjoin_from(table, earlier, earlier.pk == first).add_columns(
        *(
            case((earlier.pk.is_(None), getattr(table, name)), else_=getattr(earlier, name)).label(name)
            for name in names
        )
    )
