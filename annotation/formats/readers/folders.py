"""Folders and zip files: a BEIR data set, passages with a file each, or files that are read one by one."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath

from annotation.advice import Note
from annotation.errors import InputError
from annotation.formats.readers import beir, text_files
from annotation.formats.readers.candidate import Candidate
from annotation.formats.readers.part import Part
from annotation.formats.readers.workbook import open_zip
from annotation.formats.roles import Kind
from annotation.formats.sources import is_about_data, is_hidden
from annotation.formats.text import File
from annotation.wording import counted, quoted


def is_folder(candidate: Candidate) -> bool:
    return isinstance(candidate.source, Path)


def read_folder(candidate: Candidate) -> list[Part | Candidate]:
    folder = Path(candidate.name)
    paths = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_hidden(name)]
        paths += [path for name in files if (path := Path(parent, name)).is_file()]
    paths += folder.glob("qrels/*")  # That folder may be a link, which the walk does not follow.
    names = {path.relative_to(folder).as_posix() for path in paths}
    return _read(candidate, sorted(names), lambda name: File.of(folder / name))


def read_zip(candidate: Candidate) -> list[Part | Candidate]:
    file = candidate.file
    if file.zip_size:
        raise InputError("this zip file is inside another. Unpack it first.", file.name)
    with open_zip(file) as archive:
        names = sorted(member.filename for member in archive.infolist() if not member.is_dir())
        if "project.json" in names:
            raise InputError("this is a project's archive. Restore it as a project of its own.", file.name)
        return _read(
            candidate, names, lambda name: File(f"{file.name}/{name}", archive.read(name), zip_size=file.size)
        )


def _read(whole: Candidate, names: list[str], fetch: Callable[[str], File]) -> list[Part | Candidate]:
    names = [name for name in names if not any(map(is_hidden, name.split("/")))]
    is_zip = not is_folder(whole)
    data = [name for name in names if not is_about_data(name)]
    texts = [name for name in names if PurePosixPath(name).suffix.lower() in text_files.TEXT]
    members = beir.members(names, whole.kind, in_any_folder=is_zip)
    if not members and is_zip and len(data) == 1:
        members = [(whole.kind, data[0])]
    if not members and whole.kind is Kind.PASSAGES and any(name in data for name in texts):
        return [_passages(whole, texts, sorted({*names} - {*texts}), fetch)]
    if not members and whole.kind not in (Kind.QUERIES, Kind.PASSAGES) and _are_alike(data):
        members = [(whole.kind, name) for name in data]
    if not members:
        raise InputError(
            "this is neither a file nor a BEIR data set (corpus.jsonl, queries.jsonl and qrels/*.tsv). A folder "
            "or zip file may also hold passages as text or Markdown files, or labels in files of one type.",
            whole.name,
        )
    files = [(kind, fetch(name)) for kind, name in members]
    return [replace(whole, source=file, name=file.name, kind=kind) for kind, file in files]


def _are_alike(names: list[str]) -> bool:
    """Such as a file for each judge. Files in several folders, or of several types, are something else."""
    return len({(path.parent, path.suffix) for path in map(PurePosixPath, names)}) == 1


def _passages(whole: Candidate, texts: list[str], others: list[str], fetch: Callable[[str], File]) -> Part:
    # Zipping a folder puts its name before each path. The ids should be the same either way.
    top = texts[0].partition("/")[0] + "/"
    is_wrapped = not is_folder(whole) and all(name.startswith(top) for name in (*texts, *others))
    top = top if is_wrapped else ""
    files = {name.removeprefix(top): fetch(name) for name in texts}
    others = [name.removeprefix(top) for name in others]
    left_out = f"only text and Markdown are read. This leaves out {counted(len(others), 'file')}: {quoted(others, 3)}."
    return text_files.read_files(files, whole.name, [Note(left_out)] if others else [])
