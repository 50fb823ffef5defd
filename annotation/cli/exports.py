"""`export` and `import-archive`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from annotation.cli.advice import advised_notes
from annotation.cli.options import CorpusName, ProjectName, open_project, open_workspace
from annotation.cli.output import say
from annotation.errors import InputError
from annotation.wording import counted

commands = typer.Typer()

# Spelled out, since loading EXPORT_FORMATS would slow every --help. A test keeps the two alike.
_FORMATS = (
    "trec, trec-binary, ranx, beir, quepid, quepid-rre, opensearch, opensearch-parts, rank-eval, ranklib, "
    "ranklib-any-id, triplets, judgments, judgments-jsonl, judgments-parquet, runs, runs-json, archive."
)


@commands.command()
def export(
    context: typer.Context,
    format: Annotated[str, typer.Option("--format", "-f", metavar="NAME", help=_FORMATS)] = "trec",
    output: Annotated[
        str,
        typer.Option("--output", "-o", metavar="PATH", help="Default: standard output.", show_default=False),
    ] = "-",
    corpus: CorpusName = None,
    snapshot: Annotated[
        str | None, typer.Option(metavar="NAME", help="Write the qrels that were saved under this name.")
    ] = None,
    fill_from: Annotated[
        str | None, typer.Option(metavar="MODEL", help="Give this model's labels to the unjudged pairs.")
    ] = None,
    index: Annotated[
        str | None, typer.Option(metavar="NAME", help="For rank-eval: the Elasticsearch index.")
    ] = None,
    negatives_up_to: Annotated[
        int | None,
        typer.Option(
            metavar="GRADE", help="For triplets: the highest grade that a negative may have. Default: 0."
        ),
    ] = None,
    project: ProjectName = None,
) -> None:
    """Write qrels, judgments, runs, training triplets or the whole project. Notes go to standard error."""
    from annotation import EXPORT_FORMATS

    binary = format in EXPORT_FORMATS and not EXPORT_FORMATS[format].is_text
    if binary and output == "-" and sys.stdout.isatty():
        raise InputError(f"The format {format} is not text. Say where to write it, with -o PATH.")
    summary = open_project(context, project).export(
        sys.stdout.buffer if output == "-" else output,
        format,
        corpus=corpus,
        snapshot=snapshot,
        fill_from=fill_from,
        index=index,
        negatives_up_to=negatives_up_to,
    )
    sys.stdout.flush()
    if output != "-":
        say(f"Wrote {output}.", err=True)
    say("\n".join(advised_notes(context, summary.notes)), err=True)
    if summary.usage:
        say(f"\nTo use it:\n{summary.usage}", err=True)


@commands.command()
def import_archive(
    context: typer.Context,
    archive: Annotated[Path, typer.Argument(help="A file from `export --format archive`.")],
    name: Annotated[
        str | None, typer.Option(help="The new project's name. Default: the name in the archive.")
    ] = None,
) -> None:
    """Add a project from its archive, with its judges and their history."""
    project = open_workspace(context, create=True).import_archive(archive, name)
    status = project.status()
    say(
        f'Imported "{project.name}": {counted(status.pairs, "pair")} and {counted(status.judgments, "label")}.'
    )
    for notice in project.host_notices():
        say(notice)
