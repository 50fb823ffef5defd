"""Known answers in an import: the quotes that it brings, and the passages that hold an answer."""

from dataclasses import replace

import polars as pl

from annotation.corpus.contents import Contents
from annotation.corpus.corpora import Corpus
from annotation.corpus.overlap import holding, is_telling
from annotation.corpus.stored import corpora as stored_corpora
from annotation.corpus.stored import texts
from annotation.formats.bundle import EVIDENCE, PAIRS, Bundle
from annotation.formats.columns.ids import MADE_PASSAGE_ID
from annotation.frames import IDS, all_comparable, is_among
from annotation.importing.stored import corpora as stored
from annotation.qrels.labels import ProjectLabels
from annotation.wording import counted

_INSIDE = 0.25
"""With this share of a file's references nested with passages, the others are quotes that no run has found."""
_MOST_HOLDERS = 20
"""Words that stand in more passages than this are a heading or a footer."""


def with_references_as_quotes(contents: Contents, bundle: Bundle) -> Bundle:
    """A reference that lies inside a retrieved or known passage, or holds one, is evidence, and no passage of its own.

    References are the texts of a file that lists only relevant ones, and gives them no ids.
    """
    label, threshold = pl.col("label"), contents.settings.scale.relevant_from
    given = pl.concat([bundle.labels, bundle.gold])
    references = given.filter(((label.n_unique() == 1) & (label.first() >= threshold)).over("source"))
    unmet = references.filter(
        pl.col("doc_id").str.contains(MADE_PASSAGE_ID),
        ~is_among(contents.passages.filter("has_text"), "doc_id"),
    )
    others = (
        given.join(references, given.columns, how="anti", nulls_equal=True),
        bundle.model_labels,
        *bundle.runs.values(),
    )
    for rows in others if len(unmet) else ():
        unmet = unmet.filter(~is_among(rows.cast({"doc_id": pl.String}), "doc_id"))
    parts = bundle.passages.filter(is_among(unmet, "doc_id")).drop_nulls("text")
    if parts.is_empty():
        return bundle
    whole = pl.concat(
        [bundle.passages.filter(~is_among(parts, "doc_id"))["text"], stored.wordings(contents.tx)["text"]]
    )
    whole = whole.drop_nulls()
    nested = {part for _, part in _holding(whole, parts["text"])} | {
        part for part, _ in _holding(parts["text"], whole)
    }
    inside = parts[sorted(nested)]
    if inside.is_empty():
        return bundle
    is_inside = is_among(inside, "doc_id")
    quoted = references.filter(is_inside | (is_inside.mean().over("source") >= _INSIDE)).join(
        parts.select("doc_id", quote="text"), "doc_id", maintain_order="left"
    )
    stays = ~is_among(quoted, "doc_id")
    note = (
        f"The import uses {counted(len(quoted), 'reference')} as evidence, "
        "because references and passages are chunked differently."
    )
    return replace(
        bundle,
        passages=bundle.passages.filter(stays),
        pairs=bundle.pairs.filter(stays),
        labels=bundle.labels.filter(stays),
        gold=bundle.gold.filter(stays),
        evidence=pl.concat([bundle.evidence, quoted.select(EVIDENCE.names())]),
        notes=(*bundle.notes, note),
    )


def given_quotes(contents: Contents, bundle: Bundle) -> pl.DataFrame:
    """query_id, quote, and whether it `is_new` to the project."""
    quote = all_comparable(bundle.evidence["quote"].str.replace_all("\0", " ", literal=True))
    given = bundle.evidence.select("query_id", quote=quote).unique(maintain_order=True)
    with_retired = stored_corpora.quotes(contents.tx) if len(contents.retired_queries) else contents.quotes
    known = with_retired.join(contents.queries, "query_pk").select("query_id", "quote", is_new=False)
    return given.join(known, given.columns, how="left", maintain_order="left").with_columns(
        pl.col("is_new").is_null()
    )


def with_holders_pooled(contents: Contents, bundle: Bundle, corpus: Corpus, quotes: pl.DataFrame) -> Bundle:
    """Lists each passage of the corpus that holds a known answer, so that a run which misses it is seen to.

    Only what is new is searched: the new passages for every answer, and the others for the new `quotes`.
    """
    new_quotes = quotes.filter("is_new").select("query_id", "quote")
    has_answers = (
        len(new_quotes) or len(contents.quotes) or set(contents.chunkings.values()) != {corpus.chunking}
    )
    if not (contents.settings.carry and has_answers):
        return bundle
    known = contents.passages.filter("has_text")
    new = bundle.passages.drop_nulls("text").filter(~is_among(known, "doc_id"))
    found = [_holders(new, pl.concat([new_quotes, _known_answers(contents, corpus)]))] if len(new) else []
    if len(new_quotes):
        members = pl.concat(rows.select("doc_id") for rows in (contents.members(corpus), bundle.passages))
        old = known.filter(
            is_among(members, "doc_id") | pl.col("doc_id").is_in(bundle.found_by_text.implode())
        )
        found.append(_holders(texts.passages(contents.tx, old["doc_id"].to_list()), new_quotes))
    pairs = pl.concat(
        [bundle.pairs, *(each.match_to_schema(PAIRS, missing_columns="insert") for each in found)]
    )
    return replace(bundle, pairs=pairs.unique(IDS, keep="first", maintain_order=True))


def _known_answers(contents: Contents, corpus: Corpus) -> pl.DataFrame:
    """query_id and quote: the imported ones, and of other chunkings the evidence, or else the relevant passage."""
    labels = ProjectLabels.of(contents.tx)
    homes = [number for number, chunking in contents.chunkings.items() if chunking != corpus.chunking]
    relevant = labels.settled.filter(pl.col("relevance") >= contents.settings.scale.relevant_from)
    pairs = contents.pairs_by_id.filter(is_among(relevant), pl.col("home").is_in(homes), "has_text")
    unmarked = pairs.filter(~is_among(labels.evidence))
    passages = texts.passages(contents.tx, unmarked["doc_id"].unique().to_list()).select(
        "doc_id", quote="text"
    )
    answers = (
        contents.quotes.join(contents.queries, "query_pk"),
        pairs.join(labels.evidence, "pair_pk"),
        unmarked.join(passages, "doc_id"),
    )
    return pl.concat(rows.select("query_id", "quote") for rows in answers).unique()


def _holders(passages: pl.DataFrame, answers: pl.DataFrame) -> pl.DataFrame:
    """query_id and doc_id."""
    quotes = answers["quote"].unique()
    places = pl.DataFrame(
        sorted(_holding(passages["text"], quotes)), {"passage": pl.Int64, "quote": pl.Int64}, orient="row"
    ).filter(pl.len().over("quote") <= _MOST_HOLDERS)
    held = pl.DataFrame([passages["doc_id"].gather(places["passage"]), quotes.gather(places["quote"])])
    return held.join(answers, "quote").select(IDS).unique().sort(IDS)


def _holding(passages: pl.Series, quotes: pl.Series) -> set[tuple[int, int]]:
    parts = [quote if is_telling(quote) else "" for quote in all_comparable(quotes)]
    return holding(all_comparable(passages).to_list(), parts) if parts else set()
