"""Tell TREC runs and qrels from other files by their first lines, and hand them to `trec`."""

import io
import re
from collections.abc import Callable, Collection
from itertools import islice
from typing import IO

import pyarrow as pa

from annotation.errors import InputError
from annotation.formats.roles import KNOWN_NAMES, plain
from annotation.formats.text import File

_NUMBER = re.compile(r"[-+]?[\d.]+([eE][-+]?\d+)?")
_ESCAPE = re.compile(rb"_x[0-9A-F]{4}_")


def first_lines(file: File) -> list[str]:
    """The first lines that are neither blank nor comments, roughly decoded: enough to tell formats apart."""
    text = file.head().decode("utf-8-sig", "ignore").replace("\0", "")
    lines = (line.strip() for line in text.splitlines()[:5000])
    return list(islice((line for line in lines if line and not line.startswith("#")), 30))


def is_trec(file: File, known: Collection[str] = KNOWN_NAMES) -> bool:
    """For a file of runs or labels: whatever shows no sign of being something else."""
    lines = first_lines(file)
    if not lines:
        return True
    if lines[0].split()[1:2] in (["Q0"], ["0"]) and len(lines[0].split()) > 3:
        return True
    if len(lines[0]) > 10_000 or re.match(r'[\[{<"]|PK\x03|PAR1|\x11\x1a|\S+\s+qid:', lines[0]):
        return False
    cells = lines[0].split("\t")
    ends_in_words = len(cells) > 2 and not any(map(_NUMBER.fullmatch, cells[2:]))
    return not ends_in_words and not any(_is_row_of_table(line, known) for line in lines)


def _is_row_of_table(line: str, known: Collection[str]) -> bool:
    is_header = sum(plain(cell) in known for cell in re.split("[\t,;|]", line)) > 1
    has_spaced_id = line.count("\t") > 1 and any(
        " " in cell.strip() or '"' in cell for cell in line.split("\t")[:2]
    )
    return is_header or has_spaced_id or ("\t" not in line and max(line.count(","), line.count(";")) > 1)


def read_trec(file: File, read: Callable[[IO[bytes], str], pa.Table]) -> pa.Table:
    """`read` is `trec.read_run` or `trec.read_qrels`. Ids that an export escaped come back as they were."""
    head = file.head()
    try:
        with file.open() if head.isascii() and b"\0" not in head else _as_utf8(file) as stream:
            table = read(stream, file.name)
        table.validate(full=True)
    except (pa.ArrowInvalid, UnicodeError) as error:
        raise InputError("an id is neither ASCII nor UTF-8. Save the file as UTF-8.", file.name) from error
    for place in (0, 1):
        if _has_escapes(table[place]):
            from annotation.formats.escapes import decode_ids

            ids = decode_ids(table[place].cast(pa.large_string()))
            table = table.set_column(place, table.column_names[place], ids)
    return table


def _as_utf8(file: File) -> IO[bytes]:
    return io.BytesIO(file.read_text().encode())


def _has_escapes(ids: pa.ChunkedArray) -> bool:
    texts = (getattr(chunk, "dictionary", chunk) for chunk in ids.chunks)
    return any(_ESCAPE.search(chunk.buffers()[2] or b"") for chunk in texts)
