"""What has read a project's pairs before any judge: word overlap, a cross-encoder, a language model."""

from typing import NamedTuple

import numpy as np
import polars as pl

from annotation.arrays import Floats
from annotation.corpus.contents import Contents
from annotation.estimation import stored
from annotation.estimation.word_overlap import word_overlap
from annotation.frames import look_up
from annotation.qrels import hints, models
from annotation.qrels.labels import ProjectLabels
from annotation.store.versions import derived

COVERS = 0.9
"""A hint is used once this share of the top pairs has it. On a few, it would only hide what their ranks tell."""
_MOST_READ = 200_000
"""The words of a larger pool would take longer to read than they are worth."""


class Sources(NamedTuple):
    model: str | None = None
    scorer: str | None = None
    incomplete: tuple[str, ...] = ()
    """The models and scorers that are not used, as they lack too many pairs."""


def read(labels: ProjectLabels, pairs: pl.DataFrame, model: str | bool) -> tuple[Floats, Sources]:
    """Pairs × hints, for a table with pair_pk, in_top and completion. `model=False` leaves out every model."""
    wanted = pairs.select(pl.col("in_top") & (pl.col("completion") < 1)).to_series()
    columns, incomplete = [], []

    def use(table: pl.DataFrame, column: str, name: str | None = None) -> str | None:
        values = look_up(pairs, table, column).cast(pl.Float64)
        if values.filter(wanted).count() < COVERS * int(wanted.sum()):
            incomplete.extend([name] if name else [])
        elif wanted.any() and values.drop_nulls().n_unique() > 1:
            columns.append(values.to_numpy())
            return name
        return None

    chosen = models.named(labels, model) if isinstance(model, str) else None
    chosen = chosen or (next(iter(models.listed(labels)), None) if model else None)
    scorer = next(iter(hints.scorers(labels)), None) if model else None
    if wanted.any() and len(labels.contents.pairs) <= _MOST_READ:
        use(_word_overlap(labels.contents), "overlap")
    model_name = use(models.labels_of(labels, chosen), "label", chosen.title) if chosen else None
    # A few huge values would flatten all the others.
    score = pl.col("score").clip(pl.col("score").quantile(0.01), pl.col("score").quantile(0.99))
    scores = hints.scores_of(labels, scorer).with_columns(score) if scorer else None
    scorer_name = use(scores, "score", scorer.name) if scorer and scores is not None else None
    return np.array(columns).reshape(len(columns), len(pairs)).T, Sources(
        model_name, scorer_name, tuple(incomplete)
    )


@derived
def _word_overlap(contents: Contents) -> pl.DataFrame:
    return word_overlap(stored.pooled_texts(contents.tx))
