"""A reader takes a title alone for the text. What the project has shows whether the file meant that."""

import json
from dataclasses import replace

import polars as pl

from annotation.corpus.contents import Contents
from annotation.corpus.stored import texts
from annotation.formats.addresses import cells_of
from annotation.formats.bundle import Bundle
from annotation.formats.roles import DESCRIPTIONS, names, plain
from annotation.formats.sheet import map_distinct
from annotation.frames import all_comparable, is_among
from annotation.importing.stored import corpora as stored

_LONGEST_TITLE = 500
_ROWS_SAMPLED = 200


def settled(contents: Contents, bundle: Bundle) -> Bundle:
    if bundle.passages.is_empty() or not contents.passages_with_text:
        return bundle
    passages = _with_descriptions_as_texts(contents, bundle.passages)
    return replace(bundle, passages=_without_titles_as_texts(contents, passages))


def _with_descriptions_as_texts(contents: Contents, passages: pl.DataFrame) -> pl.DataFrame:
    """A column of descriptions with many blanks is read as a field. If it has the known texts, it stays the text."""
    sample = passages.filter(pl.col("title").is_null()).drop_nulls("fields").head(_ROWS_SAMPLED)
    keys = {key for fields in sample["fields"] for key in json.loads(fields)}
    if not (name := min((key for key in keys if plain(key) in names(DESCRIPTIONS)), default=None)):
        return passages
    description = pl.when(pl.col("title").is_null()).then(cells_of([name]))
    given = sample.select(own_id="doc_id", description=description).drop_nulls()
    given = given.join(contents.members(contents.corpus()), "own_id")
    both = given.join(texts.passages(contents.tx, given["doc_id"].to_list()), "doc_id")
    if 2 * (all_comparable(both["description"]) == all_comparable(both["text"])).sum() <= len(both):
        return passages

    def other_fields(fields: str) -> str | None:
        others = {key: value for key, value in json.loads(fields).items() if key != name}
        return json.dumps(others, ensure_ascii=False) if others else None

    is_described = description.is_not_null()
    return passages.with_columns(
        text=pl.coalesce(description, "text"),
        title=pl.when(is_described).then("text").otherwise("title"),
        fields=pl.when(is_described).then(map_distinct(passages["fields"], other_fields)).otherwise("fields"),
    )


def _without_titles_as_texts(contents: Contents, passages: pl.DataFrame) -> pl.DataFrame:
    """A table with titles and no texts, such as a price list, does not put each title in the place of its text.

    Where other rows of the table have both, a passage with only a title has lost its text.
    """
    has_both = pl.col("title").is_not_null() & pl.col("text").is_not_null()
    untitled = passages.filter(
        pl.col("title").is_null(),
        pl.col("text").str.len_chars() <= _LONGEST_TITLE,
        ~has_both.any().over("source"),
    )
    if untitled.is_empty():
        return passages
    members = contents.members(contents.corpus()).filter(pl.col("own_id").is_in(untitled["doc_id"].implode()))
    titles = members.select("doc_id", "own_id").join(
        stored.titles(contents.tx, members["doc_id"].to_list()), "doc_id"
    )
    same = untitled.join(titles, left_on=["doc_id", "text"], right_on=["own_id", "title"], how="semi")
    # Where most are known titles, so are the rest, though they have changed.
    if 2 * len(same) > len(titles):
        same = untitled.filter(pl.col("doc_id").is_in(titles["own_id"].implode()))
    is_title = is_among(same, "doc_id")
    return passages.with_columns(
        text=pl.when(~is_title).then("text"), title=pl.when(is_title).then("text").otherwise("title")
    )
