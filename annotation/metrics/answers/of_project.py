"""A project's known answers, and its runs' readings. A new label has only its own query worked out again."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from annotation.arrays import Flags, Floats
from annotation.corpus import runs
from annotation.corpus.contents import Contents
from annotation.corpus.runs import Run
from annotation.corpus.stored import texts
from annotation.frames import all_comparable, is_among, look_up
from annotation.metrics.answers.known import Answer, known_answers
from annotation.metrics.answers.reading import Find, Lengths, Listed, Reading, finds, hiding_places
from annotation.metrics.asked import queries_by_id
from annotation.metrics.located import ranks
from annotation.metrics.unjudged import TOP
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.pair_states import PairStates
from annotation.store.versions import derived, incremental


class _Grounds(NamedTuple):
    """All that one query's answers follow from."""

    revision: int
    quotes: frozenset[str]
    unmarked: frozenset[str]
    """The doc ids of the relevant passages that have no evidence."""
    irrelevant: frozenset[str]
    marked: frozenset[str]
    may_hold_more: frozenset[str]
    """The relevant passages that are unmarked or carried; none if the query's answers were imported."""


_Known = dict[int, tuple[_Grounds, list[Answer]]]
_Found = dict[int, tuple[_Grounds, list[Find], list[Find]]]
"""The finds, and the hiding places."""


@derived
def reading(labels: ProjectLabels, run: Run, relevant_from: int, stops_at_first_hits: bool) -> Reading:
    contents, found = labels.contents, _found(labels, run, relevant_from)
    known, unmarked = np.zeros((2, len(contents.queries)), np.int64)
    for query, (_, answers) in _known(labels, relevant_from).items():
        known[query], unmarked[query] = len(answers), sum(not answer.marked for answer in answers)
    answers_at = _table((query, each) for query, (_, each, _) in found.items())
    hiding = _table((query, each) for query, (_, _, each) in found.items())
    return Reading(
        lengths(contents, run), answers_at, hiding, (known, unmarked), _open(labels, stops_at_first_hits)
    )


def _table(by_query: Iterable[tuple[int, list[Find]]]) -> Floats:
    return np.array([(query, *find) for query, each in by_query for find in each], float).reshape(-1, 4)


def lengths(contents: Contents, run: Run) -> Lengths:
    columns = (column.to_numpy() for column in _lists(contents, run).select("query", "rank", "start", "end"))
    query, rank, start, end = columns
    return Lengths(query, rank, start, end, len(contents.queries), min(run.depth or TOP, TOP))


@derived
def _lists(contents: Contents, run: Run) -> pl.DataFrame:
    """query, rank, doc_id, start and end, as deep as the run is pooled or scored.

    A passage that lacks its text takes as much room as the run's others do.
    """
    top = runs.top(contents.ranking(run), max(run.depth, TOP))
    top = top.select(pl.col("query_id", "doc_id").cast(pl.String), pl.col("rank").cast(pl.Int64))
    top = top.join(_queries(contents).select("query", "query_id"), "query_id").sort("query", "rank")
    sizes = _texts(contents, top["doc_id"].unique()).with_columns(size=pl.col("text").str.len_chars())
    size = look_up(top, sizes, "size", on="doc_id").cast(pl.Int64).fill_null(strategy="mean").fill_null(0)
    ends = top.with_columns(size).with_columns(end=pl.col("size").cum_sum().over("query"))
    return ends.select("query", "rank", "doc_id", start=pl.col("end") - pl.col("size"), end="end")


@incremental
def _known(labels: ProjectLabels, earlier: _Known | None, relevant_from: int) -> _Known:
    """By the query's place."""
    grounds = _grounds(labels, relevant_from)
    known = {query: was for query, was in (earlier or {}).items() if was[0] == grounds.get(query)}
    new = {query: its for query, its in grounds.items() if query not in known}
    needed = {doc_id for its in new.values() if its.unmarked for doc_id in its.unmarked | its.irrelevant}
    text = dict(_texts(labels.contents, needed).iter_rows())
    for query, its in new.items():
        relevant, irrelevant = ([text.get(id_, "") for id_ in ids] for ids in (its.unmarked, its.irrelevant))
        known[query] = its, known_answers(its.quotes, relevant, irrelevant)
    return known


@incremental
def _found(labels: ProjectLabels, earlier: _Found | None, run: Run, relevant_from: int) -> _Found:
    known = _known(labels, relevant_from)
    found = {
        query: was for query, was in (earlier or {}).items() if query in known and was[0] is known[query][0]
    }
    new = [query for query, (_, answers) in known.items() if answers and query not in found]
    lists = _lists(labels.contents, run).filter(pl.col("query").is_in(new))
    # A retired passage takes its room, and holds no answer.
    text = dict(_texts(labels.contents, labels.contents.not_retired(lists)["doc_id"].unique()).iter_rows())
    doubted = (grounds for query in new if (grounds := known[query][0]).may_hold_more)
    others = dict(
        _texts(labels.contents, {id_ for its in doubted for id_ in its.irrelevant | its.marked}).iter_rows()
    )
    for query, doc_ids, starts in lists.group_by("query").agg("doc_id", "start").iter_rows():
        grounds, answers = known[query]
        places = zip(doc_ids, starts, strict=True)
        listed = [Listed(text.get(id_, ""), start, id_ in grounds.irrelevant) for id_, start in places]
        relevant = [each for id_, each in zip(doc_ids, listed, strict=True) if id_ in grounds.may_hold_more]
        examined = [others.get(id_, "") for id_ in grounds.irrelevant | grounds.marked]
        examined += [part.text for answer in answers for part in answer.parts]
        found[query] = grounds, list(finds(answers, listed)), list(hiding_places(relevant, examined))
    return dict(sorted(found.items()))


def _grounds(labels: ProjectLabels, relevant_from: int) -> dict[int, _Grounds]:
    """A carried label adds nothing to the text that it was carried from."""
    contents, is_relevant = labels.contents, pl.col("relevance") >= relevant_from
    pairs = labels.qrels.select("pair_pk", "relevance").join(
        contents.pairs_by_id.select("pair_pk", "query_pk", "doc_id"), "pair_pk"
    )
    judged = ~is_among(labels.carried)
    evidence = labels.evidence.join(pairs.filter(is_relevant), "pair_pk")
    quotes = pl.concat(each.select("query_pk", "quote") for each in (contents.quotes, evidence))
    columns = {
        "quotes": quotes.select("query_pk", quotes=all_comparable(quotes["quote"])),
    }
    for name, which in {
        "unmarked": judged & is_relevant & ~is_among(evidence),
        "irrelevant": judged & ~is_relevant,
        "marked": is_among(evidence),
        "may_hold_more": is_relevant & ~is_among(evidence) & ~is_among(contents.quotes, "query_pk"),
    }.items():
        columns[name] = pairs.filter(which).select("query_pk", pl.col("doc_id").alias(name))
    table = _queries(contents).select("query", "query_pk")
    for name, rows in columns.items():
        table = table.join(rows.group_by("query_pk").agg(name), "query_pk", how="left")
    return {
        query: _Grounds(contents.version, *(frozenset(each or ()) for each in sets))
        for query, _, *sets in table.iter_rows()
    }


@derived
def _open(labels: ProjectLabels, stops_at_first_hits: bool) -> Flags:
    contents, settings = labels.contents, labels.settings
    pairs = contents.pairs.filter("pooled")
    pairs = pairs.filter(PairStates.of(labels, pairs).open)
    if stops_at_first_hits:
        hit = is_among(labels.qrels.filter(pl.col("relevance") >= settings.scale.relevant_from))
        places = ranks(contents, settings.cutoff).join(
            contents.pairs.select("pair_pk", "query_pk"), "pair_pk"
        )
        first = pl.col("rank").filter(hit).min().over("query_pk", "run")
        reached = places.filter(first.is_null() | (pl.col("rank") <= first))
        pairs = pairs.filter(is_among(reached) | is_among(labels.waiting_checks))
    return queries_by_id(contents).select(is_among(pairs, "query_pk")).to_series().to_numpy()


def _queries(contents: Contents) -> pl.DataFrame:
    return queries_by_id(contents).with_columns(query=pl.int_range(pl.len()))


def _texts(contents: Contents, doc_ids: Iterable[str]) -> pl.DataFrame:
    """doc_id and comparable text, of those that have one."""
    rows = texts.passages(contents.tx, list(doc_ids)).select("doc_id", "text").drop_nulls()
    return rows.with_columns(text=all_comparable(rows["text"]))
