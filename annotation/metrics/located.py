"""Where a project's runs rank its pairs. That holds for as long as the contents do, whatever is judged."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import Future, ThreadPoolExecutor

import polars as pl

from annotation.corpus import runs
from annotation.corpus.contents import Contents
from annotation.corpus.corpora import Corpus
from annotation.corpus.runs import Run
from annotation.corpus.stored import runs as stored_runs
from annotation.frames import IDS, is_among, look_up
from annotation.metrics.asked import queries_by_id
from annotation.metrics.qrels import LocatedRuns, Qrels, Ranking
from annotation.metrics.unjudged import TOP
from annotation.qrels.labels import ProjectLabels
from annotation.store import bulk
from annotation.store.versions import derived

_THREADS = ThreadPoolExecutor(2, "locate")


def located(
    labels: ProjectLabels, depth: int = TOP, chosen: Iterable[Run] | None = None, *, cut: bool = False
) -> list[LocatedRuns]:
    """These runs or the current ones, by corpus. Its qrels have the top `depth` of both among their pairs.

    They have all of the project's queries. `qrels.pairs` has has_text, and pair_pk, which is null for a run's top
    pair that is not in the project. Its top_rank is the pair's best rank in the runs that are not pooled as deep,
    or null. With `cut`, the runs end at `depth`, which is quicker.
    """
    contents, by_corpus = labels.contents, defaultdict(list)
    chosen = list(contents.current_runs if chosen is None else chosen)
    coming = begin_locating(contents, depth, chosen, cut=cut)
    for run in chosen:
        by_corpus[contents.corpus_of(run)].append(run.name)
    return [
        LocatedRuns(
            _labelled(labels, corpus, depth, _past(contents, corpus, chosen)),
            {name: coming[name].result() for name in names},
        )
        for corpus, names in by_corpus.items()
    ]


def begin_locating(
    contents: Contents, depth: int = TOP, chosen: Iterable[Run] | None = None, *, cut: bool = False
) -> dict[str, Future[Ranking]]:
    """On other threads, while the caller reads the labels."""
    chosen = list(contents.current_runs if chosen is None else chosen)
    return {
        run.name: _ranking(contents, run, depth, cut, _past(contents, contents.corpus_of(run), chosen))
        for run in chosen
    }


def graded_by(qrels: Qrels, table: pl.DataFrame, column: str) -> Qrels:
    """The same pairs, with the grades of a table that has pair_pk."""
    return qrels.relabel(look_up(qrels.pairs, table, column).cast(pl.Float64).to_numpy())


def ranks(contents: Contents, depth: int) -> pl.DataFrame:
    """pair_pk, run (its key) and rank, for the project's pairs in each current run's top `depth`."""
    coming, tables = begin_locating(contents, depth, cut=True), []
    for run in contents.current_runs:
        top, keys = (
            coming[run.name].result(),
            _pairs(contents, contents.corpus_of(run), depth, ()).pairs["pair_pk"],
        )
        tables.append(pl.DataFrame({"pair_pk": keys.gather(top.pair), "run": run.pk, "rank": top.rank}))
    schema = dict.fromkeys(("pair_pk", "run", "rank"), pl.Int64)
    return pl.concat([pl.DataFrame(schema=schema), *tables], how="vertical_relaxed").drop_nulls()


def _past(contents: Contents, corpus: Corpus, chosen: Iterable[Run]) -> tuple[Run, ...]:
    return tuple(run for run in chosen if run.corpus == corpus.number and run not in contents.current_runs)


@derived
def _pairs(contents: Contents, corpus: Corpus, depth: int, past: tuple[Run, ...]) -> Qrels:
    pairs = contents.pairs_by_id.select(*IDS, "pair_pk", "query_pk", "pooled", "has_text")
    pairs = pairs.filter(is_among(contents.pairs_in(corpus))).with_columns(top_rank=pl.lit(None, pl.Int64))
    shallow = (
        run for run in (*contents.current_runs, *past) if run.corpus == corpus.number and run.depth < depth
    )
    if tops := [runs.top(contents.ranking(run), depth) for run in shallow]:
        best = pl.concat(top.select(*IDS, "rank") for top in tops).group_by(IDS).min().sort(IDS)
        best = best.select(*IDS, top_rank=pl.col("rank").cast(pl.Int64))
        known = pairs.drop("top_rank").join(best, IDS, how="left", maintain_order="left")
        outside = best.filter(is_among(contents.queries, "query_id")).join(pairs, IDS, how="anti")
        pairs = pl.concat([known, outside.with_columns(has_text=contents.has_text).sort(IDS)], how="diagonal")
    return Qrels.from_table(pairs, queries_by_id(contents)["query_id"])


@derived
def _ranking(contents: Contents, run: Run, depth: int, cut: bool, past: tuple[Run, ...]) -> Future[Ranking]:
    qrels, packed = (
        _pairs(contents, contents.corpus_of(run), depth, past),
        stored_runs.packed(contents.tx, run),
    )

    def locate() -> Ranking:
        ranking = bulk.unpack(packed, *IDS, "rank", *(() if cut else ("score",)))
        return qrels.locate(runs.top(ranking, depth) if cut else ranking)

    return _THREADS.submit(locate)


@derived
def _labelled(labels: ProjectLabels, corpus: Corpus, depth: int, past: tuple[Run, ...]) -> Qrels:
    return graded_by(_pairs(labels.contents, corpus, depth, past), labels.qrels, "relevance")
