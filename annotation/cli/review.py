"""`review`, `decide`, `aside`, `trace` and `snapshot`."""

from typing import Annotated, Any

import typer

from annotation.cli.options import AsJson, CorpusName, ProjectName, open_project
from annotation.cli.output import print_json, print_table, records, say
from annotation.errors import InputError
from annotation.wording import counted, quoted

commands = typer.Typer()


@commands.command()
def review(
    context: typer.Context,
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="How many pairs to list.")] = 20,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """List disputed and can't-judge pairs, those that most affect the scores first."""
    waiting = open_project(context, project).to_review()
    first = records(waiting.head(limit).round({"effect": 3}))
    if as_json:
        print_json({"waiting": len(waiting), "pairs": first})
    elif first:
        _print_records(first)
        say(
            f"Pairs to review: {len(waiting):,}. Decide them on the page Review, or with `annotation decide`."
        )
    else:
        say("No pair needs review.")


@commands.command()
def decide(
    context: typer.Context,
    query_id: str,
    doc_id: str,
    grade: Annotated[str | None, typer.Argument(help="Its number or name.")] = None,
    gold: Annotated[bool, typer.Option("--gold", help="Also use the pair to check judges.")] = False,
    exclude: Annotated[bool, typer.Option("--exclude", help="Keep the pair out of the qrels.")] = False,
    undo: Annotated[
        bool, typer.Option("--undo", help="Remove the decision, so that the judges' labels count again.")
    ] = False,
    note: Annotated[
        str | None, typer.Option(help="The reason. A practice round shows it for a gold pair.")
    ] = None,
    evidence: Annotated[
        list[str] | None,
        typer.Option(metavar="QUOTE", help="Words of the passage that answer. May be repeated."),
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Who decides. Default: lead.")] = None,
    project: ProjectName = None,
) -> None:
    """Decide a pair's label. The judges' labels are kept."""
    from annotation import OWNER

    if (grade is not None) + exclude + undo != 1 or ((gold or evidence) and grade is None):
        raise InputError(
            "Give one of: a grade (with --gold or --evidence if you like), --exclude, or --undo."
        )
    opened = open_project(context, project)
    if grade is not None:
        opened.decide(query_id, doc_id, grade, gold=gold, note=note, by=by or OWNER, evidence=evidence)
    elif exclude:
        opened.exclude(query_id, doc_id, note=note, by=by or OWNER)
    else:
        opened.undo_decision(query_id, doc_id, by=by or OWNER)
    relevance = records(opened.trace(query_id, doc_id))[0]["relevance"]
    say("The pair is not in the qrels." if relevance is None else f"The pair's relevance is {relevance}.")


@commands.command()
def aside(
    context: typer.Context,
    accept: Annotated[
        bool, typer.Option("--accept", help="Count them, even if the project is archived.")
    ] = False,
    discard: Annotated[bool, typer.Option("--discard", help="Delete them.")] = False,
    judge: Annotated[str | None, typer.Option(metavar="NAME", help="Only this judge's answers.")] = None,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """List the answers that were kept aside, such as those that came after the project was archived."""
    if accept and discard:
        raise InputError("Give --accept or --discard, not both.")
    opened = open_project(context, project)
    waiting = opened.kept_aside()
    if judge is not None:
        waiting = waiting[waiting["judge"].str.casefold() == judge.strip().casefold()]
    if len(waiting) and (accept or discard):
        (opened.accept_aside if accept else opened.discard_aside)(waiting["id"].tolist())
    if as_json:
        print_json({"aside": records(waiting), "accepted": accept, "discarded": discard})
    elif waiting.empty:
        say("Nothing is kept aside.")
    elif accept or discard:
        say(f"{'Accepted' if accept else 'Discarded'} {counted(len(waiting), 'answer')}.")
    else:
        _print_records(records(waiting.drop(columns="id")))
        say("These answers do not count. Use --accept or --discard.")


@commands.command()
def trace(
    context: typer.Context,
    query_id: Annotated[str | None, typer.Argument(help="Default: every query.")] = None,
    doc_id: Annotated[str | None, typer.Argument(help="Default: every passage.")] = None,
    snapshot: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show the trace as it was at this snapshot.")
    ] = None,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """Show who gave which label and when, for each line of the qrels."""
    rows = records(open_project(context, project).trace(query_id, doc_id, snapshot=snapshot))
    if as_json:
        print_json({"trace": rows})
    elif rows:
        _print_records(rows)
    else:
        say("There are no judgments or decisions for this.")


@commands.command()
def snapshot(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(help="Without a name, list the snapshots.")] = None,
    corpus: CorpusName = None,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """Keep the qrels under a name. `export --snapshot NAME` then gives the same bytes, whatever is judged later."""
    opened = open_project(context, project)
    rows = [
        each.summary()
        for each in (opened.snapshots() if name is None else [opened.take_snapshot(name, corpus=corpus)])
    ]
    if as_json:
        print_json({"snapshots": rows})
    elif rows:
        _print_records(rows)
    else:
        say("There is no snapshot yet. Take one with `annotation snapshot NAME`.")


def _print_records(rows: list[dict[str, Any]]) -> None:
    def cell(value: object) -> str:
        if isinstance(value, list):
            value = quoted(value) or None
        return "–" if value is None else " ".join(str(value).splitlines())

    names = list(dict.fromkeys(name for row in rows for name in row))
    names = [name for name in names if name != "evidence" or any(row[name] for row in rows)]
    print_table(names, ([cell(row.get(name)) for name in names] for row in rows))
