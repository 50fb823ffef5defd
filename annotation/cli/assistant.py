"""`assist`, `prompt` and `models`."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from annotation import Limits
from annotation.advice import Advice
from annotation.cli.advice import as_typed
from annotation.cli.job_progress import job_progress
from annotation.cli.options import AsJson, ProjectName, open_project
from annotation.cli.output import print_json, print_table, say
from annotation.errors import InputError
from annotation.wording import counted

if TYPE_CHECKING:
    from annotation import Job, Plan, Project

commands = typer.Typer()

_FAILURES_SHOWN = 5


@commands.command()
def assist(
    context: typer.Context,
    model: Annotated[
        str | None, typer.Option(metavar="NAME", help="The model's name at the endpoint.")
    ] = None,
    endpoint: Annotated[
        str | None,
        typer.Option(metavar="URL", help="An OpenAI-compatible address. Default: $ANNOTATION_ENDPOINT."),
    ] = None,
    limit: Annotated[int | None, typer.Option(metavar="N", help="Send at most this many pairs.")] = None,
    judged_only: Annotated[
        bool,
        typer.Option("--judged-only", help="Send only pairs that people have labelled, to test a model."),
    ] = False,
    resume: Annotated[
        bool,
        typer.Option("--resume", help="Send the last job's unsent and failed pairs, with the same limits."),
    ] = False,
    concurrency: Annotated[
        int | None, typer.Option(metavar="N", help=f"Requests at once. Default: {Limits.concurrency}.")
    ] = None,
    timeout: Annotated[
        int | None,
        typer.Option(metavar="SECONDS", help=f"Time limit for one request. Default: {Limits.timeout}."),
    ] = None,
    max_tokens: Annotated[
        int | None,
        typer.Option(metavar="N", help=f"Token limit for one reply. Default: {Limits.max_tokens}."),
    ] = None,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Send the pairs without asking first.")] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would be sent, and send nothing.")
    ] = False,
    stop: Annotated[
        bool, typer.Option("--stop", help="Stop the running job, wherever it was started.")
    ] = False,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """Have a language model label the pool."""
    opened = open_project(context, project)
    if stop:
        opened.stop_assist()
        _print_job(opened, opened.assist_job(), as_json)
        return
    if resume:
        plan = opened.plan_resume()
        if model not in (None, plan.model) or endpoint or limit is not None or judged_only:
            raise InputError(
                "--resume keeps the last job's model, endpoint and pairs. Leave those options out."
            )
    elif model is None:
        raise InputError("Name the model, as the endpoint calls it, with --model NAME.")
    else:
        plan = opened.plan_assist(model, endpoint, limit=limit, judged_only=judged_only)
    given = {"concurrency": concurrency, "timeout": timeout, "max_tokens": max_tokens}
    limits = replace(plan.limits, **{name: value for name, value in given.items() if value is not None})
    say("\n".join(plan.sentences()), err=as_json)
    if dry_run or not plan.pairs:
        if as_json:
            print_json({"state": "planned", "pairs": plan.pairs, "tokens_in": plan.tokens})
        return
    if not yes:
        _confirm(plan)
    with _progress(plan) as show:
        job = opened.assist(plan, limits, show)
    _print_job(opened, job, as_json)
    if job.state != "finished" or not job.labelled:
        raise typer.Exit(1)


@commands.command()
def prompt(
    context: typer.Context,
    template: Annotated[bool, typer.Option("--template", help="Print the part that can be edited.")] = False,
    edited: Annotated[Path | None, typer.Option("--set", metavar="FILE", help="Use this template.")] = None,
    reset: Annotated[bool, typer.Option("--reset", help="Go back to the default template.")] = False,
    project: ProjectName = None,
) -> None:
    """Print or change the instructions that a model is given."""
    from annotation import File

    opened = open_project(context, project)
    if edited and reset:
        raise InputError("Give either --set or --reset.")
    if edited or reset:
        opened.set_prompt_template(File.of(edited).read_text() if edited else None)
    say(opened.prompt_template() if template else opened.prompt())


@commands.command()
def models(
    context: typer.Context,
    remove: Annotated[str | None, typer.Option(metavar="MODEL", help="Delete this model's labels.")] = None,
    as_json: AsJson = False,
    project: ProjectName = None,
) -> None:
    """List the models that have labels. The first is the default for reports, estimates and exports."""
    opened = open_project(context, project)
    if remove is not None:
        opened.remove_model(remove)
    listed = opened.models()
    if as_json:
        print_json({"models": [{"model": model.title, "labels": model.labels} for model in listed]})
    elif listed:
        print_table(["model", "labels"], [[model.title, f"{model.labels:,}"] for model in listed])
    else:
        say("This project has no model labels.")


def _confirm(plan: "Plan") -> None:
    try:
        confirmed = typer.confirm(f"Send {counted(plan.pairs, 'pair')}?", err=True)
    except typer.Abort:
        confirmed = False
    if not confirmed:
        raise InputError("Nothing was sent. Answer y, or add --yes in a script.")


@contextmanager
def _progress(plan: "Plan") -> Iterator[Callable[["Job"], None]]:
    troubled = False

    def show(job: "Job") -> None:
        nonlocal troubled
        if job.trouble and not troubled:
            say(f"Trying again: {job.trouble}", err=True)
        troubled = bool(job.trouble)
        stopping = "Stopping after the open requests. " if job.state == "stopping" else ""
        update(job.labelled + job.failed, stopping + job.counts())

    with job_progress(plan.pairs) as update:
        yield show


def _print_job(project: "Project", job: "Job | None", as_json: bool) -> None:
    if job is None:
        raise InputError("No model has been asked to label this project yet.")
    failures = project.assist_failures(job.failed).to_dict("records") if job.failed else []
    if as_json:
        print_json(asdict(job) | {"failures": failures})
        return
    say(f"{job.state.capitalize()}: {job.counts()}.")
    for row in failures[:_FAILURES_SHOWN]:
        say(f"  {row['query_id']} {row['doc_id']}  {row['kind']}: {' '.join(row['detail'].split())[:200]}")
    if job.problem:
        say(f"Error: {job.problem}" if job.state == "failed" else job.problem, err=True)
    elif job.trouble and job.state != "finished":
        say(f"It was trying again: {job.trouble}")
    if left := job.pairs - job.labelled:
        resume = as_typed(Advice("assist", resume=True, project=project.name))
        say(f"`{resume}` sends only the {counted(left, 'pair')} that this job did not label.")
    if job.labelled:
        report = as_typed(Advice("agreement", model=job.title, project=project.name))
        say(f"`{report}` compares this model with your judges.")
