"""`estimate`."""

from typing import Annotated

import typer

from annotation.cli.advice import advised_json, advised_notes
from annotation.cli.options import AsJson, ProjectName, open_project
from annotation.cli.output import print_json, print_table, say
from annotation.errors import InputError

commands = typer.Typer()


@commands.command()
def estimate(
    context: typer.Context,
    measure: Annotated[
        str | None,
        typer.Option("--measure", "-m", metavar="NAME", help="Default: MRR@k under first-hit, else nDCG@k."),
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="Take hints from this model's labels. Default: the one with the most."
        ),
    ] = None,
    no_model: Annotated[bool, typer.Option("--no-model", help="Take no hints from any model.")] = False,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """Give the verdict on the runs from the labels so far, or say how many more it needs."""
    if model and no_model:
        raise InputError("Give --model or --no-model, not both.")
    found = open_project(context, project).estimate(measure, model=model or not no_model)
    if as_json:
        print_json(advised_json(context, found.to_dict()))
        return
    say(found.sentence())
    say(found.basis())
    if found.to_go:
        say(found.to_go.sentence())
    if found.has_intervals:
        for table in found.tables():
            say()
            print_table(table.header, table.rows)
        say()
        say(found.reading())
    for note in advised_notes(context, found.notes):
        say(f"Note: {note}")
