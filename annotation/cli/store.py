"""Commands that copy the whole database."""

from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.options import open_workspace
from annotation.cli.output import say
from annotation.wording import counted

commands = typer.Typer()


@commands.command()
def backup(
    context: typer.Context,
    path: Annotated[Path | None, typer.Argument(help="Default: a dated file beside the database.")] = None,
) -> None:
    """Copy the database to one file, while people keep judging."""
    say(f"Backed up to {open_workspace(context).backup(path)}")


@commands.command()
def copy(
    context: typer.Context,
    target: Annotated[str, typer.Argument(metavar="PATH_OR_URL", help="A database with no project yet.")],
) -> None:
    """Copy everything into another database: to move to PostgreSQL, or to restore a backup."""
    rows = open_workspace(context).copy_to(target)
    say(f"Copied {counted(rows['project'], 'project')} with {counted(rows['judgment'], 'judgment')}.")
