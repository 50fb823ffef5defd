"""A query with a passage."""

import hashlib
from dataclasses import dataclass, field
from typing import NamedTuple

import polars as pl


@dataclass(frozen=True)
class Pair:
    """All that a judge may know of a pair."""

    query_id: str
    doc_id: str
    query: str
    passage: str
    description: str | None = None
    title: str | None = None
    fields: dict[str, str] = field(default_factory=dict)
    skipped: bool = False
    """This judge put the pair off earlier."""
    answer: int | None = None
    """In the practice round only: the right grade, to show once the judge has chosen."""
    explanation: str | None = None
    note: str | None = None
    """What this judge had typed when they put it off."""
    evidence: tuple[tuple[int, str], ...] = ()
    """What they had marked by then: the start and the text of each quote."""
    wording: int = 0
    """Of the query. Given to `record`, it keeps a label with the wording that its judge read."""
    retired: bool = False
    """In a judge's history only: the pair is retired or its query reworded, so the answer does not count."""


class PairKey(NamedTuple):
    """Where a pair is in the database."""

    pk: int
    query_pk: int


def with_id_hash(pairs: pl.DataFrame) -> pl.DataFrame:
    """Adds `id_hash`, a 31-bit hash of `query_id` and `doc_id`. Stored qrels depend on it, so it must never change."""
    keys = (pairs["query_id"] + "\t" + pairs["doc_id"]).cast(pl.Binary)
    hashes = [int.from_bytes(hashlib.blake2b(key, digest_size=4).digest()) >> 1 for key in keys.to_list()]
    return pairs.with_columns(id_hash=pl.Series(hashes, dtype=pl.Int64))
