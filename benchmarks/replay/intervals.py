"""Error of the estimates as labels grow, how often their intervals hold, and what hints are worth.

python -m benchmarks.replay.intervals [CASE...] --keep FOLDER [--trials 20] [--data ../shared/data]

A case is COLLECTION, or COLLECTION:VARIANT. The cross-encoder's need the extra `cross-encoder`.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.replay import known, studies
from benchmarks.replay.known import Collection
from benchmarks.replay.trial import replay

EARLY, LATE = (50, 100, 200), (0.25, 0.4)
"""The looks: after so many labels, and at these shares of the pool."""
_WITH_TEXT = ("dl19", "chunking", "acord", "chorus")
_HINTS = ("no-text", "cross-encoder", "shuffled")
CASES = [
    *studies.COLLECTIONS,
    *(f"{name}:{order}" for order in ("first-hit", "pool") for name in ("dl19", "robust03", "chunking")),
    *(f"{name}:{hint}" for name in _WITH_TEXT for hint in _HINTS),
    "dl19:gpt4o",
]


def _with_hints(variant: str, data: Path, scores: Path) -> Callable[[Collection], Collection]:
    return {
        "no-text": partial(replace, queries={}, passages={}),
        "cross-encoder": partial(known.with_cross_encoder, file=scores),
        "shuffled": partial(known.with_cross_encoder, file=scores, shuffled=True),
        "gpt4o": partial(known.with_model, file=data / "dl19/model-labels/umbrela-gpt4o.txt"),
    }.get(variant, lambda collection: collection)


def looks(source: Collection, order: str, late: bool, seed: int) -> list[dict[str, object]]:
    """Two to five runs. A row for each score and difference at each look."""
    study, rows = source.some_runs(seed), []
    means = studies.truth(study, order).mean()
    with replay(study, order, seed, stop_at_verdict=False) as going:
        for labels in sorted({*EARLY, *(round(share * len(going.pool)) for share in LATE if late)}):
            if not going.judge_until(labels):
                break
            found = going.project.estimate()
            scores, gaps = found.scores, found.differences
            true_gaps = means[gaps["run"]].to_numpy() - means[gaps["other"]].to_numpy()
            look = {"labels": labels, "late": labels >= round(LATE[0] * len(going.pool))}
            for kind, table, true in (
                ("score", scores, means[scores["run"]].to_numpy()),
                ("gap", gaps, true_gaps),
            ):
                errors = table[["estimate", "low", "high"]].sub(true, axis=0)
                rows += errors.assign(kind=kind, **look).to_dict("records")
    return rows


def summary(rows: pd.DataFrame) -> list[str]:
    """The needed width is that of a normal interval for errors of the size that was seen, beside the widths shown."""
    rows = rows.assign(
        held=((rows["low"] <= 1e-9) & (rows["high"] >= -1e-9)).astype(float).where(rows["low"].notna())
    )
    gaps, scores = (rows[rows["kind"] == kind] for kind in ("gap", "score"))
    early, late = gaps[gaps["labels"].isin(EARLY)], gaps[gaps["late"]]
    # Each look counts alike, whatever its size.
    error = np.exp(np.log(early.groupby("labels")["estimate"].agg(_root_mean_square)).mean())
    width = _root_mean_square((late["high"] - late["low"]) / 2) / (1.96 * _root_mean_square(late["estimate"]))
    shares = (gaps[~gaps["late"]], late, scores)
    return [
        f"{error:.3f}",
        *("" if np.isnan(held := each["held"].mean()) else f"{held:.0%}" for each in shares),
        "" if np.isnan(width) else f"{width:.2f}",
        f"{scores.loc[scores['low'].notna(), 'estimate'].mean():+.3f}",
    ]


def _root_mean_square(values: pd.Series) -> float:
    return float((values**2).mean() ** 0.5)


def main() -> None:
    options = studies.options(__doc__, CASES, trials=20)
    print(
        "| Case | Error | Differences held, early | from a quarter | Scores held | Width ÷ needed | Bias of scores |\n"
        "|---" + "|---:" * 6 + "|"
    )
    for case in options.cases:
        name, _, variant = case.partition(":")
        with_hints = _with_hints(variant, options.data, options.keep / f"{name}.npy")
        source = with_hints(studies.collection(options.data, name))
        order = variant if variant in ("first-hit", "pool") else "estimate"
        trial = partial(looks, source, order, variant not in (*_HINTS, "gpt4o"))
        rows = studies.kept_trials(options.keep / f"intervals-{name}-{variant}.csv", options.trials, trial)
        print(f"| {case} | {' | '.join(summary(rows))} |", flush=True)


if __name__ == "__main__":
    main()
