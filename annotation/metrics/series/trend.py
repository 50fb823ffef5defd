"""A series as a line over time: each run's score on the queries that all share, by today's labels."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import TYPE_CHECKING

import numpy as np

from annotation import clock
from annotation.advice import Advice, Note
from annotation.corpus.contents import Contents
from annotation.corpus.runs import Run
from annotation.errors import InputError
from annotation.metrics import asked
from annotation.metrics.measures import Measure
from annotation.metrics.notes import ABOUT_RANGES, about_reworded
from annotation.metrics.score import Score, score_text
from annotation.metrics.series.measure import prepared
from annotation.metrics.series.run_scores import ScoredRun, run_scores
from annotation.metrics.significance import Interval
from annotation.metrics.study import Coverage
from annotation.qrels.labels import ProjectLabels
from annotation.reports.base import Report
from annotation.reports.figures import span
from annotation.reports.notebook import Block
from annotation.reports.text_table import TextTable
from annotation.wording import counted, quoted

if TYPE_CHECKING:
    import altair as alt
    import pandas as pd


@dataclass(frozen=True)
class TrendPoint:
    run: str
    date: datetime
    score: float | None
    """None while the run's top lacks labels."""
    interval: Interval | None
    """95%. With no `score`, it allows for the missing labels too."""
    range: Interval | None
    """In place of a `score`: the least and the most that the missing labels could give."""
    no_results: float
    """The share of the queries that it was asked for which it found nothing."""
    corpus: str
    new_corpus: bool
    """Whether that differs from the corpus of the run before. The next two are alike."""
    new_chunking: bool
    new_guidelines: bool
    pinned: bool

    @property
    def text(self) -> str:
        return score_text(self.score, self.interval, self.range)

    @property
    def changes(self) -> list[str]:
        corpus = "new chunking" if self.new_chunking else "new corpus"
        marks = {corpus: self.new_corpus, "new guidelines": self.new_guidelines, "baseline": self.pinned}
        return [mark for mark, holds in marks.items() if holds]


@dataclass(frozen=True, eq=False)
class Trend(Report):
    series: str
    measure: str
    title: str
    """The heading for the measure's mean."""
    queries: int
    """Those that all of its runs were asked, and that have labels or await them."""
    relevant_from: int
    points: list[TrendPoint]
    """Oldest first."""
    notes: list[str]

    @property
    def breaks(self) -> list[bool]:
        """For each point, whether a new chunking keeps it from being compared with those before."""
        is_fair = Measure.parse(self.measure).family.reads_text
        return [point.new_chunking and not is_fair for point in self.points]

    @property
    def sentence(self) -> str:
        """Where the line ends, and where it began after any break. It is no verdict."""
        first, last = self.points[max(np.flatnonzero(self.breaks), default=0)], self.points[-1]
        if not self.queries:
            return f"The runs of {self.series} have no judged query in common."
        now, then = (f"{'in the range ' * bool(each.range)}{each.text}" for each in (last, first))
        sentence = f"The newest run of {self.series} scores {now} on {Measure.parse(self.measure).mean_name}"
        queries = counted(self.queries, "query")
        if first is last:
            return f"{sentence}, over {queries}."
        which = "The first run" if first is self.points[0] else "The first run of this chunking"
        return (
            f"{sentence}. {which}, of {first.date:%Y-%m-%d}, scores {then}. "
            f"That is over the {queries} that the {len(self.points):,} runs share."
        )

    @property
    def scores(self) -> "pd.DataFrame":
        """A row for each point, with its interval as `low` and `high`, its range as `worst_case` and `best_case`."""
        import pandas as pd

        table = pd.DataFrame(
            {each.name: [getattr(p, each.name) for p in self.points] for each in fields(TrendPoint)}
        )
        for name, ends in {"interval": ["low", "high"], "range": ["worst_case", "best_case"]}.items():
            table[ends] = np.array([each or (np.nan, np.nan) for each in table.pop(name)])
        return table.astype({"score": float})

    def _blocks(self) -> list[Block]:
        return [self.sentence, self.table(), *self.notes]

    def table(self) -> TextTable:
        return TextTable.of(
            {
                "Run": point.run,
                "Date": f"{point.date:%Y-%m-%d}",
                self.title: point.text,
                "95% interval": span(point.interval, missing="–"),
                "No results": f"{point.no_results:.1%}",
                "Changes": ", ".join(point.changes),
            }
            for point in self.points
        )

    def chart(self, *, selection: str | None = None) -> "alt.LayerChart":
        """With `selection`, a click on a point sets the parameter of that name to its `run`."""
        from annotation.metrics.series import trend_chart

        return trend_chart.scores(self, selection)

    def no_results_chart(self) -> "alt.Chart":
        from annotation.metrics.series import trend_chart

        return trend_chart.no_results(self)


def trend(
    labels: ProjectLabels, coverage: Coverage, series: str, name: str | None, last: int | None, weighted: bool
) -> Trend:
    contents = labels.contents
    check_last(last)
    runs = contents.runs_of(series)[-(last or 0) :]
    study, (measure,) = prepared(labels, coverage, [run.name for run in runs[-2:]], name or None)
    study = study if weighted else study.unweighted()
    reason = study.withheld(measure, runs[-1].name)
    if reason and study.final_queries(runs[-1].name).any() and not measure.family.reads_text:
        raise InputError(f"{measure.name} is withheld, because {reason}.")

    scores = list(run_scores(labels, coverage, series, runs, measure, study.weights))
    shared = np.all([each.queries for each in scores], axis=0)
    points = [
        _point(contents, run, before, each.score(shared) if shared.any() else None, each.no_results)
        for run, before, each in zip(runs, [runs[0], *runs], scores, strict=False)
    ]
    notes = [*_about_queries(runs, scores, int(shared.sum())), *_about_points(contents, points, measure)]
    if reworded := np.any([asked.reworded(contents, run) for run in runs], axis=0)[
        ~asked.removed(contents)
    ].sum():
        notes.append(about_reworded(int(reworded)))
    title = study.title(measure)
    return Trend(series, measure.name, title, int(shared.sum()), study.relevant_from, points, notes)


def check_last(last: int | None) -> None:
    if last is not None and last < 1:
        raise InputError(f"The number of runs must be 1 or more, not {last}.")


def _point(contents: Contents, run: Run, before: Run, score: Score | None, no_results: float) -> TrendPoint:
    return TrendPoint(
        run=run.name,
        date=datetime.fromtimestamp(run.made_at / clock.SECOND, UTC),
        score=score.mean if score else None,
        interval=score.interval if score else None,
        range=score.so_far if score else None,
        no_results=no_results,
        corpus=contents.corpus_of(run).name,
        new_corpus=run.corpus != before.corpus,
        new_chunking=contents.chunkings[run.corpus] != contents.chunkings[before.corpus],
        new_guidelines=_guidelines(contents, run) != _guidelines(contents, before),
        pinned=run.is_baseline,
    )


def _guidelines(contents: Contents, run: Run) -> int:
    """The version under which its new results came to the judges. Its date may lie further back."""
    return bisect_right(contents.guideline_changes, run.created_at)


def _about_queries(runs: Sequence[Run], scores: list[ScoredRun], shared: int) -> Iterator[str]:
    counts = [int(each.queries.sum()) for each in scores]
    if left_out := int(np.any([each.queries for each in scores], axis=0).sum()) - shared:
        fewest = len(counts) - 1 - int(np.argmin(counts[::-1]))
        later = len(runs) - 1 - fewest
        yield Note(
            f"The trend leaves out {counted(left_out, 'query')} that some runs were not asked, or are not judged on. "
            f"The run {runs[fewest].name} has the fewest, {counts[fewest]:,}.",
            [Advice(last=later)] if later > 1 else [],
        )


def _about_points(contents: Contents, points: list[TrendPoint], measure: Measure) -> Iterator[str]:
    short = [point.run for point in points if point.score is None and point.range is None]
    if short and measure.family.reads_text:
        yield f"{measure.name} is withheld for {quoted(short, 3)}, whose lists give too little text."
    if ranges := sum(point.range is not None for point in points):
        yield (
            f"There is a range and no score for {counted(ranges, 'run')} whose top results are not all judged. "
            f"{ABOUT_RANGES}."
        )
    if any(point.new_chunking for point in points) and not measure.family.reads_text:
        yield Note(
            f"{measure.name} cannot be compared across a new chunking, so the line breaks there. Use Answers.",
            [Advice(measures="Answers")],
        )
    if _guidelines(contents, contents.run(points[-1].run)) < len(contents.guideline_changes):
        yield "The guidelines have changed since the newest run."
    if any(point.new_guidelines for point in points):
        yield "The guidelines changed during this period, so earlier labels may follow the old ones."
