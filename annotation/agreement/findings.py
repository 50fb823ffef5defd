"""The report's figures as sentences that a lead can act on."""

from collections.abc import Iterator, Sequence

from annotation.agreement.alpha import Reliability
from annotation.agreement.disagreements import Boundary
from annotation.agreement.judges import JudgeSummary
from annotation.agreement.report import AgreementReport, Finding, Findings
from annotation.agreement.resampling import MIN_QUERIES
from annotation.agreement.signals import MIN_GOLD, MIN_SHARED
from annotation.agreement.stability import Stability
from annotation.agreement.verdict import (
    RELIABLE_ALPHA,
    TENTATIVE_ALPHA,
    TREC_REJUDGED_ALPHA,
    USUAL_ALPHA,
    may_be_worse,
)
from annotation.wording import counted, quoted

_STABLE_TAU = 0.9
_MOST_NAMES = 8
_FOR_COMPARISON = (
    f"Krippendorff calls an alpha of {RELIABLE_ALPHA} reliable, and {TENTATIVE_ALPHA} enough for tentative "
    "conclusions. Relevance is harder to agree on: IR researchers who judged TREC passages again reached "
    f"{TREC_REJUDGED_ALPHA} (ordinal, four grades)."
)

_Said = Iterator[tuple[str, str]]
"""Each sentence after its topic."""


def findings(report: AgreementReport) -> Findings:
    trust, problems, steps = (
        [Finding.on(*each) for each in part(report)] for part in (_trust, _problems, _next_steps)
    )
    return Findings(trust, list(map(_movement, report.stability)), problems, steps)


def reading(found: Reliability) -> list[str]:
    """What an alpha means, if there is one. It names no judge."""
    if found.alpha is None:
        return []
    if found.interval is None:
        return [found.trust_sentence, f"This alpha is only a first impression. {found.note}"]
    worse = f"Alpha could be as low as {found.interval[0]:{found.style}}."
    return [found.trust_sentence, *[worse] * may_be_worse(found.alpha, found.interval)]


def _trust(report: AgreementReport) -> _Said:
    yield "verdict", report.trust_sentence
    if report.alpha is None:
        yield "background", f"Alpha is undefined. {report.note}"
        return
    for caveat in reading(report)[1:]:
        yield "caveat", caveat
    without = {each.judge: each.alpha_without for each in report.judges if each.flag and each.alpha_without}
    if without and without[worst := max(without, key=without.__getitem__)] > report.alpha + 0.01:
        yield "caveat", f"Without the flagged judge {worst}, alpha would be {without[worst]:{report.style}}."
    yield from _dominance(report, report.alpha)
    yield "background", _FOR_COMPARISON


def _dominance(report: AgreementReport, alpha: float) -> _Said:
    total = sum(report.grades.values())
    name, count = max(report.grades.items(), key=lambda item: item[1])
    if count / total < 0.75 or alpha >= TENTATIVE_ALPHA or (report.raw_agreement or 0) < 0.75:
        return
    chance = sum((each / total) ** 2 for each in report.grades.values())
    sentence = (
        f"Alpha is low although raw agreement is {report.raw_agreement:.0%}, because one grade dominates: "
        f'"{name}" is {count / total:.0%} of the labels. Judges would agree {chance:.0%} of the time by chance, '
        "so alpha mostly shows how well they agree on the rare grades."
    )
    yield "caveat", sentence


def _movement(stability: Stability) -> str:
    widest = format(stability.widest, stability.style)
    line = f"A run's {stability.measure} changes by up to {widest}, depending on who judged."
    if stability.tau is not None:
        order = "hardly changes" if stability.tau >= _STABLE_TAU else "changes too"
        line += (
            f" The order of the runs {order} (Kendall's tau {stability.tau:.2f}). The best run stays the best in "
            f"{stability.same_winner:.0%} of {stability.draws} random choices of judges."
        )
    if stability.shared_share < 0.9:
        line += (
            " The real changes may be larger, because only "
            f"{stability.shared_share:.0%} of the judged pairs have a second label."
        )
    return line


def _problems(report: AgreementReport) -> _Said:
    if not report.pairs and not any(judge.flag for judge in report.judges):
        return
    for each in report.named_judges:
        if each.flag:
            yield "flag", f"{each.judge} is flagged: {each.flag}. {each.evidence}"
        else:
            yield "judges", f"{each.judge} differs from their partners. {each.evidence}"
    if not all(each.flag for each in report.named_judges):
        yield "judges", "Their shared pairs do not show who is wrong."
    untested = _untested(report.judges)
    for sentence in untested:
        yield "judges", sentence
    if not (report.named_judges or untested):
        yield "judges", "So far, no judge differs clearly from the others."
    if report.set_aside:
        yield (
            "judges",
            f"The figures by grade and by query leave out the labels of {_names(report.set_aside)}.",
        )
    if not _may_be_a_judge(report):
        yield from _unclear(report)


def _unclear(report: AgreementReport) -> _Said:
    if boundary := _weakest_boundary(report):
        sentence = (
            f'The least clear boundary is between "{boundary.lower}" and "{boundary.upper}". Alpha is '
            f"{boundary.alpha:.2f} there, and {boundary.split_pairs:,} pairs have labels on both sides of it."
        )
        yield "grades", sentence
    if len(report.by_query) > 1 and (worst := report.by_query[0]).mean_gap:
        pairs = sum(each.pairs for each in report.by_query)
        overall = sum(each.pairs * each.mean_gap for each in report.by_query) / pairs
        if worst.mean_gap > overall:
            query = quoted([report.query_texts.get(worst.query_id, worst.query_id)])
            sentence = (
                f"Judges disagree most on the query {query}. Their labels there are {worst.mean_gap:.2f} "
                f"grades apart on average, compared with {overall:.2f} for all queries."
            )
            yield "queries", sentence


def _untested(judges: Sequence[JudgeSummary]) -> list[str]:
    by_reason: dict[str, list[str]] = {}
    for each in judges:
        if each.untested and each.labels:
            by_reason.setdefault(each.untested, []).append(each.judge)
    return [
        f"The test for a careless judge could not run in full for {_names(names)}: {reason}."
        for reason, names in by_reason.items()
    ]


def _may_be_a_judge(report: AgreementReport) -> bool:
    """Whether the disagreement that is left could be one judge's guessing, and so says nothing of the guidelines."""
    open_cases = [each for each in report.judges if not each.flag and each.gold != "passes"]
    if any(each.unrelated for each in open_cases):
        return True
    is_low = all((each.alpha or 0) < USUAL_ALPHA for each in report.boundaries)
    return is_low and any(report.pairs / 4 < each.shared < MIN_SHARED for each in open_cases)


def _names(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMES
    return ", ".join(names[:_MOST_NAMES]) + (f" and {more:,} more" if more > 0 else "")


def _weakest_boundary(report: AgreementReport) -> Boundary | None:
    evident = [each for each in report.boundaries if each.alpha is not None and each.split_pairs >= 10]
    return min(evident, key=lambda each: each.alpha or 0) if evident and len(report.boundaries) > 1 else None


def _next_steps(report: AgreementReport) -> _Said:
    if not report.labels:
        yield "judging", "Judge some pairs, and have a second judge label some of them too."
    elif steps := list(_repairs(report)):
        yield from steps
    elif _untested(report.judges):
        yield "nothing", "Nothing needs fixing so far. Look again when the judges share more pairs."
    else:
        yield "nothing", "Nothing needs fixing."


def _repairs(report: AgreementReport) -> _Said:
    if not report.interval:
        yield (
            "overlap",
            f"Have a second judge label pairs from {MIN_QUERIES} queries or more. Include relevant pairs.",
        )
    for each in report.named_judges:
        if each.flag:
            yield "flag", _about_flagged(each)
    boundary = _weakest_boundary(report)
    may_be_a_judge = _may_be_a_judge(report)
    if may_be_a_judge or any(each.evidence and not each.flag for each in report.judges):
        yield "gold", _to_tell_who(report.judges)
    if boundary and (boundary.alpha or 0) < TENTATIVE_ALPHA and not may_be_a_judge:
        yield "grades", f'Say in the guidelines what separates "{boundary.lower}" from "{boundary.upper}".'
    if report.to_review:
        yield (
            "review",
            f"Review {counted(report.to_review, 'pair')} that judges disagree on or could not judge.",
        )


def _about_flagged(judge: JudgeSummary) -> str:
    if judge.gold == "passes":
        return (
            f"Read the pairs on which {judge.judge} differs before you change anything. "
            f"They got {judge.gold_accuracy:.0%} of the gold pairs right, so the other judges may be wrong."
        )
    if judge.flag in ("strict", "lenient"):
        pairs = "the gold pairs that they got wrong" if judge.gold else "disputed pairs"
        return f"Explain the grades to {judge.judge}, who is {judge.flag}. Use {pairs} as examples."
    if judge.gold:
        return f"Leave {judge.judge} out: the gold pairs show that their labels are not reliable."
    return f"Read some labels by {judge.judge}, who seems careless. If the labels are wrong, leave that judge out."


def _to_tell_who(judges: Sequence[JudgeSummary]) -> str:
    compared = [each for each in judges if each.shared and not each.flag]
    if all(each.gold_pairs >= MIN_GOLD for each in compared):
        worst_first = sorted(compared, key=lambda each: each.gold_accuracy or 0)
        scores = _names([f"{each.judge} got {each.gold_accuracy:.0%} right" for each in worst_first])
        return f"Discuss the gold pairs with the judges, since none of them is clearly worse: {scores}."
    return (
        f"Find out whether one judge is the cause: give each judge {MIN_GOLD} gold pairs or more, "
        "or let each share pairs with more than one other judge."
    )
