"""Reports and comparisons on a terminal."""

import typer

from annotation import Comparison, RunReport, ScoreReport, TextTable
from annotation.cli.advice import advised_json, advised_notes
from annotation.cli.output import print_json, print_table, say

_RUNS_IN_FULL = 3
_BAR = 40


def print_report(
    context: typer.Context, report: ScoreReport, output: str, *, per_query: bool, brief: bool
) -> None:
    notes = advised_notes(context, report.notes)
    if output == "json":
        print_json(advised_json(context, report.to_dict(per_query=per_query)))
    elif output == "text":
        _print_text(report, per_query=per_query, brief=brief)
        _print_notes(notes)
    else:
        _print_for_programs(report, output, per_query=per_query)
        _print_notes([report.study.basis, *notes], err=True)


def print_comparison(context: typer.Context, comparison: Comparison, output: str) -> None:
    if output == "json":
        print_json(advised_json(context, comparison.to_dict()))
        return
    table, notes = comparison.layout.differences(), advised_notes(context, comparison.notes)
    corpus = comparison.study.corpora.get(comparison.baseline)
    whose = f", of the corpus {corpus.name}" if corpus else ""
    basis = f"The baseline is {comparison.baseline}{whose}. {comparison.study.basis}"
    if output != "text":
        layout = comparison.layout
        if comparison.segmentation:
            _export(layout.plain_segments() if output == "csv" else layout.segments(), output)
        else:
            _export(layout.plain_differences() if output == "csv" else table, output)
        _print_notes([basis, *notes], err=True)
        return
    say(basis)
    _show(table)
    _show(comparison.layout.curve())
    if len(comparison.study.runs) <= _RUNS_IN_FULL + 1:
        say("\n".join(["", *(result.sentence for result in comparison.results)]))
    if comparison.segmentation:
        say(
            f"\nBy {comparison.segmentation.tag}, with verdicts corrected for the number of segments and runs:"
        )
        _show(comparison.layout.segments())
        say("\n".join(["", *filter(None, map(comparison.segment_summary, comparison.study.runs))]))
    _print_notes(notes)


def print_paper_table(context: typer.Context, comparison: Comparison, output: str) -> None:
    table = comparison.paper_table()
    say((table.latex() if output == "latex" else table.markdown()).removesuffix("\n"))
    _print_notes(advised_notes(context, comparison.notes), err=True)


def _print_for_programs(report: ScoreReport, output: str, *, per_query: bool) -> None:
    if output == "trec":
        say("\n".join(report.layout.trec_lines(per_query=per_query)))
    elif per_query:
        _export(report.layout.queries(None if output == "csv" else 4), output)
    elif report.segmentation:
        _export(report.layout.plain_segments() if output == "csv" else report.layout.segments(), output)
    elif output == "csv":
        _export(report.layout.plain_scores(), output)
    else:
        _export(report.layout.scores(), output)


def _print_text(report: ScoreReport, *, per_query: bool, brief: bool) -> None:
    say(report.basis)
    if per_query:
        _show(report.layout.queries())
    few = len(report.runs) <= _RUNS_IN_FULL
    for table in [report.layout.scores()] + ([] if brief else [report.layout.misses()]):
        _show(table.transposed() if few else table)
    _show(report.layout.ranges())
    if report.segmentation:
        say(f"\nBy {report.segmentation.tag}:")
        _show(report.layout.segments())
    if few and not brief:
        for run in report.runs:
            _print_diagnosis(report, run)


def _print_diagnosis(report: ScoreReport, run: RunReport) -> None:
    histogram = run.diagnosis.histogram
    say(f"\n{run.name}: queries by the rank of their first relevant passage")
    for rank, queries in histogram.items():
        if queries or rank.isdigit():
            say(f"{rank:>9} {queries:>6,} {'#' * -(-_BAR * queries // max(histogram.values()))}".rstrip())
    say(run.diagnosis.reading)
    say(report.next_work(run)[1])


def _show(table: TextTable) -> None:
    if table.rows:
        say()
        print_table(table.header, table.rows)


def _export(table: TextTable, output: str) -> None:
    say({"csv": table.csv, "markdown": table.markdown, "latex": table.latex}[output]().removesuffix("\n"))


def _print_notes(notes: list[str], *, err: bool = False) -> None:
    if notes:
        say("\n".join(["", *(f"- {note}" for note in notes)]), err=err)
