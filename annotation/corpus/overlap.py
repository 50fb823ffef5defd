"""Where two texts are cut from the same words, found from the texts alone."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ahocorasick_rs import BytesAhoCorasick, Implementation

_SHORTEST = 12
"""Fewer bytes than this, which is two or three words in any script, can be the same by chance."""
_START = 16
"""So many characters of a text's start are searched for. A shorter overlap is found only if it is a whole text."""
_SAME_START = 8
"""Where more texts than this begin alike, as under a common heading, more of each is searched for."""
_TRIES = 20
"""Of one start in one text. It keeps a text that repeats itself from costing the square of its length."""


class Overlap(NamedTuple):
    text: int
    other: int
    """Their places in the two lists."""
    start: int
    end: int
    """In the text."""
    other_start: int

    @property
    def length(self) -> int:
        return self.end - self.start


def is_telling(text: str) -> bool:
    return len(text[:_SHORTEST].encode()) >= _SHORTEST


def overlaps(texts: Sequence[str], others: Sequence[str]) -> Iterator[Overlap]:
    """Wherever a text and another agree for as far as both go: one holds the other, or ends as the other begins.

    Texts that differ by a word in the middle have no overlap. The time is linear in the length of all texts.
    """
    for text, other, place in _starts_within(others, texts):
        yield Overlap(text, other, place, min(place + len(others[other]), len(texts[text])), 0)
    for other, text, place in _starts_within(texts, others):
        if place:  # Those that start together were found above.
            yield Overlap(text, other, 0, min(len(others[other]) - place, len(texts[text])), place)


def holding(texts: Sequence[str], parts: Sequence[str]) -> set[tuple[int, int]]:
    """The places in the two lists of each text and each part that it holds whole."""
    found = _starts_within(parts, texts)
    return {(text, part) for text, part, place in found if place + len(parts[part]) <= len(texts[text])}


def _starts_within(inner: Sequence[str], outer: Sequence[str]) -> Iterator[tuple[int, int, int]]:
    """(outer, inner, place), where an inner text starts and goes on as the outer one does until either ends."""
    starts = list(_by_start(inner, (number for number, text in enumerate(inner) if text), _START))
    if not starts:
        return
    # On bytes, since a search in a string first counts all of its characters.
    search = BytesAhoCorasick(
        [start.encode() for start, _ in starts], implementation=Implementation.ContiguousNFA
    )
    for number, text in enumerate(outer):
        encoded = text.encode()
        found = search.find_matches_as_indexes(encoded, overlapping=True)
        for start, byte, _ in _first_few(found) if len(found) > _TRIES else found:
            place = byte if len(encoded) == len(text) else len(encoded[:byte].decode())
            for each in starts[start][1]:
                if text.startswith(inner[each][: len(text) - place], place):
                    yield number, each, place


def _first_few(found: Iterable[tuple[int, int, int]]) -> Iterator[tuple[int, int, int]]:
    tries: Counter[int] = Counter()
    for match in found:
        tries[match[0]] += 1
        if tries[match[0]] <= _TRIES:
            yield match


def _by_start(texts: Sequence[str], numbers: Iterable[int], length: int) -> Iterator[tuple[str, list[int]]]:
    groups = defaultdict(list)
    for number in numbers:
        groups[texts[number][:length]].append(number)
    for start, group in groups.items():
        if len(group) > _SAME_START and len(start) == length:
            yield from _by_start(texts, group, 2 * length)
        else:
            yield start, group
