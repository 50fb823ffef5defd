"""What language models said. Kept apart from judgments, so that it cannot count as people's work by mistake."""

from sqlalchemy import UniqueConstraint

from annotation.store.tables.base import Record, big, key_of, now, partial_index

IMPORTED = "imported"
"""The prompt version of a model whose labels were made elsewhere."""


class Model(Record, table=True):
    """A model under one version of a prompt."""

    __table_args__ = (UniqueConstraint("project_pk", "name", "prompt_version"),)

    project_pk: int = key_of("project")
    name: str
    prompt_version: str = IMPORTED
    prompt: str | None = None
    created_at: int = now()


class ModelLabel(Record, table=True):
    __tablename__ = "model_label"
    __table_args__ = (UniqueConstraint("model_pk", "pair_pk"),)

    project_pk: int = key_of("project", index=True)
    model_pk: int = key_of("model")
    pair_pk: int = key_of("pair", index=True)
    label: int
    reason: str | None = None
    made_at: int = now()


class ModelFailure(Record, table=True):
    """The last failed try at a pair that the model has not labelled since."""

    __tablename__ = "model_failure"
    __table_args__ = (UniqueConstraint("model_pk", "pair_pk"),)

    project_pk: int = key_of("project")
    model_pk: int = key_of("model")
    pair_pk: int = key_of("pair")
    kind: str
    detail: str
    made_at: int = now()


class ModelPrompt(Record, table=True):
    """Each edit of a project's prompt template. The last one is in force."""

    __tablename__ = "model_prompt"

    project_pk: int = key_of("project", index=True)
    template: str
    created_at: int = now()


class ModelJob(Record, table=True):
    """One go at labelling. Any process can watch it or stop it through this row."""

    __tablename__ = "model_job"
    __table_args__ = (partial_index("ix_model_job_open", "project_pk", where="ending IS NULL", unique=True),)

    project_pk: int = key_of("project")
    model_pk: int = key_of("model")
    endpoint: str
    pairs: int
    labelled: int = 0
    failed: int = 0
    tokens_in: int = big(default=0)
    tokens_out: int = big(default=0)
    stopping: bool = False
    ending: str | None = None
    """finished, stopped, failed or interrupted."""
    problem: str | None = None
    started_at: int = now()
    seen_at: int = now()
    """Renewed all the while, so that a job whose process died can be told from one that waits."""
