"""Commands that import data and change the pool."""

from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated, Any

import typer

from annotation.cli.advice import advised_json, advised_notes
from annotation.cli.options import (
    AllRelevant,
    AsJson,
    ColumnRoles,
    CorpusName,
    GlobCommand,
    HeaderRowNumbers,
    LabelMap,
    ProjectName,
    RunDate,
    SheetNames,
    UnnamedJudges,
    open_project,
)
from annotation.cli.output import print_json, print_table, progress_bar, say
from annotation.cli.parsing import parse_columns, parse_label_map, parse_layout

if TYPE_CHECKING:
    from annotation import Imported

commands = typer.Typer()


def _files(text: str, *names: str, metavar: str = "FILE") -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


Files = list[str] | None
Depth = Annotated[
    int | None,
    typer.Option(
        metavar="K",
        help="Pool each run's first K results. With 0, the run is only scored. Default: the last depth used, or 10.",
    ),
]
TargetCorpus = Annotated[
    str | None, typer.Option(metavar="NAME", help="The corpus to add to. A new name starts a corpus.")
]
ON_CHANGE = typer.Option(
    metavar="rejudge|keep",
    help="Whether a passage whose text has changed is judged again, or keeps its labels.",
)
Replace = Annotated[bool, typer.Option("--replace", help="Replace a run that has the same name.")]


@commands.command("import", cls=GlobCommand)
def import_data(
    context: typer.Context,
    queries: Annotated[Files, _files("A table of queries, or TREC topics.")] = None,
    passages: Annotated[Files, _files("A table of passages.")] = None,
    run: Annotated[
        Files, _files("A run or a RAG log, or a folder of them.", metavar="FILE_OR_FOLDER")
    ] = None,
    depth: Depth = None,
    pairs: Annotated[Files, _files("A table of pairs to judge, a Quepid book or a BEIR folder.")] = None,
    labels: Annotated[
        Files, _files("People's labels: qrels, or a table with a row per label or a column per judge.")
    ] = None,
    gold: Annotated[Files, _files("Labels that are known to be right.")] = None,
    model_labels: Annotated[Files, _files("A model's labels. They never count as people's labels.")] = None,
    judge: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The judge of labels that have no judge's name. Default: the file's name."
        ),
    ] = None,
    name: Annotated[
        str | None, typer.Option("--name", metavar="NAME", help="The run's name. Default: the file's name.")
    ] = None,
    replace: Replace = False,
    column: ColumnRoles = None,
    label_map: LabelMap = None,
    sheet: SheetNames = None,
    header_row: HeaderRowNumbers = None,
    all_relevant: AllRelevant = False,
    unnamed_judges: UnnamedJudges = False,
    only_named: Annotated[
        bool,
        typer.Option("--only-named", help="Keep only the passages that are in a run, a pair or a label."),
    ] = False,
    corpus: TargetCorpus = None,
    on_change: Annotated[str, ON_CHANGE] = "rejudge",
    series: Annotated[str | None, typer.Option(metavar="NAME", help="The series that the runs join.")] = None,
    date: RunDate = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what would be added, and change nothing.")
    ] = False,
    project: ProjectName = None,
    as_json: AsJson = False,
) -> None:
    """Import queries, passages, runs, pairs and labels. After an error, nothing is saved.

    Each file option takes several files.
    """
    with progress_bar() as progress:
        imported = open_project(context, project).import_data(
            queries=queries,
            passages=passages,
            runs=run,
            depth=depth,
            pairs=pairs,
            labels=labels,
            gold=gold,
            model_labels=model_labels,
            judge=judge,
            name=name,
            replace=replace,
            columns=parse_columns(column or ()),
            label_map=parse_label_map(
                label_map or (), (f for given in (labels, gold, model_labels, pairs) for f in given or ())
            ),
            all_relevant=all_relevant,
            unnamed_judges=unnamed_judges,
            **parse_layout(sheet, header_row),
            only_named=only_named,
            corpus=corpus,
            on_change=on_change,
            series=series,
            date=date,
            dry_run=dry_run,
            progress=progress,
        )
    report_import(context, imported, as_json, dry_run)


@commands.command("bm25")
def bm25(
    context: typer.Context,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="The run's name.")] = "bm25",
    depth: Depth = None,
    replace: Replace = False,
    corpus: CorpusName = None,
    project: ProjectName = None,
    as_json: AsJson = False,
) -> None:
    """Make a BM25 run from the project's queries and passages, and pool its results."""
    report_import(
        context,
        open_project(context, project).add_bm25_run(name, depth=depth, replace=replace, corpus=corpus),
        as_json,
    )


@commands.command("runs")
def list_runs(context: typer.Context, project: ProjectName = None, as_json: AsJson = False) -> None:
    """List the runs, and how deep each is pooled."""
    runs = open_project(context, project).runs()
    if as_json:
        print_json({"runs": runs.to_dict("records")})
    else:
        print_table(list(runs.columns), runs.itertuples(index=False))


@commands.command("pool")
def pool(
    context: typer.Context,
    run: str,
    depth: Annotated[int, typer.Option(metavar="K", help="With 0, the run is only scored.")],
    project: ProjectName = None,
) -> None:
    """Change how many of a run's results are pooled. Labels are kept."""
    opened = open_project(context, project)
    opened.set_depth(run, depth)
    say(f"{run} is pooled to depth {depth}. Pairs in the pool: {opened.status().pairs:,}.")


@commands.command("remove-run")
def remove_run(context: typer.Context, run: str, project: ProjectName = None) -> None:
    """Remove a run, and the unjudged pairs that only this run pooled. Labels are kept."""
    opened = open_project(context, project)
    opened.remove_run(run)
    say(f"Removed {run}. Pairs in the pool: {opened.status().pairs:,}.")


@commands.command("search")
def search(
    context: typer.Context,
    query_id: str,
    words: Annotated[str | None, typer.Argument(help="Default: the query's own text.")] = None,
    limit: Annotated[int, typer.Option(metavar="N", help="How many passages to list.")] = 10,
    project: ProjectName = None,
    as_json: AsJson = False,
) -> None:
    """Search the project's passages for a query."""
    hits = open_project(context, project).search(query_id, words, limit).fillna("").to_dict("records")
    if as_json:
        print_json({"passages": hits})
        return
    for hit in hits:
        say(
            f"{hit['doc_id']}  {hit['score']:.2f}  {'pooled' if hit['pooled'] else 'not pooled'}  {hit['title']}"
        )
        say(f"    {' '.join(hit['text'].split())[:200]}")
    if not hits:
        say("No passage has any of these words.")


@commands.command("add-pair")
def add_pair(
    context: typer.Context, query_id: str, doc_id: str, corpus: CorpusName = None, project: ProjectName = None
) -> None:
    """Add a passage that no run found to the pool, and put it first in the queue."""
    report_import(
        context, open_project(context, project).add_pair(query_id, doc_id, corpus=corpus), as_json=False
    )


def report_import(context: typer.Context, imported: "Imported", as_json: bool, dry_run: bool = False) -> None:
    if as_json:
        print_json(advised_json(context, asdict(imported)))
        return
    say(imported.sentence(dry_run))
    for note in advised_notes(context, imported.notes):
        say(note)
