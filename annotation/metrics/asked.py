"""Which queries a project's run was asked. Each result has an entry for every query of the located qrels."""

from collections.abc import Iterable, Mapping

import numpy as np
import polars as pl

from annotation.arrays import Flags, Ints
from annotation.corpus.contents import Contents
from annotation.corpus.runs import Run
from annotation.corpus.stored import texts
from annotation.metrics.qrels import Ranking
from annotation.store.versions import derived


def asked(contents: Contents, run: Run, answered: Flags) -> Flags:
    """A log names its queries. A run file does not, so it answers for all that the project had by then.

    If the count of those was not stored, they are taken to end with the last that the run has `answered`.
    """
    place = _places(contents)
    earlier = place[answered].max(initial=-1) + 1 if run.earlier_queries is None else run.earlier_queries
    found = answered | ((place < earlier) & ~was_removed(contents, run)) | no_results(contents, run)
    return np.asarray(found & ~reworded(contents, run))


def was_removed(contents: Contents, run: Run) -> Flags:
    """Those that were `removed` when a run file came."""
    return _named(contents, run.not_asked)


def reworded(contents: Contents, run: Run) -> Flags:
    """Those that have become another question since a run of a series was asked them."""
    then, others = dict(run.wordings), _other_wordings(contents) if run.series else ()
    return _named(contents, (query_id for query_id, wording in others if then.get(query_id, 0) == wording))


@derived
def _other_wordings(contents: Contents) -> tuple[tuple[str, int], ...]:
    """A retriever is not given the description, so only those with another text count."""
    rows = texts.earlier_wordings(contents.tx).iter_rows()
    return tuple((query, wording) for query, wording, text in rows if text != contents.query_texts.get(query))


def asked_of_all(contents: Contents, rankings: Mapping[str, Ranking]) -> Flags:
    shared = np.ones(len(contents.queries), bool)
    for name, ranking in rankings.items():
        shared &= asked(contents, contents.run(name), ranking.retrieved > 0)
    return shared


def to_score(contents: Contents, run: Run, answered: Flags, judged: Flags) -> Flags:
    """Those on which a run is scored in the end, given those that are `judged` by then."""
    return (judged & asked(contents, run, answered)) | no_results(contents, run)


def begun(contents: Contents, labelled: Flags) -> Flags:
    """Those that have a label, or a quote for an answer."""
    return labelled | (quoted(contents) & with_text(contents))


def to_come(contents: Contents, begun: Flags, open_in_pool: Flags, open_at_all: Flags) -> Flags:
    """Those that will get their first label, given which have open pairs in a corpus."""
    # A corpus whose runs are not pooled has no pairs yet, and waits for the queries that the others are judged on.
    expected = open_in_pool | (open_at_all & in_pool(contents)) if len(contents.corpora) > 1 else open_in_pool
    return ~begun & with_text(contents) & expected


@derived
def with_text(contents: Contents) -> Flags:
    """The others are only named by some run."""
    return queries_by_id(contents)["has_text"].to_numpy()


@derived
def removed(contents: Contents) -> Flags:
    """Those that are retired, or whose import was undone."""
    gone = pl.concat(rows["query_pk"] for rows in (contents.removed_queries, contents.retired_queries))
    return queries_by_id(contents)["query_pk"].is_in(gone.implode()).to_numpy()


@derived
def in_pool(contents: Contents) -> Flags:
    """Those with a pooled pair, in any corpus."""
    return _among(contents, contents.pairs.filter("pooled"))


@derived
def quoted(contents: Contents) -> Flags:
    """Those with an imported quote for an answer."""
    return _among(contents, contents.quotes)


def no_results(contents: Contents, run: Run) -> Flags:
    """Those for which it is known that nothing was found."""
    return _named(contents, run.no_results) & ~_retired(contents) & ~reworded(contents, run)


@derived
def _retired(contents: Contents) -> Flags:
    return _among(contents, contents.retired_queries)


def _named(contents: Contents, query_ids: Iterable[str]) -> Flags:
    rows, found = _rows(contents), np.zeros(len(contents.queries), bool)
    found[[rows[query_id] for query_id in query_ids if query_id in rows]] = True
    return found


@derived
def _rows(contents: Contents) -> Mapping[str, int]:
    return {query_id: row for row, query_id in enumerate(queries_by_id(contents)["query_id"])}


def _among(contents: Contents, rows: pl.DataFrame) -> Flags:
    return queries_by_id(contents)["query_pk"].is_in(rows["query_pk"].implode()).to_numpy()


@derived
def _places(contents: Contents) -> Ints:
    """How many queries came into the project before each."""
    return (queries_by_id(contents)["query_pk"].rank("ordinal").cast(pl.Int64) - 1).to_numpy()


@derived
def queries_by_id(contents: Contents) -> pl.DataFrame:
    """The one order of a project's queries in all arrays."""
    return contents.queries.sort("query_id")
