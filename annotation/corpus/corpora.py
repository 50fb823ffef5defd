"""A project's corpora: its passages as they were under one chunking, or in one week.

A passage is one text, and its `doc_id` is unique in the project. A corpus gives passages its own ids, so a text
that has not changed is the same passage in every corpus, with the same pairs and labels.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from annotation.arrays import Ints
from annotation.errors import NotFoundError

FIRST = 1
ALIASES = pl.Schema({"own_id": pl.String, "doc_id": pl.String})
"""The passages that a corpus shares with an earlier one, or knows by another id than the project does."""


@dataclass(frozen=True)
class Corpus:
    number: int
    name: str
    chunking: int
    """The number of the first corpus that was cut this way."""
    created_at: int


class MemberKeys(NamedTuple):
    keys: Ints
    """passage_pk of a corpus's passages."""
    stamp: tuple[int, int]
    """Differs whenever those could."""


def default_name(number: int) -> str:
    return f"v{number}"


def named(corpora: Sequence[Corpus], name: str | None) -> Corpus:
    """With no name, the newest."""
    by_name = {corpus.name: corpus for corpus in corpora}
    if name is not None and name not in by_name:
        raise NotFoundError(
            f'There is no corpus "{name}". This project has: {", ".join(list(by_name)[-20:])}.'
        )
    return corpora[-1] if name is None else by_name[name]
