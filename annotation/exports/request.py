"""What is asked of an export, and what a format answers."""

import re
import shlex
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from annotation.exports.output import Content, Folder
from annotation.wording import counted


class ExportOptions(TypedDict, total=False):
    """The fields of `ExportRequest` as keyword arguments."""

    corpus: str | None
    snapshot: str | None
    fill_from: str | None
    index: str | None
    negatives_up_to: int | None


@dataclass(frozen=True)
class ExportRequest:
    format: str = "trec"
    snapshot: str | None = None
    """Write the qrels that were saved under this name, in place of today's."""
    fill_from: str | None = None
    """Give pairs that no person has labelled the label of this model."""
    index: str | None = None
    """For `rank-eval`: the Elasticsearch index that holds the passages."""
    negatives_up_to: int | None = None
    """For `triplets`: the highest grade that makes a negative; by default 0."""
    corpus: str | None = None
    """Whose passages and ids to write; by default the newest."""


class Caveat(str):
    """A note that must be read before the export is used: it changes what other tools compute from it."""


@dataclass(frozen=True)
class ExportSummary:
    """What an export holds and leaves out, a sentence each, and how to use it in the other tool."""

    notes: tuple[str, ...]
    usage: str
    file_name: str
    """What a download of it is called."""

    @property
    def caveats(self) -> list[str]:
        """Those of the notes that must be read."""
        return [note for note in self.notes if isinstance(note, Caveat)]


@dataclass(frozen=True)
class Draft:
    """An export that is not yet written. Its content may read from the transaction in which it was made."""

    content: Content | Folder
    notes: list[str]
    """The first says what it holds."""
    usage: str = ""


def file_stem(name: str) -> str:
    """A project's, snapshot's or run's name as part of a file name on any system."""
    return re.sub(r"[^\w.+=-]+", "_", name).strip(".-") or "_"


def if_any(count: int, noun: str, note: str) -> list[str]:
    """The note with, say, `3 pairs` in place of its `{}`; no note for a count of 0. A `Caveat` stays one."""
    return [type(note)(note.format(counted(count, noun)))] if count else []


def as_example(text: str) -> str:
    """A query or id as an example in a note: on one line, and cut if it is long."""
    line = " ".join(text.split())
    return f"“{line[:80]}{'…' * (len(line) > 80)}”"


def is_packed(path: str) -> bool:
    return Path(path).suffix == ".gz"


def curl(method: str, endpoint: str, path: str) -> str:
    """The command that sends an export to a search engine on this computer."""
    send = f"curl -X {method} localhost:9200/{endpoint} -H 'Content-Type: application/json' --data-binary"
    if is_packed(path):
        return f"gzip -dc < {shlex.quote(path)} | {send} @-"
    return f"{send} {shlex.quote(f'@{path}')}"
