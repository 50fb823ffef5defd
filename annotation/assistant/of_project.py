"""The report on one of a project's models."""

import numpy as np
import polars as pl

from annotation.agreement import of_project as agreement
from annotation.agreement.labels import CodedLabels
from annotation.arrays import Floats
from annotation.assistant import comparison, failures, findings, sample
from annotation.assistant.report import Disagreement, ModelComparison, ModelReport, ModelVerdict, RunOrder
from annotation.assistant.run_order import TwiceLabelled, run_order
from annotation.corpus.stored import pairs as stored_pairs
from annotation.metrics.asked import asked_of_all
from annotation.metrics.judged_runs import comparable_runs
from annotation.metrics.located import graded_by, located
from annotation.metrics.measures import Measure
from annotation.qrels import models
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.models import Model
from annotation.qrels.stored import models as stored_models
from annotation.store.versions import derived

WORST = 10


@derived
def report(labels: ProjectLabels, model: Model) -> ModelReport:
    people = agreement.coded(labels)
    consensus, given = (
        people.values_of(labels.qrels_by_people, "relevance"),
        people.values_of(models.labels_of(labels, model), "label"),
    )
    found, names = comparison.compare(people, consensus, given), list(people.grades.names)
    kinds = labels.contents.not_retired(stored_models.failures(labels.tx, model.pk))
    failed = people.values_of(kinds.with_columns(failed=1), "failed") == 1
    relevant = np.where(np.isnan(consensus), np.nan, consensus >= labels.settings.scale.relevant_from)
    missing = failures.count(kinds["kind"], model.labels, relevant, failed, given)
    verdict = _verdict(labels, found, people, consensus, given)
    compared = np.flatnonzero(people.per_judge(~np.isnan(given)[people.pair])).tolist()
    if simulated := sample.judges_made_from(labels, model, (people.judges[judge] for judge in compared)):
        verdict = findings.against_simulated(simulated)
    elif missing.pairs:
        marked = failures.as_wrong_answers(given, failed, consensus, people.grades)
        if_wrong = _verdict(labels, comparison.compare(people, consensus, marked), people, consensus, marked)
        verdict = findings.with_failures(verdict, if_wrong, missing)
    run_count = len(comparable_runs(labels.contents))
    orders = _run_orders(labels, model) if found and run_count else []
    worst = people.pairs[comparison.worst(people, consensus, given, WORST)]
    return ModelReport(
        model=model.title,
        labels=model.labels,
        verdict=verdict,
        findings=findings.findings(found, missing, orders, names, run_count),
        failures=missing,
        grades=names,
        comparison=found,
        run_orders=orders,
        disagreements=_disagreements(labels, model, worst),
    )


def _verdict(
    labels: ProjectLabels,
    found: ModelComparison | None,
    people: CodedLabels,
    consensus: Floats,
    given: Floats,
) -> ModelVerdict:
    """A careless judge lowers the alpha to reach, so a yes must also hold without the flagged judges."""
    verdict = findings.verdict(found)
    if verdict.answer != "yes":
        return verdict
    flagged = [each.judge for each in agreement.report(labels, score_runs=False).judges if each.flag]
    others = people.where(~np.isin(people.judges, flagged)[people.judge])
    if flagged and findings.verdict(comparison.compare(others, consensus, given)).answer != "yes":
        return findings.only_with(flagged)
    return verdict


def _run_orders(labels: ProjectLabels, model: Model) -> list[RunOrder]:
    corpora, settings = [], labels.settings
    for people, rankings in located(labels, chosen=comparable_runs(labels.contents)):
        by_model = graded_by(people, models.labels_of(labels, model), "label")
        in_queue = people.pairs.select((pl.col("pooled") & pl.col("has_text")).fill_null(False)).to_series()
        corpora.append(
            TwiceLabelled(rankings, people, by_model, in_queue.to_numpy() | ~np.isnan(people.grade))
        )
    asked = asked_of_all(
        labels.contents, {name: top for each in corpora for name, top in each.rankings.items()}
    )
    measures = (
        Measure.parse(f"{name}@{settings.cutoff}", settings.scale.relevant_from) for name in ("nDCG", "RR")
    )
    return [order for measure in measures if (order := run_order(measure, corpora, asked))]


def _disagreements(labels: ProjectLabels, model: Model, pairs: pl.DataFrame) -> list[Disagreement]:
    pair_pks = pairs["pair_pk"].to_list()
    shown = stored_pairs.with_texts(labels.tx, pair_pks)
    reasons = stored_models.with_reasons(labels.tx, model.pk, pair_pks)
    rows = pairs.join(labels.qrels_by_people, "pair_pk", maintain_order="left").join(
        reasons, "pair_pk", maintain_order="left"
    )
    return [
        Disagreement(
            shown[pk].query_id, shown[pk].doc_id, shown[pk].query, shown[pk].passage, people, given, reason
        )
        for pk, people, given, reason in rows.select("pair_pk", "relevance", "label", "reason").iter_rows()
    ]
