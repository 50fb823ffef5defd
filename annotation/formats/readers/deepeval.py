"""DeepEval's goldens and test cases: `retrieval_context` is what was found, and `context` what should be."""

import json
from dataclasses import replace

import polars as pl

from annotation.advice import Note
from annotation.errors import InputError
from annotation.formats.readers.part import GIVE_AS_LABELS, Part
from annotation.formats.roles import USUAL_NAMES, Kind, Role, plain
from annotation.formats.sheet import Sheet, map_distinct

_LIST = r"""(?s)^\[\s*(["'{].*)?\]$"""
# A bar at the edge of a line, or two in a row, is part of a Markdown table or of code.
_BAR_IN_TEXT = r"(?m)^[ \t]*\||\|[ \t]*(\||$)"


def has_goldens(sheet: Sheet) -> bool:
    names = {*map(plain, sheet.header)}
    if names.intersection(USUAL_NAMES[Role.LABEL]):  # Somebody has made a table of pairs from it.
        return False
    return {"input", "retrievalcontext"} <= names or {
        "input",
        "actualoutput",
        "expectedoutput",
        "context",
    } <= names


def read_goldens(part: Part, sheet: Sheet) -> Part:
    headers = {plain(header): header for header in sheet.header}
    found, ideal = (
        headers[name]
        if name in headers and (sheet.text(headers[name]).str.strip_chars("[]") != "").any()
        else None
        for name in ("retrievalcontext", "context")
    )
    unused = ("actualoutput", "retrievalcontext", "context")
    roles = {headers[name]: Role.IGNORE for name in unused if name in headers}
    if part.kind in (Kind.QUERIES, Kind.PASSAGES):
        return replace(part, batches=iter([sheet]), roles=roles)
    header, notes = ideal if part.kind.is_labels else found, []
    if header:
        roles[header] = Role.RELEVANT if part.kind.is_labels else Role.RETRIEVED
        sheet = replace(sheet, cells=sheet.cells.with_columns(_as_lists(sheet, header).alias(header)))
    if ideal and not part.kind.is_labels:
        if not found:
            problem = (
                f'nothing was retrieved, and "{ideal}" holds the relevant passages. Give this file as labels.'
            )
            raise InputError(problem, sheet.source)
        notes.append(Note(f'to import "{ideal}" as relevant passages, {GIVE_AS_LABELS}'))
    return replace(part, batches=iter([sheet]), roles=roles, notes=notes)


def _as_lists(sheet: Sheet, header: str) -> pl.Series:
    """In CSV and JSON Lines, DeepEval joins the passages with a bar, and does not escape their own bars."""
    cells = sheet.text(header)
    is_joined = (cells != "") & ~cells.str.contains(_LIST)
    sheet.refuse(
        is_joined & cells.str.contains(_BAR_IN_TEXT),
        f'"|" separates the passages in "{header}", and it also seems to be part of a passage. Save the data as JSON.',
    )
    lists = map_distinct(cells, lambda cell: json.dumps(cell.split("|"), ensure_ascii=False))
    return lists.zip_with(is_joined, cells)
