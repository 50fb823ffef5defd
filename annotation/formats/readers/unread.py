"""Formats that are not read. Each is refused by its name, before another reader can misread it."""

import re
from typing import NoReturn

from annotation.errors import InputError
from annotation.formats.readers.candidate import Candidate
from annotation.formats.readers.workbook import is_zip, open_zip
from annotation.formats.text import File

_AS_TABLE = "Save the data as CSV, JSON Lines or Parquet."
_AS_TEXT = "Save its text as text or Markdown files, and give their folder as passages."
_AS_WORKBOOK = "Save it as xlsx or CSV."
_UNPACK = "Unpack it first, or pack it with gzip or zip."

Refusal = tuple[str, str]
"""What the file is, and what to do."""

_BY_FIRST_BYTES: dict[bytes, Refusal] = {
    rb"%PDF-\d": ("a PDF document", _AS_TEXT),
    rb"\{\\rtf": ("an RTF document", _AS_TEXT),
    rb"SQLite format 3\0": ("an SQLite database", _AS_TABLE),
    rb"\x80[\x02-\x05]": ("a Python pickle", _AS_TABLE),
    rb"\x93NUMPY": ("a numpy array", _AS_TABLE),
    rb"ARROW1\0|\xff\xff\xff\xff": ("an Arrow or Feather file", _AS_TABLE),
    rb"BZh\d1AY&SY": ("a bzip2 file", _UNPACK),
    rb"\xfd7zXZ": ("an xz file", _UNPACK),
    rb"\x28\xb5\x2f\xfd": ("a zstd file", _UNPACK),
    rb"7z\xbc\xaf|Rar!\x1a": ("a 7z or RAR archive", _UNPACK),
    rb".{257}ustar(\0|  \0)": ("a tar archive", _UNPACK),
}
_BY_ZIP_MEMBER: dict[str, Refusal] = {
    "word/document.xml": ("a Word document", _AS_TEXT),
    "ppt/presentation.xml": ("a PowerPoint presentation", _AS_TEXT),
    "META-INF/manifest.xml": ("an OpenDocument file", _AS_WORKBOOK),
    "Index/Document.iwa": ("a Numbers or Pages document", _AS_WORKBOOK),
}
_PRELS_LINE = re.compile(r"(\S+)\s+(?!Q?0\s)(\S+)\s+-?\d\s+\d\s+(?:[01](?:\.\d*)?|[\d.]+e-\d+)")


def is_unread(candidate: Candidate) -> bool:
    return _binary(candidate) is not None


def is_unread_text(candidate: Candidate) -> bool:
    return _text(candidate) is not None


def refuse(candidate: Candidate) -> NoReturn:
    refusal = _binary(candidate) or _text(candidate)
    assert refusal
    raise InputError("this is {}, a format that is not read. {}".format(*refusal), candidate.name)


def _binary(candidate: Candidate) -> Refusal | None:
    if not isinstance(candidate.source, File):
        return None
    if is_zip(candidate):
        with open_zip(candidate.file) as archive:
            return next(filter(None, map(_BY_ZIP_MEMBER.get, archive.namelist())), None)
    start = candidate.file.head(512)
    return next((it for sign, it in _BY_FIRST_BYTES.items() if re.match(sign, start, re.DOTALL)), None)


def _text(candidate: Candidate) -> Refusal | None:
    if _is_rre(candidate):
        return (
            "a ratings file of RRE (Rated Ranking Evaluator)",
            "Give the ratings as a table with the columns query, doc_id and label.",
        )
    if _is_prels(candidate.first_lines):
        return (
            "a TREC prels file (topic, document, grade, method and sampling probability)",
            "Its labels are a sample, and the measures here do not use sampling probabilities. "
            "To use them as they are, keep the first three columns.",
        )
    if candidate.starts_with(r"(?is)(<[^<>]*>\s*){0,5}<doc\b[^<>]*>.*<docno>"):
        return (
            "TREC document markup (<DOC> and <DOCNO>)",
            "Give passages as CSV, TSV, JSON Lines or Parquet, or as a folder of text files.",
        )
    if candidate.starts_with(r"(?i)(<\?xml[^<>]*>\s*)?<(!doctype\s+)?html\b"):
        return "an HTML page", "If a download gave you this, fetch the raw file instead."
    if candidate.starts_with(r"version \S+git-lfs\S+\noid "):
        return "a Git LFS pointer", 'Fetch the file itself with "git lfs pull".'
    if candidate.starts_with(r"---\n|- |[\w-]+:\s") and candidate.file.suffix in (".yaml", ".yml"):
        return "YAML", _AS_TABLE
    return None


def _is_rre(candidate: Candidate) -> bool:
    if not ("index" in candidate.keys and {"topics", "query_groups", "queries"}.intersection(candidate.keys)):
        return False
    return "'relevant_documents':" in repr(candidate.first_record)


def _is_prels(lines: list[str]) -> bool:
    """A run of five columns has the same second field in each line."""
    found = [match.groups() for line in lines if (match := _PRELS_LINE.fullmatch(line))]
    return 0 < len(lines) == len(set(found))
