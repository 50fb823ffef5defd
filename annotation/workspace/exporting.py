"""Exports."""

import os
from typing import IO, TYPE_CHECKING, Any

from annotation.workspace.base import ProjectBase

if TYPE_CHECKING:
    from annotation.workflow.exporting.request import Summary


class Exporting(ProjectBase):
    def export(
        self, to: str | os.PathLike[str] | IO[bytes], format: str = "trec", **options: Any
    ) -> "Summary":
        """Writes to a path or a binary stream, and says what the export holds and leaves out.

        `options` are `snapshot`, `fill_from` (a model), `index` and `negatives_up_to`.
        """
        from annotation.workflow import exporting

        return exporting.export(self.scope, exporting.Request(format, **options), to)

    def describe_export(self, format: str = "trec", **options: Any) -> "Summary":
        """What `export` would say or refuse, without writing anything."""
        from annotation.workflow import exporting

        return exporting.describe(self.scope, exporting.Request(format, **options))
