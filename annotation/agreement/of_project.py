"""A project's agreement report."""

from dataclasses import replace

import numpy as np
import polars as pl

from annotation import clock
from annotation.agreement import analysis
from annotation.agreement.alpha import Reliability, reliability
from annotation.agreement.labels import CodedLabels, Grades
from annotation.agreement.report import AgreementReport
from annotation.metrics.judged_runs import comparable_runs, judged_runs
from annotation.metrics.located import begin_locating
from annotation.qrels.labels import ProjectLabels
from annotation.store.versions import derived
from annotation.wording import counted, quoted


@derived
def coded(labels: ProjectLabels) -> CodedLabels:
    """The labels on which agreement is measured, in the order of `labels.independent`."""
    return CodedLabels.of(
        labels.independent, labels.contents.pairs_by_id, labels.judges, Grades.of(labels.settings.scale)
    )


@derived
def alpha(labels: ProjectLabels, level: str | None) -> Reliability:
    return reliability(coded(labels), level or labels.settings.scale.level)


def report(labels: ProjectLabels, level: str | None = None, *, score_runs: bool = True) -> AgreementReport:
    """Scoring the runs is the slow part, so a page can show the rest first."""
    level = level or labels.settings.scale.level
    if score_runs:
        begin_locating(labels.contents, chosen=comparable_runs(labels.contents), cut=True)
    found = _without_runs(labels, level)
    return _with_runs(labels, level) if score_runs and found.pairs and labels.contents.runs else found


@derived
def _without_runs(labels: ProjectLabels, level: str) -> AgreementReport:
    at = labels.independent["made_at"].to_numpy() / clock.SECOND
    changes = (time / clock.SECOND for time in labels.contents.guideline_changes)
    history = analysis.History(
        at,
        guideline_changes=[time for time in changes if time > at.min(initial=np.inf)],
        records=labels.judges.join(labels.pace_outside_lists, "judge_pk").join(
            _gold_checks(labels), "judge_pk", how="left"
        ),
        to_review=len(labels.unsettled),
        query_texts=labels.contents.query_texts,
    )
    return replace(
        analysis.analyse(coded(labels), level, history), left_out=labels.left_out, notes=_notes(labels)
    )


@derived
def _with_runs(labels: ProjectLabels, level: str) -> AgreementReport:
    report, (corpora, queries) = _without_runs(labels, level), judged_runs(labels)
    comparable, kept = comparable_runs(labels.contents), {name for runs in corpora for name in runs.rankings}
    reasons = {
        "whose top results are not judged yet": [run.name for run in comparable if run.name not in kept],
        "whose corpus has a different chunking": [
            run.name for run in labels.contents.current_runs if run not in comparable
        ],
    }
    for reason, names in reasons.items():
        if names:
            note = f"Scores under different judges leave out {quoted(names, 5)}, {reason}."
            report = replace(report, notes=[*report.notes, note])
    return analysis.with_runs(report, coded(labels), corpora, queries) if corpora else report


def _gold_checks(labels: ProjectLabels) -> pl.DataFrame:
    """judge_pk, gold_asked, gold_right. The labels that a reviewer chose the gold from are no test of their judges."""
    gold = labels.decisions.filter(kind="gold").select(
        "pair_pk", gold="label", from_file="imported", decided_at="made_at"
    )
    is_test = (pl.col("purpose") == "gold") | pl.col("from_file") | (pl.col("made_at") > pl.col("decided_at"))
    tests = labels.graded.join(gold, "pair_pk").filter(is_test)
    return tests.group_by("judge_pk").agg(
        gold_asked=pl.len(), gold_right=(pl.col("label") == pl.col("gold")).sum()
    )


def _notes(labels: ProjectLabels) -> list[str]:
    notes = []
    if labels.left_out:
        notes.append(
            f"These judges are left out of this report and of the qrels: {', '.join(labels.left_out)}."
        )
    if dependent := len(labels.graded) - len(labels.independent):
        notes.append(
            f"This report leaves out {counted(dependent, 'label')} that judges gave because others disagreed."
        )
    return notes
