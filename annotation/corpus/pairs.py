"""A query with a passage."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import polars as pl

from annotation.formats.addresses import first_address
from annotation.settings import Settings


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
    image: str | None = None
    link: str | None = None
    """Both are http or https addresses, from the fields that the lead has chosen."""
    history: str | None = None
    reference: str | None = None
    """The conversation's earlier turns and a right answer, where the lead shows them."""
    is_markdown: bool = False


def pair_of_rows(
    settings: Settings, query: Mapping[str, Any], passage: Mapping[str, Any], pair: Mapping[str, Any]
) -> Pair:
    """What a judge would see of a query and a passage that need not be stored as a pair."""
    fields, hidden = ([passage.get(name), pair.get(name)] for name in ("fields", "hidden"))
    return Pair(
        query["query_id"],
        passage["doc_id"],
        query["text"],
        passage["text"],
        query.get("description"),
        passage.get("title"),
        **displayed(settings, fields, hidden, query.get("history"), query.get("reference")),
    )


def displayed(
    settings: Settings,
    fields: Sequence[str | None],
    hidden: Sequence[str | None],
    history: str | None,
    reference: str | None,
) -> dict[str, Any]:
    """The parts of a `Pair` that depend on the settings. The JSON objects are the passage's, then the pair's.

    Of the hidden fields, only an address that the lead has chosen as the image or the link is let through.
    """
    shown, unseen = _merged(fields), _merged(hidden) if settings.image_fields or settings.link_fields else {}
    image_field, image = first_address(unseen | shown, settings.image_fields)
    link_field, link = first_address(unseen | shown, settings.link_fields)
    return {
        "fields": {name: value for name, value in shown.items() if name not in (image_field, link_field)},
        "image": image,
        "link": link,
        "history": history if settings.show_history else None,
        "reference": reference if settings.show_reference else None,
        "is_markdown": settings.markdown,
    }


def _merged(objects: Sequence[str | None]) -> dict[str, str]:
    return {name: value for each in objects if each for name, value in json.loads(each).items()}


class PairKey(NamedTuple):
    """Where a pair is in the database."""

    pk: int
    query_pk: int


def with_id_hash(pairs: pl.DataFrame) -> pl.DataFrame:
    """Adds `id_hash`, a 31-bit hash of `query_id` and `doc_id`. Stored qrels depend on it, so it must never change."""
    keys = (pairs["query_id"] + "\t" + pairs["doc_id"]).cast(pl.Binary)
    hashes = [int.from_bytes(hashlib.blake2b(key, digest_size=4).digest()) >> 1 for key in keys.to_list()]
    return pairs.with_columns(id_hash=pl.Series(hashes, dtype=pl.Int64))
