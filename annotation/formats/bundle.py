"""What files hold once they are read: the same few tables, whatever the format."""

from dataclasses import dataclass, field

import pyarrow as pa

# Ids are text, kept exactly. A null text is one that has not arrived yet.
# `tags`, `fields` and `hidden` are JSON objects of text values, or null; judges see `fields`, never `hidden`.
_TEXT = pa.large_string()
_PAIR = [("query_id", _TEXT), ("doc_id", _TEXT)]
_PLACE = [("source", _TEXT), ("line", pa.int64())]  # Where a row came from, for error messages.

QUERIES = pa.schema([("query_id", _TEXT), ("text", _TEXT), ("description", _TEXT), ("tags", _TEXT), *_PLACE])
PASSAGES = pa.schema(
    [("doc_id", _TEXT), ("text", _TEXT), ("title", _TEXT), ("fields", _TEXT), ("hidden", _TEXT), *_PLACE]
)
PAIRS = pa.schema([*_PAIR, ("fields", _TEXT), ("hidden", _TEXT)])
LABELS = pa.schema([*_PAIR, ("judge", _TEXT), ("label", pa.int64()), ("note", _TEXT), *_PLACE])
"""A null label is "can't judge". For a model's labels, `judge` is the model and `note` its reason."""
RUN = pa.schema([*_PAIR, ("score", pa.float64())])
"""A run that has only ranks, or only the order of a list, gets the score −rank."""


@dataclass(frozen=True)
class Bundle:
    """Everything that one import brings. No table repeats a key, and labels are on the project's scale."""

    queries: pa.Table = field(default_factory=QUERIES.empty_table)
    passages: pa.Table = field(default_factory=PASSAGES.empty_table)
    pairs: pa.Table = field(default_factory=PAIRS.empty_table)
    runs: dict[str, pa.Table] = field(default_factory=dict)
    labels: pa.Table = field(default_factory=LABELS.empty_table)
    gold: pa.Table = field(default_factory=LABELS.empty_table)
    model_labels: pa.Table = field(default_factory=LABELS.empty_table)
    notes: tuple[str, ...] = ()
    """What the reader did that the user should know, a sentence each."""
