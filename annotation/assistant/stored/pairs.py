"""Which pairs a job was to send, and which a model has labelled or failed on."""

from collections.abc import Sequence

import polars as pl
from sqlalchemy import exists, select

from annotation.store import bulk, conditions
from annotation.store.tables import ModelFailureRow, ModelLabelRow, ModelPlanRow, ModelRow, PairRow
from annotation.store.transactions import Transaction


def planned(tx: Transaction) -> pl.DataFrame | None:
    """pair_pk of the last job's pairs. None if they were not kept, as after its model was deleted."""
    packed = tx.execute(select(ModelPlanRow.pairs).where(ModelPlanRow.project_pk == tx.project_pk)).scalar()
    return None if packed is None else bulk.unpack(packed)


def unlabelled(tx: Transaction, model_pk: int, pair_pks: Sequence[int]) -> list[int]:
    """Less those that were retired since they were planned."""
    labelled = exists().where(ModelLabelRow.model_pk == model_pk, ModelLabelRow.pair_pk == PairRow.pk)
    rows = select(PairRow.pk).where(PairRow.pk.in_(pair_pks), ~labelled, ~conditions.RETIRED)
    wanted = set(tx.execute(rows).scalars())
    return [pair_pk for pair_pk in pair_pks if pair_pk in wanted]


def failed(tx: Transaction, name: str, prompt_version: str) -> pl.DataFrame:
    """pair_pk and failed_at."""
    rows = (
        select(ModelFailureRow.pair_pk, ModelFailureRow.made_at.label("failed_at"))
        .join_from(ModelFailureRow, ModelRow)
        .where(
            ModelRow.project_pk == tx.project_pk,
            ModelRow.name == name,
            ModelRow.prompt_version == prompt_version,
        )
    )
    return bulk.scan(tx.connection, rows)
