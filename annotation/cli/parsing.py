"""Options whose values have a syntax of their own, as the arguments that the API takes."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from annotation.errors import InputError

_FOR_ONE = re.compile(r"(.+?):([\w-]+)=(.+)")
_FOR_ALL = re.compile(r"()([\w -]+)=(?![^=]*:[\w-]+=)(.+)")  # Not a file such as `k=10.csv`.


def parse_columns(assignments: Iterable[str]) -> dict[str, Any]:
    """The values of `--column [FILE:]ROLE=HEADER`."""
    general: dict[str, list[str]] = {}
    by_file: dict[str, dict[str, list[str]]] = {}
    for assignment in assignments:
        if not (parts := _FOR_ALL.fullmatch(assignment) or _FOR_ONE.fullmatch(assignment)):
            raise InputError(f'--column takes ROLE=HEADER, such as passage=name, not "{assignment}".')
        file, role, header = parts.groups()
        roles = by_file.setdefault(file, {}) if file else general
        roles.setdefault(role, []).append(header)
    # A file called `run` is told from the role by spelling it as a path.
    return general | {f"./{file}" if file in general else file: roles for file, roles in by_file.items()}


def parse_label_map(assignments: Iterable[str], files: Iterable[str | Path] = ()) -> dict[str, Any]:
    """The values of `--map [FILE:]VALUE=GRADE`, each of which may hold several with commas between them.

    A value may have a colon too, so only the name of one of these `files` counts as one.
    """
    spellings = {name for file in files for name in (str(file), str(Path(file)), Path(file).name)}
    label_map: dict[str, Any] = {}
    for assignment in assignments:
        text = assignment.removeprefix("./")
        file = next((name for name in spellings if text.startswith(f"{name}:")), None)
        grades = label_map.setdefault(file, {}) if file else label_map
        value, *rest = (text.removeprefix(f"{file}:") if file else assignment).split("=")
        if not rest or not all("," in middle for middle in rest[:-1]):
            raise InputError(f'--map takes VALUE=GRADE, such as "Exact=3,Partial=1", not "{assignment}".')
        for middle in rest[:-1]:
            grades[value], _, value = (part.strip() for part in middle.partition(","))
        grades[value] = rest[-1].strip()
    return label_map


def parse_layout(sheets: Iterable[str] | None, header_rows: Iterable[str] | None) -> dict[str, Any]:
    """The values of `--sheet [FILE:]NAME` and `--header-row [FILE:]ROW`. No sheet's name has a colon."""
    sheet, rows = (
        {file or "*": value for file, _, value in (each.rpartition(":") for each in given or ())}
        for given in (sheets, header_rows)
    )
    for row in rows.values():
        if not re.fullmatch(r"[0-9]{1,9}", row):
            raise InputError(f'--header-row takes the number of a row, or 0 for no header, not "{row}".')
    return {"sheet": sheet, "header_row": {file: int(row) for file, row in rows.items()}}


def parse_least_scores(specs: Iterable[str], measures: Sequence[str]) -> list[tuple[str, float]]:
    """The values of `--fail-under`: `nDCG@10=0.6`, or a bare `0.6` for each of `measures`."""
    least_scores = []
    for spec in specs:
        name, _, number = spec.rpartition("=")
        try:
            least = float(number)
        except ValueError:
            least = -1
        if not 0 <= least <= 1:
            raise InputError(f'"{spec}" is not a minimum score. Write 0.6 or nDCG@10=0.6, from 0 to 1.')
        least_scores += [(measure, least) for measure in ([name] if name else measures)]
    return least_scores
