"""`report` and `paper`."""

import sys
from enum import StrEnum
from typing import Annotated

import typer

from annotation.cli.metrics import Baseline, Measures, RelevantFrom, Runs, Weighted
from annotation.cli.options import AsJson, ProjectName, open_project
from annotation.cli.output import print_json, say

commands = typer.Typer()


class PaperFormat(StrEnum):
    markdown = "markdown"
    latex = "latex"


@commands.command()
def report(
    context: typer.Context,
    output: Annotated[
        str, typer.Option("--output", "-o", metavar="FILE.html", help="With -, standard output.")
    ] = "report.html",
    measures: Measures = None,
    series: Annotated[str | None, typer.Option(metavar="NAME", help="Only this series.")] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="NAME", help="Default: as in `check`, or else the first run.")
    ] = None,
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="TAG", help="Segments by this tag. Repeatable. Default: tags with few values."),
    ] = None,
    last: Annotated[int | None, typer.Option(metavar="N", help="Only the newest N runs in a trend.")] = None,
    name_judges: Annotated[bool, typer.Option("--name-judges", help="Add a table of the judges.")] = False,
    project: ProjectName = None,
) -> None:
    """Write the results as one HTML file that needs no sign-in and loads nothing."""
    open_project(context, project).report(
        sys.stdout.buffer if output == "-" else output,
        measures,
        series=series,
        baseline=baseline,
        by=by,
        last=last,
        name_judges=name_judges,
    )
    if output != "-":
        say(f"Wrote {output}.", err=True)


@commands.command()
def paper(
    context: typer.Context,
    measures: Measures = None,
    runs: Runs = None,
    baseline: Baseline = None,
    relevant_from: RelevantFrom = None,
    weighted: Weighted = True,
    digits: Annotated[
        int | None,
        typer.Option(metavar="N", help="Decimals of a score. Default: what its interval supports."),
    ] = None,
    output: Annotated[PaperFormat, typer.Option("--format")] = PaperFormat.markdown,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """Print a table of runs by measures with significance marks, and a paragraph on methods."""
    found = open_project(context, project).paper(
        measures, runs=runs, baseline=baseline, relevant_from=relevant_from, weighted=weighted, digits=digits
    )
    if as_json:
        print_json(found.to_dict())
    else:
        say((found.latex() if output is PaperFormat.latex else found.markdown()).removesuffix("\n"))
