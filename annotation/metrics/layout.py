"""Reports and comparisons laid out as tables, the same on the page and in a terminal."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from annotation.metrics.diagnosis import CAUSES
from annotation.metrics.difference import Difference, p_title
from annotation.metrics.measures import Measure
from annotation.reports.figures import figure, span, span_outward
from annotation.reports.text_table import TextTable
from annotation.wording import counted

if TYPE_CHECKING:
    from annotation.metrics.comparison import Comparison
    from annotation.metrics.report import RunReport, ScoreReport
    from annotation.metrics.score import Score
    from annotation.metrics.study import Study


@dataclass(frozen=True)
class ScoreLayout:
    report: ScoreReport

    def scores(self) -> TextTable:
        """A row for each run: every mean with its 95% interval, or else its range and the pairs that it needs."""
        study, runs = self.report.study, self.report.runs
        header = ["Run", *map(study.title, self.report.measures)]
        rows = [[study.marked(run.name), *(self.cell(run, m) for m in self.report.measures)] for run in runs]
        if study.in_project and any(
            run.no_results or (run.queries != study.any_scored).any() for run in runs
        ):
            header += ["Queries", "No results"]
            for row, run in zip(rows, runs, strict=True):
                row += [f"{run.queries.sum():,}", f"{run.no_results:,}"]
        return _with_corpora(TextTable(header, rows), study, [run.name for run in runs])

    def cell(self, run: RunReport, measure: Measure) -> str:
        """One of `scores`."""
        return _mean(run.scores.get(measure.name), measure)

    def cell_parts(self, run: RunReport, measure: Measure) -> tuple[str, str]:
        """The same as its figure, and what follows that."""
        return _parts(run.scores.get(measure.name), measure)

    def plain_scores(self) -> TextTable:
        return _plain(self.report.score_columns())

    def segments(self) -> TextTable:
        """A row for each segment and run, with the cells of `scores`."""
        report, study = self.report, self.report.study
        rows = []
        for (value, run), group in groupby(report.segment_scores, lambda each: (each.value, each.run)):
            own = list(group)
            scores = {each.measure: each.score for each in own}
            counts = [f"{own[0].queries:,}", *[f"{own[0].effective_queries:,.1f}"] * bool(study.weighting)]
            rows.append(
                [value, study.marked(run), *counts, *(_mean(scores.get(m), m) for m in report.measures)]
            )
        header = ["Segment", "Run", "Queries", *["Effective"] * bool(study.weighting)]
        return TextTable([*header, *map(study.title, report.measures)], rows)

    def plain_segments(self) -> TextTable:
        return _plain(self.report.segment_columns())

    def ranges(self) -> TextTable:
        """Where the means can end once everything is judged, for those that can still move."""
        rows = [
            [run.name, name, span_outward(score.range)]
            for run in self.report.runs
            for name, score in run.scores.items()
            if score.range
        ]
        return TextTable(["Run", "Measure", "Range with all labels"], rows)

    def misses(self) -> TextTable:
        """A row for each run: how often the first hit is first or missing, and the number of misses by cause."""
        causes = [cause.label.capitalize() for cause in CAUSES.values()]
        rows = [
            [
                run.name,
                figure(run.diagnosis.at_rank_1, ".0%"),
                figure(run.diagnosis.missed, ".0%"),
                *map(str, run.diagnosis.misses.values()),
                self.report.next_work(run)[0],
            ]
            for run in self.report.runs
        ]
        cutoff = self.report.runs[0].diagnosis.cutoff
        return TextTable(["Run", "At rank 1", f"Missed in top {cutoff}", *causes, "What to improve"], rows)

    def queries(self, digits: int | None = 4) -> TextTable:
        """A row for each run and query."""
        tables = [(run.name, _plain(self.report.query_columns(run), digits)) for run in self.report.runs]
        return TextTable(
            ["run", *tables[0][1].header], [[name, *row] for name, table in tables for row in table.rows]
        )

    def trec_lines(self, *, per_query: bool = False) -> Iterator[str]:
        """trec_eval's three columns: measure, query or `all`, and value."""
        for run in self.report.runs:
            query_ids = [*compress(self.report.study.query_ids, run.queries)]
            scores = [(m.trec_name, run.scores[m.name]) for m in self.report.measures if m.name in run.scores]
            for query in sorted(range(len(query_ids)), key=query_ids.__getitem__) if per_query else ():
                for name, score in scores:
                    if not np.isnan(value := score.per_query[query]):
                        yield f"{name:<22}\t{query_ids[query]}\t{value:.4f}"
            yield f"{'runid':<22}\tall\t{run.name}"
            yield f"{'num_q':<22}\tall\t{len(query_ids)}"
            yield from (f"{name:<22}\tall\t{s.mean:.4f}" for name, s in scores if s.mean is not None)


@dataclass(frozen=True)
class ComparisonLayout:
    comparison: Comparison

    def differences(self) -> TextTable:
        """A row for each measure and run."""
        # In files, every run has the same queries.
        return self._table(self.comparison.results, with_queries=self.comparison.study.in_project)

    def segments(self) -> TextTable:
        """A row for each measure, segment and run."""
        found = self.comparison.segment_results
        table = self._table([result for _, result in found], with_queries=True)
        rows = [[value, *row] for (value, _), row in zip(found, table.rows, strict=True)]
        return TextTable(["Segment", *table.header], rows)

    def plain_segments(self) -> TextTable:
        return _plain(self.comparison.segment_columns())

    def _table(self, results: list[Difference], with_queries: bool) -> TextTable:
        study, p = self.comparison.study, p_title(results)
        titles = {measure.name: study.title(measure) for measure in self.comparison.measures}
        table = TextTable.of(
            {
                "Run": study.marked(result.run),
                "Measure": titles[result.measure],
                "Verdict": result.verdict + _to_judge(result.pairs_to_judge),
                **({"Queries": f"{result.queries_shown:,}"} if with_queries else {}),
                **({"Effective": figure(result.effective_queries, ",.1f")} if study.weighting else {}),
                **dict(zip(("Baseline", "Score"), result.score_texts, strict=True)),
                "Difference": result.difference_text,
                "95% interval": result.interval_text,
                p: result.p_text,
                "Win/tie/loss": result.record_text,
                "Detectable": figure(result.detectable, ".2g"),
            }
            for result in results
        )
        return _with_corpora(table, study, [result.run for result in results])

    def curve(self) -> TextTable:
        """A row for each run, with its share of the known answers at every fourth point of the curve."""
        points = self.comparison.curve_points
        amounts = sorted({point.characters for point in points})[::-4][::-1]
        rows: dict[str, list[str]] = {}
        for point in points:
            if point.characters in amounts:
                rows.setdefault(point.run, [point.run]).append(f"{point.share:.0%}")
        return TextTable(
            ["Answers found within (characters)", *(f"{amount:,}" for amount in amounts)], list(rows.values())
        )

    def plain_differences(self) -> TextTable:
        return _plain(self.comparison.columns())


def _with_corpora(table: TextTable, study: Study, runs: list[str]) -> TextTable:
    """With each row's corpus after its run, where the project has several."""
    if not (study.corpora and table.rows):
        return table
    rows = [[row[0], study.corpora[run].name, *row[1:]] for row, run in zip(table.rows, runs, strict=True)]
    return TextTable([table.header[0], "Corpus", *table.header[1:]], rows)


def _plain(columns: dict[str, list[Any]], digits: int | None = None) -> TextTable:
    """One value a cell, for other programs to read."""
    rows = zip(*columns.values(), strict=True)
    return TextTable(list(columns), [[_cell(value, digits) for value in row] for row in rows])


def _mean(score: Score | None, measure: Measure) -> str:
    return "".join(_parts(score, measure))


def _parts(score: Score | None, measure: Measure) -> tuple[str, str]:
    if score is None:
        return "withheld", ""
    if score.mean is None:
        return score.text, _to_judge(score.pairs_to_judge)
    if measure.family.describes_labels:
        return f"{score.mean:.1%}", ""
    return score.text, f" ({span(score.interval)})"


def _to_judge(pairs: int) -> str:
    return f": judge {counted(pairs, 'pair')}" if pairs else ""


def _cell(value: object, digits: int | None) -> str:
    if not isinstance(value, float):
        return "" if value is None else str(value)
    if digits:
        return f"{value:.{digits}f}"
    # A CSV file guards `-1e-05` as if it were a formula.
    return np.format_float_positional(value) if value < 0 else str(value)
