"""Text and Markdown files, a passage each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePath

from annotation.advice import Note
from annotation.errors import InputError
from annotation.formats import limits
from annotation.formats.readers.candidate import Candidate
from annotation.formats.readers.part import Part
from annotation.formats.roles import Kind, Role
from annotation.formats.sheet import Row, sheets_from_rows
from annotation.formats.text import File

MARKDOWN = (".md", ".markdown", ".mdx")
TEXT = (*MARKDOWN, ".txt", ".text", ".rst")

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w-]+:)(.*?\n)---[ \t]*(?:\n|\Z)", re.DOTALL)
_STATED_TITLE = re.compile(r"^title:(.*)", re.MULTILINE)
_HEADING = re.compile(r"#[ \t](.*)")
_ROLES = {"path": Role.DOC_ID, "title": Role.TITLE, "text": Role.PASSAGE}


def is_markdown(candidate: Candidate) -> bool:
    is_file = isinstance(candidate.source, File)
    return candidate.kind is Kind.PASSAGES and is_file and candidate.file.suffix in MARKDOWN


def read_markdown(candidate: Candidate) -> list[Part]:
    return [read_files({PurePath(candidate.name).name: candidate.file}, candidate.name)]


def read_files(files: Mapping[str, File], source: str, notes: Sequence[Note] = ()) -> Part:
    """`files` are keyed by their paths within the folder, which become the ids."""
    return Part(Kind.PASSAGES, sheets_from_rows(source, list(_ROLES), _rows(files)), _ROLES, notes=notes)


def _rows(files: Mapping[str, File]) -> Iterator[Row]:
    for path, file in files.items():
        text = file.read_text().strip()
        if len(text) > limits.TEXT_CHARACTERS:
            problem = f"a file is one passage, and may have at most {limits.TEXT_CHARACTERS:,} characters. Split it."
            raise InputError(problem, file.name)
        yield 0, [path, *(_title_and_text(text) if file.suffix in MARKDOWN else ("", text))]


def _title_and_text(markdown: str) -> tuple[str, str]:
    """The title is a heading on the first line, or else the one in the front matter."""
    title = ""
    if front := _FRONT_MATTER.match(markdown):
        markdown = markdown[front.end() :].strip()
        if stated := _STATED_TITLE.search(front[1]):
            title = stated[1].strip().strip("\"'")
    if heading := _HEADING.match(markdown):
        return heading[1].strip(), markdown[heading.end() :].strip()
    return title, markdown
