"""Runs by measures, with each verdict as a mark and a caption that says what the marks rest on."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from annotation.errors import InputError
from annotation.metrics.difference import Difference
from annotation.metrics.measures import Measure
from annotation.metrics.notes import ABOUT_RANGES
from annotation.metrics.prospect import EARLY_ALPHA
from annotation.metrics.score import Score
from annotation.metrics.significance import ALPHA
from annotation.metrics.study import Study
from annotation.reports.figures import decimals, span_outward
from annotation.reports.paper_table import HIGHER, LOWER, UNDECIDED, PaperCell, PaperTable
from annotation.wording import counted, listed

MOST_DIGITS = 6
_MARKS = {"better": HIGHER, "higher": HIGHER, "worse": LOWER, "lower": LOWER, "undecided": UNDECIDED}


def paper_table(
    study: Study,
    measures: list[Measure],
    baseline: str | None = None,
    results: Sequence[Difference] = (),
    digits: int | None = None,
) -> PaperTable:
    """The baseline comes first. Without one, there are no marks."""
    if digits is not None and not 1 <= digits <= MOST_DIGITS:
        raise InputError(f"A score has from 1 to {MOST_DIGITS} decimals, not {digits}.")
    layout = _PaperLayout(study, measures, baseline, results, digits)
    columns = layout.columns()
    rows = [list(row) for row in zip(*columns.values(), strict=True)]
    return PaperTable(list(columns), rows, " ".join(layout.caption()))


@dataclass(frozen=True)
class _PaperLayout:
    study: Study
    measures: list[Measure]
    baseline: str | None
    results: Sequence[Difference]
    digits: int | None

    @cached_property
    def runs(self) -> list[str]:
        return sorted(self.study.runs, key=lambda run: run != self.baseline)

    @cached_property
    def same_queries(self) -> bool:
        return all((self.study.scored_queries(run) == self.study.any_scored).all() for run in self.runs)

    @cached_property
    def scores(self) -> dict[Measure, dict[str, Score]]:
        """Without those that are withheld."""
        return {
            measure: {
                run: Score.of(self.study.runs[run], run, measure)
                for run in self.runs
                if not self._withheld(measure, run)
            }
            for measure in self.measures
        }

    @cached_property
    def figures(self) -> dict[str, list[PaperCell]]:
        return {measure.mean_name: self._column(measure) for measure in self.measures}

    def columns(self) -> dict[str, list[PaperCell]]:
        study = self.study
        columns = {"Run": [PaperCell(study.marked(run)) for run in self.runs]}
        if len(set(study.corpora.values())) > 1:
            columns["Corpus"] = [PaperCell(study.corpora[run].name) for run in self.runs]
        if not self.same_queries:
            columns["Queries"] = [PaperCell(f"{study.scored_queries(run).sum():,}") for run in self.runs]
        return columns | self.figures

    def caption(self) -> Iterator[str]:
        study, cells = self.study, [cell for column in self.figures.values() for cell in column]
        yield f"Means over {study.basis}"
        if not self.same_queries:
            yield "Each run is scored on the queries that it was asked, and each test uses those that both runs share."
        yield from self._about_tests()
        if any(cell.mark == UNDECIDED for cell in cells):
            yield f"A {UNDECIDED} marks a test whose result could still change when more passages are judged."
        yield from self._about_labels()
        reasons: dict[str, dict[str, None]] = defaultdict(dict)
        for measure in self.measures:
            for reason in filter(None, (self._withheld(measure, run) for run in self.runs)):
                reasons[reason][measure.mean_name] = None
        for reason, names in reasons.items():
            first_sentence = reason.partition(". ")[0]  # What follows is advice to a lead.
            yield f"A run's score on {listed(list(names))} is withheld where {first_sentence}."
        if not study.cut_alike():
            yield "The corpora are chunked differently, so only Answers tells which chunking is better."

    def _withheld(self, measure: Measure, run: str) -> str | None:
        """A score that cannot be set beside the baseline's is withheld too."""
        is_unfair = self.baseline and not self.study.cut_alike(run, self.baseline)
        return self.study.withheld(measure, run, self.baseline if is_unfair else None)

    def _column(self, measure: Measure) -> list[PaperCell]:
        scores = self.scores[measure]
        digits = self.digits or decimals(*(score.interval for score in scores.values()))
        best = self._best(measure)
        marks = {
            result.run: _MARKS.get(result.verdict, "")
            for result in self.results
            if result.measure == measure.name and not measure.family.describes_labels
        }
        texts = {
            run: f"[{span_outward(score.so_far, digits=digits, between='–')}]"
            if score.so_far
            else f"{score.mean:.{digits}f}"
            for run, score in scores.items()
        }
        return [
            PaperCell(texts[run], marks.get(run, ""), best is not None and scores[run].mean == best)
            if run in texts
            else PaperCell("withheld")
            for run in self.runs
        ]

    def _best(self, measure: Measure) -> float | None:
        """The highest mean, if every run has one and they can be ranked."""
        means = [score.mean for score in self.scores[measure].values() if score.mean is not None]
        is_fair = self.same_queries and (measure.family.reads_text or self.study.cut_alike())
        if measure.family.describes_labels or not is_fair or not 1 < len(means) == len(self.runs):
            return None
        return max(means)

    def _about_tests(self) -> Iterator[str]:
        tested = {r.run for r in self.results if not Measure.parse(r.measure).family.describes_labels}
        if not tested:
            return
        rivals = [run for run in tested if not self.study.is_tested_alone(run, self.baseline or "")]
        if len(tested) == 1:
            correction = "one comparison on each measure, so with no correction"
        elif len(rivals) < 2:
            correction = "each run tested alone, with no correction"
        else:
            correction = f"with Holm's correction for the {len(rivals)} comparisons on each measure"
            correction += ", and none for the current runs of the baseline's series" * (
                len(rivals) < len(tested)
            )
        yield (
            f"{HIGHER} and {LOWER} mark a score that is significantly higher or lower than that of {self.baseline} "
            f"(two-sided paired randomisation test at the {ALPHA:g} level, {correction})."
        )
        if self.study.is_uneven:
            yield "The test is on the weighted differences, and a t-test with the variance of all queries must agree."
        if any(result.early for result in self.results):
            yield (
                "Where labels are missing, the marks come from a sequential test on a random sample of them "
                f"(at the {EARLY_ALPHA:g} level for each look)."
            )

    def _about_labels(self) -> Iterator[str]:
        study, scores = self.study, [score for column in self.scores.values() for score in column.values()]
        yield from study.label_source.sentences()
        if not study.in_project:
            if any(score.range for score in scores):
                yield "Unjudged passages count as irrelevant in the means."
            return
        if relative := [m.mean_name for m in self.measures if m.family.relative_to_pool and self.scores[m]]:
            yield f"For {listed(relative)}, a relevant passage outside the judged pool is not counted."
        if any(score.so_far for score in scores):
            yield (f"A run whose top results are not all judged has a range in brackets. {ABOUT_RANGES}.")
        counts = study.summary()
        if not_begun := counts["queries_not_begun"]:
            yield f"The means leave out {counted(not_begun, 'query')} with no label yet."
        if any(score.range and not score.so_far for score in scores):
            yield "Labels that are still missing can change the means."
        if any(study.sources(run, self.measures).get("carried") for run in self.runs):
            yield "Some labels were carried over from overlapping texts, and not given by a judge."
