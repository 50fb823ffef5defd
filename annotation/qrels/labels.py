"""A project's labels at one version: the value from which every report, score and export is made."""

from typing import TYPE_CHECKING, NamedTuple

import polars as pl

from annotation import clock
from annotation.corpus.contents import Contents
from annotation.corpus.corpora import Corpus
from annotation.frames import is_among
from annotation.qrels import consensus
from annotation.qrels.carrying import of_project as carrying
from annotation.qrels.completion import completion
from annotation.qrels.evidence import counting
from annotation.qrels.stored import labels as stored
from annotation.settings import Settings
from annotation.store.tables import DecisionRow, HintRow, JudgmentRow, ModelFailureRow, ModelLabelRow
from annotation.store.transactions import Transaction
from annotation.store.versions import Versioned, derived, incremental

if TYPE_CHECKING:
    from annotation.qrels.snapshots import Snapshot

has_label = pl.col("label").is_not_null()


class LabelsVersion(NamedTuple):
    revision: int
    judges: tuple[tuple[int, str, bool], ...]
    judgments: stored.TableVersion
    decisions: stored.TableVersion
    model_labels: stored.TableVersion
    """They are replaced or removed only along with a new revision."""
    model_failures: stored.TableVersion
    """One is removed only as a label or a newer failure is added."""
    hints: stored.TableVersion
    """They too are replaced or removed only along with a new revision."""


class ProjectLabels(Versioned[LabelsVersion]):
    """Its tables are in no set order. Join them by key: pair_pk, judge_pk."""

    @staticmethod
    def read_version(tx: Transaction) -> LabelsVersion:
        tables = JudgmentRow, DecisionRow, ModelLabelRow, ModelFailureRow, HintRow
        appended = (stored.table_version(tx, table) for table in tables)
        return LabelsVersion(tx.revision, stored.judges(tx), *appended)

    @property
    def contents(self) -> Contents:
        return Contents.of(self.tx)

    @property
    def settings(self) -> Settings:
        return self.tx.settings

    @property
    def snapshot(self) -> "Snapshot | None":
        """Today's labels are of none. See `substitutes`."""
        return None

    @property
    @derived
    def judges(self) -> pl.DataFrame:
        """judge_pk, judge (the name), left_out."""
        schema = pl.Schema({"judge_pk": pl.Int64, "judge": pl.String, "left_out": pl.Boolean})
        return pl.DataFrame(self.version.judges, schema, orient="row")

    @property
    def left_out(self) -> list[str]:
        return self.judges.filter("left_out")["judge"].to_list()

    @property
    def log(self) -> pl.DataFrame:
        """Every judgment ever made, without its note.

        judgment_pk, pair_pk, judge_pk, kind, label, purpose, spent_ms, in_list, made_at, imported (from a file).
        """
        return _log(self).rows

    @property
    @derived
    def judgments(self) -> pl.DataFrame:
        """The rows of `log` that are a judge's current label or "can't judge" (a null label).

        Not practice, and none for a pair that is retired.
        """
        is_current = pl.col("kind").is_in(["label", "cannot"]) & (pl.col("purpose") != "practice")
        return self.contents.not_retired(latest(self.log).filter(is_current))

    @property
    @derived
    def counted(self) -> pl.DataFrame:
        """The `judgments` of the judges who are not left out."""
        return self.judgments.filter(~is_among(self.judges.filter("left_out"), "judge_pk"))

    @property
    @derived
    def graded(self) -> pl.DataFrame:
        """The `counted` judgments that have a label. They make the consensus."""
        return self.counted.filter(has_label)

    @property
    @derived
    def independent(self) -> pl.DataFrame:
        """The `graded` judgments on which agreement is measured: none that was asked for because others disagreed.

        Those are tie-breaks, and checks on a gold pair that came from review.
        """
        from_review = self.decisions.filter((pl.col("kind") == "gold") & ~pl.col("imported"))
        purpose = pl.col("purpose")
        return self.graded.filter((purpose != "tiebreak") & ~((purpose == "gold") & is_among(from_review)))

    @property
    @derived
    def decisions(self) -> pl.DataFrame:
        """Current ones: pair_pk, decision_pk, judge, kind (review, gold, cannot), label, note, made_at, imported,
        evidence (JSON).
        """
        return self.contents.not_retired(stored.decisions(self.tx))

    @property
    @derived
    def evidence(self) -> pl.DataFrame:
        """The quotes that count: pair_pk, marked_by, start, quote.

        A pair's are those of its decision, or else those of its `graded` judgments; only at a relevant grade.
        `marked_by` is the same for the quotes of one judgment or decision, and new after a correction.
        """
        return counting(_quotes(self).rows, self.graded, self.decisions, self.settings.scale.relevant_from)

    @property
    @derived
    def consensus(self) -> pl.DataFrame:
        """What the judges alone make of each pair: pair_pk, relevance, labels, lowest, highest, disputed."""
        settings = self.settings
        return consensus.consensus(
            self.graded, self.contents.pairs, settings.consensus, settings.scale.relevant_from
        )

    @property
    @derived
    def qrels_by_people(self) -> pl.DataFrame:
        """The consensus under the leads' decisions: pair_pk, relevance, labels, disputed, source."""
        return consensus.with_decisions(self.consensus, self.decisions)

    @property
    @derived
    def settled(self) -> pl.DataFrame:
        """The `qrels_by_people` that wait for no judge and no review. Only these are carried."""
        return self.qrels_by_people.filter(is_among(self._finished_by_people), ~is_among(self.unsettled))

    @property
    def carried(self) -> pl.DataFrame:
        """pair_pk, relevance, rule, source_pk: what follows from other texts, where no person has answered."""
        return carrying.carried(self)

    @property
    def waiting_checks(self) -> pl.DataFrame:
        """pair_pk of the `carried` labels that are in the queue all the same."""
        return carrying.waiting_checks(self)

    @property
    @derived
    def qrels(self) -> pl.DataFrame:
        """The `qrels_by_people`, and the `carried` labels with that as their source."""
        return consensus.with_carried(self.qrels_by_people, self.carried)

    @property
    @derived
    def unsettled(self) -> pl.DataFrame:
        """pair_pk of the pairs that are disputed, or that somebody could not judge, and have no decision."""
        open_ = (self.consensus.filter("disputed"), self.counted.filter(~has_label))
        return pl.concat(rows.select("pair_pk") for rows in open_).unique().filter(~is_among(self.decisions))

    @property
    @derived
    def answered_by_people(self) -> pl.DataFrame:
        """pair_pk of the pairs that have a counted judgment or a decision, with a label or without."""
        rows = (self.consensus, self.counted.filter(~has_label), self.decisions)
        return pl.concat(each.select("pair_pk") for each in rows).unique()

    @property
    @derived
    def answered(self) -> pl.DataFrame:
        """pair_pk of those and of the `carried` pairs."""
        return pl.concat([self.answered_by_people, self.carried.select("pair_pk")])

    @property
    @derived
    def finished(self) -> pl.DataFrame:
        """pair_pk of the `answered` pairs that are due no more judges."""
        return pl.concat([self._finished_by_people, self.carried.select("pair_pk")])

    @property
    @derived
    def _finished_by_people(self) -> pl.DataFrame:
        if self.settings.judges_per_pair == 1:
            return self.answered_by_people
        done = completion(self.counted, self.contents.pairs, self.settings).filter(completion=1)
        return pl.concat(each.select("pair_pk") for each in (done, self.decisions)).unique()

    @property
    @derived
    def pace(self) -> pl.DataFrame:
        """judge_pk, labels, seconds (the median for a label, where timed), last_label_at, of those who gave any."""
        return _pace(self.judgments)

    @property
    def pace_outside_lists(self) -> pl.DataFrame:
        """The same, with only the times of pairs shown alone. A list is far quicker, so only these compare judges."""
        return _pace(self.judgments.with_columns(spent_ms=pl.when(~pl.col("in_list")).then("spent_ms")))

    def qrels_in(self, corpus: Corpus) -> pl.DataFrame:
        return self.qrels.filter(is_among(self.contents.pairs_in(corpus)))

    def unlabelled(self, qrels: pl.DataFrame, corpus: Corpus) -> int:
        """How many of a corpus's pooled pairs a table with pair_pk lacks."""
        pooled = self.contents.pairs.filter("pooled", is_among(self.contents.pairs_in(corpus)))
        return len(pooled.join(qrels, "pair_pk", how="anti"))


def latest(judgments: pl.DataFrame) -> pl.DataFrame:
    """Each judge's last row for each pair, by made_at and then by judgment_pk."""
    # Only the few pairs that a judge came back to need sorting by time.
    seat = pl.col("pair_pk") * 2**32 + pl.col("judge_pk")
    repeated = judgments.filter(seat.is_duplicated()).sort("made_at", "judgment_pk")
    return judgments.filter(~is_among(repeated.filter(~seat.is_last_distinct()), "judgment_pk"))


@incremental
def _quotes(labels: ProjectLabels, earlier: stored.JudgmentLog | None) -> stored.JudgmentLog:
    return stored.evidence_log(labels.tx, labels.version.judgments, earlier)


@incremental
def _log(labels: ProjectLabels, earlier: stored.JudgmentLog | None) -> stored.JudgmentLog:
    return stored.judgment_log(labels.tx, labels.version.judgments, earlier)


def _pace(judgments: pl.DataFrame) -> pl.DataFrame:
    return (
        judgments.filter(has_label)
        .group_by("judge_pk")
        .agg(
            labels=pl.len(),
            seconds=(pl.col("spent_ms").median() / clock.SECOND).round(1),
            last_label_at=pl.col("made_at").max().cast(pl.Datetime("ms", "UTC")),
        )
    )
