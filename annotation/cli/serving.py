"""Commands that run the app."""

from typing import Annotated

import typer

from annotation.cli.options import open_workspace
from annotation.cli.output import say
from annotation.errors import InputError

commands = typer.Typer()

DEMO_DB = "annotation-demo.db"

Port = Annotated[int | None, typer.Option(min=0, max=65535, help="Default: the first free port from 8501.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Print the link without opening it.")]
Url = Annotated[
    str | None, typer.Option(metavar="PUBLIC_URL", help="The address at which people reach the app.")
]


@commands.command()
def demo(context: typer.Context, port: Port = None, no_browser: NoBrowser = False) -> None:
    """Open the app on the sample project, in a database of its own."""
    from annotation import Workspace
    from annotation.demo import ensure_demo
    from annotation.web import server

    # Not $ANNOTATION_DB, which names the real one.
    workspace = Workspace(context.obj.db or DEMO_DB)
    names = workspace.projects(archived=True)
    if context.obj.db and names and "demo" not in names:
        raise InputError(
            "That database holds real projects. Run the demo without --db, so that it makes its own database."
        )
    ensure_demo(workspace)
    server.serve(workspace, "127.0.0.1", port, None, not no_browser)


@commands.command()
def serve(
    context: typer.Context,
    host: Annotated[
        str, typer.Option(help="The address to listen on. Use 0.0.0.0 to let other computers connect.")
    ] = "127.0.0.1",
    port: Port = None,
    url: Url = None,
    no_browser: NoBrowser = False,
) -> None:
    """Open the app, and print the lead's sign-in link."""
    from annotation.web import server

    server.serve(open_workspace(context, create=True), host, port, url, not no_browser)


@commands.command()
def link(
    context: typer.Context,
    url: Url = None,
    revoke: Annotated[
        bool, typer.Option("--revoke", help="First sign out everyone who used an earlier link of this kind.")
    ] = False,
) -> None:
    """Print a new sign-in link with a lead's rights in every project."""
    say(open_workspace(context).lead_link(url, revoke=revoke))
