"""What a judge or reviewer sends, and the checks that it passes before it is stored."""

import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from annotation import clock
from annotation.advice import Advice
from annotation.errors import ConflictError, InputError
from annotation.judging.evidence import Evidence
from annotation.scale import Scale
from annotation.wording import counted, storable

MAX_NOTE = 5_000


class Standing(NamedTuple):
    """A stored judgment or decision that counts now."""

    id: str
    judge: str
    kind: str
    label: int | None
    note: str | None
    evidence: Evidence = ()

    def words(self, scale: Scale, no_label: str = "can't judge") -> str:
        said = no_label if self.label is None else f"{self.label} {scale.grades[self.label].name}"
        gold = " as gold" if self.kind == "gold" else ""
        marked = f" with {counted(len(self.evidence), 'quote')}" if self.evidence else ""
        return f'"{said}"{gold}{marked}' + (f', with the note "{self.note[:200]}"' if self.note else "")


class UnseenAnswerError(ConflictError):
    """A judgment or decision would replace `standing`, which its sender has not seen."""

    def __init__(self, problem: str, standing: Standing) -> None:
        super().__init__(problem, advice=[Advice(seen=standing.id)])
        self.standing = standing


@dataclass(frozen=True)
class SentJudgment:
    """A judgment that is not stored yet. A lead's decision is sent in the same form."""

    query_id: str
    doc_id: str
    kind: str = "label"
    label: int | str | None = None
    note: str | None = None
    spent_ms: int | None = None
    made_at: int | None = None
    """When it was made, by the server's clock, if that was before it was sent."""
    uid: str = field(default_factory=lambda: uuid.uuid4().hex)
    """A resend has the same one. Only rows from a file have none, which is how they are told apart."""
    grade_name: str | None = None
    """What the label was called on the sender's screen."""
    seen: str | None = None
    """The id of the one that its sender means to replace, or "" for none. None replaces whatever is there."""
    evidence: Evidence = ()
    wording: int | None = None
    """That of the query as its sender read it. None for the one that the sender was last handed."""
    in_list: bool = False

    def checked(self, scale: Scale, kinds: Mapping[str, bool]) -> "SentJudgment":
        """Fit to store. `kinds` are those allowed, and whether each carries a label."""
        if self.kind not in kinds:
            raise InputError(f'Unknown kind of judgment "{storable(self.kind)}".')
        note = storable(self.note or "").strip()
        if len(note) > MAX_NOTE:
            raise InputError(f"A note may have up to {MAX_NOTE:,} characters.")
        label = scale.grade(self.label) if kinds[self.kind] else None
        if label is not None and self.grade_name not in (None, scale.grades[label].name):
            raise InputError(
                f'The scale has changed, and {label} no longer means "{storable(self.grade_name or "")}".'
            )
        spent_ms = None if self.spent_ms is None else min(max(self.spent_ms, 0), clock.DAY)
        if storable(self.uid) != self.uid:
            raise InputError(f"The id {self.uid!a:.80} contains a character that cannot be stored.")
        return replace(self, label=label, note=note or None, spent_ms=spent_ms)

    def has_missed(self, standing: Standing) -> bool:
        """Whether its sender did not know of the one that it would replace."""
        return self.seen not in (None, standing.id)

    def only_confirms_a_file(self, standing: Standing) -> bool:
        """Such a judgment is stored all the same, since the import may be undone."""
        return standing.id.startswith("#") and self.adds_nothing_to(standing)

    def adds_nothing_to(self, standing: Standing) -> bool:
        return (
            (self.kind, self.label) == (standing.kind, standing.label)
            and self.note in (None, standing.note)
            and self.evidence in ((), standing.evidence)
        )

    def time_after(self, previous: int | None) -> int:
        """Its place in time. One that was held up on another device falls before a later correction."""
        now = clock.now()
        if previous is not None and previous >= now:  # The clock was set back.
            return previous
        return now if self.made_at is None else min(self.made_at, now)
