"""Commands that list imports and take one back."""

from dataclasses import asdict
from typing import Annotated

import typer

from annotation.cli.options import AsJson, ProjectName, open_project
from annotation.cli.output import print_json, records, say

commands = typer.Typer()


@commands.command("imports")
def list_imports(context: typer.Context, project: ProjectName = None, as_json: AsJson = False) -> None:
    """List the imports: who imported what, and when."""
    imports = records(open_project(context, project).imports())
    if as_json:
        print_json({"imports": imports})
        return
    for row in imports:
        say(f"{row['number']}  {row['at']}  {row['by']}  {row['sources']}")
        say(f"    {row['summary']}")
        if row["undone_by"]:
            say(f"    Undone by {row['undone_by']} at {row['undone_at']}.")
    if not imports:
        say("No import has been recorded.")


@commands.command("undo-import")
def undo_import(
    context: typer.Context,
    number: Annotated[int, typer.Argument(help="The number that `annotation imports` shows.")],
    project: ProjectName = None,
    as_json: AsJson = False,
) -> None:
    """Remove what an import added, and restore what it replaced. Labels given in this project are kept."""
    undone = open_project(context, project).undo_import(number)
    if as_json:
        print_json(asdict(undone))
    else:
        say(undone.sentence())
