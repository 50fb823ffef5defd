"""`score-pool` and `hints`."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotation.advice import Advice
from annotation.cli.advice import as_typed
from annotation.cli.job_progress import job_progress
from annotation.cli.options import AsJson, ColumnRoles, CorpusName, ProjectName, open_project
from annotation.cli.output import print_json, print_table, say
from annotation.cli.parsing import parse_columns
from annotation.errors import InputError

if TYPE_CHECKING:
    from annotation import Project, ScoringJob

commands = typer.Typer()


@commands.command()
def score_pool(
    context: typer.Context,
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME_OR_FOLDER",
            help="A name on Hugging Face, or a folder. Default: $ANNOTATION_CROSS_ENCODER, or a small English model.",
        ),
    ] = None,
    threads: Annotated[
        int | None, typer.Option(metavar="N", help="Default: half of the cores, and at most 4.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be scored, and download nothing.")
    ] = False,
    stop: Annotated[bool, typer.Option("--stop", help="Stop the scoring, wherever it was started.")] = False,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """Have a local cross-encoder score the pairs that it has not scored yet, as hints for estimates."""
    from annotation import check_cross_encoder_installed

    opened = open_project(context, project)
    if stop:
        _stop(opened, as_json)
        return
    plan, job = opened.plan_scoring(model), None
    if plan.pairs and not dry_run:
        check_cross_encoder_installed()
    say("\n".join(plan.sentences()), err=as_json)
    if plan.pairs and not dry_run:
        with job_progress(plan.pairs) as update:
            job = opened.score_pool(
                plan.model,
                threads=threads,
                progress=lambda job: update(job.scored, job.counts() if job.scored else "Loading the model"),
            )
    if job:
        _print_job(opened, job, as_json)
        raise typer.Exit(job.state != "finished")
    if as_json:
        print_json({"model": plan.model, "state": "planned", "pairs": plan.pairs})


@commands.command()
def hints(
    context: typer.Context,
    file: Annotated[
        Path | None,
        typer.Option(
            "--import", metavar="FILE", help="A run file, or a table with query_id, doc_id and score."
        ),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(
            "--name", metavar="NAME", help="A name for the imported scores. Default: the file's name."
        ),
    ] = None,
    corpus: CorpusName = None,
    column: ColumnRoles = None,
    remove: Annotated[str | None, typer.Option(metavar="NAME", help="Delete this scorer's scores.")] = None,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """List the scorers that have given hints, import scores that were made elsewhere, or delete some."""
    opened = open_project(context, project)
    if file and remove is not None:
        raise InputError("Give either --import or --remove.")
    if file:
        columns = parse_columns(column or ())
        say(str(opened.import_scores(name or file.stem, file, corpus=corpus, columns=columns)), err=as_json)
    elif name or corpus or column:
        raise InputError("--name, --corpus and --column need --import FILE.")
    if remove is not None:
        opened.remove_scorer(remove)
    listed = opened.scorers()
    if as_json:
        print_json({"scorers": [{"name": each.name, "scored": each.scored} for each in listed]})
    elif listed:
        print_table(["scorer", "scored"], [[each.name, f"{each.scored:,}"] for each in listed])
    else:
        say("This project has no hints. `annotation score-pool` makes some.")


def _stop(project: "Project", as_json: bool) -> None:
    job = project.scoring_job()
    if job is None:
        raise InputError("No cross-encoder has been asked to score this project yet.")
    if job.active:
        project.stop_assist()
    _print_job(project, project.scoring_job() or job, as_json)


def _print_job(project: "Project", job: "ScoringJob", as_json: bool) -> None:
    if as_json:
        print_json(asdict(job))
        return
    say(f"{job.state.capitalize()}: {job.counts()}.")
    if job.problem:
        say(f"Error: {job.problem}" if job.state == "failed" else job.problem, err=True)
    elif job.state != "finished":
        again = as_typed(Advice("score-pool", model=job.model, project=project.name))
        say(f"`{again}` scores the remaining pairs.")
