"""A model job's progress: a bar on a terminal, and in a log a line for each tenth."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from annotation.cli.output import say


@contextmanager
def job_progress(pairs: int) -> Iterator[Callable[[int, str], None]]:
    """Gives a function that takes how many pairs are done, and the words beside the bar."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    columns = BarColumn(20), TimeRemainingColumn(), "{task.description}"
    bar = Progress(*columns, console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty())
    task, logged = bar.add_task("", total=pairs), {0}

    def update(done: int, words: str) -> None:
        bar.update(task, completed=done, description=words)
        if bar.disable and (tenth := 10 * done // pairs) not in logged:
            logged.add(tenth)
            say(words, err=True)

    with bar:
        yield update
