"""Numbers as text."""

from collections.abc import Sequence
from math import ceil, floor, log10


def figure(value: float | None, style: str = "z.2f") -> str:
    return "–" if value is None else format(value, style)


def span(interval: Sequence[float] | None, style: str = "z.3f", missing: str = "no interval") -> str:
    """`0.41 to 0.58`."""
    return missing if interval is None else " to ".join(format(end, style) for end in interval)


def span_outward(interval: Sequence[float], digits: int = 3) -> str:
    """`0.412–0.931`, rounded so that it still holds the whole interval."""
    scale = 10**digits
    low, high = floor(scale * interval[0] + 1e-9) / scale, ceil(scale * interval[1] - 1e-9) / scale
    return f"{low:.{digits}f}–{high:.{digits}f}"


def decimals(*intervals: Sequence[float] | None) -> int:
    """The decimals that a score with this interval supports, 2 to 4: the last is a tenth to all of a standard error.

    Of several intervals the narrowest decides, so that a column lines up. With none that has a width, it is 2.
    """
    widths = [each[1] - each[0] for each in intervals if each is not None and each[1] > each[0]]
    return min(max(ceil(-log10(min(widths) / 4)), 2), 4) if widths else 2
