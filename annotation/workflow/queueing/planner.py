"""Lets a project's order choose more pairs on a thread of its own, so that no judge waits for it."""

import logging
import threading
import time

from annotation.workflow.queueing import queue
from annotation.workflow.scope import Scope

_PAUSE_SECONDS = 0.25

_lock = threading.Lock()
_due: dict[Scope, bool] = {}
"""Projects that have a thread, and whether anything has happened since it last began to plan."""


def nudge(scope: Scope) -> None:
    with _lock:
        if scope not in _due:
            threading.Thread(target=_work, args=[scope], daemon=True).start()
        _due[scope] = True


def _work(scope: Scope) -> None:
    while True:
        with _lock:
            if not _due[scope]:
                del _due[scope]
                return
            _due[scope] = False
        try:
            queue.plan(scope)
        except Exception:  # The next nudge tries again.
            logging.getLogger(__name__).exception("Could not choose the next pairs.")
        time.sleep(_PAUSE_SECONDS)
