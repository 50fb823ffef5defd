"""A job in which a model labels or scores pairs."""

from dataclasses import dataclass

from annotation.assistant.limits import Limits
from annotation.qrels.models import title_of

_ACTIVE = ("running", "stopping")


@dataclass(frozen=True)
class Job:
    model: str
    prompt_version: str
    endpoint: str
    state: str
    """running, stopping, finished, stopped, failed (see `problem`), or interrupted (its process ended)."""
    pairs: int
    labelled: int
    failed: int
    tokens_in: int
    tokens_out: int
    """As the endpoint reports them, with those of failed replies."""
    seconds: float
    problem: str | None
    trouble: str | None
    """Why requests are being tried again, such as a rate limit. A job that is stopped meanwhile keeps it."""
    limit: int | None
    judged_only: bool
    limits: Limits

    @property
    def title(self) -> str:
        """Of its model, as in `Project.model_names`."""
        return title_of(self.model, self.prompt_version)

    @property
    def active(self) -> bool:
        return self.state in _ACTIVE

    def counts(self) -> str:
        return (
            f"{self.labelled:,} of {self.pairs:,} labelled, {self.failed:,} failed; "
            f"{self.tokens_in:,} tokens in, {self.tokens_out:,} out"
        )


@dataclass(frozen=True)
class ScoringJob:
    """A job in which a cross-encoder scores the pool."""

    model: str
    state: str
    """As that of a `Job`."""
    pairs: int
    scored: int
    seconds: float
    problem: str | None

    @property
    def active(self) -> bool:
        return self.state in _ACTIVE

    def counts(self) -> str:
        return f"{self.scored:,} of {self.pairs:,} scored"
