"""Uses the moments before the lead signs in to load what their first pages need."""

from contextlib import suppress
from importlib import import_module

from annotation.errors import AnnotationError
from annotation.workspace import Workspace


def warm_up(workspace: Workspace) -> None:
    with suppress(AnnotationError):  # A page will meet the same fault, and can show it.
        for name in workspace.projects()[-1:]:
            workspace.project(name).status()
    import_module("altair")
