"""One run against the baseline on one measure: the verdict, and the figures behind it."""

from collections import ChainMap, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from annotation.metrics import significance
from annotation.metrics.measures import Measure
from annotation.metrics.score import Score
from annotation.metrics.significance import ALPHA, Interval
from annotation.metrics.study import UNFAIR, Study
from annotation.metrics.verdict import Contest, Verdict, decide
from annotation.metrics.weighting import effective_count, mean, weighted_like
from annotation.reports.figures import figure, p_text, span, span_outward, style_for
from annotation.wording import counted

FEWEST_QUERIES = 6
"""With five, the lowest p that the randomisation test can give is 0.0625."""


@dataclass(frozen=True, kw_only=True)
class Difference:
    """Differences are run − baseline. In a project, the figures are none while either top lacks labels."""

    measure: str
    run: str
    baseline: str
    score: float | None = None
    baseline_score: float | None = None
    difference: float | None = None
    interval: Interval | None = None
    p_value: float | None = None
    """From the paired randomisation test. With weights, the larger of its p and `significance.backing_p`."""
    p_holm: float | None = None
    """`p_value` corrected for all runs and segments. Once no label can move it across 0.05, it is the verdict."""
    p_t_test: float | None = None
    wins: int | None = None
    ties: int | None = None
    losses: int | None = None
    detectable: float | None = None
    verdict: Verdict | Literal["higher", "lower"]
    """`undecided` for as long as more labels could change it, unless it is `early`.

    Across chunkings, a measure that favours larger chunks is `higher` or `lower`, and names no run as better.
    """
    early: bool = False
    """The verdict is from a random sample of the labels, under the order `estimate` or `first-hit`."""
    estimate: float | None = None
    """For an early verdict, the difference that the fully judged pool is expected to give."""
    pairs_to_judge: int
    """What an undecided verdict needs next."""
    queries: int
    """Those that both runs were asked and that count already."""
    effective_queries: float | None = None
    """If they are weighted, the number of equally weighted ones that would tell as much."""
    queries_to_come: int
    """Those that both were asked and that have no label yet."""
    range: Interval | None
    """Where the difference can end once everything is judged; none if no label can move it."""
    waits_for: tuple[str, ...]
    """The runs to whose scores `pairs_to_judge` belong."""
    needs: tuple[str, ...]
    """What would settle an undecided verdict, a sentence each."""
    may_be_worse: bool
    """It is worse, or is undecided and significantly behind with unjudged passages as irrelevant."""
    is_safe: bool = False
    """Within a series: it is undecided, but no labels can make it `worse`, so its check passes."""

    @property
    def queries_shown(self) -> int:
        """Those behind `difference_text`: figures are of the queries that have labels, and a range is of all."""
        return self.queries + self.queries_to_come * (self.difference is None)

    @property
    def has_enough_queries(self) -> bool:
        """To show any difference at all."""
        return self.queries + self.queries_to_come >= FEWEST_QUERIES

    @property
    def difference_text(self) -> str:
        """The difference or, while there is none, its range."""
        if self.difference is None:
            return self.range_text
        return format(self.difference, style_for(self.interval, "+"))

    @property
    def interval_text(self) -> str:
        return span(self.interval, style_for(self.interval, "+"), "–")

    @property
    def range_text(self) -> str:
        return span_outward(self.range, "+") if self.range else "–"

    @property
    def score_texts(self) -> tuple[str, str]:
        """The baseline's and the run's, with the decimals of their difference."""
        style = style_for(self.interval)
        return figure(self.baseline_score, style), figure(self.score, style)

    @property
    def p_text(self) -> str:
        """The one p that decides the verdict."""
        return "–" if self.p_holm is None else p_text(self.p_holm, ALPHA)

    @property
    def record_text(self) -> str:
        return "–" if self.wins is None else f"{self.wins}/{self.ties}/{self.losses}"

    @property
    def sentence(self) -> str:
        """With what to do next, if it is undecided."""
        return self._said(self.needs)

    @property
    def statement(self) -> str:
        """The same for a reader who cannot act on it."""
        waits = f"The verdict needs the labels of {counted(self.pairs_to_judge, 'pair')}."
        return self._said([waits] * bool(self.pairs_to_judge))

    def _said(self, needs: Sequence[str]) -> str:
        runs, measure = f"{self.run} and {self.baseline}", Measure.parse(self.measure).in_words
        if self.verdict == "undecided":
            if not self.queries and not self.range:
                return f"{runs} cannot be compared: they have no judged query in common."
            ends = [f"With all labels, the difference will be in the range {self.range_text}."] * bool(
                self.range
            )
            opening = (
                f"{self.run} is not significantly worse than {self.baseline} on {measure}. "
                "More labels may show that it is better."
                if self.is_safe
                else f"Undecided between {runs} on {measure}: more labels could change the verdict."
            )
            return " ".join([opening, *ends, *needs])
        over = counted(self.queries + self.queries_to_come, "query")
        if self.effective_queries is not None:
            over += f", {weighted_like(None if self.queries_to_come else self.effective_queries)}"
        if self.early:
            about = "" if self.estimate is None else f" (about {self.estimate:+z.2f})"
            figures = (
                f"on {measure}{about}, over {over}. This is an early verdict, from a sample of the pairs"
            )
        elif self.difference is None or self.p_holm is None or self.queries_to_come:
            figures = f"on {measure}, over {over}. More labels will not change the verdict"
        else:
            p = f"p {'' if self.p_text.startswith('<') else '= '}{self.p_text}"
            figures = f"on {measure} ({self.difference_text}, {p}), over {over}"
        if self.verdict in ("higher", "lower"):
            return (
                f"{self.run} scores {self.verdict} than {self.baseline} {figures}. "
                "That alone does not tell which chunking is better."
            )
        if self.verdict == "equivalent":
            return f"{runs} differ by too little to matter {figures}."
        if self.verdict != "not significant":
            return f"{self.run} is {self.verdict} than {self.baseline} {figures}."
        return f"No significant difference between {runs} {figures}. {self.power}".strip()

    @property
    def power(self) -> str:
        """A sentence on what these queries could have shown, if that is known."""
        if not self.has_enough_queries:
            return "There are too few queries to show any difference."
        if self.effective_queries and self.effective_queries < FEWEST_QUERIES and not self.queries_to_come:
            return "A few queries hold most of the weight, so even a large difference may not show."
        if self.detectable and not self.queries_to_come:
            return f"These queries can detect a difference of about {self.detectable:.2g}."
        return ""


def differences(study: Study, measure: Measure, baseline: str) -> list[Difference]:
    """Each other run's, unless the measure is withheld."""
    contests = {(study, run): contest for run, contest in study.contests(measure, baseline).items()}
    return list(_corrected(contests, measure, baseline).values())


def differences_in_segments(
    segments: Sequence[Study], measure: Measure, baseline: str
) -> list[list[Difference]]:
    """`differences` for each segment, corrected for all of them together.

    One with too few queries to show any difference is no chance of a false finding, so it costs the others nothing.
    """
    contests = {
        (study, run): each for study in segments for run, each in study.contests(measure, baseline).items()
    }
    tested = {key: each for key, each in contests.items() if len(each.now) >= FEWEST_QUERIES}
    found = _corrected(tested, measure, baseline)
    for key, contest in contests.items():
        if key not in tested and len(contest.now):
            alone = _corrected({key: contest}, measure, baseline)[key]
            found[key] = replace(alone, p_holm=alone.p_holm and 1.0, detectable=None)
    return [[found[study, run] for run in study.runs if (study, run) in found] for study in segments]


def _corrected(
    contests: dict[tuple[Study, str], Contest], measure: Measure, baseline: str
) -> dict[tuple[Study, str], Difference]:
    """Each test is of a run in a study. They are one family, but for the runs that are tested alone."""
    families: dict[str | None, dict[tuple[Study, str], Contest]] = defaultdict(dict)
    for (study, run), contest in contests.items():
        families[run if study.is_tested_alone(run, baseline) else None][study, run] = contest
    found = ChainMap(*(_of_family(family, measure, baseline) for family in families.values()))
    return {key: found[key] for key in contests}


def _of_family(
    contests: dict[tuple[Study, str], Contest], measure: Measure, baseline: str
) -> dict[tuple[Study, str], Difference]:
    verdicts, certain, found = decide(contests), decide(contests, early=False), {}
    so_far = [_so_far(study, run, baseline, contest) for (study, run), contest in contests.items()]
    p_values = significance.holm([begun.p_now for begun in so_far])
    for ((study, run), contest), begun, p_holm in zip(contests.items(), so_far, p_values, strict=True):
        verdict, count = verdicts[study, run], len(contest.now)
        early = verdict != certain[study, run]
        result = Difference(
            measure=measure.name,
            run=run,
            baseline=baseline,
            verdict=verdict,
            early=early,
            estimate=float(prospect.gap) if early and (prospect := contest.forecast()) else None,
            queries=len(begun.now),
            effective_queries=effective_count(len(begun.now), begun.weights) if study.weighting else None,
            queries_to_come=count - len(begun.now),
            range=ends if count and (ends := contest.bounds.means(contest.weights))[0] < ends[1] else None,
            may_be_worse=verdict == "worse"
            or (verdict == "undecided" and p_holm < ALPHA and mean(begun.now, begun.weights) < 0),
            is_safe=verdict == "undecided"
            and count > 0
            and study.is_tested_alone(run, baseline)
            and not contest.can_fall_behind,
            **_figures(study, measure, (run, baseline), begun, p_holm, len(contests)),
            **_needs(study, measure, (run, baseline) if verdict == "undecided" and count else ()),
        )
        is_fair = measure.family.reads_text or study.cut_alike(run, baseline)
        found[study, run] = result if is_fair else _unranked(result)
    return found


def _unranked(result: Difference) -> Difference:
    if result.verdict in ("better", "worse"):
        result = replace(result, verdict="higher" if result.verdict == "better" else "lower")
    return replace(result, may_be_worse=False, is_safe=False)


def _so_far(study: Study, run: str, baseline: str, contest: Contest) -> Contest:
    """Without the queries that nobody has begun."""
    begun = study.scored_queries(run, baseline)[study.final_queries(run, baseline)]
    return contest if begun.all() else contest.of_queries(begun)


def _figures(
    study: Study, measure: Measure, runs: tuple[str, str], contest: Contest, p_holm: float, comparisons: int
) -> dict[str, Any]:
    change, shared = contest.now, study.final_queries(*runs)
    if not len(change):
        return {}
    if study.in_project and any(Score.of(study.runs[run], run, measure, shared).mean is None for run in runs):
        return {}
    score, baseline_score = (
        mean(study.scores(measure, run).now[study.scored_queries(*runs)], contest.weights) for run in runs
    )
    return {
        "score": score,
        "baseline_score": baseline_score,
        "difference": mean(change, contest.weights),
        "interval": contest.interval,
        "p_value": contest.p_now,
        "p_holm": p_holm,
        "p_t_test": significance.t_test(contest.tested),
        "wins": int((change > 0).sum()),
        "ties": int((change == 0).sum()),
        "losses": int((change < 0).sum()),
        "detectable": significance.detectable_difference(change, comparisons, contest.weights),
    }


def _needs(study: Study, measure: Measure, runs: tuple[str, ...]) -> dict[str, Any]:
    if not runs:
        return {"pairs_to_judge": 0, "waits_for": (), "needs": ()}
    pairs = study.awaited([measure], runs)
    if not pairs:  # Holm's correction makes a close call wait for the other runs.
        runs = tuple(run for run in study.runs if study.withheld(measure, run, runs[1]) != UNFAIR)
        pairs = study.awaited([measure], runs)
    count, needs = pairs.judgeable, pairs.obstacles
    if count and study.sampled and measure.family.has_gain and len(study.parts) == 1:
        needs = (f"Go on judging: the queue picks the most useful of {counted(count, 'pair')}.", *needs)
    elif count:
        begun = [f"Of those, {pairs.begun:,} already have a label and need another."] * (pairs.begun > 1)
        needs = (f"Judge {counted(count, 'pair')} next.", *begun, *needs)
    elif measure.family.reads_text and not needs:
        needs = ("Go on judging: the pairs of other runs may add known answers.",)
    elif not needs and study.parts[0].segment is not None:
        needs = ("Go on judging: the result is close, so it depends on the other segments too.",)
    return {"pairs_to_judge": count, "waits_for": runs, "needs": needs}


def p_title(results: Iterable[Difference]) -> str:
    """The name of `Difference.p_text` for these."""
    is_corrected = any(result.p_holm != result.p_value for result in results)
    return f"p (randomisation test{', Holm-corrected' * is_corrected})"
