"""Pages of queries and passages. A search finds those whose id holds it, and then those with all of its words."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from numbers import Integral
from typing import NamedTuple

import polars as pl

from annotation.corpus.contents import Contents
from annotation.corpus.stored import texts
from annotation.editing.stored import search as stored
from annotation.errors import InputError
from annotation.folding import fold, holds
from annotation.frames import is_among
from annotation.wording import storable

MAX_SEARCH = 200
_FEW = 10_000
"""So many passages are searched by their keys, and more by a walk through the table."""


class Browsing(NamedTuple):
    """Which rows are wanted."""

    search: str
    retired: bool | None
    """None for both kinds."""
    offset: int
    limit: int

    def checked(self) -> "Browsing":
        if not all(
            isinstance(number, Integral) and 0 <= number < 2**31 for number in (self.offset, self.limit)
        ):
            raise InputError("The offset and the limit must be whole numbers, 0 or more.")
        if len(search := storable(str(self.search)).strip()) > MAX_SEARCH:
            raise InputError(f"A search may have at most {MAX_SEARCH} characters.")
        return self._replace(search=search)

    @property
    def words(self) -> list[str]:
        return fold(self.search).split()

    def of_state(self, rows: pl.DataFrame) -> pl.DataFrame:
        return rows if self.retired is None else rows.filter(retired=bool(self.retired))

    def page(self, rows: pl.DataFrame, id_: str, key: str, by_text: Iterable[int]) -> pl.DataFrame:
        """`by_text` gives keys, in order, and may give some that are not among the rows."""
        if not self.search:
            return rows.slice(self.offset, self.limit)
        by_id = rows.filter(pl.col(id_).str.to_lowercase().str.contains(self.search.lower(), literal=True))
        by_id = by_id.sort(pl.col(id_) != self.search, maintain_order=True)
        others = _among(by_text, rows.filter(~is_among(by_id, key))[key])
        end = self.offset + self.limit
        keys = list(islice(chain(by_id[key].head(end), others), self.offset, end))
        return pl.DataFrame({key: keys}, {key: rows.schema[key]}).join(rows, key, maintain_order="left")


def queries(contents: Contents, wanted: Browsing) -> pl.DataFrame:
    """query_id, text, description, tags (JSON), weight, retired. Words are also found in descriptions and tags."""
    wanted = wanted.checked()
    retired = is_among(contents.retired_queries, "query_id")
    rows = wanted.of_state(texts.queries(contents.tx).with_columns(retired=retired)).with_row_index("place")
    words = wanted.words
    by_text = (
        place
        for place, text, description, tags in rows.select("place", "text", "description", "tags").iter_rows()
        if holds(words, text, description, *json.loads(tags or "{}").values())
    )
    return wanted.page(rows, "query_id", "place", by_text).drop("place").cast({"weight": pl.Float64})


def passages(contents: Contents, corpus: str | None, wanted: Browsing) -> pl.DataFrame:
    """doc_id (the corpus's own), title, text, retired."""
    wanted = wanted.checked()
    members = contents.members(contents.corpus(corpus)).filter(
        ~is_among(contents.removed_passages, "passage_pk")
    )
    members = members.with_columns(retired=is_among(contents.retired_passages, "passage_pk"))
    members = wanted.of_state(members).sort("passage_pk")
    among = members["passage_pk"].to_list() if len(members) <= _FEW else None
    by_text = stored.holding(contents.tx, wanted.words, among)
    try:
        page = wanted.page(members, "own_id", "passage_pk", by_text)
    finally:
        by_text.close()
    found = page.join(texts.passages(contents.tx, page["doc_id"].to_list()), "doc_id", maintain_order="left")
    return found.select(pl.col("own_id").alias("doc_id"), "title", "text", "retired")


def _among(keys: Iterable[int], ascending: pl.Series) -> Iterator[int]:
    known = ascending.to_numpy()
    return (key for key in keys if (place := known.searchsorted(key)) < len(known) and known[place] == key)
