"""Evidence: the words of a passage that answer the query, as a person marked them."""

import json
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from annotation.errors import InputError
from annotation.wording import quoted

MAX_QUOTES = 50
MAX_CHARACTERS = 20_000
"""Of all the quotes of one label."""


class Quote(NamedTuple):
    start: int
    """In code points of the passage's text."""
    text: str

    @property
    def end(self) -> int:
        return self.start + len(self.text)


Evidence = tuple[Quote, ...]


def located(quotes: str | Iterable[str], passage: str) -> Evidence:
    """Where each quote first stands in the passage, whatever its white space and the composition of its accents."""
    given = list(quotes) if isinstance(quotes, Iterable) and not isinstance(quotes, str) else [quotes]
    for quote in given:
        if not isinstance(quote, str):
            raise InputError(f"Evidence must be a text or a list of texts, not {quote!r:.60}.")
    if len(given) > MAX_QUOTES:
        raise InputError(f"A label may have up to {MAX_QUOTES} quotes as evidence.")
    found = _merged((_find(quote.strip(), passage) for quote in given if quote.strip()), passage)
    if size(found) > MAX_CHARACTERS:
        raise InputError(f"A label's evidence may have up to {MAX_CHARACTERS:,} characters.")
    return found


def genuine(claimed: Evidence, passage: str) -> Evidence:
    """The quotes that do stand where they say, as far as the limits allow. It never fails, so no label does."""
    true = (
        quote
        for quote in claimed[:MAX_QUOTES]
        if quote.start >= 0 and quote.text.strip() and passage.startswith(quote.text, quote.start)
    )
    kept: Evidence = ()
    for quote in _merged(true, passage):
        if size(kept) + len(quote.text) <= MAX_CHARACTERS:
            kept += (quote,)
    return kept


def size(evidence: Evidence) -> int:
    return sum(len(quote.text) for quote in evidence)


def to_json(evidence: Evidence) -> str | None:
    """As it is stored."""
    return json.dumps([quote._asdict() for quote in evidence], ensure_ascii=False) if evidence else None


def from_json(stored: str | None) -> Evidence:
    return tuple(Quote(quote["start"], quote["text"]) for quote in json.loads(stored or "[]"))


def _find(quote: str, passage: str) -> Quote:
    if (start := passage.find(quote)) >= 0:
        return Quote(start, quote)
    (wanted, _), (letters, places) = _letters(quote), _letters(passage)
    if (first := letters.find(wanted)) < 0:
        raise InputError(f"The evidence {quoted([quote])} is not in the passage. Copy the words exactly.")
    return Quote(places[first], passage[places[first] : places[first + len(wanted) - 1] + 1])


def _letters(text: str) -> tuple[str, list[int]]:
    """The text decomposed and without white space, and where each character of that came from."""
    parts = ["" if char.isspace() else unicodedata.normalize("NFD", char) for char in text]
    return "".join(parts), [place for place, part in enumerate(parts) for _ in part]


def _merged(quotes: Iterable[Quote], passage: str) -> Evidence:
    """In the passage's order, with one quote in place of several that overlap."""
    merged: list[Quote] = []
    for quote in sorted(quotes):
        if merged and quote.start < merged[-1].end:
            start = merged[-1].start
            merged[-1] = Quote(start, passage[start : max(quote.end, merged[-1].end)])
        else:
            merged.append(quote)
    return tuple(merged)
