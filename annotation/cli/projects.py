"""Commands that make projects, set them up and show their progress."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from annotation.cli.options import AsJson, ProjectName, open_project, open_workspace
from annotation.cli.output import print_json, print_table, say

commands = typer.Typer()

ScaleSpec = Annotated[str | None, typer.Option(help='binary, graded (the default), likert, or "0=No,1=Yes".')]
RelevantFrom = Annotated[
    int | None, typer.Option(metavar="G", help="The first grade that counts as relevant.")
]
Judges = Annotated[int | None, typer.Option(metavar="N", help="How many people judge each pair. Default: 1.")]
Overlap = Annotated[
    float | None, typer.Option(help="The share of pairs, 0 to 1, that get more than one judge.")
]
Tiebreak = Annotated[bool | None, typer.Option(help="Ask one more judge where the first ones disagree.")]
SameJudges = Annotated[bool | None, typer.Option(help="Keep each query with the judges who began it.")]
OrderName = Annotated[str | None, typer.Option(help="pool (the default), first-hit or estimate.")]
AskEvidence = Annotated[
    bool | None, typer.Option(help="On a relevant grade, ask judges to mark the words that answer the query.")
]
Guidelines = Annotated[Path | None, typer.Option(metavar="FILE", help="A text file to show to judges.")]


@commands.command()
def create(
    context: typer.Context,
    name: str,
    scale: ScaleSpec = None,
    relevant_from: RelevantFrom = None,
    judges_per_pair: Judges = None,
    overlap: Overlap = None,
    tiebreak: Tiebreak = None,
    same_judges: SameJudges = None,
    order: OrderName = None,
    guidelines: Guidelines = None,
    ask_evidence: AskEvidence = None,
) -> None:
    """Make a project."""
    from annotation import draft_settings

    choices = _choices(context)
    draft_settings(**choices)  # A mistake should not leave an empty database behind.
    settings = open_workspace(context, create=True).create_project(**choices).settings
    grades = ", ".join(f"{number} {grade.name}" for number, grade in enumerate(settings.scale.grades))
    say(f'Created "{settings.name}". Grades: {grades}; relevant from {settings.scale.relevant_from}.')
    say("Next: annotation import --queries FILE --passages FILE --run FILE")


@commands.command()
def configure(
    context: typer.Context,
    project: ProjectName = None,
    name: Annotated[str | None, typer.Option(help="A new name.")] = None,
    scale: ScaleSpec = None,
    relevant_from: RelevantFrom = None,
    judges_per_pair: Judges = None,
    overlap: Overlap = None,
    tiebreak: Tiebreak = None,
    same_judges: SameJudges = None,
    order: OrderName = None,
    cutoff: Annotated[
        int | None, typer.Option(help="The k of MRR@k under first-hit, and of nDCG@k under estimate.")
    ] = None,
    margin: Annotated[
        float | None, typer.Option(help="The smallest difference between runs that matters. Default: 0.02.")
    ] = None,
    stop_at_verdict: Annotated[
        bool | None,
        typer.Option(help="Under first-hit and estimate, stop asking for labels once there is a verdict."),
    ] = None,
    guidelines: Guidelines = None,
    highlight: Annotated[bool | None, typer.Option(help="Mark the query's words in the passage.")] = None,
    ask_evidence: AskEvidence = None,
    markdown: Annotated[
        bool | None, typer.Option(help="Show passages as Markdown, and not as typed.")
    ] = None,
    image_fields: Annotated[
        list[str] | None,
        typer.Option(
            "--image-field",
            metavar="FIELD",
            help="The field with the image's address, which judges' browsers load. \"\" for none.",
        ),
    ] = None,
    link_fields: Annotated[
        list[str] | None,
        typer.Option(
            "--link-field",
            metavar="FIELD",
            help='The field with an address that judges can open. "" for none.',
        ),
    ] = None,
    show_history: Annotated[
        bool | None, typer.Option(help="Show a conversation's earlier turns with the query.")
    ] = None,
    show_reference: Annotated[
        bool | None, typer.Option(help="Show the reference answer with the query.")
    ] = None,
    carry: Annotated[bool | None, typer.Option(help="Carry labels to the passages of other corpora.")] = None,
    consensus: Annotated[
        str | None, typer.Option(help="Which of a pair's labels the qrels take: median, highest or lowest.")
    ] = None,
    gold_rate: Annotated[
        float | None, typer.Option(help="The share of gold pairs in each judge's queue.")
    ] = None,
    practice: Annotated[
        int | None, typer.Option(help="How many gold pairs each judge practises on first.")
    ] = None,
    reserve_minutes: Annotated[
        float | None, typer.Option(help="How long an idle judge keeps their pairs.")
    ] = None,
    archived: Annotated[
        bool | None, typer.Option(help="Give judges no more pairs, and keep the qrels as they are.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show a project's settings, or change them. Labels are always kept."""
    opened, choices = open_project(context, project), _choices(context)
    settings = opened.configure(**choices) if choices else opened.settings
    notices = opened.host_notices() if image_fields or link_fields else []
    if as_json:
        return print_json(asdict(settings) | ({"notes": notices} if notices else {}))
    words = {
        "scale": ", ".join(f"{number}={grade.name}" for number, grade in enumerate(settings.scale.grades)),
        "relevant_from": settings.scale.relevant_from,
        "guidelines": f"{len(settings.guidelines):,} characters",
        "image_fields": ", ".join(settings.image_fields) or "none",
        "link_fields": ", ".join(settings.link_fields) or "none",
    }
    for setting, value in (asdict(settings) | words).items():
        say(f"{setting:<17}{value}")
    for notice in notices:
        say(notice)
    return None


@commands.command()
def projects(context: typer.Context, as_json: AsJson = False) -> None:
    """List the projects."""
    workspace = open_workspace(context)
    active = workspace.projects()
    archived = [name for name in workspace.projects(archived=True) if name not in active]
    if as_json:
        print_json({"projects": active, "archived": archived})
    else:
        say("\n".join([*active, *(f"{name} (archived)" for name in archived)]))


@commands.command()
def status(context: typer.Context, project: ProjectName = None, as_json: AsJson = False) -> None:
    """Show a project's progress, and what to do next."""
    opened = open_project(context, project)
    counts = asdict(opened.status())
    if as_json:
        return print_json({"project": opened.name, **counts})
    for rare in ("carried", "pairs_without_judge"):
        if not counts[rare]:
            del counts[rare]
    del counts["stopped"]  # The next steps say so.
    print_table([opened.name, ""], [(name.replace("_", " "), f"{count:,}") for name, count in counts.items()])
    say()
    for step in opened.next_steps():
        say(f"- {step.sentence} (annotation {step.command})")
    return None


def _choices(context: typer.Context) -> dict[str, Any]:
    """The settings that were given. The options carry the settings' own names."""
    given = {name: value for name, value in context.params.items() if value not in (None, ())}
    if "guidelines" in given:
        from annotation import File

        given["guidelines"] = File.of(given["guidelines"]).read_text().strip()
    return {name: value for name, value in given.items() if name not in ("project", "as_json")}
