"""What scores must say where they do not rest on people's labels as those stand today."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from annotation.wording import counted


@dataclass(frozen=True)
class LabelSource:
    snapshot: str | None = None
    model: str | None = None
    """The title of the one whose labels fill in for people's."""
    model_labels: int = 0
    labels: int = 0
    """All those of the scored queries, in the runs' corpora."""

    def sentences(self, quote: Callable[[str], str] = '"{}"'.format) -> list[str]:
        found = []
        if self.snapshot is not None:
            found.append(
                f"The labels are those of the snapshot {quote(self.snapshot)}. Queries that it lacks are left out."
            )
        if self.model is not None:
            found.append(
                f"The model {quote(self.model)} gave the labels of {self.model_labels:,} of the "
                f"{counted(self.labels, 'pair')} that count. The intervals do not allow for a model's errors."
            )
        return found

    def to_dict(self) -> dict[str, Any]:
        filled = {"model": self.model, "model_labels": self.model_labels, "labels": self.labels}
        found = {"snapshot": self.snapshot, "fill_from": self.model and filled}
        return {key: value for key, value in found.items() if value is not None}
