"""A project's prompt."""

from sqlalchemy import select

from annotation.assistant.prompt import DEFAULT_TEMPLATE, Prompt, clean_template
from annotation.store import tables as t
from annotation.workflow.scope import PROJECT, Scope, Tx

_LAST = (
    select(t.model_prompt.c.template)
    .where(t.model_prompt.c.project_pk == PROJECT)
    .order_by(t.model_prompt.c.pk.desc())
    .limit(1)
)


def template(tx: Tx) -> str:
    return tx.execute(_LAST).scalar() or DEFAULT_TEMPLATE


def current(tx: Tx) -> Prompt:
    return Prompt.build(template(tx), tx.settings.scale, tx.settings.guidelines)


def edit(scope: Scope, text: str | None) -> None:
    """None goes back to the default."""
    text = clean_template(DEFAULT_TEMPLATE if text is None else text)
    with scope.write() as tx:
        tx.insert(t.model_prompt, template=text)
