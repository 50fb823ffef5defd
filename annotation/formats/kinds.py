"""A first guess at what an uploaded file is, for the user to confirm."""

import re
from contextlib import suppress

from annotation.errors import InputError
from annotation.formats.roles import RETRIEVED, Kind, Role, plain
from annotation.formats.sheet import as_number
from annotation.formats.tables.table import Table, Tables
from annotation.formats.text import File

_HINTS = {
    Kind.GOLD: "gold",
    Kind.MODEL_LABELS: "model|llm|gpt",
    Kind.LABELS: "qrel|label|judg|rating",
    Kind.PASSAGES: "passage|corpus|doc|collection|product",
    Kind.QUERIES: "quer|topic|question",
}


def guess_kind(file: File) -> Kind:
    """By what the file can be read as, and among those by its name."""
    hinted = [kind for kind, hint in _HINTS.items() if re.search(hint, file.stem, re.IGNORECASE)]
    named = next((kind for kind in hinted if kind.is_labels), None)
    if (run := _start(file, Kind.RUN)) and run.has(*RETRIEVED):
        return Kind.RUN
    if (labels := _start(file, Kind.LABELS)) and (named or _has_grades(labels)):
        return named or Kind.LABELS
    if run and run.has(Role.SCORE, Role.RANK) and not run.has(Role.PASSAGE):
        return Kind.RUN
    pairs = _start(file, Kind.PAIRS)
    if pairs and {*map(plain, pairs.reading.columns(Role.DOC_ID, Role.PASSAGE))} - {"id", "description"}:
        return Kind.PAIRS
    readable = {kind: table for kind in (Kind.QUERIES, Kind.PASSAGES) if (table := _start(file, kind))}
    if len(readable) < 2:
        return next(iter([*readable, *hinted]), Kind.PAIRS)
    texts = readable[Kind.PASSAGES].text(Role.PASSAGE)
    is_long = texts.nbytes > 150 * len(texts)
    return next((kind for kind in hinted if kind in readable), Kind.PASSAGES if is_long else Kind.QUERIES)


def _start(file: File, kind: Kind) -> Table | None:
    """The first rows, if the file can be read as this kind with no question."""
    reader = Tables((), lambda _: False)
    with suppress(InputError):
        for part in reader.parts(file, kind):
            if part.kind is kind and not (table := reader.start_of(part)).reading.question:
                return table
    return None


def _has_grades(table: Table) -> bool:
    """Whole numbers from a short scale, or words; not scores, and not ranks."""
    if not table.has(Role.LABEL):
        return True
    values = table.text(Role.LABEL).unique().to_pylist()
    return len(values) <= 9 and not any(as_number(value) % 1 > 0 for value in values)
