"""The command that lists corpora, and the checks of their carried labels."""

from dataclasses import asdict

import typer

from annotation.cli.options import AsJson, ProjectName, open_project
from annotation.cli.output import print_json, print_table, records, say

commands = typer.Typer()


@commands.command("corpora")
def list_corpora(context: typer.Context, project: ProjectName = None, as_json: AsJson = False) -> None:
    """List the corpora, and how often judges agreed with the labels that were carried to each one."""
    opened = open_project(context, project)
    corpora, checks = records(opened.corpora()), opened.carrying_checks()
    if as_json:
        print_json({"corpora": corpora, "carrying": [asdict(check) for check in checks]})
        return
    print_table([name.replace("_", " ") for name in corpora[0]], (list(row.values()) for row in corpora))
    for check in checks:
        say(check.sentence())
