"""An import from its sources to the database."""

from collections.abc import Callable
from typing import TypeVar

import pyarrow as pa

from annotation.errors import InputError
from annotation.formats.bundle import Bundle
from annotation.formats.reading import read_bundle
from annotation.formats.request import Progress, Request
from annotation.formats.tables.collector import Stored
from annotation.workflow import importing, labels, runs, texts
from annotation.workflow.importing import Change, Imported
from annotation.workflow.scope import Scope, Tx

T = TypeVar("T")


def bring(
    scope: Scope, request: Request, depth: int | None, replace: bool, dry_run: bool, progress: Progress
) -> Imported:
    if not request.inputs and depth is None:
        raise InputError("There is nothing to import. Give queries, passages, runs, pairs or labels.")
    change = Change(_read(scope, request, progress), depth, replace)
    if dry_run:
        return importing.preview(scope, change)
    return importing.store(scope, change, lambda step: progress(step, 1.0))


def _read(scope: Scope, request: Request, progress: Progress) -> Bundle:
    def look(at: Callable[[Tx], T]) -> T:  # No transaction stays open while a large file is read.
        with scope.read() as tx:
            return at(tx)

    stored = Stored(lambda: look(texts.queries), lambda: look(texts.passages), lambda: look(_named_doc_ids))
    return read_bundle(request, look(lambda tx: tx.settings.scale), stored, progress)


def _named_doc_ids(tx: Tx) -> list[pa.ChunkedArray]:
    return [labels.pairs(tx)["doc_id"], *(runs.ranking(tx, run)["doc_id"] for run in runs.listed(tx))]
