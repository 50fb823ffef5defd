"""Ids for queries and passages that come without any: made from the text, the same on every import."""

import hashlib
import re
import unicodedata
from collections.abc import Callable
from functools import cached_property

import pyarrow as pa

from annotation.formats.arrays import encode, from_numpy, strings

_WORD = re.compile(r"[\w.-]{1,40}", re.ASCII)


def query_id(text: str) -> str:
    """One word is its own id. Otherwise `projector-screen-5f1c…`: readable, and fit for a TREC file."""
    if _WORD.fullmatch(text):
        return text
    start = "-".join(re.findall("[a-z0-9]+", text.lower()))[:24].rstrip("-")
    return f"{start or 'q'}-{_digest(text)[:12]}"


def passage_id(text: str) -> str:
    return f"p-{_digest(text)[:16]}"


def query_key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def passage_key(text: str, title: str | None = None) -> str:
    return f"{title}\n{text.strip()}" if title else text.strip()


def _digest(text: str) -> str:
    return hashlib.sha256(unicodedata.normalize("NFC", text).encode()).hexdigest()


def each_distinct(texts: pa.ChunkedArray, change: Callable[[str], str]) -> pa.ChunkedArray:
    codes, distinct = encode(texts)
    return pa.chunked_array(
        [strings([change(text) for text in distinct.to_pylist()]).take(from_numpy(codes))]
    )


class Names:
    """The ids that texts already have, in the project or earlier in the same import."""

    def __init__(self, stored: Callable[[], pa.Table], key: Callable[[str], str]) -> None:
        self._stored, self._key = stored, key
        self._unread: list[pa.Table] = []
        self._with_text: set[str] = set()

    def add(self, table: pa.Table) -> None:
        """A table like `QUERIES` or `PASSAGES`. It is only looked at once a text needs an id."""
        self._unread.append(table)

    def id_of(self, key: str) -> str | None:
        while self._unread:
            self._read(self._unread.pop(0), self._by_key)
        return self._by_key.get(key)

    def has_text(self, identifier: str) -> bool:
        self.id_of("")
        return identifier in self._with_text

    @cached_property
    def _by_key(self) -> dict[str, str]:
        return self._read(self._stored(), {})

    def _read(self, table: pa.Table, by_key: dict[str, str]) -> dict[str, str]:
        titles = table["title"].to_pylist() if "title" in table.column_names else [None] * len(table)
        for identifier, text, title in zip(
            table[0].to_pylist(), table["text"].to_pylist(), titles, strict=True
        ):
            if text:
                self._with_text.add(identifier)
                by_key.setdefault(self._key(text), identifier)
                if title:
                    by_key.setdefault(passage_key(text, title), identifier)
        return by_key
