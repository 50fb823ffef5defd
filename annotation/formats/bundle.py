"""What files hold once they are read: the same few tables, whatever the format."""

from dataclasses import dataclass, field

import polars as pl

from annotation.advice import Note
from annotation.formats.roles import Role
from annotation.frames import IDS


def _texts(*names: str) -> dict[str, pl.DataType]:
    return dict.fromkeys(names, pl.String())


# Ids are text, kept exactly. A null text is one that has not arrived yet.
# A `weight` is a number from 0, in one spelling.
# `tags`, `fields` and `hidden` are JSON objects of text values, or null; judges see `fields`, never `hidden`.
_PLACE = _texts("source") | {"line": pl.Int64()}  # Where a row came from, for error messages.

QUERIES = pl.Schema(
    _texts("query_id", "text", "description", "tags", "weight", "history", "reference") | _PLACE
)
PASSAGES = pl.Schema(_texts("doc_id", "text", "title", "fields", "hidden") | _PLACE)
EARLIER_QUERIES = pl.Schema(_texts("query_id", "text"))
PAIRS = pl.Schema(_texts(*IDS, "fields", "hidden"))
LABELS = pl.Schema(_texts(*IDS, "judge") | {"label": pl.Int64()} | _texts("note", "evidence") | _PLACE)
"""A null label is "can't judge". For a model's labels, `judge` is the model and `note` its reason.

`evidence` is a JSON list of the quotes that the judge marked, or null.
"""
EVIDENCE = pl.Schema(_texts("query_id", "quote") | _PLACE)
"""Words that answer a query, in whichever passage they stand."""
RUN = pl.Schema(_texts(*IDS) | {"score": pl.Float64()})
"""A run that has only ranks, or only the order of a list, gets the score −rank.

One whose lists have gaps also has a `rank`, and is in order.
"""


@dataclass(frozen=True)
class Bundle:
    """Everything that one import brings. No table repeats a key, and labels are on the project's scale."""

    queries: pl.DataFrame = field(default_factory=QUERIES.to_frame)
    passages: pl.DataFrame = field(default_factory=PASSAGES.to_frame)
    pairs: pl.DataFrame = field(default_factory=PAIRS.to_frame)
    runs: dict[str, pl.DataFrame] = field(default_factory=dict)
    asked: dict[str, pl.Series] = field(default_factory=dict)
    """For each run that says which queries it was asked, as a log does, their ids. Some may have no results."""
    labels: pl.DataFrame = field(default_factory=LABELS.to_frame)
    gold: pl.DataFrame = field(default_factory=LABELS.to_frame)
    model_labels: pl.DataFrame = field(default_factory=LABELS.to_frame)
    evidence: pl.DataFrame = field(default_factory=EVIDENCE.to_frame)
    earlier_queries: pl.DataFrame = field(default_factory=EARLIER_QUERIES.to_frame)
    """The queries that the files have in a wording from before an edit. `queries` has no text for those rows."""
    found_by_text: pl.Series = field(default_factory=lambda: PAIRS.to_frame()["doc_id"])
    """The project's ids of passages that came as a text alone. Any other id is the files' own."""
    shown: tuple[tuple[Role, str], ...] = ()
    """Each role that judges are to see from now on: an image or a link with its field's name, any other with ""."""
    notes: tuple[Note | str, ...] = ()
    """What the reader did that the user should know, a sentence each."""
