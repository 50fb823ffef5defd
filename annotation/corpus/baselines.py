"""The run with which the newest of a series is compared."""

from annotation.corpus import runs, series
from annotation.corpus.contents import Contents
from annotation.corpus.runs import Outcome, Run
from annotation.corpus.stored import runs as stored
from annotation.errors import InputError
from annotation.store.transactions import ProjectStore, Transaction


def pinned(contents: Contents, name: str) -> Run | None:
    return next((run for run in contents.runs_of(name) if run.is_baseline), None)


def usual(contents: Contents, name: str) -> Run:
    """The pinned one, one that a check has left open, or else `series.before_newest`."""
    own = contents.runs_of(name)
    return pinned(contents, name) or series.held(own) or series.before_newest(own)


def remember(store: ProjectStore, run: str, baseline: str, outcome: Outcome) -> None:
    """Keeps the `usual` baseline open while a check lacks labels, so that the next run cannot hide a regression."""
    with store.read() as tx:
        if not _to_mark(tx, run, baseline, outcome):
            return
    with store.change() as tx:
        if checked := _to_mark(tx, run, baseline, outcome):
            stored.mark_check(tx, checked, baseline, outcome)


def _to_mark(tx: Transaction, name: str, baseline: str, outcome: Outcome) -> Run | None:
    """The checked run, unless later checks need not know. A regression that was reported is never opened again."""
    known = stored.listed(tx)
    run = next((each for each in known if each.name == name), None)
    if run is None or run.series is None or tx.settings.archived:
        return None
    own = series.by_name(known)[run.series]
    if any(each.is_baseline for each in own) or (outcome == "passed" and not series.held(own)):
        return None
    is_known = run.checked_against == baseline and run.check_outcome in (outcome, "regression")
    return None if is_known else run


def pin(store: ProjectStore, name: str, run: str | None) -> None:
    """None clears the pin. A pin ends what earlier checks have left open."""
    with store.change() as tx:
        tx.settings.require_open()
        known = stored.listed(tx)
        own = series.named(series.by_name(known), name)
        if run is not None and runs.named(known, run) not in own:
            raise InputError(f'The run "{run}" is not in the series "{name}", so it cannot be pinned there.')
        for each in own:
            if run is not None and each.check_outcome:
                stored.mark_check(tx, each, None, None)
            if each.is_baseline != (each.name == run):
                stored.mark_baseline(tx, each, each.name == run)
