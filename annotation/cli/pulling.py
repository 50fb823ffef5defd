"""Commands for series, and for the retrievers that fill them."""

import json

import typer

from annotation.cli.options import AsJson, ProjectName, open_project
from annotation.cli.output import print_json, print_table, say

commands = typer.Typer()


@commands.command("series")
def list_series(context: typer.Context, project: ProjectName = None, as_json: AsJson = False) -> None:
    """List each series' runs, with their dates and how long their answers took."""
    runs = open_project(context, project).series()
    if as_json:
        print_json({"runs": json.loads(runs.to_json(orient="records", date_format="iso"))})
    elif runs.empty:
        say("There is no series yet. Pull a run, or import one with --series.")
    else:
        shown = runs.assign(
            date=runs["date"].dt.strftime("%Y-%m-%d %H:%M"),
            baseline=runs["baseline"].map({True: "pinned", False: ""}),
            **{
                name: runs[name].map("{:.0f}".format, "ignore").fillna("") for name in ("median_ms", "p95_ms")
            },
        )
        print_table(list(shown.columns), shown.itertuples(index=False))
