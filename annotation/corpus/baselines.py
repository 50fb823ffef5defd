"""The run with which the newest of a series is compared."""

from annotation.corpus import runs, series
from annotation.corpus.contents import Contents
from annotation.corpus.runs import Run
from annotation.corpus.stored import runs as stored
from annotation.errors import InputError
from annotation.store.transactions import ProjectStore


def pinned(contents: Contents, name: str) -> Run | None:
    return next((run for run in contents.runs_of(name) if run.is_baseline), None)


def usual(contents: Contents, name: str) -> Run:
    """The pinned one, or else the run before the newest. Of a series with one run, that."""
    return pinned(contents, name) or contents.runs_of(name)[-2:][0]


def pin(store: ProjectStore, name: str, run: str | None) -> None:
    """None clears the pin."""
    with store.change() as tx:
        tx.settings.require_open()
        known = stored.listed(tx)
        own = series.named(series.by_name(known), name)
        if run is not None and runs.named(known, run) not in own:
            raise InputError(f'The run "{run}" is not of the series "{name}", so it cannot be pinned there.')
        for each in own:
            if each.is_baseline != (each.name == run):
                stored.mark_baseline(tx, each, each.name == run)
