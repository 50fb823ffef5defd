"""The verdicts on all of a pool's runs, and which runs they leave as the best."""

from collections.abc import Mapping, Sequence

from annotation.metrics.measures import Measure
from annotation.metrics.standings import verdicts_against
from annotation.metrics.study import Study
from annotation.metrics.verdict import REVERSED, Verdict

_MOST_RUNS = 40
"""Of more runs, only the leader is compared with the others."""

Verdicts = Mapping[tuple[str, str], Verdict]
"""By run and other."""


def of_all(study: Study, measure: Measure, leader: str) -> Verdicts:
    """A comparison's, with the one of each two that was imported first as the baseline."""
    runs = list(study.runs)
    found: dict[tuple[str, str], Verdict] = {}
    for baseline in runs[:-1] if len(runs) <= _MOST_RUNS else [leader]:
        for run, verdict in verdicts_against(study, study.contests(measure, baseline), baseline).items():
            found.setdefault((run, baseline), verdict)
            found.setdefault((baseline, run), REVERSED.get(verdict, verdict))
    return found


def leader_first(ranked: Sequence[str], verdicts: Verdicts) -> list[str]:
    """A run with no estimate may be known to beat the leader all the same."""
    return sorted(ranked, key=lambda run: verdicts.get((run, ranked[0])) != "better")


def undecided(ranked: Sequence[str], verdicts: Verdicts) -> list[str]:
    """The runs on which the leader's verdict is still to come."""
    return [run for run in ranked[1:] if verdicts.get((ranked[0], run), "undecided") == "undecided"]


def best(ranked: Sequence[str], verdicts: Verdicts) -> tuple[str, ...] | None:
    """The leader and the runs that it does not beat, once that is settled."""
    if len(ranked) < 2 or undecided(ranked, verdicts):
        return None
    return ranked[0], *(run for run in ranked[1:] if verdicts[ranked[0], run] != "better")
