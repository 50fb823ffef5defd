"""A BEIR data set, as a folder or zipped: `corpus.jsonl`, `queries.jsonl` and `qrels/*.tsv`."""

import re
import zipfile
from pathlib import Path

from annotation.errors import InputError
from annotation.formats.roles import Kind
from annotation.formats.text import File

_MEMBER = re.compile(r"(?:[^/]+/)?(?:(queries|corpus)\.jsonl|qrels/[^/.][^/]*\.tsv)(?:\.gz)?")
_KINDS = {"queries": Kind.QUERIES, "corpus": Kind.PASSAGES}


def in_folder(folder: Path, kind: Kind) -> list[tuple[Kind, File]]:
    paths = [*folder.glob("*.jsonl*"), *folder.glob("qrels/*")]
    chosen = _choose([path.relative_to(folder).as_posix() for path in paths], kind, str(folder))
    return [(its_kind, File.of(folder / name)) for its_kind, name in chosen]


def in_zip(archive: zipfile.ZipFile, kind: Kind, source: str) -> list[tuple[Kind, File]]:
    chosen = _choose(archive.namelist(), kind, source)
    return [(its_kind, File(f"{source}/{name}", archive.read(name))) for its_kind, name in chosen]


def _choose(names: list[str], kind: Kind, source: str) -> list[tuple[Kind, str]]:
    """Asked for queries or passages, just those; otherwise everything."""
    labels = kind if kind.is_labels else Kind.LABELS
    members = [
        (_KINDS.get(found[1], labels), name) for name in sorted(names) if (found := _MEMBER.fullmatch(name))
    ]
    members = [member for member in members if kind not in _KINDS.values() or member[0] is kind]
    if not members:
        raise InputError(
            "this is neither a file nor a BEIR data set (corpus.jsonl, queries.jsonl and qrels/*.tsv).",
            source,
        )
    return members
