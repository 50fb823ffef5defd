"""A project's language models and their labels. They need a `Scope.read` transaction."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from sqlalchemy import func, select

from annotation.errors import NotFoundError
from annotation.store import bulk
from annotation.store import tables as t
from annotation.store.tables.models import IMPORTED
from annotation.workflow import labels
from annotation.workflow.scope import PROJECT, Tx


@dataclass(frozen=True)
class Model:
    """A model under one version of a prompt. Labels given under different prompts are never mixed."""

    pk: int
    name: str
    prompt_version: str
    labels: int

    @property
    def title(self) -> str:
        """What users call it by: `name@version`, or the name alone for labels made elsewhere."""
        return self.name if self.prompt_version == IMPORTED else f"{self.name}@{self.prompt_version}"


def version(tx: Tx) -> Hashable:
    """Differs whenever anything in this module would. Labels are replaced or removed only in a `Scope.change`."""
    return tx.revision, tx.count(t.model_label)


def listed(tx: Tx) -> list[Model]:
    """Those that have labels: the one with the most first, and of equals the newest."""

    def read() -> list[Model]:
        count = select(func.count()).where(t.model_label.c.model_pk == t.model.c.pk).scalar_subquery()
        rows = select(t.model.c.pk, t.model.c.name, t.model.c.prompt_version, count.label("labels"))
        found = (Model(**row._mapping) for row in tx.execute(rows.where(t.model.c.project_pk == PROJECT)))
        return sorted((model for model in found if model.labels), key=lambda m: (-m.labels, -m.pk))

    return tx.cached("models", version(tx), read)


def get(tx: Tx, name: str | None = None) -> Model:
    """The model with this title, else the first listed with this name. With no name, the first of all."""
    known = listed(tx)
    if not known:
        raise NotFoundError(
            "This project has no model labels. Make some with `annotation assist`, "
            "or import them with --model-labels."
        )
    matches = [m for m in known if m.title == name] or [m for m in known if name in (None, m.name)]
    if not matches:
        titles = ", ".join(model.title for model in known)
        raise NotFoundError(f'There is no model "{name}" in this project. Its models are: {titles}.')
    return matches[0]


def grades(tx: Tx, model: Model) -> NDArray[np.float64]:
    """The model's label for each row of `labels.pairs`; NaN where it has none."""

    def read() -> NDArray[np.float64]:
        columns = t.model_label.c
        given = bulk.scan(
            tx.connection, select(columns.pair_pk, columns.label).where(columns.model_pk == model.pk)
        )
        found = np.full(len(labels.pairs(tx)), np.nan)
        found[labels.pair_rows(tx, given["pair_pk"])] = given["label"].to_numpy()
        return found

    return tx.cached(("model grades", model.pk), (tx.revision, model.labels), read)


def labels_of(tx: Tx, model: Model) -> pa.Table:
    """query_id, doc_id, pair_pk, label, sorted by the ids."""

    def make() -> pa.Table:
        label = grades(tx, model)
        known = ~np.isnan(label)
        pairs = labels.pairs(tx).select(["query_id", "doc_id", "pair_pk"]).filter(known)
        return pairs.append_column("label", [label[known].astype(np.int64)])

    return tx.cached(("model labels", model.pk), (tx.revision, model.labels), make)


def reasons(tx: Tx, model: Model, pair_pks: Sequence[int]) -> list[str | None]:
    """Why the model gave its label, for each of these pairs."""
    columns = t.model_label.c
    rows = select(columns.pair_pk, columns.reason).where(columns.model_pk == model.pk)
    found = {
        row.pair_pk: row.reason
        for some in bulk.chunks(pair_pks)
        for row in tx.execute(rows.where(columns.pair_pk.in_(some)))
    }
    return [found.get(pk) for pk in pair_pks]


def in_full(tx: Tx, model: Model) -> pa.Table:
    """query_id, doc_id, label, reason, model, prompt_version, sorted by the ids."""
    given = labels_of(tx, model)
    texts = {
        "reason": reasons(tx, model, given["pair_pk"].to_pylist()),
        "model": [model.name] * len(given),
        "prompt_version": [model.prompt_version] * len(given),
    }
    for name, values in texts.items():
        given = given.append_column(name, pa.array(values, pa.large_string()))
    return given.drop_columns("pair_pk")
