"""The scores of a project's runs, by its qrels."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import product

import numpy as np
import polars as pl

from annotation.advice import Advice
from annotation.arrays import Flags, Ints
from annotation.corpus import series
from annotation.corpus.contents import Contents
from annotation.corpus.corpora import Corpus
from annotation.corpus.runs import Run
from annotation.errors import InputError
from annotation.frames import IDS, is_among
from annotation.metrics import asked, comparison, report
from annotation.metrics.answers import of_project as answers
from annotation.metrics.answers.reading import common_amount
from annotation.metrics.corpus_study import CorpusStudy, PoolState
from annotation.metrics.fitting import fitting_measure
from annotation.metrics.label_source import LabelSource
from annotation.metrics.located import located
from annotation.metrics.measures import Measure
from annotation.metrics.qrels import LocatedRuns, Qrels, Ranking, count_within
from annotation.metrics.standings import Standings
from annotation.metrics.study import Coverage, Forecaster, Measures, Study, parse_measures
from annotation.metrics.unjudged import TOP, open_pairs, top_depth
from annotation.metrics.weighting import Weighting
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.pair_states import PairStates
from annotation.qrels.substitutes import FilledLabels
from annotation.store.versions import derived

_OWN_POOL = 0.95
"""With this share of all labels in one run's top, the pool is that run's own."""


def evaluate(
    labels: ProjectLabels,
    coverage: Coverage,
    measures: Measures,
    names: Sequence[str] | None,
    relevant_from: int | None,
    weighted: bool = True,
) -> report.ScoreReport:
    if not measures and (cutoff := _first_hits_to(labels, coverage, _chosen(labels.contents, names))):
        measures = [f"RR@{cutoff}", *report.DEFAULT_MEASURES]
    found, parsed = prepared(labels, coverage, names, measures, report.DEFAULT_MEASURES, relevant_from)
    return report.ScoreReport.of(_with_labels(found if weighted else found.unweighted()), parsed)


def compare(
    labels: ProjectLabels,
    coverage: Coverage,
    measures: Measures,
    names: Sequence[str] | None,
    baseline: str | None,
    relevant_from: int | None,
    forecaster: Forecaster | None,
    weighted: bool = True,
) -> comparison.Comparison:
    if baseline and (names or baseline in series.past(labels.contents.runs)):
        names = [baseline, *(names or (run.name for run in labels.contents.current_runs))]
    default: Sequence[str] = comparison.DEFAULT_MEASURES
    if not cut_alike(labels.contents, names):
        default = comparison.ACROSS_CHUNKINGS
    elif coverage is Coverage.SAMPLE:  # The measure that the labels were chosen for comes first.
        default = [coverage.measure(labels.settings).name, *(name for name in default if "nDCG" not in name)]
    found, parsed = prepared(labels, coverage, names, measures, default, relevant_from)
    found = _with_labels(found if weighted else found.unweighted())
    return comparison.Comparison.of(
        replace(found, forecaster=forecaster) if forecaster else found, parsed, baseline
    )


def cut_alike(contents: Contents, names: Sequence[str] | None) -> bool:
    chosen = map(contents.run, names) if names else contents.current_runs
    return len({contents.corpus_of(run).chunking for run in chosen}) <= 1


def runs_by_chunking(contents: Contents) -> list[tuple[str, ...]]:
    """The newest first. Only runs whose corpora are cut alike can be ranked by a measure of passages."""
    newest_first = sorted(contents.current_runs, key=lambda run: -run.corpus)
    return [
        tuple(run.name for run in contents.current_runs if contents.corpus_of(run).chunking == chunking)
        for chunking in dict.fromkeys(contents.corpus_of(run).chunking for run in newest_first)
    ]


def standings(
    labels: ProjectLabels,
    coverage: Coverage,
    measure: str | None,
    names: Sequence[str] | None,
    forecaster: Forecaster | None,
    weighted: bool,
) -> Standings:
    measure = measure or default_measure(labels, coverage, names)
    found, (parsed,) = prepared(labels, coverage, names, measure, ())
    found = _with_labels(found if weighted else found.unweighted())
    return Standings.of(replace(found, forecaster=forecaster) if forecaster else found, parsed)


def default_measure(labels: ProjectLabels, coverage: Coverage, names: Sequence[str] | None) -> str:
    return _fitting_measure(labels, coverage, tuple(names or ()))


@derived
def _fitting_measure(labels: ProjectLabels, coverage: Coverage, names: tuple[str, ...]) -> str:
    return fitting_measure(study(labels, coverage, names), coverage, labels.settings)


def prepared(
    labels: ProjectLabels,
    coverage: Coverage,
    names: Sequence[str] | None,
    measures: Measures,
    default: Iterable[str],
    relevant_from: int | None = None,
) -> tuple[Study, list[Measure]]:
    """Where judging stops at first hits, the default measures end at the project's cut-off.

    `Answers` with no amount of text gets one that every run's list reaches.
    """
    chosen = _chosen(labels.contents, names)
    if cutoff := _first_hits_to(labels, coverage, chosen):
        default = [name.replace(f"@{TOP}", f"@{cutoff}") for name in default]
    threshold = labels.settings.scale.relevant_from if relevant_from is None else relevant_from
    parsed = parse_measures(measures, default, threshold)
    for index, measure in enumerate(parsed):
        if measure.family.reads_text and not measure.cutoff:
            amount = common_amount(answers.lengths(labels.contents, run) for run in chosen)
            parsed[index] = replace(measure, name=f"{measure.name}@{amount}", cutoff=amount)
    parsed = list(dict.fromkeys(parsed))
    return study(labels, coverage, names, parsed, relevant_from), parsed


def study(
    labels: ProjectLabels,
    coverage: Coverage,
    names: Sequence[str] | None = None,
    measures: Sequence[Measure] = (),
    relevant_from: int | None = None,
) -> Study:
    """These runs, or the current ones. Its qrels list every unjudged top pair that could change these measures."""
    contents, scale = labels.contents, labels.settings.scale
    chosen = _chosen(contents, names)
    depth = max([TOP, _first_hits_to(labels, coverage, chosen) or 0, *map(top_depth, measures)])
    thresholds = {measure.relevant_from for measure in measures if measure.family.reads_text}
    parts: dict[str, CorpusStudy] = {}
    weighting = _weighting(contents)
    for qrels, rankings in located(labels, depth, chosen):
        readings = {
            (name, threshold): answers.reading(labels, contents.run(name), threshold, _stops(coverage))
            for name, threshold in product(rankings, thresholds)
        }
        pool = _pool(labels, coverage, LocatedRuns(qrels, rankings), depth)
        threshold = scale.relevant_from if relevant_from is None else relevant_from
        parts |= dict.fromkeys(
            rankings, CorpusStudy(qrels, rankings, threshold, len(scale) - 1, pool, readings, weighting)
        )
    corpora = {run.name: contents.corpus_of(run) for run in chosen if len(contents.corpora) > 1}
    return Study(
        {run.name: parts[run.name] for run in chosen},
        corpora,
        tags=contents.query_tags,
        label_source=_label_source(labels, parts.values()),
        series={run.name: run.series for run in chosen if run.series},
        past=frozenset(series.past(contents.runs)),
        reworded={
            run.name: asked.reworded(contents, run) & ~asked.removed(contents) for run in chosen if run.series
        },
        past_runs=0 if names else len(contents.runs) - len(chosen),
    )


@derived
def _weighting(contents: Contents) -> Weighting | None:
    return Weighting.of(asked.queries_by_id(contents)["query_id"].to_list(), contents.query_weights)


def _label_source(labels: ProjectLabels, parts: Iterable[CorpusStudy]) -> LabelSource:
    snapshot = labels.snapshot.name if labels.snapshot else None
    if not isinstance(labels, FilledLabels):
        return LabelSource(snapshot)
    used = pl.concat(
        part.qrels.pairs.select("pair_pk").filter(
            ~np.isnan(part.qrels.grade) & part.any_scored[part.qrels.query]
        )
        for part in set(parts)
    ).unique()
    return LabelSource(snapshot, labels.model.title, len(used.filter(is_among(labels.filling))), len(used))


def _chosen(contents: Contents, names: Sequence[str] | None) -> Sequence[Run]:
    if not contents.runs:
        raise InputError(
            "This project has no run to score yet. Import one first.", advice=[Advice("import", runs="FILE")]
        )
    return [contents.run(name) for name in dict.fromkeys(names)] if names else contents.current_runs


def _pool(labels: ProjectLabels, coverage: Coverage, corpus: LocatedRuns, depth: int) -> PoolState:
    (qrels, rankings), contents = corpus, labels.contents
    chosen = [contents.run(name) for name in rankings]
    first_hits_to = _first_hits_to(labels, coverage, chosen)
    states, unlabelled = PairStates.of(labels, qrels.pairs), np.isnan(qrels.grade)
    pooled = qrels.pairs["pooled"].fill_null(False).to_numpy()
    begun = asked.begun(contents, qrels.labelled_queries)
    if labels.snapshot:
        # As with a qrels file, only these runs' own tops can be missing, whatever has been pooled since.
        in_top = np.zeros(len(pooled), bool)
        for ranking in rankings.values():
            in_top[ranking.top(depth).pair] = True
        states = states.limited_to(in_top & begun[qrels.query])
        pooled = pooled & (in_top | ~unlabelled)
    to_come = asked.to_come(contents, begun, qrels.has_any(pooled & states.open), qrels.has_any(states.open))
    outside = ~pooled & unlabelled & states.open
    queries = {
        run.name: asked.to_score(contents, run, rankings[run.name].retrieved > 0, begun | to_come)
        for run in chosen
    }
    above = _above_first_hits(labels, qrels, rankings.values()) if first_hits_to else None
    wanted = pooled if above is None else pooled & above
    return PoolState(
        states=states,
        pooled=pooled,
        carried=qrels.pairs.select(is_among(labels.carried).fill_null(False)).to_series().to_numpy(),
        keys=_keys(qrels) if len(contents.corpora) > 1 else None,
        top_rank=qrels.pairs["top_rank"].cast(pl.Float64).to_numpy(),
        above_first_hits=above,
        queries=queries,
        quoted=asked.quoted(contents) & asked.with_text(contents),
        to_come=to_come,
        not_begun=to_come | ~np.any([begun, asked.removed(contents), *queries.values()], axis=0),
        partly_judged=begun & (qrels.total(qrels.query, wanted & unlabelled & states.open) > 0),
        depths={run.name: run.depth for run in chosen},
        unpooled=frozenset(
            run.name for run in chosen if not run.depth and outside[rankings[run.name].top(TOP).pair].any()
        ),
        disputed=qrels.pairs.select("pair_pk").filter(is_among(_disputed(labels)))["pair_pk"].to_numpy(),
        alone=frozenset(name for name, ranking in rankings.items() if _is_alone(ranking, qrels, pooled)),
        first_hits_to=first_hits_to,
        sampled=coverage is Coverage.SAMPLE,
    )


@derived
def _disputed(labels: ProjectLabels) -> pl.DataFrame:
    return labels.qrels.filter("disputed", ~is_among(labels.decisions))


def _keys(qrels: Qrels) -> Ints:
    """A pair that is not in the project yet has no pair_pk, and gets a negative number from its ids."""
    from_ids = -1 - (pl.struct(IDS).hash() // 8).cast(pl.Int64)
    return qrels.pairs.select(pl.col("pair_pk").fill_null(from_ids)).to_series().to_numpy()


def _with_labels(found: Study) -> Study:
    if not any(part.begun.any() for part in found.parts) and not found.corpora:
        raise InputError("This project has no labels to score by yet. Judge some pairs first.")
    return found


def _stops(coverage: Coverage) -> bool:
    return coverage is Coverage.FIRST_HITS


def _first_hits_to(labels: ProjectLabels, coverage: Coverage, chosen: Iterable[Run]) -> int | None:
    """None once the pools of these runs' corpora are judged in full, whatever the order."""
    if labels.snapshot and not labels.snapshot.unjudged:
        return None
    corpora = {labels.contents.corpus_of(run) for run in chosen} if _stops(coverage) else ()
    return labels.settings.cutoff if any(_has_pairs_left(labels, corpus) for corpus in corpora) else None


@derived
def _has_pairs_left(labels: ProjectLabels, corpus: Corpus) -> bool:
    left = labels.contents.pairs.filter("pooled", "has_text", ~is_among(labels.answered))
    return not left.filter(is_among(labels.contents.pairs_in(corpus))).is_empty()


def _above_first_hits(labels: ProjectLabels, qrels: Qrels, rankings: Iterable[Ranking]) -> Flags:
    measure = Measure.parse(f"RR@{labels.settings.cutoff}", labels.settings.scale.relevant_from)
    above = np.zeros(len(qrels.grade), bool)
    for ranking in rankings:
        above[open_pairs(measure, ranking, qrels)] = True
    return above


def _is_alone(ranking: Ranking, qrels: Qrels, pooled: Flags) -> bool:
    in_pool = ranking.where(pooled[ranking.pair])
    top = in_pool.where(in_pool.rank == count_within(in_pool.query))
    return bool(len(top.judged(qrels).pair) >= _OWN_POOL * np.count_nonzero(~np.isnan(qrels.grade)))
