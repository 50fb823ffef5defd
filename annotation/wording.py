"""Small helpers for text that all features share."""

import re
from collections.abc import Iterable
from itertools import accumulate

_LONGEST = 100
"""No name is longer, so two names never look the same."""
_LIST, _MESSAGE = 240, 500
"""The characters in a list of values, and in a message: a few lines."""
_IRREGULAR = {"corpus": "corpora"}


def counted(number: int, noun: str) -> str:
    """`1 query`, `2,495 pairs`."""
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else _IRREGULAR.get(noun, plural)}"


def quoted(values: Iterable[str], most: int = 20) -> str:
    """`"a", "b" and 3 more`."""
    shown = [f'"{value}"' if len(value) <= _LONGEST else f'"{value[:60]}…"' for value in values]
    most = min(most, max(2, sum(length <= _LIST for length in accumulate(map(len, shown)))))
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


def listed(names: list[str], most: int = 5) -> str:
    """`a, b and c`."""
    *others, last = names if len(names) <= most else [*names[: most - 1], f"{len(names) - most + 1} more"]
    return f"{', '.join(others)} and {last}" if others else last


def brief(message: str) -> str:
    """A few lines at most, whatever it quotes. The start says what is wrong and the end what to do."""
    if len(message) <= _MESSAGE and message.count("\n") < 3:
        return message
    message = re.sub(r'"([^"]*)"', lambda found: quoted([found[1]]), " ".join(message.split()))
    half = _MESSAGE // 2
    return message if len(message) <= _MESSAGE else f"{message[:half]} … {message[-half:]}"


def storable(text: str) -> str:
    """Neither database takes half a surrogate pair, and PostgreSQL takes no NUL."""
    return text.encode(errors="replace").decode().replace("\0", "\N{REPLACEMENT CHARACTER}")
