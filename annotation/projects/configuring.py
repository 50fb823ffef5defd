"""Turns a lead's choices into settings, and changes a project's."""

from collections.abc import Mapping
from typing import Any

from annotation.errors import ConflictError, InputError
from annotation.judging import orders
from annotation.judging.stored import aside, asking, keepers
from annotation.projects.stored import projects
from annotation.scale import Scale
from annotation.settings import Settings, checked
from annotation.store.transactions import ProjectStore

# Settings that bear on who should judge what.
_QUEUE = ("scale", "judges_per_pair", "overlap", "tiebreak", "same_judges", "order", "cutoff", "consensus")
# Those that can move the qrels. No label is carried to a product with another image.
_QRELS = ("scale", "consensus", "carry", "image_fields")


def draft_settings(name: str, **choices: object) -> Settings:
    """The defaults with these choices, checked."""
    return _with(Settings(name, Scale.parse("graded")), choices)


def configure(store: ProjectStore, choices: Mapping[str, object], seen: Settings | None = None) -> Settings:
    with store.change() as tx:
        if seen:
            choices = _edits(seen, _with(seen, choices), tx.settings)
        old, new = tx.settings, _with(tx.settings, choices)
        if old.scale.names != new.scale.names and projects.has_labels(tx):
            raise InputError(
                "Labels have been given on this scale, so its grades cannot be added, removed or renamed. "
                "You can still change their descriptions and which of them count as relevant."
            )
        if new.archived and any(getattr(old, name) != getattr(new, name) for name in _QRELS):
            old.require_open()
        projects.save(tx, new)
        if old.archived and not new.archived:
            aside.count_after_reopening(tx)
        if new.people_per_query > old.people_per_query or not old.same_judges:
            keepers.adopt(tx)
        if any(getattr(old, name) != getattr(new, name) for name in _QUEUE):
            asking.after_change(tx, new_order=new.order != old.order)
    asking.plan(store)
    return new


def _edits(seen: Settings, wanted: Settings, stored: Settings) -> dict[str, object]:
    """What was changed from `seen`. None of it may replace a change that its author has not seen."""
    edits = {name: value for name, value in vars(wanted).items() if value != getattr(seen, name)}
    for name, value in edits.items():
        if getattr(stored, name) not in (getattr(seen, name), value):
            raise ConflictError(f'Someone else has changed "{name}" since you read it. Nothing was saved.')
    return edits


def _with(settings: Settings, choices: Mapping[str, Any]) -> Settings:
    given = {name: value for name, value in choices.items() if value is not None}
    given["scale"] = _scale(settings.scale, given.get("scale"), given.pop("relevant_from", None))
    if given.get("judges_per_pair") == 1:
        given = {"overlap": 1.0, "tiebreak": False} | given
    changed = checked(vars(settings) | given)
    orders.named(changed.order)
    return changed


def _scale(old: Scale, spec: str | Scale | None, relevant_from: int | None) -> Scale:
    """The same grades, spelled out again with new descriptions, keep their threshold."""
    new = Scale.parse(old if spec is None else spec, relevant_from)
    is_redescribed = isinstance(spec, str) and "=" in spec and new.names == old.names
    return Scale.parse(new, old.relevant_from) if is_redescribed and relevant_from is None else new
