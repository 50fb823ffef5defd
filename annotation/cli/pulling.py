"""Commands for series, and for the retrievers that fill them."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from annotation.cli.importing import ON_CHANGE, Depth, TargetCorpus, report_import
from annotation.cli.options import AsJson, ProjectName, RunDate, open_project, open_workspace
from annotation.cli.output import print_json, print_table, progress_bar, records, say
from annotation.errors import InputError

if TYPE_CHECKING:
    from annotation import RetrieverTrial

commands = typer.Typer()

_SHOWN, _CHARACTERS = 10, 200


@commands.command("pull")
def pull(
    context: typer.Context,
    series: str,
    retriever: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The retriever to ask. Default: the one with the name of the series."
        ),
    ] = None,
    date: RunDate = None,
    depth: Depth = None,
    corpus: TargetCorpus = None,
    on_change: Annotated[str | None, ON_CHANGE] = None,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", help="How many queries to ask at once.")
    ] = None,
    timeout: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="How long to wait for one answer.")
    ] = None,
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="Ask the retriever and show what would be added, but save nothing."),
    ] = False,
    project: ProjectName = None,
    as_json: AsJson = False,
) -> None:
    """Send every query to a named retriever, and add a dated run to the series. After an error, nothing is saved."""
    with progress_bar() as progress:
        pulled = open_project(context, project).pull(
            series,
            retriever,
            date=date,
            depth=depth,
            corpus=corpus,
            on_change=on_change,
            concurrency=concurrency,
            timeout=timeout,
            dry_run=dry_run,
            progress=progress,
        )
    report_import(context, pulled, as_json, dry_run)


@commands.command("retriever")
def set_up_retriever(
    context: typer.Context,
    name: str,
    settings: Annotated[
        list[str] | None, typer.Argument(metavar="[KEY=VALUE]...", show_default=False)
    ] = None,
    query: Annotated[
        str | None, typer.Option(metavar="TEXT", help="The trial query. Default: the project's first.")
    ] = None,
    trial: Annotated[bool, typer.Option(help="Save only after a trial query has been answered.")] = True,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the retriever. Its runs stay.")] = False,
    project: ProjectName = None,
) -> None:
    """Set up or change a retriever, and show its results for a trial query. KEY= removes a setting.

    \b
    kind=opensearch url=http://HOST:9200/INDEX body=query.json text=description
    kind=solr url=http://HOST:8983/solr/CORE/select params.defType=edismax
    kind=http 'url=https://HOST/search?q={{query}}' results=items id=sku
    kind=python function=module:function
    Also: title, fields, size, concurrency, timeout, on_change, projects,
    and 'headers.Authorization=Bearer {{env.SEARCH_KEY}}'.
    """
    if remove:
        open_workspace(context).remove_retriever(name)
        say(f"Removed the retriever {name}.")
        return
    changes = _parsed(settings or [])
    if trial:
        _show(open_project(context, project).try_retriever(name, query, **changes))
    if changes:
        say(f"Saved {name} in {open_workspace(context).define_retriever(name, **changes)}.")


@commands.command("retrievers")
def list_retrievers(context: typer.Context, project: ProjectName = None, as_json: AsJson = False) -> None:
    """List the retrievers that the project may ask."""
    kinds = open_project(context, project).retrievers()
    if as_json:
        print_json({"retrievers": [{"name": name, "kind": kind} for name, kind in kinds.items()]})
    else:
        print_table(["name", "kind"], kinds.items())


@commands.command("series")
def list_series(context: typer.Context, project: ProjectName = None, as_json: AsJson = False) -> None:
    """List each series' runs, with their dates and how long their answers took."""
    runs = open_project(context, project).series()
    if as_json:
        print_json({"runs": records(runs)})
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


def _parsed(settings: list[str]) -> dict[str, Any]:
    """`params.q.op=AND` is the key `q.op` of `params`. A parameter may be given several times."""
    parsed: dict[str, Any] = {}
    for place, setting in enumerate(settings, 1):
        key, equals, value = setting.partition("=")
        outer, dot, inner = key.partition(".")
        if not (equals and outer.isidentifier()) or not isinstance(parsed.get(outer, {}), dict):
            # It is not quoted, as it may be a secret that has slipped out of its quotes.
            raise InputError(
                f"Setting {place} repeats a key, or does not have the form KEY=VALUE. "
                "Put quotes around a setting that has spaces."
            )
        if not dot:
            parsed[key] = value
        elif outer == "params" and value:
            parsed.setdefault(outer, {}).setdefault(inner, []).append(value)
        else:
            parsed.setdefault(outer, {})[inner] = value
    return parsed


def _show(trial: "RetrieverTrial") -> None:
    say(trial.sentence())
    for rank, hit in enumerate(trial.hits[:_SHOWN], 1):
        say("  ".join(filter(None, [f"{rank:2}.", hit.doc_id, hit.title])))
        if hit.text:
            say(f"     {' '.join(hit.text.split())[:_CHARACTERS]}")
    for note in trial.notes:
        say(note)
