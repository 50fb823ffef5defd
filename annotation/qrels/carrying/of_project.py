"""A project's carried labels. They are derived like the consensus, so they follow every correction at once."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import TYPE_CHECKING, NamedTuple, get_args

import polars as pl

from annotation.corpus.contents import Contents
from annotation.corpus.stored import fields
from annotation.frames import all_comparable, is_among
from annotation.qrels.carrying import checks, rules
from annotation.qrels.carrying.checks import CarryingCheck
from annotation.qrels.carrying.rules import Judged, PairText, Unjudged
from annotation.qrels.stored import carrying as stored
from annotation.store.versions import derived, incremental

if TYPE_CHECKING:
    from annotation.qrels.labels import ProjectLabels

CARRIED = pl.Schema(
    {
        "pair_pk": pl.Int64(),
        "relevance": pl.Int64(),
        "rule": pl.Enum(get_args(rules.Rule)),
        "source_pk": pl.Int64(),
    }
)
is_certain = pl.col("rule").is_in(rules.CERTAIN)
_PAIRS_AT_ONCE = 2_000


class _Proposals(NamedTuple):
    revision: int
    inputs: pl.DataFrame
    """query_pk, and a `digest` of all else that its labels rest on."""
    labels: pl.DataFrame


def can_carry(contents: Contents) -> bool:
    return len(contents.later_passages) > 0 or len(contents.quotes) > 0


@derived
def carried(labels: ProjectLabels) -> pl.DataFrame:
    """`CARRIED`, for the pairs that no person has answered."""
    if not can_carry(labels.contents):
        return CARRIED.to_frame()
    stopped = [home for home, outcome in _outcomes(labels).items() if outcome.stopped]
    is_allowed = is_certain | (~pl.col("home").is_in(stopped) & labels.settings.carry)
    return proposed(labels).filter(is_allowed, ~is_among(labels.answered_by_people)).select(CARRIED.names())


def carried_from(labels: ProjectLabels) -> pl.DataFrame:
    """pair_pk, `rule` and `carried_from`: the doc_id of each carried label's source, or null for a quote."""
    sources = labels.contents.pairs_by_id.select(source_pk="pair_pk", carried_from="doc_id")
    found = carried(labels).join(sources, "source_pk", how="left")
    return found.select("pair_pk", pl.col("rule").cast(pl.String), "carried_from")


def proposed(labels: ProjectLabels) -> pl.DataFrame:
    """What the rules say, also of checks and where carrying has stopped: `CARRIED`, query_pk, home, id_hash."""
    return _proposals(labels).labels


@derived
def chosen_checks(labels: ProjectLabels) -> pl.DataFrame:
    """pair_pk. A pair is chosen before it is judged, so every check that has a label is among them."""
    return stored.checks(labels.tx)


@derived
def waiting_checks(labels: ProjectLabels) -> pl.DataFrame:
    """pair_pk of the carried labels that a judge's label is about to replace."""
    now = carried(labels).select("pair_pk")
    return now.filter(is_among(stored.checks(labels.tx))) if len(now) else now


def report(labels: ProjectLabels) -> list[CarryingCheck]:
    """For each corpus that has carried labels or checks, oldest first."""
    if not can_carry(labels.contents):
        return []
    outcomes, people = _outcomes(labels), _people_match(labels)
    now = proposed(labels).filter(is_among(carried(labels)))
    waiting = now.filter(is_among(stored.checks(labels.tx)))
    found = []
    for corpus in labels.contents.corpora:
        outcome = outcomes.get(corpus.number, _CheckCounts(0, 0, 0, False))
        count, to_come = (len(rows.filter(home=corpus.number)) for rows in (now, waiting))
        if count or outcome.checked:
            found.append(CarryingCheck(corpus.name, count, *outcome[:3], to_come, people, outcome.stopped))
    return found


class _CheckCounts(NamedTuple):
    checked: int
    matched: int
    same_grade: int
    stopped: bool


@derived
def _outcomes(labels: ProjectLabels) -> dict[int, _CheckCounts]:
    """By the corpus's number."""
    threshold, own, given = labels.settings.scale.relevant_from, pl.col("relevance"), pl.col("given")
    judged = labels.qrels_by_people.filter(is_among(chosen_checks(labels))).select(
        "pair_pk", given="relevance"
    )
    counts = (
        proposed(labels)
        .filter(~is_certain)
        .join(judged, "pair_pk")
        .group_by("home")
        .agg(pl.len(), matched=((own >= threshold) == (given >= threshold)).sum(), same=(own == given).sum())
    )
    return {
        home: _CheckCounts(checked, matched, same, checks.does_worse(checked, matched, _people_match(labels)))
        for home, checked, matched, same in counts.iter_rows()
    }


@derived
def _people_match(labels: ProjectLabels) -> float | None:
    return checks.people_match(labels.independent, labels.settings.scale.relevant_from)


@incremental
def _proposals(labels: ProjectLabels, earlier: _Proposals | None) -> _Proposals:
    """After a label, only its query is worked out again."""
    contents, pairs = labels.contents, _pairs_that_matter(labels)
    digests = (
        rows.select("query_pk", digest=rows.hash_rows() // 2**24)
        for rows in (
            pairs,
            contents.quotes,
            labels.evidence.join(pairs.select("pair_pk", "query_pk"), "pair_pk"),
        )
    )
    inputs = pl.concat(digests).group_by("query_pk").sum()
    pieces = [CARRIED.to_frame()]
    if earlier and earlier.revision == contents.version:
        same = is_among(inputs.join(earlier.inputs, inputs.columns), "query_pk")
        pieces.append(earlier.labels.filter(same).select(CARRIED.names()))
        stale = pairs.filter(~same)
    else:
        stale = pairs
    stale = stale.sort("query_pk", "pair_pk").with_row_index("row")
    batch = pl.col("row").first().over("query_pk") // _PAIRS_AT_ONCE
    for some in stale.with_columns(batch=batch).partition_by("batch"):
        pieces.append(pl.DataFrame([*_carry(labels, some)], CARRIED, orient="row"))
    about = contents.pairs.select("pair_pk", "query_pk", "home", "id_hash")
    return _Proposals(contents.version, inputs, pl.concat(pieces).join(about, "pair_pk"))


def _pairs_that_matter(labels: ProjectLabels) -> pl.DataFrame:
    """pair_pk, query_pk, passage_pk, home, `relevance` if it is settled, and whether it `needs_label`."""
    contents, needs, is_source = labels.contents, pl.col("needs_label"), pl.col("relevance").is_not_null()
    is_open = pl.col("pooled") & ~is_among(labels.answered_by_people)
    pairs = (
        contents.not_retired(contents.pairs.filter("has_text"))
        .join(labels.settled.select("pair_pk", "relevance"), "pair_pk", how="left")
        .select(
            "pair_pk",
            "query_pk",
            "passage_pk",
            "home",
            "relevance",
            needs_label=is_open | is_among(chosen_checks(labels)),
        )
        .filter(needs | is_source)
    )
    keeps = is_among(contents.later_passages.filter("keeps_labels"), "passage_pk")
    has_sources = (is_source.any() & ((pl.col("home").n_unique() > 1) | keeps.any())).over("query_pk")
    return pairs.filter(needs.any().over("query_pk"), has_sources | is_among(contents.quotes, "query_pk"))


def _carry(labels: ProjectLabels, pairs: pl.DataFrame) -> Iterator[rules.CarriedLabel]:
    """`pairs` are sorted by query."""
    contents = labels.contents
    read = stored.wordings(labels.tx, pairs["passage_pk"].unique().sort().to_list())
    keys = read["passage_pk"].to_list()
    texts, titles = (
        dict(zip(keys, column.to_list(), strict=True))
        for column in (all_comparable(read["text"]), read["title"])
    )
    marked = labels.evidence.filter(is_among(pairs))
    marked = (
        marked.with_columns(all_comparable(marked["quote"])).group_by("pair_pk", "marked_by").agg("quote")
    )
    evidence = dict(marked.group_by("pair_pk").agg("quote").iter_rows())
    own_quotes = contents.quotes.filter(is_among(pairs, "query_pk"))
    quotes = dict(own_quotes.group_by("query_pk").agg("quote").iter_rows())
    images = fields.images(labels.tx, pairs["pair_pk"].to_list())
    chunkings, earlier = contents.chunkings, _earlier_wordings(contents)

    columns = pairs.select("query_pk", "pair_pk", "passage_pk", "home", "relevance", "needs_label")
    for query_pk, group in groupby(
        zip(*(column.to_list() for column in columns), strict=True), itemgetter(0)
    ):
        rows = [row[1:] for row in group]
        pair_of = {passage_pk: pair_pk for pair_pk, passage_pk, *_ in rows}
        judged, unjudged = [], []
        for pair_pk, passage_pk, home, relevance, needs_label in rows:
            wording = PairText(
                pair_pk, texts[passage_pk], titles[passage_pk], home, chunkings[home], images.get(pair_pk)
            )
            if relevance is not None:
                judged.append(Judged(wording, relevance, evidence.get(pair_pk, ())))
            if needs_label:
                keeps = [pair_of[pk] for pk in _kept(earlier, passage_pk) if pk in pair_of] if earlier else []
                unjudged.append(Unjudged(wording, passage_pk in earlier, keeps))
        yield from rules.carry(unjudged, judged, quotes.get(query_pk, ()), labels.settings.scale)


@derived
def _earlier_wordings(contents: Contents) -> dict[int, int | None]:
    """For each new wording, the passage whose labels it keeps, if it does."""
    before = contents.passages.select(replaces="doc_id", before="passage_pk")
    found = contents.later_passages.join(before, "replaces")
    return dict(found.select("passage_pk", pl.when("keeps_labels").then("before")).iter_rows())


def _kept(earlier: dict[int, int | None], passage_pk: int) -> list[int]:
    chain = [passage_pk]
    while (before := earlier.get(chain[-1])) and before not in chain:
        chain.append(before)
    return chain[1:]
