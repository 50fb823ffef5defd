"""The reports on judges and on a model, in a terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import typer

from annotation import AgreementReport, TextTable, span
from annotation.cli.advice import advised_notes
from annotation.cli.output import print_table, say
from annotation.wording import counted, quoted

if TYPE_CHECKING:
    from annotation import ModelReport

_ROWS = 30
_QUERIES = 5


def print_report(context: typer.Context, report: AgreementReport) -> None:
    layout, notes = report.layout, advised_notes(context, report.notes)
    verdict, *reading = report.findings.trust
    _part("Can I trust these labels?", [verdict, *_headline(report), *reading, *notes])
    if report.pairs:
        _table(layout.levels())
    if report.alpha is not None:
        say(layout.fleiss())
    for stability, sentence in zip(report.stability, report.findings.runs, strict=True):
        say(f"\n{sentence}")
        _table(layout.runs(stability))

    if report.findings.problems:
        say()
        _part("Who or what is the problem?", report.findings.problems)
    _table(layout.judges())
    _table(layout.judge_pairs())
    _table(layout.boundaries())
    _table(layout.queries(_QUERIES))
    for query in report.by_query[:_QUERIES]:
        for example in query.examples[:1]:
            say(f"  For example, {example.query_id} / {example.doc_id}: {example.text()}")
    if len(report.timeline) > 1:
        _table(layout.timeline())

    say()
    _part("What next?", report.findings.next_steps)


def print_model_report(report: "ModelReport") -> None:
    say(f"Can I use this model here? ({report.model}, {counted(report.labels, 'label')})")
    for sentence in (report.verdict.sentence, *report.findings):
        say(f"  {sentence}")
    if report.comparison:
        say()
        rows = zip(report.grades, report.comparison.confusion, strict=True)
        print_table(
            ["judges \\ model", *map(str, range(len(report.grades)))], ([name, *row] for name, row in rows)
        )
    if report.disagreements:
        say("\nThe pairs on which it disagrees most with the judges")
    for pair in report.disagreements:
        reason = f": {' '.join(pair.reason.split())}" if pair.reason else ""
        query = f" {quoted([' '.join(pair.query.split())])}" if pair.query else ""
        say(f"  {pair.query_id} {pair.doc_id}{query}  judges {pair.people}, model {pair.model}{reason}")


def _headline(report: AgreementReport) -> list[str]:
    if report.alpha is None:
        return []
    interval = f" (95% interval {span(report.interval, report.style)})" if report.interval else ""
    return [
        f"Krippendorff's alpha, {report.level}: {report.alpha:{report.style}}{interval}. "
        f"It is based on {counted(report.pairs, 'shared pair')} in {counted(report.queries, 'query')}."
    ]


def _part(question: str, answers: Iterable[str]) -> None:
    say(question)
    for answer in answers:
        say(f"  {answer}")


def _table(table: TextTable) -> None:
    """Columns that are empty throughout are left off."""
    if not table.rows:
        return
    filled = [place for place in range(len(table.header)) if any(row[place] != "–" for row in table.rows)]
    header, *rows = ([row[place] for place in filled] for row in (table.header, *table.rows[:_ROWS]))
    say()
    print_table(header, rows)
    if len(table.rows) > _ROWS:
        say(f"… and {len(table.rows) - _ROWS:,} more rows. --json gives all of them.")
