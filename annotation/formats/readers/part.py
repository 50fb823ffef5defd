"""What a reader returns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from annotation.advice import Note
from annotation.formats.roles import Kind, Roles
from annotation.formats.sheet import Sheet

POSITIVE = "positive"
"""The label of a pair that a data set lists as relevant, without a grade."""
CANNOT_JUDGE = "can't judge"
GIVE_AS_LABELS = "give this file as labels."
"""Ends the notes that are dropped if the same import does so."""


@dataclass(frozen=True)
class Part:
    """One table of a source. Most sources have one; a BEIR folder has queries, passages and labels."""

    kind: Kind
    batches: Iterator[Sheet]
    roles: Roles = field(default_factory=dict)
    """The roles that the format settles."""
    name: str | None = None
    """For its run or judge, where that is not the name of the source."""
    has_clean_ids: bool = False
    """Whether the format rules out an empty or padded id, which spares a look at each."""
    notes: Sequence[Note] = ()
    """What the reader did that the user should know."""
    other_sheets: Note | None = None
    """That its workbook has more, for the case that the same import does not read them."""
