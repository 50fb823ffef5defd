"""What every part of `Project` stands on."""

from typing import TYPE_CHECKING

import pyarrow as pa

from annotation.workflow.scope import Scope
from annotation.workflow.settings import Settings

if TYPE_CHECKING:
    import pandas as pd


class ProjectBase:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    @property
    def settings(self) -> Settings:
        with self.scope.read() as tx:
            return tx.settings

    @property
    def name(self) -> str:
        return self.settings.name

    def __repr__(self) -> str:
        return f"<Project {self.name!r}>"


def frame(table: pa.Table) -> "pd.DataFrame":
    """The caller's own copy: the workflow keeps its tables for the next call."""
    result: pd.DataFrame = table.to_pandas()
    return result
