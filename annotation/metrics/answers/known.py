"""One query's known answers, from its quotes and labelled passages. All texts are `comparable`.

A set of places in a text is a whole number with a bit for each character.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

from annotation.corpus.overlap import overlaps

_SHORTEST = 30
"""No unmarked answer is narrowed to fewer characters. Labels that leave less contradict each other."""


class Wording(NamedTuple):
    text: str
    places: int


class Answer(NamedTuple):
    parts: tuple[Wording, ...]
    """Several where quotes overlap. No character is in two."""
    marked: bool
    """These are its words. Otherwise, it lies somewhere in them."""

    @property
    def size(self) -> int:
        return sum(part.places.bit_count() for part in self.parts)


def between(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


def known_answers(quotes: Iterable[str], relevant: Iterable[str], irrelevant: Sequence[str]) -> list[Answer]:
    """Quotes that overlap are one answer. A relevant passage adds one only if no known answer explains its label.

    The result does not depend on the order in which the passages were judged.
    """
    quotes = _shortest_first(quotes)[::-1]
    passages = _shortest_first(relevant)
    explained = _shared(passages, quotes) if quotes else [{}] * len(passages)
    unexplained = [text for text, held in zip(passages, explained, strict=True) if not held]
    return [*_marked(quotes), *_unmarked(unexplained, irrelevant)]


def unexamined(passages: Sequence[str], examined: Sequence[str]) -> list[int]:
    """For each passage, its places that none of the other texts has."""
    covered = _shared(passages, examined)
    return [
        between(0, len(text)) & ~_union(each.values()) for text, each in zip(passages, covered, strict=True)
    ]


def _marked(quotes: list[str]) -> list[Answer]:
    """Each quote adds the characters that no longer one has."""
    groups: list[dict[int, Wording]] = []
    for number, shared in enumerate(_shared(quotes, quotes)):
        earlier = {other: places for other, places in shared.items() if other < number}
        group = {number: Wording(quotes[number], between(0, len(quotes[number])) & ~_union(earlier.values()))}
        for touched in [each for each in groups if each.keys() & earlier.keys()]:
            groups.remove(touched)
            group |= touched
        groups.append(group)
    return [Answer(tuple(part for part in group.values() if part.places), True) for group in groups]


def _unmarked(passages: list[str], irrelevant: Sequence[str]) -> list[Answer]:
    """An answer lies in the words that the relevant passages around it share, and that no irrelevant one has.

    So it is as small for the chunking that was judged first as for any other, and two small passages that lie
    apart in a large one stay two answers.
    """
    possible: dict[int, int] = {}
    among, left = _shared(passages, passages), unexamined(passages, irrelevant)
    for number, text in enumerate(passages):
        held = {other: places & among[other].get(number, 0) for other, places in possible.items()}
        if any(places == possible[other] for other, places in held.items()):
            continue
        nearest = max(held, key=lambda other: held[other].bit_count(), default=None)
        if nearest is not None and held[nearest].bit_count() >= _SHORTEST:
            possible[nearest] = held[nearest]
            continue
        possible[number] = left[number] if left[number].bit_count() >= _SHORTEST else between(0, len(text))
    return [Answer((Wording(passages[number], places),), False) for number, places in possible.items()]


def _shared(texts: Sequence[str], others: Sequence[str]) -> list[dict[int, int]]:
    """For each text, the others that it overlaps, and its places that each has too."""
    found: list[dict[int, int]] = [defaultdict(int) for _ in texts]
    for overlap in overlaps(texts, others) if texts else ():
        found[overlap.text][overlap.other] |= between(overlap.start, overlap.end)
    return found


def _shortest_first(texts: Iterable[str]) -> list[str]:
    return sorted(set(filter(None, texts)), key=lambda text: (len(text), text))


def _union(places: Iterable[int]) -> int:
    return reduce(or_, places, 0)
