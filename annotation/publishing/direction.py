"""The direction of a text. The report runs no script, so this repeats the rule of `web/desk/direction.js`."""

import unicodedata

import polars as pl

_CAPITALISED = r"\p{Ll}*\p{Lu}[\p{Lu}\p{Ll}0-9]*"
# An address counts as one word, and so does a name such as "iPhone 15 Pro Max", or one Chinese character.
_WORD = rf"https?://\S+|{_CAPITALISED}(?:[ 0-9-]+{_CAPITALISED})*|\p{{Han}}|\p{{L}}[\p{{L}}\p{{M}}]*"


def main_direction(text: str) -> str:
    """`rtl` or `ltr`, as most of the words are written."""
    if not _has_right_to_left(text):
        return "ltr"
    words = pl.Series([text]).str.extract_all(_WORD).item().to_list()
    return "rtl" if 2 * sum(map(_has_right_to_left, words)) >= len(words) else "ltr"


def _has_right_to_left(text: str) -> bool:
    return any(each.isalpha() and unicodedata.bidirectional(each) in ("R", "AL") for each in text)
