"""Turn the sources of one import into a bundle."""

from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from annotation.formats.bundle import Bundle
from annotation.formats.readers.part import POSITIVE
from annotation.formats.request import Input, Progress, Request
from annotation.formats.roles import RELEVANT, Kind, Role, stated_roles
from annotation.formats.sheet import combine
from annotation.formats.sources import Source, as_file
from annotation.formats.tables.collector import Collector, Stored
from annotation.formats.tables.grading import Grading
from annotation.formats.tables.table import Table, Tables
from annotation.formats.text import File
from annotation.scale import Scale


def read_bundle(
    request: Request, scale: Scale, stored: Stored | None = None, progress: Progress = lambda *_: None
) -> Bundle:
    stored = stored or Stored()
    grading = Grading.of(scale, request.label_map)
    reader = Tables(stated_roles(request.columns), grading.knows)
    collector = Collector(stored)
    sources = [_watched(given.source, progress) for given in request.inputs]
    parts = [
        (given, given.roles.get(number, ()), part)
        for given, source in zip(request.inputs, sources, strict=True)
        for number, part in enumerate(reader.parts(source, given.kind, given.header))
    ]
    # Texts come first, so that tables without ids find theirs; a corpus that is to be thinned comes last.
    order = {Kind.QUERIES: 0, Kind.PASSAGES: 3 if request.only_named else 1}
    for given, own, part in sorted(parts, key=lambda item: order.get(item[2].kind, 2)):
        if part.kind is Kind.PASSAGES and request.only_named:
            table, total = reader.only(part, collector.named_doc_ids(), own)
            collector.note(table, f"kept {len(table):,} of {total:,} passages.")
        else:
            table = reader.whole(part, own)
        collector.add(table, given.name, Grading.of(scale, given.label_map) if given.label_map else grading)
    reader.require_all_used()
    for file in sources:
        if isinstance(file, File) and (encoding := file.unusual_encoding):
            collector.notes.append(
                f"{file.name}: read as {encoding}. If its letters look wrong, save it as UTF-8."
            )
    return collector.bundle()


@dataclass(frozen=True)
class Glimpse:
    tables: list[Table]
    """The first rows of each, with its columns as an import would take them."""
    labels: set[str]
    """Every value that stands for a label."""


def glimpse(given: Input, scale: Scale, rows: int) -> Glimpse:
    reader = Tables((), Grading(scale).knows)
    tables = []
    labels: set[str] = set()
    for number, part in enumerate(reader.parts(given.source, given.kind, given.header)):
        start = reader.start_of(part, given.roles.get(number, ()))
        tables.append(start.take(np.arange(min(rows, len(start)))))
        if headers := start.reading.columns(Role.LABEL, Role.RATER):
            whole = combine(chain([start.sheet], part.batches))
            labels.update(*(whole.text(header).unique().to_pylist() for header in headers))
        elif start.has(*RELEVANT):
            labels.add(POSITIVE)
    return Glimpse(tables, labels - {""})


def _watched(source: Source, progress: Progress) -> Source:
    if file := as_file(source):
        step = f"Reading {file.name}"
        return replace(file, on_read=lambda share: progress(step, share))
    return source
