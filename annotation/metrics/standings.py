"""Which run is ahead, and how surely."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from annotation.metrics.measures import Measure
from annotation.metrics.report import ScoreReport
from annotation.metrics.score import Score
from annotation.metrics.significance import ALPHA, Interval
from annotation.metrics.study import Study
from annotation.metrics.verdict import REVERSED, Contest, Verdict, decide
from annotation.reports.base import Report
from annotation.reports.figures import span
from annotation.reports.notebook import Block
from annotation.wording import counted, listed

_NAMED = 3


@dataclass(frozen=True, eq=False)
class Standings(Report):
    report: ScoreReport = field(repr=False)
    """Of the one measure."""
    leader: str | None
    """The run whose score is highest, or is sure to be the highest of those judged. None if none can be ranked."""
    is_ahead: bool
    """Whether the leader is above every other run on the labels so far, whatever their ranges come to."""
    verdicts: dict[str, Verdict]
    """The leader's against each other run. It is a comparison's, with the earlier of the two as the baseline."""

    @classmethod
    def of(cls, study: Study, measure: Measure) -> "Standings":
        report, ends = ScoreReport.of(study, [measure]), _on_shared_queries(study, measure)
        if (
            not ends
            or measure.family.describes_labels
            or not (measure.family.reads_text or study.cut_alike())
        ):
            return cls(report, None, False, {})
        leader = max(ends, key=ends.__getitem__)
        verdicts = _of_leader(study, measure, leader)
        # A sample, or the queries that only two of the runs share, may put another ahead.
        if better := next((run for run, verdict in verdicts.items() if verdict == "worse"), None):
            leader, verdicts = better, _of_leader(study, measure, better)
        is_ahead = all(
            verdict == "better" or (verdict != "worse" and ends[leader][0] > ends[run][1] + 1e-12)
            for run, verdict in verdicts.items()
        )
        return cls(report, leader, is_ahead, verdicts)

    @property
    def measure(self) -> Measure:
        return self.report.measures[0]

    @property
    def has_winner(self) -> bool:
        return set(self.verdicts.values()) == {"better"}

    @property
    def sentence(self) -> str:
        return " ".join(self._sentences())

    def across_chunkings(self) -> "Standings":
        """With the verdicts against the runs of other chunkings only."""
        study, leader = self.report.study, self.leader or ""
        others = {run: verdict for run, verdict in self.verdicts.items() if not study.cut_alike(run, leader)}
        return replace(self, verdicts=others)

    def _sentences(self) -> Iterator[str]:
        leader, measure = self.leader, self.measure.in_words
        if leader is None:
            yield self._why_unranked()
            return
        groups = {
            kind: [run for run, verdict in self.verdicts.items() if verdict == kind]
            for kind in ("better", "worse", "not significant", "equivalent", "undecided")
        }
        names = {kind: listed(runs, _NAMED) for kind, runs in groups.items() if runs}
        if not self.verdicts:
            yield f"{leader} scores {self._figure()} on {measure}."
        elif self.has_winner:
            others = (
                "every other run" if 1 < len(self.verdicts) == len(self.report.runs) - 1 else names["better"]
            )
            yield f"{leader} is better than {others} on {measure}. It scores {self._figure()}."
        else:
            if self.is_ahead:
                so_far = " so far" * ("undecided" in names)
                yield f"{leader} is ahead{so_far} on {measure}, with {self._figure()}."
            else:
                yield f"We cannot tell{' yet' * ('undecided' in names)} which run is best on {measure}."
            said = {
                "better": "{leader} is better than {runs}.",
                "worse": "{leader} is worse than {runs} on the queries that they share.",
                "not significant": "The difference between {leader} and {runs} may be chance.",
                "equivalent": "The difference between {leader} and {runs} is too small to matter.",
                "undecided": "More labels are needed to compare {leader} with {runs}.",
            }
            several = {
                "not significant": "{leader}'s differences from {runs} may be chance.",
                "equivalent": "{leader}'s differences from {runs} are too small to matter.",
            }
            said |= {kind: sentence for kind, sentence in several.items() if len(groups[kind]) > 1}
            yield from (said[kind].format(leader=leader, runs=runs) for kind, runs in names.items())
        if left_out := [run.name for run in self.report.runs if run.withheld]:
            yield f"There is no such score for {listed(left_out, _NAMED)}."

    def _figure(self) -> str:
        score = next(run for run in self.report.runs if run.name == self.leader).scores[self.measure.name]
        if score.mean is None:
            return f"between {score.text.replace(' to ', ' and ')}"
        return f"{score.text} (95% interval: {span(score.interval)})" if score.interval else score.text

    def _why_unranked(self) -> str:
        study, runs, name = self.report.study, self.report.runs, self.measure.mean_name
        if all(run.withheld for run in runs):
            return f"{name} is withheld, because {runs[0].withheld[self.measure.name]}."
        if self.measure.family.describes_labels:
            return f"{name} says how much of each run is judged, and not which run is better."
        if not (self.measure.family.reads_text or study.cut_alike()):
            return f"{name} cannot rank runs that are chunked differently. Use the measure Answers."
        return f"The {counted(len(runs), 'run')} have no judged query in common. Compare two at a time."

    def _blocks(self) -> Iterator[Block]:
        yield from (self.sentence, self.report.layout.scores(), self.report.basis)

    def _json(self) -> object:
        own = {name: getattr(self, name) for name in ("leader", "is_ahead", "verdicts", "sentence")}
        return {"measure": self.measure.name, **own, **self.report.to_dict()}


def verdicts_against(study: Study, contests: Mapping[str, Contest], baseline: str) -> dict[str, Verdict]:
    """A comparison's verdicts, without its figures."""
    alone = [{run: each} for run, each in contests.items() if study.is_tested_alone(run, baseline)]
    family = {run: each for run, each in contests.items() if not study.is_tested_alone(run, baseline)}
    return {run: verdict for some in (family, *alone) for run, verdict in decide(some).items()}


def _on_shared_queries(study: Study, measure: Measure) -> dict[str, Interval]:
    """The ends of each run's range, or its mean twice. Without the runs for which the measure is withheld."""
    runs = [run for run in study.runs if not study.withheld(measure, run)]
    if not runs or not np.any(shared := study.final_queries(*runs)):
        return {}
    scores = {run: Score.of(study.runs[run], run, measure, shared) for run in runs}
    return {run: score.so_far or (score.mean or 0.0, score.mean or 0.0) for run, score in scores.items()}


def _of_leader(study: Study, measure: Measure, leader: str) -> dict[str, Verdict]:
    contests, runs = study.contests(measure, leader), list(study.runs)
    against = verdicts_against(study, contests, leader)
    found = {run: REVERSED.get(against[run], against[run]) for run in contests}
    for run in runs[: runs.index(leader)]:
        # Only a close call depends on the baseline, through the correction for the other runs.
        if run in contests and len(contests) > 1 and _is_close(contests[run], len(contests)):
            found[run] = verdicts_against(study, study.contests(measure, run), run)[leader]
    return found


def _is_close(contest: Contest, comparisons: int) -> bool:
    lowest, highest = contest.p_range
    if lowest < highest and contest.forecast() is not None:
        return True
    return any(p < ALPHA <= p * comparisons for p in (lowest, highest))
