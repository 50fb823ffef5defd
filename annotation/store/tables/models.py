"""Models' labels and scores. Kept apart from judgments, so that they cannot count as people's work by mistake."""

from sqlalchemy import UniqueConstraint

from annotation.store.tables.base import Mapped, Row, big, default, key_of, now, partial_index

IMPORTED = "imported"
"""The prompt version of a model whose labels were made elsewhere."""
SCORER = "scorer"
"""The prompt version of a model that gives hints, and no labels."""


class ModelRow(Row, table=True):
    """A model under one version of a prompt."""

    __table_args__ = (UniqueConstraint("project_pk", "name", "prompt_version"),)

    project_pk: Mapped[int] = key_of("project")
    name: Mapped[str]
    prompt_version: Mapped[str] = default(IMPORTED)
    prompt: Mapped[str | None] = default(None)
    created_at: Mapped[int] = now()


class ModelLabelRow(Row, table=True):
    __table_args__ = (UniqueConstraint("model_pk", "pair_pk"),)

    project_pk: Mapped[int] = key_of("project", index=True)
    model_pk: Mapped[int] = key_of("model")
    pair_pk: Mapped[int] = key_of("pair", index=True)
    label: Mapped[int]
    reason: Mapped[str | None] = default(None)
    made_at: Mapped[int] = now()


class HintRow(Row, table=True):
    """A scorer's score for a pair. It is on no scale, so nothing can take it for a label."""

    __table_args__ = (UniqueConstraint("model_pk", "pair_pk"),)

    project_pk: Mapped[int] = key_of("project", index=True)
    model_pk: Mapped[int] = key_of("model")
    pair_pk: Mapped[int] = key_of("pair", index=True)
    score: Mapped[float]


class ModelFailureRow(Row, table=True):
    """The last failed try at a pair that the model has not labelled since."""

    __table_args__ = (UniqueConstraint("model_pk", "pair_pk"),)

    project_pk: Mapped[int] = key_of("project", index=True)
    model_pk: Mapped[int] = key_of("model")
    pair_pk: Mapped[int] = key_of("pair")
    kind: Mapped[str]
    detail: Mapped[str]
    made_at: Mapped[int] = now()


class ModelPromptRow(Row, table=True):
    """Each edit of a project's prompt template. The last one is in force."""

    project_pk: Mapped[int] = key_of("project", index=True)
    template: Mapped[str]
    created_at: Mapped[int] = now()


class ModelJobRow(Row, table=True):
    """One go at labelling or scoring. Any process can watch it or stop it through this row."""

    __table_args__ = (partial_index("ix_model_job_open", "project_pk", where="ending IS NULL", unique=True),)

    project_pk: Mapped[int] = key_of("project")
    model_pk: Mapped[int] = key_of("model")
    endpoint: Mapped[str]
    pairs: Mapped[int]
    labelled: Mapped[int] = default(0)
    failed: Mapped[int] = default(0)
    tokens_in: Mapped[int] = big(default=0)
    tokens_out: Mapped[int] = big(default=0)
    stopping: Mapped[bool] = default(False)
    ending: Mapped[str | None] = default(None)
    """finished, stopped, failed or interrupted."""
    problem: Mapped[str | None] = default(None)
    started_at: Mapped[int] = now()
    seen_at: Mapped[int] = now()
    """Renewed all the while, so that a job whose process died can be told from one that waits."""
    trouble: Mapped[str | None] = default(None)
    choices: Mapped[str | None] = default(None)
    """JSON: limit, judged_only and limits."""


class ModelPlanRow(Row, table=True):
    """The pairs that were confirmed for a project's last job. Apart from its row, which is written all the while."""

    project_pk: Mapped[int] = key_of("project", index=True)
    pairs: Mapped[bytes]
    """A packed table of pair_pk."""
