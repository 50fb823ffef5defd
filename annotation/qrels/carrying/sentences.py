"""Whether two texts can part at some place without changing what their shared words mean."""

import re

_ENDS = ".!?;:…。！？；：؟۔।॥።။"
_CLOSES = "\"'”’»)]}」』）"
_END = re.compile(f"[{_ENDS}][{re.escape(_CLOSES)}]*(?: |$)|[。！？][{re.escape(_CLOSES)}]*")
_WORD = re.compile(r"\w+")
_SPACE_OR_SIGN = f" ,-{_ENDS}{_CLOSES}"
_NEAR = 40
_LONGEST_WORD = 20
"""In bytes, which gives a script without spaces about as much."""


def sentences_around(text: str, start: int, end: int) -> tuple[int, int]:
    """From the start of the sentence in which a stretch begins to the end of that in which it ends."""
    first = max(
        (found.end() for found in _END.finditer(text, 0, start + 1) if found.end() <= start), default=0
    )
    last = next((found.end() for found in _END.finditer(text, first) if found.end() >= end), len(text))
    return first, last - (last > end and text[last - 1] == " ")


def can_part(text: str, place: int, rest_is_before: bool, may_be_cut: bool) -> bool:
    """At this place a text goes on, and the one that it is compared with stops.

    That is safe between sentences. Inside one it is safe only if a splitter may have cut there, and not where the
    rest is a single word: that is an edit, such as "not".
    """
    rest = text[max(place - _NEAR, 0) : place] if rest_is_before else text[place : place + _NEAR]
    if may_be_cut and (" " in rest.strip(_SPACE_OR_SIGN) or len(rest.encode()) > _LONGEST_WORD):
        return True
    return not _WORD.search(rest) or _is_between_sentences(text, place)


def _is_between_sentences(text: str, place: int) -> bool:
    ends = _END.finditer(text, max(place - _NEAR, 0), place + _NEAR)
    return any(found.start() <= place <= found.end() for found in ends)
