"""Judge query-passage pairs, measure agreement, export qrels and score runs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from annotation.agreement.files import measure_agreement as measure_agreement
    from annotation.errors import AnnotationError as AnnotationError
    from annotation.errors import InputError as InputError
    from annotation.metrics import evaluate as evaluate
    from annotation.scale import Grade as Grade
    from annotation.scale import Scale as Scale
    from annotation.workspace import Project as Project
    from annotation.workspace import Workspace as Workspace

# Loaded on first use, so that scoring files pays for neither the database nor pandas.
_HOMES = {
    "AnnotationError": "errors",
    "InputError": "errors",
    "Grade": "scale",
    "Scale": "scale",
    "evaluate": "metrics",
    "measure_agreement": "agreement.files",
    "Project": "workspace",
    "Workspace": "workspace",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'annotation' has no attribute {name!r}")
    return getattr(import_module(f"annotation.{_HOMES[name]}"), name)
