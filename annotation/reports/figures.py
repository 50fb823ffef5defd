"""Numbers as text."""

from collections.abc import Sequence
from math import ceil, floor, log10

Ends = Sequence[float]


def figure(value: float | None, style: str = "z.2f") -> str:
    return "–" if value is None else format(value, style)


def decimals(*intervals: Ends | None) -> int:
    """The decimals that a score with this interval supports, 2 to 4: the last is a tenth to all of a standard error.

    Of several intervals the narrowest decides, so that a column lines up. With none that has a width, it is 2.
    """
    widths = [each[1] - each[0] for each in intervals if each is not None and each[1] - each[0] > 1e-9]
    return min(max(ceil(-log10(min(widths) / 4)), 2), 4) if widths else 2


def style_for(interval: Ends | None, sign: str = "") -> str:
    """The format of a figure with this interval. `sign` is `+` for a difference."""
    return f"{sign}z.{decimals(interval)}f"


def span(interval: Ends | None, style: str | None = None, missing: str = "no interval") -> str:
    """`0.41 to 0.58`, by default with the decimals that it supports."""
    if interval is None:
        return missing
    return " to ".join(format(end, style or style_for(interval)) for end in interval)


def span_outward(ends: Ends, sign: str = "", *, digits: int | None = None, between: str = " to ") -> str:
    """A range that is certain, rounded so that it still holds all that it did."""
    digits = digits or min(decimals(ends), 3)
    scale = 10**digits
    rounded = floor(scale * ends[0] + 1e-9) / scale, ceil(scale * ends[1] - 1e-9) / scale
    return between.join(f"{end:{sign}z.{digits}f}" for end in rounded)


def p_text(p: float, level: float) -> str:
    """Two significant digits, or as many as keep it on its side of the `level`."""
    if p < 0.001:
        return "< 0.001"
    return next(text for digits in range(2, 18) if (float(text := f"{p:.{digits}g}") < level) == (p < level))
