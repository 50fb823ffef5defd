"""The forms in which texts are compared."""

import unicodedata
from collections.abc import Sequence


def fold(text: str) -> str:
    """The same for any case, width, composition or apostrophe: `ÜBER` is `über`, and `Straße` is `strasse`."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())
    folded = folded.replace("\u2019", "'")
    return folded.replace("i\u0307", "i")  # Turkish İ folds to an i with a second dot, which nobody types.


def holds(folded_words: Sequence[str], *texts: str | None) -> bool:
    """Whether each of the words stands in one of the texts."""
    text = fold("\n".join(filter(None, texts)))
    return all(word in text for word in folded_words)


def comparable(text: str) -> str:
    """The same for texts that differ only in white space, or in how their accents are composed."""
    return " ".join(unicodedata.normalize("NFC", text).split())
