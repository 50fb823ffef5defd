"""What every kind of retriever has."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from annotation.metrics.unjudged import TOP
from annotation.retrievers.asking import Pace
from annotation.retrievers.calling import Search
from annotation.retrievers.hits import MOST_HITS
from annotation.store.transactions import ProjectStore


def _split(value: object) -> object:
    return [part.strip() for part in value.split(",")] if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_split)]


class Context(NamedTuple):
    """Of one pull or trial."""

    folder: Path
    """That of the file which defines the retrievers. Paths start there."""
    depth: int
    pace: Pace
    store: ProjectStore


class Retriever(BaseModel):
    """A definition, which holds no secret. Its settings are the keys of its table in the file."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    kind: str = ""
    size: int | None = Field(default=None, ge=1, le=MOST_HITS)
    """How many results to ask for."""
    fields: Names = ()
    """The other keys of a result that judges see."""
    on_change: Literal["rejudge", "keep"] = "rejudge"
    concurrency: int = Pace.concurrency
    timeout: float = Pace.timeout
    projects: Names = ()
    """Those that may ask it. Empty: all."""

    def opened(self, context: Context) -> AbstractContextManager[Search]:
        raise NotImplementedError

    @classmethod
    def paths_in(cls, settings: dict[str, Any]) -> dict[str, str]:
        """Those of the settings, as a user gave them, that name a file or a folder."""
        return {}

    def serves(self, project: str) -> bool:
        return not self.projects or project in self.projects

    def size_for(self, context: Context) -> int:
        return self.size or min(max(context.depth, TOP), MOST_HITS)
