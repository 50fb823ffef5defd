"""Text, tables and JSON on a terminal."""

import json
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    import pandas as pd

    from annotation import Progress

# A terminal would obey these where a user's text holds them.
_CONTROLS = {
    code: "\N{REPLACEMENT CHARACTER}" for code in (*range(32), *range(127, 160)) if code not in (9, 10)
}


def say(text: str = "", *, err: bool = False) -> None:
    typer.echo(text.translate(_CONTROLS), err=err)


def print_json(value: object) -> None:
    typer.echo(json.dumps(value, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned plain text, never wrapped: the first column to the left, the others to the right."""
    lines = [[str(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for first, *others in lines:
        cells = [cell.rjust(width) for cell, width in zip(others, widths[1:], strict=True)]
        say("  ".join([first.ljust(widths[0]), *cells]).rstrip())


def records(table: "pd.DataFrame") -> list[dict[str, Any]]:
    """The rows as plain values: None for what is missing, and times as text."""
    return list(json.loads(table.to_json(orient="records", date_format="iso", date_unit="s")))


@contextmanager
def progress_bar() -> Iterator["Progress | None"]:
    """On a terminal only, and gone when the work ends."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
    )
    with progress.Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Starting", total=1.001)  # A finished task's clock would stop.
        yield lambda step, share: bar.update(task, description=repr(step)[1:-1], completed=share)
