"""`trend`, `check` and `baseline`: following a series of runs."""

from typing import Annotated

import typer

from annotation.cli.advice import advised_json, advised_notes
from annotation.cli.metrics import FillFrom, Measures, SnapshotName, Weighted
from annotation.cli.options import AsJson, ProjectName, open_project
from annotation.cli.output import print_json, print_table, say
from annotation.errors import InputError

commands = typer.Typer()

Series = Annotated[str, typer.Argument(metavar="SERIES", help="One of `annotation series`.")]


@commands.command()
def trend(
    context: typer.Context,
    series: Series,
    measure: Annotated[
        str | None, typer.Option("--measure", "-m", metavar="MEASURE", help="Default: nDCG@10.")
    ] = None,
    last: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the newest N runs.")] = None,
    weighted: Weighted = True,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """Score each run of a series by today's labels, on the queries that all share."""
    found = open_project(context, project).trend(series, measure, last=last, weighted=weighted)
    if as_json:
        print_json(advised_json(context, found.to_dict()))
        return
    table = found.table()
    print_table(table.header, table.rows)
    say(f"\n{found.sentence} Relevant from grade {found.relevant_from}.")
    for note in advised_notes(context, found.notes):
        say(f"- {note}")


@commands.command()
def check(
    context: typer.Context,
    series: Series,
    measures: Measures = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="RUN", help="Default: the pinned run, or else the one before.")
    ] = None,
    weighted: Weighted = True,
    snapshot: SnapshotName = None,
    fill_from: FillFrom = None,
    queue: Annotated[bool, typer.Option(help="Put the pairs that are needed first in the queue.")] = True,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """Test the newest run of a series for a regression, and print a summary in Markdown.

    Exits with 0 for no regression, 1 for a regression, 2 for an error, and 3 where labels are needed to tell.
    """
    found = open_project(context, project).check(
        series,
        measures,
        baseline=baseline,
        weighted=weighted,
        snapshot=snapshot,
        fill_from=fill_from,
        queue=queue,
    )
    if as_json:
        print_json(found.to_dict())
    else:
        say(found.markdown().removesuffix("\n"))
    raise typer.Exit(found.exit_code)


@commands.command("baseline")
def pin_baseline(
    context: typer.Context,
    series: Series,
    run: Annotated[str | None, typer.Argument(metavar="[RUN]", help="A run of the series, to pin.")] = None,
    clear: Annotated[bool, typer.Option("--clear", help="Compare with the run before again.")] = False,
    project: ProjectName = None,
) -> None:
    """Show, pin or clear the run with which `check` compares the newest."""
    if clear and run is not None:
        raise InputError("Name a run to pin, or give --clear, but not both.")
    opened = open_project(context, project)
    if clear or run is not None:
        opened.pin_baseline(series, run)
    pinned = opened.pinned_baseline(series)
    usual, runs = opened.baseline_of(series), opened.series()
    if pinned:
        against = f"the pinned run {pinned}"
    elif usual in runs.loc[runs["series"] == series, "run"].tolist()[-2:]:
        against = "the one before"
    else:
        against = f"{usual}, because an earlier check against that lacked labels"
    say(f"The newest run of {series} is checked against {against}.")
