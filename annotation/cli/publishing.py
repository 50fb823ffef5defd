"""`paper`."""

from enum import StrEnum
from typing import Annotated

import typer

from annotation.cli.metrics import Baseline, Measures, RelevantFrom, Runs
from annotation.cli.options import AsJson, ProjectName, open_project
from annotation.cli.output import print_json, say

commands = typer.Typer()


class PaperFormat(StrEnum):
    markdown = "markdown"
    latex = "latex"


@commands.command()
def paper(
    context: typer.Context,
    measures: Measures = None,
    runs: Runs = None,
    baseline: Baseline = None,
    relevant_from: RelevantFrom = None,
    output: Annotated[PaperFormat, typer.Option("--format")] = PaperFormat.markdown,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """Print a table of runs by measures with significance marks, and a paragraph on methods."""
    found = open_project(context, project).paper(
        measures, runs=runs, baseline=baseline, relevant_from=relevant_from
    )
    if as_json:
        print_json(found.to_dict())
    else:
        say((found.latex() if output is PaperFormat.latex else found.markdown()).removesuffix("\n"))
