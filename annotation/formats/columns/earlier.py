"""Queries that a file has as they were worded before somebody edited them in the project."""

from collections.abc import Callable
from functools import cached_property

import polars as pl

from annotation.folding import comparable
from annotation.formats.bundle import EARLIER_QUERIES
from annotation.formats.roles import plain


class EarlierTexts:
    """Knows the texts that edits replaced, and takes note of those that it meets."""

    def __init__(self, stored: Callable[[], pl.DataFrame]) -> None:
        self._stored = stored
        self._met: dict[tuple[str, str], None] = {}

    @property
    def met(self) -> pl.DataFrame:
        return pl.DataFrame(list(self._met), EARLIER_QUERIES, orient="row")

    def id_of(self, key: str) -> str | None:
        """Of the query that last had this `comparable`."""
        if found := self._by_key.get(key):
            self._met[found] = None
        return found[0] if found else None

    def without(
        self, rows: pl.DataFrame, text_now: Callable[[str], str | None], loosely: bool
    ) -> pl.DataFrame:
        """The queries, with no text where they have an earlier one. `loosely` overlooks case and punctuation."""
        edited = rows.filter(pl.col("query_id").is_in(list(self._by_id))).drop_nulls("text")
        form: Callable[[str], str] = (lambda text: plain(comparable(text))) if loosely else comparable
        for query_id, text in edited.select("query_id", "text").unique(maintain_order=True).rows():
            same = [earlier for earlier in self._by_id[query_id] if form(earlier) == form(text)]
            if same and form(text) != form(text_now(query_id) or ""):
                self._met[query_id, same[-1]] = None
                is_other = (pl.col("query_id") != query_id) | (pl.col("text") != text)
                rows = rows.with_columns(pl.when(is_other).then("text"))
        return rows

    @cached_property
    def _rows(self) -> list[tuple[str, str]]:
        return self._stored().rows()

    @cached_property
    def _by_key(self) -> dict[str, tuple[str, str]]:
        return {comparable(text): (query_id, text) for query_id, text in self._rows}

    @cached_property
    def _by_id(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for query_id, text in self._rows:
            found.setdefault(query_id, []).append(text)
        return found
