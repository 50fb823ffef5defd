"""One run against the baseline on one measure: the verdict, and the figures behind it."""

from dataclasses import dataclass, replace
from typing import Any, Literal

from annotation.metrics import significance
from annotation.metrics.measures import Measure
from annotation.metrics.score import Score
from annotation.metrics.significance import ALPHA, Interval
from annotation.metrics.study import UNFAIR, Study
from annotation.metrics.verdict import Contest, Verdict, decide
from annotation.reports.figures import span
from annotation.wording import counted

_FEWEST_QUERIES = 6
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
    """From the paired randomisation test."""
    p_holm: float | None = None
    """`p_value` corrected for the number of runs. Once no label can move it across 0.05, it is the verdict."""
    p_t_test: float | None = None
    wins: int | None = None
    ties: int | None = None
    losses: int | None = None
    detectable: float | None = None
    verdict: Verdict | Literal["higher", "lower"]
    """`undecided` for as long as more labels could change it.

    Across chunkings, a measure that favours larger chunks is `higher` or `lower`, and names no run as better.
    """
    pairs_to_judge: int
    """What an undecided verdict needs next."""
    queries: int
    """Those that both runs were asked and that count already."""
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

    @property
    def difference_text(self) -> str:
        return span(self.range, "+z.3f", "–") if self.difference is None else f"{self.difference:+.4f}"

    @property
    def sentence(self) -> str:
        runs, measure = f"{self.run} and {self.baseline}", Measure.parse(self.measure).in_words
        if self.verdict == "undecided":
            if not self.queries and not self.range:
                return f"{runs} cannot be compared: they have no judged query in common."
            ends = f": the difference can still end from {span(self.range, '+z.3f')}" if self.range else ""
            opening = f"Undecided between {runs} on {measure}, as more labels could change the verdict"
            return " ".join([f"{opening}{ends}.", *self.needs])
        over = counted(self.queries + self.queries_to_come, "query")
        if self.difference is None or self.p_holm is None or self.queries_to_come:
            figures = f"on {measure}, over {over}. More labels will not change the verdict"
        else:
            figures = f"on {measure} ({self.difference:+.4f}, p = {self.p_holm:.2g}), over {over}"
        if self.verdict in ("higher", "lower"):
            return (
                f"{self.run} scores {self.verdict} than {self.baseline} {figures}. "
                "That alone does not tell which chunking is better."
            )
        if self.verdict != "not significant":
            return f"{self.run} is {self.verdict} than {self.baseline} {figures}."
        sentence = f"No significant difference between {runs} {figures}."
        if self.queries + self.queries_to_come < _FEWEST_QUERIES:
            sentence += " So few queries cannot show any difference."
        elif self.detectable and not self.queries_to_come:
            sentence += f" These queries can detect a difference of about {self.detectable:.3f}."
        return sentence


def differences(study: Study, measure: Measure, baseline: str) -> list[Difference]:
    """Each other run's, unless the measure is withheld."""
    contests = study.contests(measure, baseline)
    runs = list(contests)
    rivals = tuple(run for run in study.runs if study.withheld(measure, run, baseline) != UNFAIR)
    verdicts = decide(contests)
    so_far = {run: _so_far(study, run, baseline, contest) for run, contest in contests.items()}
    p_holm = dict(zip(runs, significance.holm([so_far[run].p_now for run in runs]), strict=True))
    results = [
        Difference(
            measure=measure.name,
            run=run,
            baseline=baseline,
            verdict=verdict,
            queries=len(so_far[run].now),
            queries_to_come=len(contest.now) - len(so_far[run].now),
            range=ends if len(contest.now) and (ends := contest.bounds.means())[0] < ends[1] else None,
            may_be_worse=verdict == "worse"
            or (verdict == "undecided" and p_holm[run] < ALPHA and bool(so_far[run].now.sum() < 0)),
            **_figures(study, measure, (run, baseline), so_far[run], p_holm[run], len(runs)),
            **_needs(
                study, measure, (run, baseline) if verdict == "undecided" and len(contest.now) else (), rivals
            ),
        )
        for (run, contest), verdict in zip(contests.items(), verdicts.values(), strict=True)
    ]
    return [
        result if measure.family.reads_text or study.cut_alike(result.run, baseline) else _unranked(result)
        for result in results
    ]


def _unranked(result: Difference) -> Difference:
    if result.verdict in ("better", "worse"):
        result = replace(result, verdict="higher" if result.verdict == "better" else "lower")
    return replace(result, may_be_worse=False)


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
        study.scores(measure, run).now[study.scored_queries(*runs)].mean() for run in runs
    )
    return {
        "score": float(score),
        "baseline_score": float(baseline_score),
        "difference": float(change.mean()),
        "interval": contest.interval,
        "p_value": contest.p_now,
        "p_holm": p_holm,
        "p_t_test": significance.t_test(contest.tested),
        "wins": int((change > 0).sum()),
        "ties": int((change == 0).sum()),
        "losses": int((change < 0).sum()),
        "detectable": significance.detectable_difference(change, comparisons),
    }


def _needs(study: Study, measure: Measure, runs: tuple[str, ...], rivals: tuple[str, ...]) -> dict[str, Any]:
    if not runs:
        return {"pairs_to_judge": 0, "waits_for": (), "needs": ()}
    pairs = study.awaited([measure], runs)
    if not pairs:  # Holm's correction makes a close call wait for the other runs.
        runs, pairs = rivals, study.awaited([measure], rivals)
    count, needs = pairs.judgeable, pairs.obstacles
    if count and study.sampled and measure.family.has_gain and len(study.parts) == 1:
        needs = (f"Go on judging: the queue picks what tells most, from {counted(count, 'pair')}.", *needs)
    elif count:
        needs = (f"Judge {counted(count, 'pair')} next.", *needs)
    elif measure.family.reads_text and not needs:
        needs = ("Go on judging: the pairs of other runs may add known answers.",)
    return {"pairs_to_judge": count, "waits_for": runs, "needs": needs}
