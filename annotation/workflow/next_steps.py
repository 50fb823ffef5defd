"""What a lead should do next, most pressing first."""

from dataclasses import dataclass

from annotation.wording import counted
from annotation.workflow.progress import Status
from annotation.workflow.settings import Settings


@dataclass(frozen=True)
class Step:
    sentence: str
    page: str
    command: str
    """The same step on the command line."""


def next_steps(status: Status, settings: Settings, team_size: int) -> list[Step]:
    steps = {
        Step(
            "This project is archived, and hands out no pairs.", "settings", "configure --no-archived"
        ): settings.archived,
        Step(
            "Import queries and passages, with runs to pool or a table of pairs."
            if not (status.queries and status.passages)
            else "There are texts but no pairs. Import a run or a table of pairs, or make a BM25 run.",
            "data",
            "import",
        ): not status.pairs,
        Step(
            f"Judge: the pool needs {counted(status.labels_needed, 'more label')}.", "judge", "serve"
        ): status.labels_needed,
        Step(
            f"Invite judges: a pair needs up to {settings.judges_per_pair} different people.",
            "team",
            "invite NAME",
        ): status.labels_needed and team_size < settings.judges_per_pair,
        Step(
            f"Import the missing text of {counted(status.waiting_for_text, 'pair')}, held out of the queue until then.",
            "data",
            "import",
        ): status.waiting_for_text,
        Step(
            "See how far the judges agree, and on what they do not.", "agreement", "agreement"
        ): status.judged_twice,
        Step(
            f"Review {counted(status.to_review, 'pair')} on which the judges could not settle.",
            "review",
            "serve",
        ): status.to_review,
        Step("Score the runs on the labels so far.", "evaluate", "eval"): status.judged_pairs and status.runs,
        Step("Export the qrels.", "export", "export"): status.judged_pairs and not status.labels_needed,
    }
    return [step for step, due in steps.items() if due]
