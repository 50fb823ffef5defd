"""Labels that stand in for today's when runs are scored: a snapshot's, and a model's where people gave none."""

from dataclasses import dataclass

import polars as pl

from annotation.frames import IDS, is_among
from annotation.qrels import models, snapshots
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.stored import labels as stored
from annotation.qrels.stored import snapshots as stored_snapshots
from annotation.settings import Settings
from annotation.store.tables import DecisionRow
from annotation.store.versions import derived

_is_carried = pl.col("source") == "carried"


def chosen(labels: ProjectLabels, snapshot: str | None, fill_from: str | None) -> ProjectLabels:
    """Today's labels, unless a snapshot or a model is named."""
    model = None if fill_from is None else models.named(labels, fill_from)
    if snapshot is not None:
        labels = SnapshotLabels.beside(labels, snapshot, taken=snapshots.named(labels.tx, snapshot))
    if model is not None:
        labels = FilledLabels.beside(labels, (snapshot, model.pk), people=labels, model=model)
    return labels


@dataclass(frozen=True)
class SnapshotLabels(ProjectLabels):
    """A snapshot's qrels on today's pairs, which are of all corpora. Each of its labels is final."""

    taken: snapshots.Snapshot

    @property
    def snapshot(self) -> snapshots.Snapshot:
        return self.taken

    @property
    def settings(self) -> Settings:
        return self.taken.settings

    @property
    def judges(self) -> pl.DataFrame:
        return super().judges.with_columns(left_out=pl.col("judge").is_in(self.taken.left_out))

    @property
    @derived
    def log(self) -> pl.DataFrame:
        return ProjectLabels.of(self.tx).log.sort("judgment_pk").head(self.taken.judgments)

    @property
    @derived
    def decisions(self) -> pl.DataFrame:
        made = stored.history(self.tx, DecisionRow, None, None, self.taken.decisions)
        last = made.sort("made_at", "pk").unique("pair_pk", keep="last").rename({"pk": "decision_pk"})
        return last.filter(pl.col("kind") != "undo")

    @property
    @derived
    def qrels(self) -> pl.DataFrame:
        """Without the queries that were reworded since, as their labels have gone with the old wording."""
        pairs = self.contents.pairs_by_id.select(*IDS, "pair_pk")
        rows = stored_snapshots.qrels(self.tx, self.taken.name).join(pairs, IDS, how="left")
        was_answered = (is_among(self.log) | is_among(self.decisions)).fill_null(False)
        rows = rows.filter((was_answered | _is_carried).all().over("query_id")).drop_nulls("pair_pk")
        return rows.select("pair_pk", "relevance", "labels", "disputed", "source")

    @property
    def carried(self) -> pl.DataFrame:
        return self.qrels.filter(_is_carried)

    @property
    def waiting_checks(self) -> pl.DataFrame:
        return self.finished.clear()

    @property
    def unsettled(self) -> pl.DataFrame:
        return self.finished.clear()

    @property
    @derived
    def finished(self) -> pl.DataFrame:
        return pl.concat(each.select("pair_pk") for each in (self.qrels, self.decisions)).unique()

    @property
    def answered(self) -> pl.DataFrame:
        return self.finished


@dataclass(frozen=True)
class FilledLabels(ProjectLabels):
    """People's labels, and a model's for the pairs that have none."""

    people: ProjectLabels
    model: models.Model

    @property
    def snapshot(self) -> snapshots.Snapshot | None:
        return self.people.snapshot

    @property
    def settings(self) -> Settings:
        return self.people.settings

    @property
    @derived
    def filling(self) -> pl.DataFrame:
        return models.filling(self.people, self.model)

    @property
    @derived
    def qrels(self) -> pl.DataFrame:
        rows = self.filling.select(
            "pair_pk", relevance="label", labels=0, disputed=False, source=pl.lit("model")
        )
        return pl.concat([self.people.qrels.cast({"source": pl.String}), rows], how="vertical_relaxed")

    @property
    def decisions(self) -> pl.DataFrame:
        return self.people.decisions

    @property
    def evidence(self) -> pl.DataFrame:
        return self.people.evidence

    @property
    def carried(self) -> pl.DataFrame:
        return self.people.carried

    @property
    def waiting_checks(self) -> pl.DataFrame:
        return self.people.waiting_checks

    @property
    def unsettled(self) -> pl.DataFrame:
        return self.people.unsettled

    @property
    def finished(self) -> pl.DataFrame:
        return pl.concat([self.people.finished, self.filling.select("pair_pk")])

    @property
    def answered(self) -> pl.DataFrame:
        return pl.concat([self.people.answered, self.filling.select("pair_pk")])
