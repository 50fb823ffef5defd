"""What one import is asked to read."""

import datetime
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from annotation.errors import InputError
from annotation.formats.roles import Columns, Kind, Role
from annotation.formats.sources import HeaderRows, Sheets, Source, field_names, run_files, several
from annotation.formats.text import File

Progress = Callable[[str, float], object]
"""Told what is being done, and which share of that step is finished."""
Date = str | datetime.date
"""A day or a moment, or either in ISO 8601."""
Given: TypeAlias = "Source | Iterable[Source] | Mapping[str, Source] | None"
"""For one kind: a source, several, or runs by their names."""


@dataclass(frozen=True)
class Input:
    kind: Kind
    source: Source
    name: str | None = None
    """For its run, or for the judge of labels that name none. Otherwise that is the file's name."""
    roles: Mapping[int, Sequence[tuple[str, Role]]] = field(default_factory=dict)
    """What is said of this source alone, for each of its tables by number."""
    header: Sequence[str] = ()
    """The cells of its header, where none of them is a usual name."""
    label_map: Mapping[object, object] | None = None
    """For this source alone, in place of the request's."""
    all_relevant: bool = False
    """If it has no column of labels, every pair that it lists is relevant."""
    unnamed_judges: bool = False
    """If it names no judges, each label of a pair is another judge's."""


@dataclass(frozen=True)
class ImportRequest:
    inputs: Sequence[Input]
    columns: Columns | None = None
    label_map: Mapping[object, object] | None = None
    only_named: bool = False
    """Keep just the passages that runs, pairs or labels name."""
    corpus: str | None = None
    """The one to which its passages and runs belong. A new name starts a corpus."""
    on_change: str = "rejudge"
    """Or `keep`: a passage whose text has changed keeps its labels."""
    sheet: Sheets = None
    header_row: HeaderRows = None
    series: str | None = None
    """The one that its runs join."""
    date: Date | None = None
    """Theirs in that series."""


def gather(
    *sources: Given,
    judge: str | None,
    name: str | None,
    all_relevant: bool = False,
    unnamed_judges: bool = False,
) -> list[Input]:
    """The inputs for what was given of each `Kind`, in that order."""
    inputs = []
    for kind, given in zip(Kind, sources, strict=True):
        if kind is Kind.RUN:
            inputs += _runs(given, name)
        else:
            # A table of pairs may hold a run's lists or labels, and so takes either name.
            called = judge if kind.is_labels else name or judge
            inputs += [
                Input(kind, source, called, all_relevant=all_relevant, unnamed_judges=unnamed_judges)
                for source in several(given)
            ]
    return inputs


def _runs(given: Given, name: str | None) -> list[Input]:
    if isinstance(given, Mapping) and given and all(map(_is_whole_run, given.values())):
        return [Input(Kind.RUN, source, str(called)) for called, source in given.items()]
    sources = run_files(several(given))
    if name and len(sources) > 1:
        raise InputError(f'{len(sources)} runs cannot all be named "{name}". Import them one at a time.')
    inputs = []
    for place, source in enumerate(sources, 1):
        numbered = len(sources) > 1 and not isinstance(source, str | os.PathLike | File)
        inputs.append(Input(Kind.RUN, source, f"run{place}" if numbered else name))
    return inputs


def _is_whole_run(value: object) -> bool:
    """Tells `{name: run}` from one run, `{query_id: {doc_id: score}}`."""
    if isinstance(value, Mapping):
        return bool(value) and all(isinstance(inner, Mapping | list | tuple) for inner in value.values())
    return not isinstance(value, list | tuple) or (
        bool(value) and (isinstance(value[0], Mapping) or bool(field_names(value[0])))
    )
