"""Turn the sources of one import into a bundle."""

from collections import Counter
from dataclasses import replace

from annotation.formats.bundle import Bundle
from annotation.formats.columns.builder import BundleBuilder
from annotation.formats.columns.catalog import StoredTexts
from annotation.formats.columns.grading import Grading
from annotation.formats.columns.sheet_reader import SheetReader, headers_in
from annotation.formats.file_mappings import FileMappings, advice_for
from annotation.formats.request import ImportRequest, Progress
from annotation.formats.roles import Kind
from annotation.formats.sources import Source, as_file
from annotation.formats.text import File
from annotation.scale import Scale


def read_bundle(
    request: ImportRequest,
    scale: Scale,
    stored: StoredTexts | None = None,
    progress: Progress = lambda *_: None,
) -> Bundle:
    mappings = FileMappings(request.columns, request.label_map, request.sheet, request.header_row)
    gradings = [
        Grading.of(scale, each.label_map or mappings.label_map_of(each.source)) for each in request.inputs
    ]
    columns = [mappings.columns_of(given.source, given.name) for given in request.inputs]
    sources = [_watched(mappings.laid_out(given.source, given.kind), progress) for given in request.inputs]
    mappings.require_all_met()
    reader = SheetReader(
        mappings.stated, lambda cell: any(each.knows(cell) for each in gradings), len(sources) > 1
    )
    builder = BundleBuilder(stored or StoredTexts())
    shared = ["columns", "sheet", "header_row"] * (len(sources) > 1)
    times_given = Counter(source.name for source in sources if isinstance(source, File))
    parts = []
    for given, source, own, grading in zip(request.inputs, sources, columns, gradings, strict=True):
        is_repeated = isinstance(source, File) and times_given[source.name] > 1
        with advice_for(given.source, [], *shared, name=given.kind if is_repeated else None):
            found = reader.parts(source, given.kind, [*given.header, *headers_in(own)])
        for number, part in enumerate(found):
            parts.append((part, given, [*own, *given.roles.get(number, ())], grading))
            if part.other_sheets and not is_repeated:
                builder.catalog.notes.append(part.other_sheets)
    shared += ["label_map"] * (sum(given.kind.is_labels for given in request.inputs) > 1)
    # Texts come first, so that tables without ids find theirs; a corpus that is to be thinned comes last.
    order = {Kind.QUERIES: 0, Kind.PASSAGES: 3 if request.only_named else 1}
    for part, given, own, grading in sorted(parts, key=lambda item: order.get(item[0].kind, 2)):
        with advice_for(given.source, builder.catalog.notes, *shared):
            if part.kind is Kind.PASSAGES and request.only_named:
                table, total = reader.only(part, builder.named_doc_ids(), own)
                builder.catalog.note(table, f"kept {len(table):,} of {total:,} passages.")
            else:
                table = reader.whole(part, own, given.all_relevant)
            builder.add(table, given.name, grading, given.unnamed_judges)
    reader.require_all_used(mappings.of_files)
    for source in sources:
        builder.catalog.note_encoding(source)
    return builder.bundle()


def _watched(source: Source, progress: Progress) -> Source:
    if file := as_file(source):
        step = f"Reading {file.name}"
        return replace(file, on_read=lambda share: progress(step, share))
    return source
