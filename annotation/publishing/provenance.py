"""Where a project's labels came from, in counts and in sentences that name no judge."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from annotation.agreement import of_project as agreement
from annotation.agreement.alpha import Reliability
from annotation.frames import is_among
from annotation.qrels import models
from annotation.qrels.carrying import of_project as carrying
from annotation.qrels.carrying.checks import CarryingCheck
from annotation.qrels.labels import ProjectLabels
from annotation.reports.figures import span
from annotation.wording import counted, listed


@dataclass(frozen=True)
class Provenance:
    """Of the whole project, with all of its corpora."""

    pairs: int
    """In the pool, or labelled outside it."""
    labelled: int
    """The pairs in the qrels."""
    given: int
    """The labels that count and that judges gave in this project."""
    judges: int
    imported: int
    """Those that count and came from files."""
    imported_names: int
    judges_left_out: int
    decided: int
    """Pairs whose label a lead chose."""
    imported_gold: int
    disputed: int
    carried: int
    carrying_checks: list[CarryingCheck]
    models: list[models.Model]
    alpha: Reliability
    alpha_uses_imported: bool

    @classmethod
    def of(cls, labels: ProjectLabels) -> "Provenance":
        given, imported = labels.graded.filter(~pl.col("imported")), labels.graded.filter("imported")
        decisions = labels.decisions.drop_nulls("label")
        left_out = labels.judgments.filter(is_among(labels.judges.filter("left_out"), "judge_pk"))
        shared = labels.independent.filter(pl.col("pair_pk").is_duplicated())
        return cls(
            pairs=len(labels.contents.pairs.filter(pl.col("pooled") | is_among(labels.qrels))),
            labelled=len(labels.qrels),
            given=len(given),
            judges=given["judge_pk"].n_unique(),
            imported=len(imported),
            imported_names=imported["judge_pk"].n_unique(),
            judges_left_out=left_out["judge_pk"].n_unique(),
            decided=len(decisions.filter(~pl.col("imported"))),
            imported_gold=len(decisions.filter("imported")),
            disputed=int(labels.qrels["disputed"].sum()),
            carried=len(labels.carried),
            carrying_checks=carrying.report(labels),
            models=list(models.listed(labels)),
            alpha=agreement.alpha(labels, None),
            alpha_uses_imported=bool(shared["imported"].any()),
        )

    @property
    def unlabelled(self) -> int:
        return self.pairs - self.labelled

    def about_sources(self) -> Iterator[str]:
        if self.given:
            yield f"In this project, {counted(self.judges, 'judge')} gave {counted(self.given, 'label')}."
        if self.imported:
            names = counted(self.imported_names, "name")
            yield f"Imported files supplied {counted(self.imported, 'label')}, under {names}."
        if self.imported_gold:
            yield f"Imported gold labels settled {counted(self.imported_gold, 'pair')}."
        if self.decided:
            yield f"A project lead decided the label of {counted(self.decided, 'pair')}."
        if self.judges_left_out:
            yield f"The labels of {counted(self.judges_left_out, 'other judge')} were left out."

    def about_agreement(self) -> str:
        found = self.alpha
        if not found.pairs:
            return "No pair has independent labels from two judges, so agreement was not measured."
        basis = f"the {counted(found.pairs, 'pair')} with two or more independent labels"
        basis += ", imported ones included" * self.alpha_uses_imported
        if found.alpha is None:
            return f"Krippendorff's alpha is undefined on {basis}. {found.note}"
        interval = (
            f"95% interval {span(found.interval, 'z.2f')}, from resampling queries"
            if found.interval
            else "too few queries for an interval"
        )
        return f"Krippendorff's alpha ({found.level}) is {found.alpha:z.2f} ({interval}), on {basis}."

    def about_disputes(self) -> Iterator[str]:
        if self.disputed:
            yield f"The consensus label is used without review for {counted(self.disputed, 'disputed pair')}."

    def about_carrying(self) -> Iterator[str]:
        if not self.carried:
            return
        yield (
            f"The labels of {counted(self.carried, 'pair')} were not judged directly, "
            "but carried over from overlapping texts or from quoted answers."
        )
        checked, matched = (
            sum(getattr(each, name) for each in self.carrying_checks) for name in ("checked", "matched")
        )
        if checked:
            some = counted(checked, "carried label")
            yield f"Judges checked {some} without seeing them, and agreed on the relevance of {matched:,}."
        else:
            yield "No carried label has been checked by a judge."

    def about_models(self) -> Iterator[str]:
        if self.models:
            names = listed([f"{model.title} ({model.labels:,})" for model in self.models])
            yield f"The project also holds labels by a language model, which are not in the qrels: {names}."
