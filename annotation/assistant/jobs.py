"""One go at having a model label or score pairs."""

from dataclasses import dataclass

from annotation.assistant.limits import Limits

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
    def active(self) -> bool:
        return self.state in _ACTIVE

    def counts(self) -> str:
        return (
            f"{self.labelled:,} of {self.pairs:,} labelled, {self.failed:,} failed; "
            f"{self.tokens_in:,} tokens in, {self.tokens_out:,} out"
        )


@dataclass(frozen=True)
class ScoringJob:
    """A cross-encoder's go at the pool."""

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
