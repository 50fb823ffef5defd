"""Which pairs a cross-encoder has yet to score, worked out without loading it."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import polars as pl

from annotation.assistant.scoring import choice
from annotation.corpus import runs
from annotation.corpus.contents import Contents
from annotation.corpus.stored import pairs as stored_pairs
from annotation.frames import IDS, best_ranks, is_among
from annotation.qrels import hints
from annotation.qrels.labels import ProjectLabels
from annotation.store.transactions import Transaction
from annotation.store.versions import derived
from annotation.wording import counted


@dataclass(frozen=True, eq=False)
class ScoringPlan:
    model: str
    pairs: int
    scored: int
    """Pooled pairs that have this model's score already."""
    without_text: int
    pair_pks: pl.Series = field(repr=False)

    def sentences(self) -> list[str]:
        found = [
            f"{counted(self.pairs, 'pair')} will be scored locally by {self.model}."
            if self.pairs
            else f"There is no pair left for {self.model} to score."
        ]
        if self.pairs and not Path(self.model).is_absolute():
            found.append(
                "On first use, the model is downloaded from Hugging Face. No query or passage is sent."
            )
        counts = {"Scored already": self.scored, "Left out because they have no text": self.without_text}
        return [*found, *(f"{what}: {count:,}." for what, count in counts.items() if count)]


def plan(labels: ProjectLabels, model: str | os.PathLike[str] | None) -> ScoringPlan:
    labels.settings.require_open()
    name = choice.named(model)
    left = pool = _top_first(labels.contents)
    for scorer in hints.scorers(labels):
        if scorer.name == name:
            left = pool.filter(~is_among(hints.scores_of(labels, scorer)))
    pair_pks = left.filter("has_text")["pair_pk"]
    return ScoringPlan(name, len(pair_pks), len(pool) - len(left), len(left) - len(pair_pks), pair_pks)


def texts(tx: Transaction, pair_pks: Sequence[int]) -> dict[int, tuple[str, str]]:
    """What a cross-encoder reads of each pair that still counts: the query, and what a judge sees of the passage."""
    found = {}
    for pk, pair in stored_pairs.with_texts(tx, pair_pks).items():
        if pair.query is not None and pair.passage is not None and not pair.retired:
            parts = pair.title, pair.passage, *(f"{name}: {value}" for name, value in pair.fields.items())
            found[pk] = pair.query, "\n".join(filter(None, parts))
    return found


@derived
def _top_first(contents: Contents) -> pl.DataFrame:
    """pair_pk and has_text of the pooled pairs, by their best rank in a current run, which matters most to a score."""
    tops = (runs.top(contents.ranking(run), run.depth) for run in contents.current_runs if run.depth)
    return (
        contents.pairs_by_id.filter("pooled")
        .join(best_ranks(tops), IDS, how="left")
        .sort("rank", "id_hash", "pair_pk", nulls_last=True)
        .select("pair_pk", "has_text")
    )
