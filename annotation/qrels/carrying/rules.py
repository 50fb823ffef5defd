"""The rules by which one query's labels are carried. They read only the texts, which are `comparable`.

- Same text: a passage has the grade of one with the same words.
- Kept: a new wording has the grade of the old one, where a lead said so.
- Holds a passage, or evidence: it has the highest grade that it holds. A part of a judgment's evidence gives the
  lowest relevant grade, and an imported quote the top grade, as a listed reference has.
- Covered: all of it lies in passages that are not relevant. It has the highest of their grades, if that is 0 or it
  holds at least half of the passage that has it.

A passage that one rule makes relevant and another not, or that no rule settles, gets no label.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Literal, NamedTuple

from annotation.corpus.overlap import Overlap, is_telling, overlaps
from annotation.qrels.carrying.sentences import can_part, sentences_around
from annotation.scale import Scale

Rule = Literal["same text", "kept", "holds a passage", "holds evidence", "holds a quote", "covered"]
CERTAIN: tuple[Rule, ...] = ("same text", "kept")
"""These hold also where a project has turned carrying off, and need no check."""
_LONG_QUOTE = 40
"""In bytes."""


class PairText(NamedTuple):
    """A passage of a pair."""

    pair_pk: int
    text: str
    title: str | None
    home: int
    chunking: int
    image: str | None = None


class Judged(NamedTuple):
    wording: PairText
    grade: int
    evidence: Sequence[Sequence[str]] = ()
    """The quotes of each judgment that has any."""


class Unjudged(NamedTuple):
    wording: PairText
    is_reworded: bool = False
    keeps: Sequence[int] = ()
    """The pairs of the earlier wordings whose labels hold for it, nearest first."""


class CarriedLabel(NamedTuple):
    pair_pk: int
    relevance: int
    rule: Rule
    source_pk: int | None
    """The pair whose label it is; of several, the one that tells most. None for an imported quote."""


class _Piece(NamedTuple):
    """A text that is searched for: a judged passage, a sentence of it with evidence, or an imported quote."""

    text: str
    judged: Judged | None
    is_whole: bool
    answers: Sequence[tuple[str, int]] = ()
    """Its quotes, each with its place."""

    def is_answer(self, scale: Scale) -> bool:
        return self.judged is None or self.judged.grade >= scale.relevant_from


def carry(
    unjudged: Sequence[Unjudged], judged: Sequence[Judged], quotes: Sequence[str], scale: Scale
) -> Iterator[CarriedLabel]:
    own_texts = [each.wording.text for each in unjudged]
    texts = [*own_texts, *(each.wording.text for each in judged)]
    pieces = [piece for each in judged for piece in _pieces(each)]
    pieces += [_Piece(quote, None, False, [(quote, 0)]) for quote in quotes if _has_one_place(quote, texts)]
    found: dict[int, list[tuple[Overlap, _Piece]]] = defaultdict(list)
    for overlap in overlaps(own_texts, [piece.text for piece in pieces]):
        found[overlap.text].append((overlap, pieces[overlap.other]))

    @cache
    def is_contested(answer: str) -> bool:
        return any(answer in each.wording.text for each in judged if each.grade < scale.relevant_from)

    by_pair = {each.wording.pair_pk: each for each in judged}
    for place, target in enumerate(unjudged):
        pair_pk = target.wording.pair_pk
        if kept := next((by_pair[pk] for pk in target.keeps if pk in by_pair), None):
            rule: Rule = "same text" if kept.wording.text == target.wording.text else "kept"
            yield CarriedLabel(pair_pk, kept.grade, rule, kept.wording.pair_pk)
        elif place in found:
            shared = [
                (overlap, piece) for overlap, piece in found[place] if _can_tell(target, overlap, piece)
            ]
            if label := _label(target.wording, shared, is_contested, scale):
                yield label


def _pieces(judged: Judged) -> Iterator[_Piece]:
    text = judged.wording.text
    if not judged.evidence:
        yield _Piece(text, judged, True)
        return
    answers = [(quote, text.find(quote)) for quotes in judged.evidence for quote in quotes if quote in text]
    yield _Piece(text, judged, True, answers)
    # The rest of the passage may have been edited. The rest of the sentence may not.
    for quote, place in set(answers):
        start, end = sentences_around(text, place, place + len(quote))
        yield _Piece(text[start:end], judged, False, [(quote, place - start)])


def _has_one_place(quote: str, texts: Sequence[str]) -> bool:
    """A few words, such as a date, may stand in sentences that say different things."""
    if len(quote.encode()) >= _LONG_QUOTE:
        return True
    places = [(text, text.find(quote)) for text in texts if quote in text]
    sentences = [text[slice(*sentences_around(text, place, place + len(quote)))] for text, place in places]
    longest = max(sentences, key=len, default="")
    return all(sentence in longest for sentence in sentences)


def _can_tell(target: Unjudged, overlap: Overlap, piece: _Piece) -> bool:
    """Whether the words that the two share mean the same in both."""
    own, other = target.wording, piece.judged and piece.judged.wording
    is_recut = own.chunking != other.chunking if other else not target.is_reworded
    if other:
        if own.home == other.home:
            return False
        # A red and a blue shirt may share every word.
        if own.image and other.image and own.image != other.image and not target.is_reworded:
            return False
        # Two products may share a description, where two chunkings may title their chunks in different ways.
        if (
            own.title
            and other.title
            and own.title != other.title
            and (not is_recut or own.text == other.text)
        ):
            return False
        if own.text == piece.text and piece.is_whole:
            return True
    if not is_telling(own.text[overlap.start : overlap.end]):
        return False
    if other is None and is_recut:  # A quote may begin and end anywhere.
        return True
    # At each end of the shared words, at most one of the two texts goes on.
    before = (own.text, overlap.start) if overlap.start else (piece.text, overlap.other_start)
    goes_on = overlap.end < len(own.text)
    after = (own.text, overlap.end) if goes_on else (piece.text, overlap.other_start + overlap.length)
    return can_part(*before, True, is_recut) and can_part(*after, False, is_recut)


def _label(
    own: PairText, shared: Sequence[tuple[Overlap, _Piece]], is_contested: Callable[[str], bool], scale: Scale
) -> CarriedLabel | None:
    passages = [(overlap, piece.judged) for overlap, piece in shared if piece.judged and piece.is_whole]
    if twins := {judged.grade: judged for _, judged in passages if judged.wording.text == own.text}:
        (grade, twin), *others = twins.items()
        return None if others else CarriedLabel(own.pair_pk, grade, "same text", twin.wording.pair_pk)
    answers = [*_answers_held(own, shared, scale)]
    rejected = [(overlap, judged) for overlap, judged in passages if judged.grade < scale.relevant_from]
    is_covered = _covers([overlap for overlap, _ in rejected], own.text)
    if answers:
        is_doubtful = is_covered or any(
            overlap.length == len(piece.text) and piece.is_answer(scale) and is_contested(piece.text)
            for overlap, piece in shared
        )
        return (
            None if is_doubtful else max(answers, key=lambda label: (label.relevance, label.source_pk or 0))
        )
    if not is_covered:
        return None
    lowest = [(overlap, judged) for overlap, judged in rejected if not judged.grade]
    if len(lowest) < len(rejected) and _covers([overlap for overlap, _ in lowest], own.text):
        rejected = lowest
    overlap, judged = max(rejected, key=lambda each: (each[1].grade, each[0].length, each[1].wording.pair_pk))
    if judged.grade and 2 * overlap.length < len(judged.wording.text):
        return None
    return CarriedLabel(own.pair_pk, judged.grade, "covered", judged.wording.pair_pk)


def _answers_held(
    own: PairText, shared: Sequence[tuple[Overlap, _Piece]], scale: Scale
) -> Iterator[CarriedLabel]:
    relevant_from = scale.relevant_from
    held: dict[int, set[str]] = defaultdict(set)
    for overlap, piece in shared:
        start, end = overlap.other_start, overlap.other_start + overlap.length
        quotes = {quote for quote, place in piece.answers if start <= place <= end - len(quote)}
        if (judged := piece.judged) is None:
            if quotes:
                yield CarriedLabel(own.pair_pk, len(scale) - 1, "holds a quote", None)
        elif judged.grade >= relevant_from:
            source_pk = judged.wording.pair_pk
            if piece.is_whole and overlap.length == len(piece.text):
                yield CarriedLabel(own.pair_pk, judged.grade, "holds a passage", source_pk)
            elif quotes:
                held[source_pk] |= quotes
                has_all = any(held[source_pk].issuperset(each) for each in judged.evidence)
                yield CarriedLabel(
                    own.pair_pk, judged.grade if has_all else relevant_from, "holds evidence", source_pk
                )


def _covers(stretches: Sequence[Overlap], text: str) -> bool:
    """Only spaces and punctuation may lie between them: a splitter drops those."""
    reached = 0
    for overlap in sorted(stretches, key=lambda each: each.start):
        if overlap.start > reached and any(map(str.isalnum, text[reached : overlap.start])):
            return False
        reached = max(reached, overlap.end)
    return reached > 0 and not any(map(str.isalnum, text[reached:]))
