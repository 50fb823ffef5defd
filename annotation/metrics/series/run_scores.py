"""Each query's score in every run of a series. After a label or a pull, only what it touches is worked out again.

A `Study` gives the same figures, but builds the qrels of each corpus anew, and a year has hundreds of corpora.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl

from annotation.arrays import Flags, Floats, Ints
from annotation.corpus.contents import Contents
from annotation.corpus.corpora import Corpus
from annotation.corpus.runs import Run
from annotation.frames import IDS, is_among, look_up
from annotation.metrics import asked, of_project
from annotation.metrics.bounds import Bounds, OpenQrels, OpenScores
from annotation.metrics.corpus_study import CorpusStudy
from annotation.metrics.measures import Measure
from annotation.metrics.qrels import Qrels, Ranking
from annotation.metrics.score import QueryScores, Score
from annotation.metrics.series import tops
from annotation.metrics.study import Coverage
from annotation.metrics.unjudged import TOP, top_depth
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.pair_states import PairStates
from annotation.store.versions import derived, incremental


class ScoredRun(NamedTuple):
    queries: Flags
    """Those on which the run is scored once judging is done."""
    score: Callable[[Flags], Score | None]
    """On some of those. None if it is withheld."""
    no_results: float
    """The share of the queries that it was asked for which it found nothing."""


class _Columns(NamedTuple):
    """Of one run, with an entry for each query."""

    now: Floats
    low: Floats
    high: Floats
    lacks_labels: Flags
    waits_for_judges: Flags
    labelled: Flags
    open_in_pool: Flags
    open_at_all: Flags
    answered: Flags


class _Known(NamedTuple):
    queries: pl.DataFrame
    """query_id, and a `digest` of the labels and states of its pairs."""
    runs: dict[Hashable, _Columns]
    """By all else that they rest on."""


def run_scores(
    labels: ProjectLabels,
    coverage: Coverage,
    series: str,
    runs: Sequence[Run],
    measure: Measure,
    weights: Floats | None,
) -> Iterator[ScoredRun]:
    contents = labels.contents
    if measure.family.reads_text or measure.family.describes_labels:
        study = of_project.study(labels, coverage, [run.name for run in runs], [measure])
        study = study.unweighted() if weights is None else study
        for run, part in zip(runs, study.runs.values(), strict=True):
            no_results = _share_without_results(contents, run, part.rankings[run.name].retrieved > 0)
            score = partial(_of_study, part, run.name, measure)
            yield ScoredRun(part.final_queries(run.name), score, no_results)
        return
    known, grounds = _known(labels, series, measure).runs, _grounds(contents, series, measure)
    for run in runs:
        its = known[grounds[run.name]]
        begun = asked.begun(contents, its.labelled)
        to_come = asked.to_come(contents, begun, its.open_in_pool, its.open_at_all)
        final = asked.to_score(contents, run, its.answered, begun | to_come)
        scores = QueryScores(
            its.now, Bounds(its.low, its.high), its.lacks_labels, its.waits_for_judges, begun, to_come
        )
        yield ScoredRun(
            final if weights is None else final & (weights > 0),
            partial(scores.score, weights),
            _share_without_results(contents, run, its.answered),
        )


def _of_study(study: CorpusStudy, run: str, measure: Measure, queries: Flags) -> Score | None:
    return None if study.withheld(measure, run) else Score.of(study, run, measure, queries)


def _share_without_results(contents: Contents, run: Run, answered: Flags) -> float:
    queries = asked.asked(contents, run, answered) & ~asked.removed(contents)
    return float((queries & ~answered).sum() / max(queries.sum(), 1))


@derived
def _grounds(contents: Contents, series: str, measure: Measure) -> dict[str, Hashable]:
    """For each run, what its scores rest on besides the labels."""
    return {
        run.name: (
            run.digest,
            run.depth < top_depth(measure),
            contents.member_keys(corpus).stamp,
            *(other.digest for other in _shallow(contents, corpus, measure)),
        )
        for run in contents.runs_of(series)
        for corpus in [contents.corpus_of(run)]
    }


def _shallow(contents: Contents, corpus: Corpus, measure: Measure) -> list[Run]:
    """The current runs whose tops are not pooled. Those pairs are open for every run of the corpus."""
    return [
        run for run in contents.current_runs if run.corpus == corpus.number and run.depth < top_depth(measure)
    ]


def _tops(contents: Contents, series: str, measure: Measure) -> tops.SeriesTops:
    return tops.of_series(contents, series, measure.cutoff and max(measure.cutoff, TOP))


@derived
def _pairs(contents: Contents, series: str, measure: Measure) -> pl.DataFrame:
    """The project's pairs and the tops' others, each with its `query`'s place and its row `in_tops`, if it has one."""
    own = contents.pairs_by_id.select(*IDS, "pair_pk", "passage_pk", "pooled")
    of_tops = _tops(contents, series, measure).pairs.with_row_index("in_tops")
    places = asked.queries_by_id(contents).select("query_id").with_row_index("query")
    pairs = own.join(of_tops, IDS, how="full", coalesce=True).join(places, "query_id")
    of_others = {
        f"foreign_to_{chunking}": is_among(contents.pooled_by_other_chunkings(chunking)).fill_null(False)
        for chunking in set(contents.chunkings.values())
    }
    return pairs.with_columns(
        pl.col("pooled").fill_null(False),
        pl.col("passage_pk").fill_null(-1),
        has_text=contents.has_text,
        id_hash=pl.struct(IDS).hash(),
        **of_others,
    )


@incremental
def _known(labels: ProjectLabels, earlier: _Known | None, series: str, measure: Measure) -> _Known:
    contents, pairs = labels.contents, _pairs(labels.contents, series, measure)
    states = PairStates.of(labels, pairs)
    pairs = pairs.with_columns(
        look_up(pairs, labels.qrels, "relevance"), open=states.open, for_judges=states.for_judges
    )
    digest = pl.struct(pl.exclude(*IDS, "query", "in_tops")).hash(len(labels.settings.scale)) // 2**24
    digests = pairs.group_by("query_id").agg(digest=digest.sum())
    queries = asked.queries_by_id(contents).select("query_id")
    queries = queries.with_columns(look_up(queries, digests, "digest", "query_id").fill_null(0))

    before, kept = earlier or _Known(queries.clear(), {})
    places = queries.join(before.with_row_index(), queries.columns, how="left", maintain_order="left")[
        "index"
    ]
    stale, place_before = places.is_null().to_numpy(), places.fill_null(0).to_numpy()
    grounds = _grounds(contents, series, measure)
    old, new = (
        [run for run in contents.runs_of(series) if (grounds[run.name] in kept) == was]
        for was in (True, False)
    )
    found = {grounds[run.name]: its for run, its in _scored(labels, series, measure, pairs, new)}
    for run, its in _scored(labels, series, measure, pairs.filter(stale[pairs["query"].to_numpy()]), old):
        both = zip(its, kept[grounds[run.name]], strict=True)
        found[grounds[run.name]] = _Columns(*(np.where(stale, now, was[place_before]) for now, was in both))
    return _Known(queries, found)


def _scored(
    labels: ProjectLabels, series: str, measure: Measure, pairs: pl.DataFrame, runs: Sequence[Run]
) -> Iterator[tuple[Run, _Columns]]:
    """Only the entries of the queries that these pairs belong to are right."""
    contents, top_grade = labels.contents, OpenQrels.top_grade_for(measure, len(labels.settings.scale) - 1)
    query, passage, pooled, is_open, for_judges, grade = (
        column.to_numpy()
        for column in pairs.select(
            pl.col("query").cast(pl.Int64),
            "passage_pk",
            "pooled",
            "open",
            "for_judges",
            pl.col("relevance").cast(pl.Float64),
        )
    )
    everything = Qrels(asked.queries_by_id(contents)["query_id"].to_list(), query, grade)
    locate = _locator(_tops(contents, series, measure), pairs, everything)

    by_corpus = defaultdict(list)
    for run in runs:
        by_corpus[contents.corpus_of(run)].append(run)
    for corpus, own in by_corpus.items():
        is_member = np.isin(passage, contents.member_keys(corpus).keys)
        is_member &= ~pairs[f"foreign_to_{corpus.chunking}"].to_numpy()
        qrels, in_pool = everything.relabel(np.where(is_member, grade, np.nan)), is_member & pooled & is_open
        can_change = in_pool.copy()
        for run in _shallow(contents, corpus, measure):
            top = locate(run).top(top_depth(measure)).pair
            can_change[top] = is_open[top]
        shared, open_in_pool = OpenQrels(qrels, can_change, top_grade), qrels.has_any(in_pool)
        for run in own:
            ranking, open_qrels = locate(run), shared
            top = ranking.top(top_depth(measure)).pair
            if len(only_its := top[is_open[top] & ~can_change[top]]) and run.depth < top_depth(measure):
                open_qrels = shared.with_open(only_its)
            scores = OpenScores(measure, ranking, open_qrels)
            missing = scores.missing
            yield (
                run,
                _Columns(
                    scores.now,
                    *scores.bounds,
                    qrels.has_any(missing),
                    qrels.has_any(missing[for_judges[missing]]),
                    qrels.labelled_queries,
                    open_in_pool,
                    open_qrels.open_queries | qrels.has_any(is_member & is_open),
                    ranking.retrieved > 0,
                ),
            )


def _locator(of_series: tops.SeriesTops, pairs: pl.DataFrame, qrels: Qrels) -> Callable[[Run], Ranking]:
    rows = pairs.select("in_tops").with_row_index("row").drop_nulls()
    row_of: Ints = np.full(len(of_series.pairs), -1)
    row_of[rows["in_tops"].to_numpy()] = rows["row"].to_numpy()

    def locate(run: Run) -> Ranking:
        top = of_series.by_digest[run.digest]
        found = np.flatnonzero((pair := row_of.take(top.pair)) >= 0)
        return Ranking.of(qrels, pair[found], top.rank[found])

    return locate
