"""The command that says who judges which queries."""

from typing import TYPE_CHECKING, Annotated

import typer

from annotation.cli.options import AsJson, GlobCommand, ProjectName, open_project
from annotation.cli.output import print_json, print_table, records, say
from annotation.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from annotation import Project

commands = typer.Typer()


@commands.command(cls=GlobCommand)
def assign(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="The judge.")] = None,
    query: Annotated[list[str] | None, typer.Option(metavar="ID...", help="These queries.")] = None,
    tag: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME=VALUE...", help="The queries that have one of these tags, or get one later."
        ),
    ] = None,
    undo: Annotated[
        bool, typer.Option("--undo", help="Unassign these. If you name none, unassign all of the judge's.")
    ] = False,
    hand_on: Annotated[
        bool,
        typer.Option(
            "--hand-on", help="Give the judge's work to the rest of the team, or to the one named by --to."
        ),
    ] = False,
    to: Annotated[str | None, typer.Option(metavar="NAME", help="The judge who gets the work.")] = None,
    project: ProjectName = None,
    as_json: AsJson = False,
) -> None:
    """Assign queries to a judge. Only their judges then get them. With no query or tag, list the assignments."""
    from annotation import group_tags

    opened, tags = open_project(context, project), group_tags(tag or ()) or None
    hands_on, changes = hand_on or to is not None, bool(query or tags or undo)
    if not (hands_on or changes):
        return _list(opened, name, as_json)
    if name is None:
        raise InputError("Name the judge, as in: annotation assign ann --query q1 q2")
    if hands_on and changes:
        raise InputError("--hand-on moves all of a judge's work, and takes no --query, --tag or --undo.")
    if hands_on:
        done = opened.hand_on(name, to)
    elif undo:
        done = opened.unassign(name, query or None, tags=tags)
    else:
        done = opened.assign(name, query or (), tags=tags)
    return print_json(done._asdict()) if as_json else say(str(done))


def _list(project: "Project", name: str | None, as_json: bool) -> None:
    tables = {
        "assignments": project.assignments(),
        "queries": project.query_judges(),
        "waiting": project.waiting_work(),
    }
    if name is not None:
        if not (member := project.member(name)):
            raise NotFoundError(f'There is no judge "{name}" in this project.')
        tables = {title: table[table["judge"] == member.name] for title, table in tables.items()}
    if as_json:
        print_json({title: records(table) for title, table in tables.items()})
        return
    assigned = [
        (row["judge"], row["query_id"] or f"tag {row['tag']}={row['value']}", f"{row['queries']:,}")
        for row in records(tables["assignments"])
    ]
    if assigned:
        print_table(["judge", "assigned", "queries"], assigned)
    else:
        say("Nothing is assigned.")
    kept = tables["queries"].query("keeps")["judge"].value_counts()
    if len(kept):
        say()
        print_table(["judge", "queries kept"], [(judge, f"{count:,}") for judge, count in kept.items()])
    waiting = tables["waiting"].fillna({"judge": "(one more judge)"}).groupby("judge", sort=False)["pairs"]
    if len(waiting):
        say()
        rows = [(judge, f"{len(pairs):,}", f"{pairs.sum():,}") for judge, pairs in waiting]
        print_table(["waiting for", "queries", "pairs"], rows)
