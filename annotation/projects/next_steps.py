"""What a lead should do next, most pressing first."""

from collections.abc import Iterator
from dataclasses import dataclass

from annotation.judging import orders
from annotation.metrics.study import Coverage
from annotation.projects.progress import Status
from annotation.settings import Settings
from annotation.wording import counted


@dataclass(frozen=True)
class Step:
    sentence: str
    page: str
    command: str
    """The same step on the command line."""


def next_steps(
    status: Status, settings: Settings, team_size: int, awaited: int, settled: bool
) -> Iterator[Step]:
    """`awaited` is how many judges have work waiting, and have not judged for a day."""
    if settings.archived:
        yield Step("This project is archived, and hands out no pairs.", "settings", "configure --no-archived")
    if not status.pairs and status.queries and status.passages:
        yield Step(
            "Choose the pairs: import a run or a table of pairs, or make a BM25 run.", "data", "import"
        )
    elif not status.pairs:
        yield Step("Import queries and passages, with runs to pool or a table of pairs.", "data", "import")
    if status.stopped:
        yield Step("The verdict is in, so judging has stopped. See the scores.", "evaluate", "estimate")
    elif settled and status.labels_needed and not settings.stop_at_verdict:
        yield Step("The verdict is in, so judging can stop.", "settings", "configure --stop-at-verdict")
    if status.labels_needed and not settings.archived:
        need = "needed" if orders.coverage(settings) is Coverage.WHOLE_POOL else "asked for so far"
        yield Step(f"Judge: {counted(status.labels_needed, 'more label')} {need}.", "judge", "serve")
        people = settings.judges_per_pair + settings.tiebreak
        if settings.judges_per_pair > 1 and team_size < people:
            yield Step(f"Invite judges: it takes {people} different people.", "team", "invite NAME")
        if status.pairs_without_judge:
            short = counted(status.pairs_without_judge, "pair")
            yield Step(f"Assign another judge: those assigned are too few for {short}.", "team", "assign")
        if awaited:
            away = counted(awaited, "judge")
            yield Step(f"Hand on the work that waits for {away}, away for over a day.", "team", "assign")
    if status.waiting_for_text:
        held = counted(status.waiting_for_text, "pair")
        yield Step(f"Import the missing text of {held}, held out of the queue until then.", "data", "import")
    if status.judged_twice:
        yield Step("See how far the judges agree, and on what they do not.", "agreement", "agreement")
    if status.to_review:
        yield Step(
            f"Decide {counted(status.to_review, 'pair')} that the judges left open.", "review", "review"
        )
    if status.judged_pairs and status.runs and not status.stopped:
        yield Step("Score the runs on the labels so far.", "evaluate", "eval")
    if status.judged_pairs and not (status.labels_needed or status.stopped):
        yield Step("Export the qrels.", "export", "export")


def about_aside(waiting: int) -> Iterator[Step]:
    if waiting:
        yield Step(f"Accept or discard {counted(waiting, 'answer')}, under Kept aside.", "review", "aside")
