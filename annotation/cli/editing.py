"""Commands that list queries and passages, edit and add queries, and retire either."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from annotation.cli.options import AsJson, CorpusName, ProjectName, open_project
from annotation.cli.output import print_json, records, say
from annotation.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

    from annotation import Query

commands = typer.Typer()

_CHARACTERS_SHOWN = 200

Search = Annotated[str, typer.Argument(help="Part of an id, or words that must all be in the text.")]
Retired = Annotated[bool | None, typer.Option("--retired/--not-retired", help="Default: both.")]
Offset = Annotated[int, typer.Option(min=0, help="How many to skip.")]
Limit = Annotated[int, typer.Option(min=1, help="How many to list.")]
Description = Annotated[str | None, typer.Option(help='What the searcher wants. "" removes it.')]
Weight = Annotated[
    str | None, typer.Option(metavar="NUMBER", help='How much it counts in a mean. "" removes the weight.')
]
Tags = Annotated[
    list[str] | None, typer.Option("--tag", metavar="NAME=VALUE", help="Repeatable. NAME= removes the tag.")
]


@commands.command()
def queries(
    context: typer.Context,
    search: Search = "",
    retired: Retired = None,
    offset: Offset = 0,
    limit: Limit = 50,
    project: ProjectName = None,
    as_json: AsJson = False,
) -> None:
    """List or search the queries."""
    found = open_project(context, project).browse_queries(
        search, retired=retired, offset=offset, limit=limit + 1
    )
    _print_page("queries", found, offset, limit, as_json)


@commands.command()
def passages(
    context: typer.Context,
    search: Search = "",
    corpus: CorpusName = None,
    retired: Retired = None,
    offset: Offset = 0,
    limit: Limit = 50,
    project: ProjectName = None,
    as_json: AsJson = False,
) -> None:
    """List or search the passages."""
    found = open_project(context, project).browse_passages(
        search, corpus=corpus, retired=retired, offset=offset, limit=limit + 1
    )
    _print_page("passages", found, offset, limit, as_json)


@commands.command("add-query")
def add_query(
    context: typer.Context,
    text: str,
    query_id: Annotated[str | None, typer.Option("--id", help="Default: made from the text.")] = None,
    description: Description = None,
    tags: Tags = None,
    weight: Weight = None,
    project: ProjectName = None,
    as_json: AsJson = False,
) -> None:
    """Add one query. It gets pairs from the next run that has it, or from `add-pair`."""
    added = open_project(context, project).add_query(
        text, query_id=query_id, description=description, tags=_parsed(tags), weight=weight
    )
    _print_query(added, f'Added query "{added.query_id}".', as_json)


@commands.command("edit-query")
def edit_query(
    context: typer.Context,
    query_id: str,
    text: Annotated[str | None, typer.Option(help="The new text.")] = None,
    description: Description = None,
    tags: Tags = None,
    weight: Weight = None,
    labels_hold: Annotated[
        bool | None,
        typer.Option(
            "--labels-hold/--no-labels-hold",
            help="Whether its labels still count, for example after a typo. If not, its pairs are judged again.",
        ),
    ] = None,
    project: ProjectName = None,
    as_json: AsJson = False,
) -> None:
    """Change a query's text, description, tags or weight. No label is deleted."""
    if text is None and description is None and weight is None and not tags:
        raise InputError("Give --text, --description, --tag or --weight.")
    opened = open_project(context, project)
    seen = opened.query(query_id)
    edited = opened.edit_query(
        query_id,
        text=text,
        description=description,
        tags=seen.tags | _parsed(tags),
        weight=weight,
        labels_hold=labels_hold,
        seen=seen,
    )
    _print_query(edited, edited.sentence_since(seen), as_json)


@commands.command()
def retire(
    context: typer.Context,
    query: Annotated[str | None, typer.Option(metavar="ID", help="The query to retire.")] = None,
    passage: Annotated[str | None, typer.Option(metavar="ID", help="The passage to retire.")] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Restore it, with its labels.")] = False,
    corpus: CorpusName = None,
    project: ProjectName = None,
    as_json: AsJson = False,
) -> None:
    """Take a query or a passage out of the queue, the scores and later pools. Its labels are kept."""
    opened = open_project(context, project)
    if query is not None and passage is None:
        done = opened.retire_query(query, undo=undo)
    elif passage is not None and query is None:
        done = opened.retire_passage(passage, corpus=corpus, undo=undo)
    else:
        raise InputError("Give either --query ID or --passage ID.")
    if as_json:
        print_json(asdict(done))
    else:
        say(done.sentence())


def _parsed(tags: list[str] | None) -> dict[str, str]:
    from annotation import parse_tags

    return parse_tags(tags or ())


def _print_query(query: "Query", sentence: str, as_json: bool) -> None:
    if as_json:
        print_json(asdict(query))
    else:
        say(sentence)


def _print_page(plural: str, found: "pd.DataFrame", offset: int, limit: int, as_json: bool) -> None:
    rows, more = records(found.head(limit)), len(found) > limit
    if as_json:
        print_json({plural: rows, "more": more})
        return
    for row in rows:
        words = " ".join(": ".join(filter(None, [row.get("title"), row["text"]])).split()) or "(no text)"
        cut = words[:_CHARACTERS_SHOWN] + "…" * (len(words) > _CHARACTERS_SHOWN)
        say(f"{row[found.columns[0]]}  {'(retired) ' * row['retired']}{cut}")
    if more:
        say(f"There are more. See them with --offset {offset + limit}.", err=True)
    if not rows:
        say(f"No {plural} found.", err=True)
