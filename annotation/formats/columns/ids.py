"""Ids for queries and passages that come without any: made from the text, the same on every import."""

import hashlib
import re
import unicodedata
from collections.abc import Callable

import polars as pl

from annotation.folding import comparable

WORD = re.compile(r"[A-Za-z0-9_.-]{1,40}")
MADE_PASSAGE_ID = "^p-[0-9a-f]{16}$"


def query_id(text: str) -> str:
    """One word is its own id. Otherwise `projector-screen-5f1c…`: readable, and fit for a TREC file."""
    if WORD.fullmatch(text):
        return text
    start = "-".join(re.findall("[a-z0-9]+", text.lower()))[:24].rstrip("-")
    return f"{start or 'q'}-{_digest(text)[:12]}"


def passage_id(text: str) -> str:
    return f"p-{_digest(text)[:16]}"


def _digest(text: str) -> str:
    return hashlib.sha256(unicodedata.normalize("NFC", text).encode()).hexdigest()


class KnownIds:
    """The ids that texts already have, in the project or in the files that were read before."""

    def __init__(
        self, stored: Callable[[], pl.DataFrame], otherwise: Callable[[str], str | None] = lambda key: None
    ) -> None:
        self._otherwise = otherwise
        self._stored: Callable[[], pl.DataFrame] | None = stored
        self._unread: list[pl.DataFrame] = []
        self._texts: dict[str, str] = {}
        self._by_text: dict[str, str] = {}
        self._by_title: dict[tuple[str, str], str] = {}
        self._titled: set[str] = set()
        self._from_project: set[str] = set()
        self._found: dict[str, None] = {}

    @property
    def found_in_project(self) -> pl.Series:
        """The ids that `passage` has given which only the project had."""
        return pl.Series([found for found in self._found if found in self._from_project], dtype=pl.String)

    def add(self, texts: pl.DataFrame) -> None:
        """Ids, then `text` and perhaps `title`. They are only looked at once a text needs an id."""
        self._unread.append(texts)

    def id_of(self, key: str) -> str | None:
        self._catch_up()
        return self._by_text.get(key) or self._otherwise(key)

    def text_of(self, identifier: str) -> str | None:
        """As `comparable` gives it."""
        self._catch_up()
        return self._texts.get(identifier)

    def has_text(self, identifier: str) -> bool:
        return self.text_of(identifier) is not None

    def passage(self, key: str, title: str, is_shared: bool) -> tuple[str, bool, bool]:
        """A passage's id, found or else made, and whether its text and its title are new.

        A title tells passages apart only where one text has several, as two products may share a description.
        `is_shared` says that the table at hand has several for this text.
        """
        passage = self._passage(key, title, is_shared)
        self._found[passage[0]] = None
        return passage

    def _passage(self, key: str, title: str, is_shared: bool) -> tuple[str, bool, bool]:
        found = self.id_of(key)
        if found and not title:
            return found, False, False
        if (title, key) in self._by_title:
            return self._by_title[title, key], False, False
        if found and found not in self._titled:
            self._remember(found, key, title)
            return found, False, True
        made = passage_id(f"{title}\n{key}" if title and (found or is_shared) else key)
        self._remember(made, key, title)
        return made, True, True

    def _catch_up(self) -> None:
        while self._unread:
            self._read(self._unread.pop(0))
        if self._stored:
            stored, self._stored = self._stored(), None
            # An id that the files give to a text means that text, and not the one that it had in the project.
            stored = stored.filter(~pl.first().is_in(list(self._texts)))
            self._from_project = set(stored.to_series())
            self._read(stored)

    def _read(self, texts: pl.DataFrame) -> None:
        titles = pl.col("title") if "title" in texts.columns else pl.lit(None)
        rows = texts.filter(pl.col("text") != "").filter(pl.first().is_first_distinct())
        for identifier, text, title in rows.select(pl.first(), "text", title=titles).iter_rows():
            self._remember(identifier, comparable(text), comparable(title or ""))

    def _remember(self, identifier: str, key: str, title: str) -> None:
        self._texts.setdefault(identifier, key)
        self._by_text.setdefault(key, identifier)
        if title:
            self._by_title.setdefault((title, key), identifier)
            self._titled.add(identifier)
