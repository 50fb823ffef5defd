"""Small turns of phrase that all messages share."""

import re
from collections.abc import Iterable


def counted(number: int, noun: str) -> str:
    """`1 query`, `2,495 pairs`."""
    plural = f"{noun[:-1]}ies" if noun.endswith("ry") else f"{noun}es" if noun.endswith("s") else f"{noun}s"
    return f"{number:,} {noun if number == 1 else plural}"


def without_flags(message: str) -> str:
    """For where there is no command line: without advice such as `(--column label=HEADER)` at the end."""
    return re.sub(r" \(--(column|map) .*\)$", "", message)


def quoted(values: Iterable[str], most: int = 20) -> str:
    """`"a", "b" and 3 more`."""
    shown = [f'"{value[:60]}"' for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")
