"""Scores from a model that has read the pairs, such as a cross-encoder.

They only hint at which pairs are relevant. They are not labels: no judge sees them, and they never enter the qrels.
"""

from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from annotation.advice import Advice
from annotation.errors import NotFoundError
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.stored import hints as stored
from annotation.qrels.stored.labels import TableVersion
from annotation.store.versions import derived, incremental
from annotation.wording import quoted


@dataclass(frozen=True)
class Scorer:
    """A cross-encoder, or the name under which scores were imported."""

    pk: int
    name: str
    scored: int
    """How many pairs have its score."""


@derived
def scorers(labels: ProjectLabels) -> tuple[Scorer, ...]:
    """Those that have scores: the one with the most first, and of equals the newest."""
    found = (Scorer(pk, name, len(_scores(labels, pk).rows)) for pk, name in stored.scorers(labels.tx))
    return tuple(sorted((each for each in found if each.scored), key=lambda each: (-each.scored, -each.pk)))


def named(labels: ProjectLabels, name: str | None = None) -> Scorer:
    """With no name, the first of `scorers`."""
    known = scorers(labels)
    if not known:
        raise NotFoundError(
            "This project has no hints. Have a cross-encoder score the pool, or import scores.",
            advice=[Advice("score-pool")],
        )
    if found := [each for each in known if name in (None, each.name)]:
        return found[0]
    names = quoted(each.name for each in known)
    raise NotFoundError(f'This project has no hints from "{name}". It has those from {names}.')


@derived
def scores_of(labels: ProjectLabels, scorer: Scorer) -> pl.DataFrame:
    """pair_pk and score, of the pairs that are not retired. Higher is more relevant, on the scorer's own scale."""
    return _scores(labels, scorer.pk).rows


class _HintsRead(NamedTuple):
    version: tuple[int, TableVersion]
    rows: pl.DataFrame


@incremental
def _scores(labels: ProjectLabels, earlier: _HintsRead | None, scorer_pk: int) -> _HintsRead:
    """A new label does not have them read again."""
    version = labels.version.revision, labels.version.hints
    if earlier and earlier.version == version:
        return earlier
    return _HintsRead(version, labels.contents.not_retired(stored.scores(labels.tx, scorer_pk)))
