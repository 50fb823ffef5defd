"""The report's figures as sentences that a lead can act on."""

from collections.abc import Sequence

from annotation.agreement.alpha import Reliability
from annotation.agreement.disagreements import Boundary
from annotation.agreement.judges import JudgeSummary
from annotation.agreement.report import AgreementReport, Findings
from annotation.agreement.signals import MIN_GOLD, MIN_SHARED
from annotation.agreement.stability import Stability
from annotation.wording import counted

RELIABLE_ALPHA, TENTATIVE_ALPHA = 0.8, 0.667  # Krippendorff's bounds.
TREC_REJUDGED_ALPHA = (
    0.42  # Ordinal; eight IR researchers on TREC DL 2019 passages (Parry et al., SIGIR 2025).
)
USUAL_ALPHA = TREC_REJUDGED_ALPHA - 0.05
_STABLE_TAU = 0.9
_MOST_NAMES = 8
_BANDS = (
    (RELIABLE_ALPHA, "The labels are reliable by the textbook's standard (0.8)."),
    (
        TENTATIVE_ALPHA,
        "The labels are good for this field, and fit for tentative conclusions by the textbook (0.667).",
    ),
    (USUAL_ALPHA, "Agreement is usual for relevance judging, though below the textbook's 0.667."),
    (0.1, "Agreement is low, even for relevance judging."),
    (-float("inf"), "The judges agree hardly more than chance would have them, or less."),
)


def findings(report: AgreementReport) -> Findings:
    return Findings(
        _trust(report), list(map(_movement, report.stability)), _problems(report), _next_steps(report)
    )


def _trust(report: AgreementReport) -> list[str]:
    if report.alpha is None:
        return [f"Alpha is undefined. {report.note}"]
    lines = reading(report)
    without = {each.judge: each.alpha_without for each in report.judges if each.flag and each.alpha_without}
    if without and without[worst := max(without, key=without.__getitem__)] > report.alpha + 0.01:
        lines.append(f"Without {worst}, who is flagged below, alpha would be {without[worst]:.2f}.")
    lines.append(
        f"For comparison, IR researchers who re-judged TREC passages reached {TREC_REJUDGED_ALPHA} "
        "(ordinal, four grades)."
    )
    return lines + _dominance(report, report.alpha)


def reading(found: Reliability) -> list[str]:
    """What an alpha means, if there is one. It names no judge."""
    if found.alpha is None:
        return []
    verdict = _band(found.alpha)
    lines = [verdict if found.interval else f"A first impression only. {verdict} {found.note}"]
    if found.interval and _band(found.interval[0]) != verdict:
        lines.append(f"It may be worse than that: the interval reaches down to {found.interval[0]:.2f}.")
    return lines


def _band(alpha: float) -> str:
    return next(sentence for bound, sentence in _BANDS if alpha >= bound)


def _dominance(report: AgreementReport, alpha: float) -> list[str]:
    total = sum(report.grades.values())
    name, count = max(report.grades.items(), key=lambda item: item[1])
    if count / total < 0.75 or alpha >= TENTATIVE_ALPHA or (report.raw_agreement or 0) < 0.75:
        return []
    chance = sum((each / total) ** 2 for each in report.grades.values())
    return [
        f'Alpha is low though raw agreement is {report.raw_agreement:.0%}, because one grade dominates: "{name}" '
        f"is {count / total:.0%} of the labels, so chance alone would agree {chance:.0%} of the time. "
        "Alpha measures what is left, which is mostly how well judges agree on the rare grades."
    ]


def _movement(stability: Stability) -> str:
    widest = max(run.high - run.low for run in stability.runs)
    line = f"Under other judges' labels, a run's {stability.measure} moves by up to {widest:.3f}."
    if stability.tau is not None:
        order = "hardly changes" if stability.tau >= _STABLE_TAU else "depends on who judged"
        line += (
            f" The order of the runs {order} (Kendall's tau {stability.tau:.2f}), "
            f"and the best run stays best in {stability.same_winner:.0%} of {stability.draws} draws."
        )
    if stability.shared_share < 0.9:
        line += (
            f" This understates it: only {stability.shared_share:.0%} of judged pairs have a second label."
        )
    return line


def _problems(report: AgreementReport) -> list[str]:
    if not report.pairs and not any(judge.flag for judge in report.judges):
        return []
    lines = [
        f"{each.judge} is flagged: {each.flag}. {each.evidence}" for each in report.named_judges if each.flag
    ]
    if differing := [each for each in report.named_judges if not each.flag]:
        lines += [f"{each.judge} differs from their partners. {each.evidence}" for each in differing]
        lines.append("Their shared pairs do not show who is off.")
    lines += _untested(report.judges)
    if not lines:
        lines.append("No judge stands apart on the evidence so far.")
    if report.set_aside:
        lines.append(f"The figures by grade and by query do without {_names(report.set_aside)}.")
    if _may_be_a_judge(report):
        return lines
    if boundary := _weakest_boundary(report):
        lines.append(
            f'The least clear boundary is between "{boundary.lower}" and "{boundary.upper}": '
            f"alpha is {boundary.alpha:.2f} there, and labels fall on both sides for {boundary.split_pairs:,} pairs."
        )
    if len(report.by_query) > 1 and (worst := report.by_query[0]).mean_gap:
        pairs = sum(each.pairs for each in report.by_query)
        overall = sum(each.pairs * each.mean_gap for each in report.by_query) / pairs
        if worst.mean_gap > overall:
            lines.append(
                f'Judges disagree most on query "{worst.query_id}": their labels are '
                f"{worst.mean_gap:.2f} grades apart there on average, against {overall:.2f} overall."
            )
    return lines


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


def _next_steps(report: AgreementReport) -> list[str]:
    lines = []
    if not report.labels:
        return ["Judge some pairs, with two judges on some of them."]
    if not report.interval:
        lines.append("Have a second judge label pairs from ten queries or more, relevant ones among them.")
    lines += [_about_flagged(each) for each in report.named_judges if each.flag]
    boundary = _weakest_boundary(report)
    may_be_a_judge = _may_be_a_judge(report)
    if may_be_a_judge or any(each.evidence and not each.flag for each in report.judges):
        lines.append(_to_tell_who(report.judges))
    if boundary and (boundary.alpha or 0) < TENTATIVE_ALPHA and not may_be_a_judge:
        lines.append(f'Say in the guidelines what separates "{boundary.lower}" from "{boundary.upper}".')
    if report.to_review:
        lines.append(f"Review {counted(report.to_review, 'pair')} that judges dispute or could not judge.")
    if not lines and _untested(report.judges):
        lines.append(
            "Nothing needs fixing so far. Look again when the judges share more pairs with each other."
        )
    return lines or ["Nothing needs fixing."]


def _about_flagged(judge: JudgeSummary) -> str:
    if judge.gold == "passes":
        return (
            f"Read the pairs on which {judge.judge} differs before you change anything: "
            f"they got {judge.gold_accuracy:.0%} of the gold pairs right, so the others may be the ones who are off."
        )
    if judge.flag in ("strict", "lenient"):
        pairs = "the gold pairs that they missed" if judge.gold else "disputed pairs"
        return f"Go through the grades' meanings with {judge.judge}, using {pairs}."
    if judge.gold:
        return f"Leave {judge.judge} out: the gold pairs show that their labels cannot be relied on."
    return f"Read some labels by {judge.judge}, and leave that judge out if the flag holds."


def _to_tell_who(judges: Sequence[JudgeSummary]) -> str:
    compared = [each for each in judges if each.shared and not each.flag]
    if all(each.gold_pairs >= MIN_GOLD for each in compared):
        worst_first = sorted(compared, key=lambda each: each.gold_accuracy or 0)
        scores = _names([f"{each.judge} got {each.gold_accuracy:.0%} right" for each in worst_first])
        return f"Go through the gold pairs with the judges, since no one of them is clearly off: {scores}."
    return (
        f"Find out whether one judge is off: give each {MIN_GOLD} gold pairs or more, "
        "or shared pairs with more than one partner."
    )
