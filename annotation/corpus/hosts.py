"""The other hosts that judges' browsers reach, once a lead has chosen fields as images or links."""

from collections.abc import Sequence

import polars as pl

from annotation.corpus.contents import Contents
from annotation.corpus.stored import fields as stored
from annotation.formats import addresses
from annotation.store.versions import derived
from annotation.wording import listed, quoted

_HOSTS_NAMED = 12
_ROWS_SAMPLED = 2_000


class HostNotice(str):
    """A sentence on other hosts. A page sets it apart from an import's other notes."""


def notices(rows: pl.DataFrame, image_fields: Sequence[str], link_fields: Sequence[str]) -> list[str]:
    """What a lead must be told of these rows' `fields` and `hidden`."""
    said = []
    if hosts := _hosts(rows, image_fields):
        said.append(
            f"Judges' browsers will load images from {hosts}. The owner of each host can see each judge's "
            "IP address, and which images they load."
        )
    if hosts := _hosts(rows, link_fields):
        said.append(f"Judges can open links to {hosts}.")
    return [HostNotice(sentence) for sentence in said]


def of_project(contents: Contents, image_fields: Sequence[str], link_fields: Sequence[str]) -> list[str]:
    """The same for all that the project holds, and which of these fields would show nothing."""
    if not (names := [*image_fields, *link_fields]):
        return []
    rows = stored.with_addresses(contents.tx)
    empty = [name for name in dict.fromkeys(names) if not _hosts(rows, [name])]
    unmet = [f"No passage has an http or https address in {quoted(empty)} yet."] if empty else []
    return [*notices(rows, image_fields, link_fields), *unmet]


@derived
def address_fields(contents: Contents) -> tuple[str, ...]:
    """The fields that could be images or links, going by a sample from all parts of the project."""
    rows = stored.with_addresses(contents.tx)
    sample = rows.gather_every(len(rows) // _ROWS_SAMPLED + 1)
    return tuple(addresses.address_fields([*sample["fields"], *sample["hidden"]]))


def _hosts(rows: pl.DataFrame, names: Sequence[str]) -> str:
    """In words, the commonest first."""
    if not names:
        return ""
    hosts = pl.concat(rows.select(host=addresses.host_in(addresses.cells_of([name]))) for name in names)
    counts = hosts.drop_nulls().group_by("host").len().sort("len", "host", descending=[True, False])
    return listed(counts["host"].to_list(), _HOSTS_NAMED) if len(counts) else ""
