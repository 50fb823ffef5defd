"""What language models said. Kept apart from judgments, so that it cannot count as people's work by mistake."""

from sqlalchemy import UniqueConstraint

from annotation.store.tables.base import Record, key_of, now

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
