"""A project's language models and their labels, which never count as people's."""

from dataclasses import dataclass, replace

import polars as pl

from annotation.advice import Advice
from annotation.errors import NotFoundError
from annotation.frames import is_among
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.stored import models as stored
from annotation.store.tables.models import IMPORTED
from annotation.store.versions import derived


@dataclass(frozen=True)
class Model:
    """A model under one version of a prompt. Labels given under different prompts are never mixed."""

    pk: int
    name: str
    prompt_version: str
    labels: int

    @property
    def title(self) -> str:
        return title_of(self.name, self.prompt_version)


def title_of(name: str, prompt_version: str) -> str:
    """What users call a model: `name@version`, or the name alone for labels made elsewhere."""
    return name if prompt_version == IMPORTED else f"{name}@{prompt_version}"


@derived
def listed(labels: ProjectLabels) -> tuple[Model, ...]:
    """Those that have labels: the one with the most first, and of equals the newest."""
    found = [Model(*row) for row in stored.with_counts(labels.tx)]
    if len(labels.contents.retired_pairs):
        found = [replace(model, labels=len(labels_of(labels, model))) for model in found]
    return tuple(
        sorted((model for model in found if model.labels), key=lambda model: (-model.labels, -model.pk))
    )


def named(labels: ProjectLabels, name: str | None = None) -> Model:
    """The model with this title, else the first listed with this name. With no name, the first of all."""
    known = listed(labels)
    if not known:
        raise NotFoundError(
            "This project has no model labels. Have a model label it, or import labels that one made elsewhere.",
            advice=[Advice("assist"), Advice("import", model_labels="FILE")],
        )
    matches = [m for m in known if m.title == name] or [m for m in known if name in (None, m.name)]
    if not matches:
        titles = ", ".join(model.title for model in known)
        raise NotFoundError(f'There is no model "{name}" in this project. Its models are: {titles}.')
    return matches[0]


@derived
def labels_of(labels: ProjectLabels, model: Model) -> pl.DataFrame:
    """pair_pk, label."""
    return labels.contents.not_retired(stored.labels(labels.tx, model.pk))


def filling(labels: ProjectLabels, model: Model) -> pl.DataFrame:
    """`labels_of` the pairs that the qrels lack. One that a lead has kept out of them stays out."""
    return labels_of(labels, model).filter(~is_among(labels.qrels), ~is_among(labels.decisions))


def in_full(labels: ProjectLabels, model: Model) -> pl.DataFrame:
    """query_id, doc_id, label, reason, model, prompt_version, sorted by the ids."""
    given = labels.contents.not_retired(stored.with_reasons(labels.tx, model.pk))
    given = labels.contents.sorted_by_ids(given).drop("pair_pk")
    return given.with_columns(model=pl.lit(model.name), prompt_version=pl.lit(model.prompt_version))
