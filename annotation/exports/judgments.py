"""Each judge's current labels, as a table."""

from collections.abc import Callable, Iterator

import polars as pl

from annotation.exports.output import Content
from annotation.exports.qrels import standards
from annotation.exports.request import Draft, ExportRequest, if_any
from annotation.frames import IDS, is_among
from annotation.qrels import snapshots
from annotation.qrels.evidence import quote_texts
from annotation.qrels.labels import ProjectLabels, has_label
from annotation.qrels.stored import labels as stored_labels
from annotation.qrels.stored import snapshots as stored_snapshots
from annotation.qrels.trace import trace
from annotation.wording import counted

_LEFT_OUT = "It leaves out corrected labels, skips, practice pairs, leads' decisions and models' labels."
_TIME = "%Y-%m-%dT%H:%M:%SZ"


def raw_judgments(
    write: Callable[[pl.DataFrame], Content], labels: ProjectLabels, request: ExportRequest, path: str
) -> Draft:
    if request.snapshot is not None:
        return _of_snapshot(write, labels, request.snapshot)
    given = labels.judgments.filter(has_label)
    notes = [
        f"The export has {counted(len(given), 'label')} by {counted(given['judge_pk'].n_unique(), 'judge')}.",
        *standards(labels.settings.scale, labels.qrels),
        _LEFT_OUT,
        *if_any(
            len(labels.judgments) - len(given),
            "judgment",
            "Left out, and not written as 0: {} of “can't judge”.",
        ),
        *if_any(
            len(given) - len(labels.independent),
            "label",
            "In this file, but not counted in this app's alpha: {} given as a tie-break or by a judge who is left out.",
        ),
    ]

    def content() -> Iterator[bytes]:
        yield from write(_table(labels, given))

    return Draft(content(), notes)


def _of_snapshot(write: Callable[[pl.DataFrame], Content], labels: ProjectLabels, name: str) -> Draft:
    """From the trace, which knows each label's status at that moment."""
    snapshot = snapshots.named(labels.tx, name)
    given = trace(labels, None, None, name).filter(
        pl.col("status").is_in(["counts", "overruled", "left out"]), kind="label"
    )
    notes = [
        f"The export has {counted(len(given), 'label')} by {counted(given['judge'].n_unique(), 'judge')}.",
        f'These are the labels at the time of the snapshot "{name}".',
        *standards(snapshot.settings.scale, stored_snapshots.qrels(labels.tx, name)),
        _LEFT_OUT,
        *if_any(
            len(given.filter(status="left out")),
            "label",
            "In this file, but not counted in this app's alpha: {} given by a judge who was left out.",
        ),
    ]
    columns: list[str | pl.Expr] = [*IDS, "judge", pl.col("label").cast(pl.Int64), "note"]
    table = given.select(*columns, labelled_at=pl.col("at").dt.strftime(_TIME), evidence="evidence")
    return Draft(write(table if table["evidence"].count() else table.drop("evidence")), notes)


def _table(labels: ProjectLabels, given: pl.DataFrame) -> pl.DataFrame:
    # The labels of an import all have one time, which is then spelled out once.
    times = given.select(pl.col("made_at").unique()).with_columns(
        labelled_at=pl.col("made_at").cast(pl.Datetime("ms")).dt.strftime(_TIME)
    )
    rows = given.select("pair_pk", "judge_pk", "judgment_pk", "made_at", pl.col("label").cast(pl.Int64)).join(
        times, "made_at"
    )
    rows = rows.join(stored_labels.notes(labels.tx), "judgment_pk", how="left")
    rows = labels.judges.join(rows, "judge_pk", maintain_order="left")
    columns: list[str | pl.Expr] = [*IDS, "judge", "label", "note", "labelled_at"]
    marked = stored_labels.judgment_evidence(labels.tx).filter(is_among(given, "judgment_pk"))
    if len(marked):
        rows = rows.join(marked, "judgment_pk", how="left", maintain_order="left")
        columns.append(quote_texts())
    return labels.contents.sorted_by_ids(rows).select(columns)
