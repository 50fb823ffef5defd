"""An import from its sources to the database."""

import pyarrow as pa

from annotation.errors import InputError
from annotation.formats.bundle import Bundle
from annotation.formats.reading import read_bundle
from annotation.formats.request import Progress, Request
from annotation.formats.tables.collector import Stored
from annotation.workflow import importing, labels, runs, texts
from annotation.workflow.importing import Change, Imported
from annotation.workflow.scope import Scope, Tx


def bring(
    scope: Scope, request: Request, depth: int | None, replace: bool, dry_run: bool, progress: Progress
) -> Imported:
    if not request.inputs and depth is None:
        raise InputError("There is nothing to import. Give queries, passages, runs, pairs or labels.")
    change = Change(read(scope, request, progress), depth, replace)
    if dry_run:
        return importing.preview(scope, change)
    return importing.store(scope, change, lambda step: progress(step, 1.0))


def read(scope: Scope, request: Request, progress: Progress) -> Bundle:
    with scope.read() as tx:
        stored = Stored(lambda: texts.queries(tx), lambda: texts.passages(tx), lambda: _named_doc_ids(tx))
        return read_bundle(request, tx.settings.scale, stored, progress)


def _named_doc_ids(tx: Tx) -> list[pa.ChunkedArray]:
    return [labels.pairs(tx)["doc_id"], *(runs.ranking(tx, run)["doc_id"] for run in runs.listed(tx))]
