"""Processes that start at once, since they are forked from one that has done nothing but load the libraries.

Polars survives that, as it starts its threads on first use. The tests of how the app starts use new interpreters.
"""

import multiprocessing
import os
import sys

PROCESSES = multiprocessing.get_context("spawn" if os.name == "nt" else "forkserver")
PROCESSES.set_forkserver_preload(
    [
        "alembic.command",
        "altair",
        "annotation.cli",
        "annotation.workspace",
        "pandas",
        "psycopg",
        "scipy.stats",
        "streamlit",
        "tests.helpers",
        "uvicorn",
    ]
)


class ForkedCommand:
    """The `annotation` command with its output in a file, and with `Popen`'s methods."""

    def __init__(self, arguments, log, environment):
        self._process = PROCESSES.Process(target=_run, args=(arguments, log, environment), daemon=True)
        self._process.start()
        self.pid, self.kill, self.wait = self._process.pid, self._process.kill, self._process.join

    def poll(self):
        return self._process.exitcode


def _run(arguments, log, environment):
    from annotation.cli import main

    with log.open("a") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["annotation", *arguments]
    main()
