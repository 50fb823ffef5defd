"""What the report says of each series, and of the runs outside them. Every verdict is a comparison's own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import NamedTuple

from annotation.corpus import baselines
from annotation.errors import InputError
from annotation.judging import orders
from annotation.judging.stored import stopping
from annotation.metrics import of_project as scoring
from annotation.metrics.changes import QueryChange, largest_changes
from annotation.metrics.comparison import Comparison
from annotation.metrics.difference import Difference
from annotation.metrics.report import ScoreReport
from annotation.metrics.series import measure as series_measure
from annotation.metrics.series.trend import Trend, trend
from annotation.metrics.series.vanished import vanished
from annotation.metrics.study import Coverage, Measures
from annotation.qrels.labels import ProjectLabels
from annotation.reports.text_table import TextTable
from annotation.wording import counted

_CHANGES = 5
_VERDICTS = 3
"""The newest runs, whose verdicts are spelled out."""
_ROWS = 20
_TAGS = 3
_VALUES = range(2, 13)
"""A tag with more values than this is shown only if it is asked for."""


@dataclass(frozen=True)
class ReportRequest:
    measures: Measures = None
    series: str | None = None
    baseline: str | None = None
    by: Sequence[str] = ()
    last: int | None = None
    name_judges: bool = False


class Headline(NamedTuple):
    verdict: str | None
    """As in a `Difference`; none where nothing was compared."""
    sentence: str


class SegmentTable(NamedTuple):
    tag: str
    summary: str
    table: TextTable


@dataclass
class ReportSection:
    title: str
    headlines: list[Headline] = field(default_factory=list)
    trend: Trend | None = None
    basis: str = ""
    tables: list[TextTable] = field(default_factory=list)
    contest: str = ""
    """Which two runs the segments, the wins and the losses are of, and on which measure."""
    segments: list[SegmentTable] = field(default_factory=list)
    wins: list[QueryChange] = field(default_factory=list)
    losses: list[QueryChange] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def sections(labels: ProjectLabels, request: ReportRequest) -> Iterator[ReportSection]:
    contents = labels.contents
    if request.series is not None:
        yield _of_series(labels, request, request.series)
        return
    yield from (_of_series(labels, request, name) for name in contents.series)
    others = [run.name for run in contents.runs if run.series is None]
    if others or len(contents.series) > 1:
        newest = [runs[-1].name for runs in contents.series.values()]
        yield _of_runs(labels, request, [*others, *newest])
    if contents.runs and len(labels.qrels) and _rests_on_a_sample(labels):
        yield _of_estimate(labels)


def _of_series(labels: ProjectLabels, request: ReportRequest, name: str) -> ReportSection:
    """The newest run against the one that `check` takes, and against the one before if that is another."""
    contents, coverage, section = (
        labels.contents,
        orders.coverage(labels.settings),
        ReportSection(f"Series {name}"),
    )
    *earlier, run = (each.name for each in contents.runs_of(name))
    wanted = request.baseline or baselines.usual(contents, name).name
    others = [other for other in dict.fromkeys([wanted, *earlier[-1:]]) if other != run]
    roles = dict.fromkeys(earlier[-1:], "Against the run before: ")
    if contents.run(wanted).is_baseline:
        roles[wanted] = "Against the pinned baseline: "
    elif not request.baseline:
        roles.setdefault(wanted, "Against the baseline of a check that lacked labels: ")
    study, measures = series_measure.prepared(labels, coverage, [*others[:1], run], request.measures)
    names = [measure.name for measure in measures]
    if others and (gone := vanished(contents, study, run, others[0])).is_regression:
        section.headlines.append(Headline("worse", gone.sentence))
    try:
        if not others:
            _add_scores(section, scoring.evaluate(labels, coverage, request.measures, [run], None), request)
        for other in others:
            comparison = _compare(labels, names, [other, run], other)
            role = roles.get(other, "") * (len(others) > 1 or contents.run(other).is_baseline)
            section.headlines += [
                each._replace(sentence=role + each.sentence) for each in _headlines(comparison, run)
            ]
            if other == others[0]:
                section.basis = f"{run} against {other}. {comparison.study.basis}"
                section.tables.append(_differences("Measure", _by_measure(comparison)))
                _add_contest(section, labels, comparison, run, request)
    except InputError as error:
        section.headlines.append(Headline(None, error.message))
    if earlier and len(labels.qrels):
        try:
            measure = names[0] if request.measures else None
            section.trend = trend(labels, coverage, name, measure, request.last, weighted=True)
            section.notes += section.trend.notes
        except InputError as error:
            section.notes.append(f"There is no trend. {error.message}")
    return section


def _of_runs(labels: ProjectLabels, request: ReportRequest, runs: list[str]) -> ReportSection:
    """Each against the baseline, or the first."""
    section, baseline = ReportSection("Runs"), request.baseline or runs[0]
    rivals = [run for run in runs if run != baseline]
    try:
        if not rivals:
            coverage = orders.coverage(labels.settings)
            _add_scores(section, scoring.evaluate(labels, coverage, request.measures, runs, None), request)
            return section
        comparison = _compare(labels, request.measures, rivals, baseline)
    except InputError as error:
        section.headlines.append(Headline(None, error.message))
        return section
    for run in reversed(rivals[-_VERDICTS:]):
        # Beside a series these runs are not the news, and the table has their other measures.
        section.headlines += _headlines(comparison, run)[: 1 if labels.contents.series else None]
    if len(rivals) > _VERDICTS:
        sentence = (
            f"Those are the newest of {counted(len(rivals), 'run')} that were compared with {baseline}."
        )
        section.headlines.append(Headline(None, sentence))
    table = comparison.paper_table()
    section.basis, scores = table.caption, table.as_text()
    section.tables.append(scores.shortened(first=1, last=_ROWS))
    _add_contest(section, labels, comparison, rivals[-1], request)
    return section


def _rests_on_a_sample(labels: ProjectLabels) -> bool:
    """Under `first-hit`, the scores are exact once the queue has run to its end."""
    return orders.coverage(labels.settings) is Coverage.SAMPLE or stopping.is_stopped(labels.tx)


def _of_estimate(labels: ProjectLabels) -> ReportSection:
    from annotation.estimation import of_project as estimation

    section = ReportSection("Estimate for the fully judged pool")
    try:
        found = estimation.estimate(labels, orders.coverage(labels.settings), None, True)
    except InputError as error:
        section.headlines.append(Headline(None, error.message))
        return section
    section.headlines.append(Headline(None, found.sentence()))
    section.basis, section.notes = found.basis(), list(found.notes)
    if found.has_intervals:
        section.basis += f" {found.reading()}"
        section.tables = [table.shortened(first=_ROWS) for table in found.tables()]
    return section


def _compare(labels: ProjectLabels, measures: Measures, runs: list[str], baseline: str) -> Comparison:
    coverage, forecaster = orders.coverage(labels.settings), orders.forecaster(labels)
    return scoring.compare(labels, coverage, measures, runs, baseline, None, forecaster)


def _headlines(comparison: Comparison, run: str) -> list[Headline]:
    if found := [Headline(each.verdict, each.statement) for each in comparison.results if each.run == run]:
        return found
    measure, reason = next(iter(comparison.withheld[run].items()))
    return [
        Headline(None, f"{run} is not compared with {comparison.baseline} on {measure}, because {reason}.")
    ]


def _add_scores(section: ReportSection, report: ScoreReport, request: ReportRequest) -> None:
    """Of a run that has none to be compared with."""
    (run,) = report.runs
    scores = [
        f"{measure.mean_name} is {'in the range ' * (score.mean is None)}{score.text}"
        for measure in report.measures[:2]
        if (score := run.scores.get(measure.name))
    ]
    figures = f" Its {' and its '.join(scores)}." * bool(scores)
    section.headlines.append(Headline(None, f"There is no run to compare {run.name} with.{figures}"))
    section.basis = report.basis
    section.tables.append(report.layout.scores().transposed())
    section.notes += report.notes
    lead = ScoreReport.of(report.study, report.measures[:1])
    for tag in _tags(report, request):
        split = lead.by(tag)
        section.segments.append(SegmentTable(tag, "", split.layout.segments().shortened(first=_ROWS)))


def _add_contest(
    section: ReportSection, labels: ProjectLabels, comparison: Comparison, run: str, request: ReportRequest
) -> None:
    """One run's segments, wins and losses, on the first measure that can rank it."""
    study, baseline = comparison.study, comparison.baseline
    section.notes += comparison.notes
    fair = (
        measure
        for measure in comparison.measures
        if not study.withheld(measure, run, baseline)
        and (measure.family.reads_text or study.cut_alike(run, baseline))
    )
    if not (measure := next(fair, None)):
        return
    section.contest = f"{run} against {baseline}, on {measure.name}"
    texts = labels.contents.query_texts
    section.wins, section.losses = largest_changes(study, measure, run, baseline, texts, _CHANGES)
    tags = _tags(comparison, request)
    pair = _compare(labels, measure.name, [run], baseline) if tags else comparison
    for tag in tags:
        split = pair.by(tag)
        table = _differences("Segment", split.segment_results).shortened(first=_ROWS)
        section.segments.append(SegmentTable(tag, split.segment_summary(run), table))
        section.notes += split.segment_notes


def _tags(report: Comparison | ScoreReport, request: ReportRequest) -> list[str]:
    few = (tag for tag, values in report.study.tags.items() if len(set(values.values())) in _VALUES)
    return list(request.by or islice(few, _TAGS))


def _by_measure(comparison: Comparison) -> list[tuple[str, Difference]]:
    names = {measure.name: measure.mean_name for measure in comparison.measures}
    return [(names[result.measure], result) for result in comparison.results]


def _differences(heading: str, rows: Sequence[tuple[str, Difference]]) -> TextTable:
    """Narrow enough to print."""
    return TextTable.of(
        {
            heading: name,
            "Verdict": result.verdict,
            "Difference": result.difference_text,
            "95% interval": result.interval_text,
            **dict(zip(("Baseline", "Run"), result.score_texts, strict=True)),
            "Queries": f"{result.queries_shown:,}",
        }
        for name, result in rows
    )
