"""Commands for the people in a project."""

from typing import Annotated

import typer

from annotation.cli.options import AsJson, ProjectName, open_project
from annotation.cli.output import print_json, print_table, records, say
from annotation.wording import counted

commands = typer.Typer()


def _person(does: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="NAME", help=does)
    return option


@commands.command()
def invite(
    context: typer.Context,
    name: str,
    project: ProjectName = None,
    role: Annotated[
        str | None,
        typer.Option(help="judge (the default for a new name), lead, or viewer, who only sees results."),
    ] = None,
    url: Annotated[
        str | None,
        typer.Option(metavar="PUBLIC_URL", help="Default: the address at which the app was last served."),
    ] = None,
    new: Annotated[bool, typer.Option("--new", help="Refuse a name that is on the team already.")] = False,
) -> None:
    """Print a sign-in link for one person. A name that is on the team gets a new link."""
    opened = open_project(context, project)
    known = opened.member(name)
    link = opened.invite(name, role, url, new=new)
    if known:
        promoted = f", who is now a {role}" if role not in (None, known.role) else ""
        say(
            f"{known.name} is on the team already, with {counted(known.labels, 'label')}. "
            f"This link signs in as that person{promoted}. Give a new person another name.",
            err=True,
        )
    say(f"Send this link to {name}. It works once, within 7 days:", err=True)
    say(link)


@commands.command()
def team(
    context: typer.Context,
    project: ProjectName = None,
    sign_out: Annotated[str | None, _person("End this person's sign-ins and links.")] = None,
    remove: Annotated[
        str | None, _person("Sign them out and give them no more pairs. Their labels still count.")
    ] = None,
    leave_out: Annotated[
        str | None, _person("Stop their labels from counting, and queue their pairs again.")
    ] = None,
    count_in: Annotated[str | None, _person("Undo --leave-out.")] = None,
    make_lead: Annotated[str | None, _person("Let them open every page of the project.")] = None,
    make_judge: Annotated[str | None, _person("Let them only judge.")] = None,
    make_viewer: Annotated[str | None, _person("Let them see results, and change nothing.")] = None,
    as_json: AsJson = False,
) -> None:
    """List a project's people, or change one. No label is deleted."""
    opened = open_project(context, project)
    changes = [
        (sign_out, opened.sign_out),
        (remove, opened.remove_judge),
        (leave_out, opened.leave_out),
        (count_in, lambda name: opened.leave_out(name, False)),
        (make_lead, lambda name: opened.set_role(name, "lead")),
        (make_judge, lambda name: opened.set_role(name, "judge")),
        (make_viewer, lambda name: opened.set_role(name, "viewer")),
    ]
    for name, change in changes:
        if name is not None:
            change(name)
    people = records(opened.team().drop(columns="last_label_at"))
    if as_json:
        print_json({"team": people})
    else:
        rows = [
            (
                one["judge"],
                one["role"],
                "left out" if one["left_out"] else one["state"],
                f"{one['labels']:,}",
                one["seconds"] or "-",
            )
            for one in people
        ]
        print_table(["name", "role", "state", "labels", "seconds per label"], rows)
