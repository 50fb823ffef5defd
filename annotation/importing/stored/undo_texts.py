"""Takes back queries and passages, and changes to them. Their rows stay, so no key or count ever moves."""

from typing import NamedTuple

import polars as pl
from sqlalchemy import ColumnElement, Table, and_, bindparam, exists, or_, select

from annotation.frames import is_among
from annotation.importing.stored import texts
from annotation.importing.stored.texts import TextKind
from annotation.qrels.stored import hints
from annotation.store import bulk, conditions
from annotation.store.tables import (
    AsideRow,
    DecisionRow,
    HandoutRow,
    JudgmentRow,
    ModelLabelRow,
    ModelRow,
    PairRow,
)
from annotation.store.tables.models import IMPORTED
from annotation.store.transactions import PROJECT, Transaction

_judged = and_(JudgmentRow.pair_pk == PairRow.pk, JudgmentRow.uid.is_not(None))
_decided = and_(DecisionRow.pair_pk == PairRow.pk, DecisionRow.uid.is_not(None))
_JUDGED_HERE = or_(
    exists().where(_judged, conditions.CURRENT_JUDGMENT),
    exists().where(_decided, conditions.CURRENT_DECISION),
)
_SEEN = or_(
    exists().where(_judged),
    exists().where(_decided),
    PairRow.pk.in_(select(HandoutRow.pair_pk).where(HandoutRow.project_pk == PROJECT)),
    PairRow.pk.in_(select(AsideRow.pair_pk).where(AsideRow.project_pk == PROJECT)),
    PairRow.pk.in_(
        select(ModelLabelRow.pair_pk)
        .join(ModelRow)
        .where(ModelRow.project_pk == PROJECT, ModelRow.prompt_version != IMPORTED)
    ),
)
_IN_USE = or_(PairRow.pooled, exists().where(ModelLabelRow.pair_pk == PairRow.pk))


class TextsUndone(NamedTuple):
    removed: int
    restored: int
    kept: int
    """For the people who have judged them."""


def in_use(tx: Transaction, kind: TextKind) -> pl.DataFrame:
    """The keys of those that the pool or a model's labels name."""
    return _of_pairs(tx, kind, _IN_USE)


def restore(
    tx: Transaction, kind: TextKind, values: pl.DataFrame, were_in_use: pl.DataFrame, has_snapshots: bool
) -> TextsUndone:
    """`values` has the key, the `name` of a column and what it held `before`. The pool has been changed already."""
    key, name, before = kind.key, pl.col("name"), pl.col("before")
    judged, seen = (is_among(_of_pairs(tx, kind, each), key) for each in (_JUDGED_HERE, _SEEN))
    added = values.filter(name == "text", before.is_null())
    is_added = is_among(added, key)
    # A label belongs to the wording that its judge read, and one may still be on its way from a desk.
    is_kept = judged & (is_added | (name.is_in(texts.MEANING) & before.is_not_null()))
    hints.forget(tx, key, values.filter(~is_kept, name.is_in(texts.MEANING))[key].unique().to_list())
    kept, values = values.filter(is_kept), values.filter(~is_kept, ~(is_added & seen))
    changed = values.filter(~is_added)
    # A text that nobody has read is kept for snapshots only.
    reworded = (values if has_snapshots else changed).filter(name.is_in(texts.MEANING))
    texts.keep_wording(tx, kind, reworded[key].unique().sort().to_list())
    put_back(tx, kind.table.__table__, values.select("name", "before", pk=key))

    gone, still_in_use = added.filter(~judged), is_among(in_use(tx, kind), key)
    no_text = select(kind.table.pk.label(key)).where(
        kind.table.project_pk == tx.project_pk, kind.table.text.is_(None)
    )
    only_named = were_in_use.join(bulk.scan(tx.connection, no_text), key, how="semi")
    removed = pl.concat([gone.filter(seen | ~still_in_use).select(key), only_named.filter(~still_in_use)])
    texts.set_removed(tx, kind, removed[key].unique().to_list(), True)
    return TextsUndone(
        pl.concat([gone.select(key), removed])[key].n_unique(), changed[key].n_unique(), kept[key].n_unique()
    )


def put_back(tx: Transaction, table: Table, values: pl.DataFrame) -> None:
    """Sets the column `name` of the row `pk` to `before`, which may be null."""
    for (name,), rows in values.group_by("name"):
        for some in bulk.chunks(rows.filter(pl.col("before").is_null())["pk"].to_list()):
            tx.connection.execute(table.update().where(table.c.pk.in_(some)).values({name: None}))
        one = table.update().where(table.c.pk == bindparam("row")).values({name: bindparam("before")})
        for batch in rows.drop_nulls("before").select("before", row="pk").iter_slices():
            tx.connection.execute(one, batch.to_dicts())


def _of_pairs(tx: Transaction, kind: TextKind, condition: ColumnElement[bool]) -> pl.DataFrame:
    keys = select(getattr(PairRow, kind.key)).where(PairRow.project_pk == PROJECT, condition)
    return bulk.scan(tx.connection, keys, project=tx.project_pk).unique()
