"""Runs, qrels and labels for scoring and agreement, where there is no project and so no scale.

A TREC file is read without loading the other readers, which would take longer than scoring it.
"""

from collections.abc import Iterable

import pyarrow as pa

from annotation.formats import trec
from annotation.formats.roles import Columns
from annotation.formats.sources import Source, as_file, run_files
from annotation.formats.trec_files import is_trec, read_trec

__all__ = ["Source", "load_labels", "load_qrels", "load_run", "run_files"]


def load_run(source: Source) -> tuple[str, pa.Table]:
    """The run's name, and its query_id, doc_id and score."""
    file = as_file(source)
    if file and is_trec(file):
        return file.stem, read_trec(file, trec.read_run)
    from annotation.formats import unscaled

    return file.stem if file else "run", unscaled.run(file or source)


def load_qrels(source: Source) -> pa.Table:
    """query_id, doc_id and relevance, which is a whole number and may be negative."""
    file = as_file(source)
    if file and is_trec(file):
        return read_trec(file, trec.read_qrels).drop_columns("line")
    from annotation.formats import unscaled

    return unscaled.qrels(file or source)


def load_labels(
    sources: Iterable[Source], columns: Columns | None = None
) -> tuple[pa.Table, tuple[str, ...]]:
    """query_id, doc_id, judge, source, line and label, and notes on how the columns were read.

    The labels are numbers if all of them can be, and otherwise text. Blanks and "can't judge" are left out.
    """
    from annotation.formats import unscaled

    return unscaled.labels(list(sources), columns)
