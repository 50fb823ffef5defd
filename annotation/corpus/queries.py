"""A query, and its wordings.

When an edit says that a query's labels no longer hold, the query gets a new wording, with new pairs. The old
pairs, and so all that was said about them, move to a retired row that keeps the old wording.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

import polars as pl

from annotation.errors import InputError

_MARK = "\x1e"
"""No user's id may hold it."""


@dataclass(frozen=True)
class Query:
    query_id: str
    text: str | None
    description: str | None = None
    tags: dict[str, str] = field(default_factory=dict)
    retired: bool = False
    wording: int = 0
    """From 0. It changes with each edit after which the labels no longer hold."""
    has_labels: bool = False
    """Or some may be on their way. An edit of its text or description must then say whether they hold."""
    weight: float | None = None

    def sentence_since(self, before: "Query") -> str:
        """What an edit did."""
        if self == before:
            return f'Nothing changed: query "{self.query_id}" already has these values.'
        saved = f'Saved query "{self.query_id}".'
        if self.wording != before.wording:
            return (
                f"{saved} Only labels for this wording count now. The earlier labels are still in the trace."
            )
        return f"{saved} Its labels still count." if before.has_labels else saved


def parse_tags(typed: Iterable[str]) -> dict[str, str]:
    """From texts such as `topic=billing`. Blank ones are passed over."""
    tags = {}
    for each in filter(str.strip, typed):
        name, sign, value = each.partition("=")
        if not sign:
            raise InputError(f'Write a tag as name=value, not as "{each}".')
        tags[name.strip()] = value.strip()
    return tags


def group_tags(typed: Iterable[str]) -> dict[str, list[str]]:
    """Like `parse_tags`, where a name may come with several values."""
    values: dict[str, list[str]] = defaultdict(list)
    for each in typed:
        for name, value in parse_tags([each]).items():
            values[name].append(value)
    return dict(values)


def values_by_tag(queries: pl.DataFrame) -> dict[str, dict[str, str]]:
    """For each tag's name, each query's value, from query_id and tags (JSON)."""
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for query_id, tags in queries.select("query_id", "tags").drop_nulls().iter_rows():
        for name, value in json.loads(tags).items():
            found[name][query_id] = value
    return dict(found)


def earlier_id(query_id: str, wording: int) -> str:
    """The id of the row that keeps this wording."""
    return f"{query_id}{_MARK}{wording}"


def with_users_ids(table: pl.DataFrame) -> pl.DataFrame:
    """Puts the query's own id in place of each `earlier_id`."""
    return table.with_columns(pl.col("query_id").str.replace(f"{_MARK}.*", ""))
