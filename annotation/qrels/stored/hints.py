"""Stored scorers and their scores. A score is replaced or removed only along with a new revision."""

from collections.abc import Sequence

import polars as pl
from sqlalchemy import delete, select

from annotation.frames import is_among
from annotation.qrels.stored import models
from annotation.store import bulk
from annotation.store.tables import HintRow, ModelRow, PairRow
from annotation.store.tables.models import SCORER
from annotation.store.transactions import PROJECT, Transaction

_SCORERS = select(ModelRow.pk, ModelRow.name).where(
    ModelRow.project_pk == PROJECT, ModelRow.prompt_version == SCORER
)


def scorers(tx: Transaction) -> list[tuple[int, str]]:
    """Each one's key and name."""
    return [(pk, name) for pk, name in tx.execute(_SCORERS)]


def scores(tx: Transaction, scorer_pk: int) -> pl.DataFrame:
    rows = select(HintRow.pair_pk, HintRow.score).where(HintRow.model_pk == scorer_pk)
    return bulk.scan(tx.connection, rows)


def add(tx: Transaction, scorer_pk: int, rows: pl.DataFrame) -> None:
    """`rows` has pair_pk and score. A pair that has a score keeps it."""
    scored = select(HintRow.pair_pk).where(HintRow.model_pk == scorer_pk)
    known = bulk.read_some(tx.connection, scored, HintRow.pair_pk, rows["pair_pk"].to_list())
    new = rows.filter(~is_among(known)).select("pair_pk", "score")
    bulk.insert(tx.connection, HintRow.__table__, new, project_pk=tx.project_pk, model_pk=scorer_pk)


def replace(tx: Transaction, name: str, rows: pl.DataFrame) -> None:
    """Like `add`, but these take the place of the scorer's earlier scores for the same pairs."""
    scorer_pk = models.ensure(tx, name, SCORER)
    for some in bulk.chunks(rows["pair_pk"].to_list() if tx.exists(HintRow.model_pk == scorer_pk) else []):
        tx.execute(delete(HintRow).where(HintRow.model_pk == scorer_pk, HintRow.pair_pk.in_(some)))
    add(tx, scorer_pk, rows)


def forget(tx: Transaction, key: str, pks: Sequence[int]) -> None:
    """Drops the scores of queries or passages whose text changes in place. `key` is query_pk or passage_pk."""
    for some in bulk.chunks(pks if tx.exists(HintRow.project_pk == PROJECT) else []):
        pairs = select(PairRow.pk).where(PairRow.project_pk == PROJECT, getattr(PairRow, key).in_(some))
        tx.execute(delete(HintRow).where(HintRow.pair_pk.in_(pairs)))
