"""Uses the moments before the lead signs in to load what their first pages need."""

import time
from contextlib import suppress
from importlib import import_module

from annotation import Workspace
from annotation.errors import AnnotationError

_OVERVIEW_SECONDS = 1.5


def warm_up(workspace: Workspace) -> None:
    # A page will meet the same fault, and can show it. No thread can be started once the server is stopping.
    with suppress(AnnotationError, RuntimeError):
        newest = [workspace.project(name) for name in workspace.projects()[-1:]]
        judged = [project for project in newest if project.status().judged_pairs]
        time.sleep(_OVERVIEW_SECONDS)  # The rest would only hold up the first page.
        import_module("altair")
        for project in judged:
            project.alpha()
            if project.status().runs:
                project.evaluate()
            for series in project.series()["series"].unique():
                project.trend(series)
