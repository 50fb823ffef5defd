"""The people in a project, as a lead sees them."""

from typing import NamedTuple

import polars as pl

from annotation import clock
from annotation.judging.stored import history, judges
from annotation.projects.stored import access
from annotation.qrels.labels import ProjectLabels
from annotation.store.tables import JudgeRow
from annotation.store.transactions import Transaction

_PERSON = pl.Schema(
    {"judge_pk": pl.Int64, "judge": pl.String, "role": pl.String, "state": pl.String, "left_out": pl.Boolean}
)


class Member(NamedTuple):
    name: str
    role: str
    labels: int


def member(tx: Transaction, name: str) -> Member | None:
    judge = judges.find(tx, name)
    return Member(judge.name, _role(judge), history.labels_by(tx, judge.pk)) if judge else None


def members(labels: ProjectLabels) -> pl.DataFrame:
    """judge, role, state, left_out, labels, seconds (the median per label, where timed), last_label_at."""
    credentials = access.credentials(labels.tx)
    rows = [
        (
            each.pk,
            each.name,
            _role(each),
            _state(each, credentials),
            each.left_out,
        )
        for each in judges.everyone(labels.tx)
    ]
    team = pl.DataFrame(rows, _PERSON, orient="row").join(
        labels.pace, "judge_pk", how="left", maintain_order="left"
    )
    return team.drop("judge_pk").with_columns(pl.col("labels").fill_null(0))


def size(tx: Transaction) -> int:
    """How many may take pairs."""
    return sum(map(judges.may_take_pairs, judges.everyone(tx)))


def _role(judge: JudgeRow) -> str:
    return "lead" if judges.is_owner(judge) else judge.role


def _state(judge: JudgeRow, credentials: set[tuple[int | None, str]]) -> str:
    states = {
        "removed": judge.removed,
        "judging now": judge.lease_until > clock.now(),
        "runs the server": judges.is_owner(judge) and not judge.invited,
        "signed in": (judge.pk, "sign-in") in credentials,
        "invited": (judge.pk, "link") in credentials,
        "signed out": judge.invited,
        "not invited": True,
    }
    return next(state for state, holds in states.items() if holds)
