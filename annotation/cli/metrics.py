"""`eval`, `compare` and `queue`. On files they load neither the database nor pandas."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from annotation.cli.options import (
    AllRelevant,
    AsJson,
    ColumnRoles,
    GlobCommand,
    HeaderRowNumbers,
    LabelMap,
    ProjectName,
    SheetNames,
    open_project,
)
from annotation.cli.output import say
from annotation.cli.parsing import parse_columns, parse_label_map, parse_layout, parse_least_scores
from annotation.errors import InputError

commands = typer.Typer()


class OutputFormat(StrEnum):
    text = "text"
    trec = "trec"
    csv = "csv"
    markdown = "markdown"
    latex = "latex"


Files = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[QRELS RUN...]", help="A folder means all runs in it. With no files, the project is used."
    ),
]
Measures = Annotated[
    list[str] | None,
    typer.Option(
        "--measure", "-m", metavar="MEASURE", help="Such as RR@10, nDCG@10, AP or P(rel=2)@5. Repeatable."
    ),
]
Runs = Annotated[
    list[str] | None, typer.Option("--run", metavar="NAME", help="Only this run of the project. Repeatable.")
]
Baseline = Annotated[str | None, typer.Option(metavar="NAME", help="Default: the first run.")]
RelevantFrom = Annotated[
    int | None,
    typer.Option(metavar="G", help="The first relevant grade. Default: 1 for files, else the scale's."),
]
ByTag = Annotated[
    str | None, typer.Option(metavar="TAG", help="Also for each value of this tag of the queries.")
]
Weighted = Annotated[
    bool,
    typer.Option("--weighted/--no-weighted", help="Whether the queries' weights count, if they have any."),
]
QueriesFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="With files: the queries, for their weights and tags.")
]
SnapshotName = Annotated[
    str | None, typer.Option("--snapshot", metavar="NAME", help="Take the labels from this snapshot.")
]
FillFrom = Annotated[
    str | None, typer.Option(metavar="MODEL", help="Use this model's labels where people gave none.")
]
AsFormat = Annotated[
    OutputFormat, typer.Option("--format", help="trec is trec_eval's three columns, for eval.")
]


@commands.command("eval", cls=GlobCommand)
def evaluate(
    context: typer.Context,
    files: Files = None,
    measures: Measures = None,
    runs: Runs = None,
    relevant_from: RelevantFrom = None,
    per_query: Annotated[bool, typer.Option("--per-query", "-q", help="Each query's scores too.")] = False,
    output: AsFormat = OutputFormat.text,
    fail_under: Annotated[
        list[str] | None,
        typer.Option(
            metavar="[MEASURE=]SCORE",
            help="Exit with 1 if a run scores less. A score alone applies to each -m, or else to RR@10. Repeatable.",
        ),
    ] = None,
    by: ByTag = None,
    weighted: Weighted = True,
    queries: QueriesFile = None,
    snapshot: SnapshotName = None,
    fill_from: FillFrom = None,
    columns: ColumnRoles = None,
    label_map: LabelMap = None,
    sheet: SheetNames = None,
    header_row: HeaderRowNumbers = None,
    all_relevant: AllRelevant = False,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """Score runs as trec_eval does, with intervals and the causes of misses."""
    from annotation import DEFAULT_MEASURES, score_runs
    from annotation.cli import metrics_output

    if by is not None and output is OutputFormat.trec:
        raise InputError("trec_eval has no format for segments. Use text, csv, markdown or latex.")
    least_scores = parse_least_scores(fail_under or [], measures or DEFAULT_MEASURES[:1])
    names = [*(measures or DEFAULT_MEASURES), *(name for name, _ in least_scores)]
    chosen = names if measures or least_scores else None
    reading = _reading(files, queries, columns, label_map, all_relevant) | parse_layout(sheet, header_row)
    source = _label_source(files, snapshot, fill_from)
    if files:
        report = score_runs(
            *_split(files, runs), chosen, relevant_from=_or_one(relevant_from), weighted=weighted, **reading
        )
    else:
        report = open_project(context, project).evaluate(
            chosen, runs=runs, weighted=weighted, relevant_from=relevant_from, **source
        )
    metrics_output.print_report(
        context, report.by(by), "json" if as_json else output, per_query=per_query, brief=bool(measures)
    )
    _fail_on(report.shortfalls(least_scores))


@commands.command(cls=GlobCommand)
def compare(
    context: typer.Context,
    files: Files = None,
    measures: Measures = None,
    runs: Runs = None,
    baseline: Baseline = None,
    relevant_from: RelevantFrom = None,
    output: AsFormat = OutputFormat.text,
    paper: Annotated[
        bool, typer.Option("--paper", help="A table of runs by measures with marks, in markdown or latex.")
    ] = False,
    fail_on_regression: Annotated[
        bool,
        typer.Option(
            "--fail-on-regression", help="Exit with 1 if a run is significantly behind the baseline."
        ),
    ] = False,
    by: ByTag = None,
    weighted: Weighted = True,
    queries: QueriesFile = None,
    snapshot: SnapshotName = None,
    fill_from: FillFrom = None,
    columns: ColumnRoles = None,
    label_map: LabelMap = None,
    sheet: SheetNames = None,
    header_row: HeaderRowNumbers = None,
    all_relevant: AllRelevant = False,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """Test whether runs are better or worse than a baseline."""
    from annotation import compare as compare_files
    from annotation.cli import metrics_output

    if output is OutputFormat.trec:
        raise InputError("trec_eval has no format for a comparison. Use text, csv, markdown or latex.")
    if paper and (as_json or output is OutputFormat.csv):
        raise InputError("A table for a paper is written in markdown or latex. Choose one with --format.")
    if paper and by is not None:
        raise InputError("A table for a paper has no segments. Leave out --paper or --by.")
    reading = _reading(files, queries, columns, label_map, all_relevant) | parse_layout(sheet, header_row)
    source = _label_source(files, snapshot, fill_from)
    if files:
        result = compare_files(
            *_split(files, runs),
            measures,
            baseline=baseline,
            relevant_from=_or_one(relevant_from),
            weighted=weighted,
            **reading,
        )
    else:
        opened = open_project(context, project)
        result = opened.compare(
            measures, runs=runs, weighted=weighted, baseline=baseline, relevant_from=relevant_from, **source
        )
    if paper:
        metrics_output.print_paper_table(context, result, output)
    else:
        metrics_output.print_comparison(context, result.by(by), "json" if as_json else output)
    _fail_on(result.regressions() if fail_on_regression else [])


@commands.command()
def queue(
    context: typer.Context,
    measures: Measures = None,
    runs: Runs = None,
    deeper: Annotated[
        bool,
        typer.Option("--deeper", help="Instead, ten more passages for each miss whose cause is unknown."),
    ] = False,
    query: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Instead, this query's best ten results that need a judge."),
    ] = None,
    project: ProjectName = None,
) -> None:
    """Put the unjudged pairs that could change the scores first in the queue."""
    opened = open_project(context, project)
    if query is not None:
        queued = opened.queue_query(query, runs=runs)
    else:
        queued = opened.judge_deeper(runs=runs) if deeper else opened.queue_unjudged(measures, runs=runs)
    say(str(queued))


def _split(files: list[Path], runs: list[str] | None) -> tuple[Path, list[Path]]:
    if bool(files[1:]) == bool(runs):
        raise InputError(
            "Give the qrels and then the runs as files, or no file at all to use a project's runs."
        )
    return files[0], files[1:] or [Path(run) for run in runs or ()]


def _reading(
    files: list[Path] | None,
    queries: Path | None,
    columns: list[str] | None,
    label_map: list[str] | None,
    all_relevant: bool,
) -> dict[str, Any]:
    """The arguments that say how to read the files."""
    if not files and (queries or columns or label_map or all_relevant):
        raise InputError(
            "--queries, --column, --map and --all-relevant are for files. Give the qrels and the runs."
        )
    return {
        "queries": queries,
        "columns": parse_columns(columns or ()),
        "label_map": parse_label_map(label_map or (), files or ()),
        "all_relevant": all_relevant,
    }


def _label_source(files: list[Path] | None, snapshot: str | None, fill_from: str | None) -> dict[str, Any]:
    if files and (snapshot, fill_from) != (None, None):
        raise InputError("--snapshot and --fill-from are for a project's runs. Give no files with them.")
    return {"snapshot": snapshot, "fill_from": fill_from}


def _or_one(relevant_from: int | None) -> int:
    return 1 if relevant_from is None else relevant_from


def _fail_on(failures: list[str]) -> None:
    for failure in failures:
        say(f"Failed: {failure}", err=True)
    if failures:
        raise typer.Exit(1)
