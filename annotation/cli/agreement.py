"""`agreement`. On files it loads neither the database nor pandas."""

from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.advice import advised_json
from annotation.cli.options import (
    AllRelevant,
    AsJson,
    ColumnRoles,
    GlobCommand,
    HeaderRowNumbers,
    LabelMap,
    ProjectName,
    SheetNames,
    UnnamedJudges,
    open_project,
)
from annotation.cli.output import print_json, say
from annotation.cli.parsing import parse_columns, parse_label_map, parse_layout
from annotation.errors import InputError

commands = typer.Typer()


@commands.command(cls=GlobCommand)
def agreement(
    context: typer.Context,
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE...]",
            help="A table of labels, or one qrels file per judge. Without files: the project.",
        ),
    ] = None,
    level: Annotated[
        str | None,
        typer.Option(metavar="L", help="nominal, ordinal, interval, ratio or binary. Default: the scale's."),
    ] = None,
    scale: Annotated[
        str | None,
        typer.Option("--scale", metavar="SCALE", help='For files: a preset, or grades such as "0=No,1=Yes".'),
    ] = None,
    relevant_from: Annotated[
        int | None, typer.Option(metavar="G", help="For files: the first relevant grade. Default: 1.")
    ] = None,
    runs: Annotated[
        list[Path] | None,
        typer.Option(
            "--run",
            metavar="FILE_OR_FOLDER",
            help="For files: runs to score with each judge's labels. Repeatable.",
        ),
    ] = None,
    columns: ColumnRoles = None,
    label_map: LabelMap = None,
    sheet: SheetNames = None,
    header_row: HeaderRowNumbers = None,
    all_relevant: AllRelevant = False,
    unnamed_judges: UnnamedJudges = False,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The model to compare with people. Default: the one with the most labels."
        ),
    ] = None,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """Say whether the labels can be trusted, who or what is the problem, and what to do next."""
    from annotation.cli.agreement_output import print_model_report, print_report

    model_report = None
    if files and model:
        raise InputError("--model is for a project. Among files, give the model's labels as one more judge.")
    if files:
        from annotation import measure_agreement

        report = measure_agreement(
            *files,
            level=level,
            scale=scale,
            relevant_from=relevant_from,
            runs=runs or (),
            columns=parse_columns(columns or []),
            label_map=parse_label_map(label_map or [], files),
            all_relevant=all_relevant,
            unnamed_judges=unnamed_judges,
            **parse_layout(sheet, header_row),
        )
    elif scale or runs or columns or label_map or all_relevant or unnamed_judges or relevant_from is not None:
        raise InputError("--scale, --relevant-from, --run and mappings are for files. A project has its own.")
    else:
        opened = open_project(context, project)
        report = opened.agreement(level)
        model_report = opened.model_report(model) if model or opened.model_names() else None
    if as_json:
        both = report.to_dict() | {"model": model_report.to_dict() if model_report else None}
        print_json(advised_json(context, both))
        return
    print_report(context, report)
    if model_report:
        say()
        print_model_report(model_report)
