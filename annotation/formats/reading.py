"""Turn the sources of one import into a bundle."""

from dataclasses import replace

import numpy as np

from annotation.formats.bundle import Bundle
from annotation.formats.request import Input, Progress, Request
from annotation.formats.roles import Kind, stated_roles
from annotation.formats.sources import Source, as_file
from annotation.formats.tables.collector import Collector, Stored
from annotation.formats.tables.grading import Grading
from annotation.formats.tables.table import Table, Tables
from annotation.scale import Scale


def read_bundle(
    request: Request, scale: Scale, stored: Stored | None = None, progress: Progress = lambda *_: None
) -> Bundle:
    stored = stored or Stored()
    grading = Grading.of(scale, request.label_map)
    reader = Tables(stated_roles(request.columns), grading.knows)
    collector = Collector(grading, stored)
    parts = [
        (given, given.roles.get(number, ()), part)
        for given in request.inputs
        for number, part in enumerate(reader.parts(_watched(given.source, progress), given.kind))
    ]
    # Texts come first, so that tables without ids find theirs; a corpus that is to be thinned comes last.
    order = {Kind.QUERIES: 0, Kind.PASSAGES: 3 if request.only_named else 1}
    for given, own, part in sorted(parts, key=lambda item: order.get(item[2].kind, 2)):
        if part.kind is Kind.PASSAGES and request.only_named:
            table, total = reader.only(part, collector.named_doc_ids(), own)
            collector.note(table, f"kept {len(table):,} of {total:,} passages.")
        else:
            table = reader.whole(part, own)
        collector.add(table, given.name)
    reader.require_all_used()
    return collector.bundle()


def first_rows_of(given: Input, scale: Scale, count: int) -> list[Table]:
    """The start of each table in a source, with its columns as an import would take them."""
    reader = Tables((), Grading(scale).knows)
    parts = enumerate(reader.parts(given.source, given.kind))
    starts = (reader.start_of(part, given.roles.get(number, ())) for number, part in parts)
    return [table.take(np.arange(min(count, len(table)))) for table in starts]


def _watched(source: Source, progress: Progress) -> Source:
    if file := as_file(source):
        step = f"Reading {file.name}"
        return replace(file, on_read=lambda share: progress(step, share))
    return source
