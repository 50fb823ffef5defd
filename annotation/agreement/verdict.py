"""Whether the labels can be trusted: the one verdict that every page, command and report gives."""

from typing import Literal, NamedTuple

RELIABLE_ALPHA, TENTATIVE_ALPHA = 0.8, 0.667  # Krippendorff's bounds.
TREC_REJUDGED_ALPHA = 0.42
"""Ordinal; eight IR researchers on TREC DL 2019 passages (Parry et al., SIGIR 2025)."""
USUAL_ALPHA = TREC_REJUDGED_ALPHA - 0.05

TrustLevel = Literal["good", "tentative", "poor", "unknown"]


class TrustVerdict(NamedTuple):
    level: TrustLevel
    sentence: str


class _Band(NamedTuple):
    least_alpha: float
    level: TrustLevel
    labels_are: str
    judges_agree: str


_BANDS = (
    _Band(RELIABLE_ALPHA, "good", "reliable", "closely"),
    _Band(TENTATIVE_ALPHA, "good", "good", "more than is usual in relevance judging"),
    _Band(USUAL_ALPHA, "tentative", "usable with care", "about as much as is usual in relevance judging"),
    _Band(0.1, "poor", "unreliable", "less than is usual in relevance judging"),
    _Band(-float("inf"), "poor", "unusable", "little or no more than they would by chance"),
)


def trust_verdict(
    alpha: float | None, interval: tuple[float, float] | None, shared_pairs: int
) -> TrustVerdict:
    """It says "probably" if the interval allows a verdict that is worse than a fair one, or better than a poor one."""
    if alpha is None or interval is None:
        if not shared_pairs:
            reason = "no pair has two judges"
        elif alpha is None:
            reason = "the judges gave the same label to every shared pair"
        else:
            reason = "too few queries have two judges"
        return TrustVerdict("unknown", f"It is not known yet whether the labels can be trusted: {reason}.")
    band = _band(alpha)
    is_sure = _band(interval[1] if band.level == "poor" else interval[0]) == band
    are = "are" if is_sure else "are probably"
    return TrustVerdict(
        band.level, f"The labels {are} {band.labels_are}: the judges agree {band.judges_agree}."
    )


def may_be_worse(alpha: float, interval: tuple[float, float]) -> bool:
    return _band(interval[0]) != _band(alpha)


def _band(alpha: float) -> _Band:
    return next(band for band in _BANDS if alpha >= band.least_alpha)
