"""Which of the project's passages each of a corpus's own ids stands for."""

import polars as pl

from annotation.corpus.contents import Contents
from annotation.corpus.corpora import ALIASES, FIRST
from annotation.frames import is_among
from annotation.importing.arrivals import Arrivals, with_words
from annotation.importing.corpus_choice import CorpusChoice


def place(choice: CorpusChoice, replaced: pl.DataFrame, blank: pl.DataFrame) -> pl.DataFrame:
    """own_id and doc_id of all that the corpus holds or names after the import.

    `replaced` has own_id of those that get a new text, and `blank` doc_id of the rows that are free to use again.
    """
    arrivals, fit = choice.fit.arrivals, choice.fit
    members = fit.members.filter(~is_among(replaced, "own_id"))
    if choice.is_new and not choice.is_revision:  # An id alone does not make it the same passage.
        members = members.filter("has_text", is_among(arrivals.worded.drop_nulls("text"), "own_id"))
    members = members.select(ALIASES.names())
    placed = members.filter(is_among(arrivals.ids, "own_id")) if choice.is_new else members

    def add(more: pl.DataFrame) -> pl.DataFrame:
        unused = ~is_among(placed, "own_id"), ~is_among(placed, "doc_id")
        return pl.concat([placed, more.select(ALIASES.names()).filter(unused)])

    placed = add(members.filter(is_among(arrivals.by_text, "doc_id")))
    placed = add(arrivals.by_text.with_columns(own_id="doc_id").filter(~is_among(arrivals.ids, "own_id")))
    placed = add(_with_known_words(arrivals, placed))
    if choice.inherits:
        placed = add(members)
    # What is left of those that were found by their text has lost its id to another text.
    placed = add(arrivals.by_text.with_columns(own_id=pl.col("doc_id") + f"@{fit.corpus.name}"))
    new = arrivals.ids.filter(~is_among(placed, "own_id"))
    return pl.concat([placed, _with_free_ids(choice, new, placed, blank)])


def _with_known_words(arrivals: Arrivals, placed: pl.DataFrame) -> pl.DataFrame:
    """The given passages that have no place yet, each with a stored one of the same words that has none either."""
    given = arrivals.worded.drop_nulls("text").filter(~is_among(placed, "own_id"))
    if given.is_empty():
        return ALIASES.to_frame()
    free = arrivals.stored.filter(~is_among(placed, "doc_id"), ~is_among(arrivals.by_text, "doc_id"))
    nth = pl.int_range(pl.len()).over("words")
    twins = with_words(given).with_columns(nth=nth).join(free.with_columns(nth=nth), ["words", "nth"])
    return arrivals.with_same_fields(arrivals.with_same_images(twins.select(ALIASES.names())))


def _with_free_ids(
    choice: CorpusChoice, new: pl.DataFrame, placed: pl.DataFrame, blank: pl.DataFrame
) -> pl.DataFrame:
    """An id that the project has for another text gets the corpus's name after it."""
    contents = choice.fit.arrivals.contents
    taken = pl.concat(
        rows.select("doc_id") for rows in (contents.passages.filter(~is_among(blank, "doc_id")), placed)
    )
    rows, suffix = new.with_columns(doc_id="own_id"), "@" + "_".join(choice.corpus.name.split())
    clashes = is_among(taken, "doc_id")
    while len(rows.filter(clashes)):
        rows = rows.with_columns(doc_id=pl.when(clashes).then(pl.col("doc_id") + suffix).otherwise("doc_id"))
        clashes = is_among(taken, "doc_id") | (
            pl.col("doc_id").is_duplicated() & (pl.col("doc_id") != pl.col("own_id"))
        )
    return rows


def with_homes(contents: Contents, passages: pl.DataFrame) -> pl.DataFrame:
    """For passages that a stored run names, and that get a row only now: each belongs to its run's corpus."""
    passages = passages.with_columns(home=pl.lit(None, pl.Int64))
    for run in reversed(contents.runs):
        if run.corpus != FIRST and passages["home"].has_nulls():
            is_ranked = is_among(contents.ranking(run).cast({"doc_id": pl.String}), "doc_id")
            passages = passages.with_columns(pl.col("home").fill_null(pl.when(is_ranked).then(run.corpus)))
    return passages.with_columns(pl.col("home").fill_null(FIRST))
