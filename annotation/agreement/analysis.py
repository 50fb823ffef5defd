"""From labels to the whole report."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import NamedTuple

import numpy as np
import polars as pl

from annotation.agreement import disagreements
from annotation.agreement.alpha import reliabilities
from annotation.agreement.findings import findings
from annotation.agreement.judges import NO_RECORDS, judges, named_judges
from annotation.agreement.kappa import Overlaps, fleiss_kappa, judge_pairs
from annotation.agreement.labels import CodedLabels
from annotation.agreement.report import AgreementReport, Findings
from annotation.agreement.stability import stability
from annotation.agreement.timeline import timeline
from annotation.arrays import Flags, Floats
from annotation.metrics.measures import Measure
from annotation.metrics.qrels import LocatedRuns
from annotation.qrels.consensus import consensus

MEASURES = ("nDCG@10", "RR@10")


class History(NamedTuple):
    """What a project knows and a table of labels does not. Times are seconds since 1970."""

    at: Floats
    """For each label."""
    guideline_changes: Sequence[float]
    records: pl.DataFrame
    """Like `NO_RECORDS`."""
    to_review: int
    query_texts: Mapping[str, str | None] = {}


def analyse(labels: CodedLabels, level: str | None = None, history: History | None = None) -> AgreementReport:
    grades, shared = labels.grades, labels.shared()
    level = level or grades.level
    usual = ["nominal", "ordinal", "interval", "binary"] if grades.ordered else ["nominal"]
    levels = reliabilities(shared, list(dict.fromkeys([*usual, level])))
    overlaps = Overlaps.of(shared)
    team = judges(labels, overlaps, level, history.records if history else NO_RECORDS)
    flagged = [judge.judge for judge in named_judges(team) if judge.flag]
    careless = [judge.judge for judge in team if judge.flag in ("careless", "misses gold")]
    careful = shared.where(~np.isin(labels.judges, careless)[shared.judge]).shared() if careless else shared
    changes = history.guideline_changes if history else []
    by_query, texts = disagreements.queries(careful), history.query_texts if history else {}
    worst = (each.query_id for each in by_query[: disagreements.QUERIES_WITH_EXAMPLES])
    report = AgreementReport(
        **vars(levels[level]),
        labels=len(labels),
        relevant_from=grades.relevant_from,
        to_review=history.to_review if history else _disputed(shared),
        fleiss_kappa=fleiss_kappa(shared),
        grades=dict(
            zip(grades.names, np.bincount(shared.grade, minlength=len(grades)).tolist(), strict=True)
        ),
        levels=levels,
        judges=team,
        judge_examples={
            name: disagreements.furthest_from_others(shared, labels.judges.index(name)) for name in flagged
        },
        judge_pairs=judge_pairs(shared, overlaps),
        set_aside=careless,
        by_query=by_query,
        query_texts={query_id: " ".join(text.split()) for query_id in worst if (text := texts.get(query_id))},
        boundaries=disagreements.boundaries(careful) if len(careful) else [],
        timeline=timeline(labels, history.at, changes, level) if history and len(shared) else [],
        guideline_changes=[datetime.fromtimestamp(change, UTC) for change in changes],
        stability=[],
        findings=Findings([], [], [], []),
    )
    return replace(report, findings=findings(report))


def with_runs(
    report: AgreementReport,
    labels: CodedLabels,
    runs: Sequence[LocatedRuns],
    queries: Flags | None = None,
) -> AgreementReport:
    """Adds how far the runs' scores depend on who judged. Some pair must be shared."""
    measures = [Measure.parse(name, int(labels.grades.relevant_from or 1)) for name in MEASURES]
    report = replace(report, stability=stability(labels, runs, measures, queries))
    return replace(report, findings=findings(report))


def median(labels: CodedLabels, pairs: pl.DataFrame) -> pl.DataFrame:
    """The consensus of labels from outside a project, as places among their grades. `pairs` has id_hash."""
    # If every grade is relevant, no split crosses the threshold; the same holds for one above them all.
    first_relevant = int((~labels.grades.relevant).sum()) or len(labels.grades) + 1
    given = pl.DataFrame({"pair_pk": labels.pairs["pair_pk"].gather(labels.pair), "label": labels.grade})
    return consensus(given, pairs, "median", first_relevant)


def _disputed(labels: CodedLabels) -> int | None:
    if not labels.grades.ordered:
        return None
    # A dispute does not depend on which middle label is taken, so the ids need no hashing.
    return int(median(labels, labels.pairs.with_columns(id_hash=0))["disputed"].sum())
