"""A project's settings as they are stored: its row, and its latest guidelines."""

import json
from dataclasses import asdict, fields
from typing import Any

from sqlalchemy import Connection, bindparam, select

from annotation.scale import Grade, Scale
from annotation.settings import Settings
from annotation.store.tables import GuidelineRow, ProjectRow

_LISTS = ("image_fields", "link_fields")
_PLAIN = [field.name for field in fields(Settings) if field.name not in ("scale", "guidelines", *_LISTS)]
_guidelines = (
    select(GuidelineRow.text)
    .where(GuidelineRow.project_pk == ProjectRow.pk)
    .order_by(GuidelineRow.pk.desc())
    .limit(1)
)
_LOAD = select(ProjectRow, _guidelines.scalar_subquery().label("guidelines")).where(
    ProjectRow.pk == bindparam("project")
)


def load(connection: Connection, project_pk: int) -> Settings | None:
    row = connection.execute(_LOAD, {"project": project_pk}).mappings().first()
    if row is None:
        return None
    grades = tuple(Grade(**grade) for grade in json.loads(row["grades"]))
    scale = Scale(grades, row["relevant_from"], row["level"])
    values: dict[str, Any] = {name: row[name] for name in _PLAIN}
    values |= {name: tuple(json.loads(row[name])) for name in _LISTS}
    return Settings(scale=scale, guidelines=row["guidelines"] or "", **values)


def columns(settings: Settings) -> dict[str, object]:
    """The values of the project's row."""
    scale = asdict(settings.scale)
    values = {name: getattr(settings, name) for name in _PLAIN}
    values |= {name: json.dumps(getattr(settings, name)) for name in _LISTS}
    return values | scale | {"grades": json.dumps(scale["grades"])}
