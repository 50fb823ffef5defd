"""The column that says how much each query counts, and its numbers as people type them."""

import math
import re
import unicodedata

import polars as pl

from annotation.advice import Advice, Note
from annotation.errors import InputError
from annotation.formats.columns.guess import ColumnGuess, answers
from annotation.formats.roles import Kind, Role, words
from annotation.formats.sheet import Sheet, as_text, map_distinct

WEIGHTS_QUERIES = "is used as the weight of each query in every mean."
_COUNTS = "count volume traffic hits impressions popularity"
"""These are about the query only in a table of queries."""
_BLANKS = ("", "-", "–", "—", "na", "n/a", "#n/a", "nan", "none", "null")
_TOTALS = {"total", "totals", "sum"}
_UNITS = {"": 1, "%": 0.01, "k": 1e3, "m": 1e6}
_GROUPS = r"[1-9]\d{0,2}(?:[#\s'’]\d{2,3})*[#\s'’]\d{3}"
_NUMBER = {
    point: re.compile(
        rf"\+?(?=[.,]?\d)({_GROUPS.replace('#', mark)}|\d*)(?:[{point}](\d*))?(e[-+]?\d+)?\s?([%km]?)",
        re.IGNORECASE,
    )
    for point, mark in (".,", ",.")
}
"""For each decimal mark. The other one may stand between thousands."""
_LOOKS_NUMERIC = r"[-+−<>~]?\s?[.,]?\d[\d\s.,'’]*([eE][-+]?\d+)?\s?[%kKmM+]?"


def find_weight(guess: ColumnGuess, has_row_a_query: bool) -> None:
    """Words such as `daily` make a tag, and a number that varies within a query is about something else."""

    def fits(header: str) -> bool:
        values = guess.values(header)
        values = values.filter(~values.str.to_lowercase().is_in(_BLANKS))
        if 2 * values.str.contains(f"^(?:{_LOOKS_NUMERIC})$").sum() <= len(values):
            return False
        return guess.kind is Kind.QUERIES or _follows_query(guess, header, has_row_a_query)

    guess.assign(Role.WEIGHT, test=fits)
    if guess.kind is Kind.QUERIES:
        guess.assign(Role.WEIGHT, _COUNTS, fits)
    if (header := guess.header(Role.WEIGHT)) and header not in guess.given:
        guess.notes.append(Note(f'"{header}" {WEIGHTS_QUERIES}', answers([header], Role.TAG)))


def _follows_query(guess: ColumnGuess, header: str, has_row_a_query: bool) -> bool:
    if not (key := guess.header(Role.QUERY_ID, Role.QUERY)):
        return False
    given = guess.sheet.where(guess.sheet.text(header) != "")
    if given.distinct(key) != given.distinct(key, header):
        return False
    if has_row_a_query or words(header) != {"weight"}:
        return True
    # Beside a passage, `weight` may be a product's. It is the query's if it is there for each, and repeats.
    is_for_all = given.distinct(key) >= guess.sheet.distinct(key) - 1
    return given.distinct(key) < len(given) or (is_for_all and guess.kind.is_labels)


def weights_in(sheet: Sheet, header: str) -> pl.Series:
    """Each row's weight in its one spelling, such as `1200` or `0.25`; null where the cell is blank."""
    cells = sheet.text(header)
    typed = [cell for cell in cells.unique(maintain_order=True).to_list() if cell.casefold() not in _BLANKS]
    by_point, by_comma = ({cell: _number(cell, point) for cell in typed} for point in ".,")

    def error(cell: str, problem: str) -> InputError:
        row, advice = (cells == cell).arg_true()[0], answers([header], Role.TAG, Role.IGNORE)
        return sheet.error(f'the weight "{cell}" in the column "{header}" {problem}', row, advice)

    for cell in typed:
        if by_point[cell] is None and by_comma[cell] is None:
            raise error(cell, "is negative." if re.match(r"[-−]\s?[.,]?\d", cell) else "is not a number.")
    readings = [numbers for numbers in (by_point, by_comma) if None not in numbers.values()]
    if not readings:
        odd = next(cell for cell in typed if by_point[cell] is None)
        raise error(odd, "has a different decimal mark from the other rows.")
    unclear = [cell for cell in typed if readings[0][cell] != readings[-1][cell]]
    if unclear and not sheet.column(header).dtype.is_numeric():
        # Beside counts such as 35, 1,200 is one too. Beside 1 and 2, 1.125 is a fraction.
        largest = max((by_point[cell] or 0 for cell in {*typed} - {*unclear}), default=None)
        has_fractions = largest is not None and largest < 10 and "weight" in words(header)
        if has_fractions if "," in unclear[0] else (largest or 0) >= 10:
            raise error(
                unclear[0], "is unclear: its mark could separate thousands or decimals. Write 1234 or 1.2340."
            )
    weights = map_distinct(cells, lambda cell: as_text(readings[0].get(cell)) or None)
    _refuse_total(sheet, weights.cast(pl.Float64).fill_null(0))
    return weights


def _refuse_total(sheet: Sheet, weights: pl.Series) -> None:
    """As a query, a row that sums the others would hold half of the weight."""
    for row in (0, len(sheet) - 1) if len(sheet) > 2 else ():
        is_named = any(words(as_text(cell)) & _TOTALS for cell in sheet.cells.row(row))
        if is_named and math.isclose(2 * weights[row], weights.sum(), rel_tol=1e-3):
            raise sheet.error("this row is the total of the other rows, and not a query. Remove it.", row)


def parse_weight(typed: float | str) -> float | None:
    """One weight, from a number or as it was typed; none if that is blank."""
    try:
        spelled = as_text(typed)
        cells = pl.DataFrame({"weight": [spelled if isinstance(typed, str) else float(spelled)]})
        weight = weights_in(Sheet.without_lines("", cells), "weight")[0]
    except (InputError, ValueError):
        raise InputError(
            f"A query's weight must be a number that is 0 or more, such as 1200 or 0.25, not {typed!r:.60}."
        ) from None
    return None if weight is None else float(weight)


def refuse_two_weights(queries: pl.DataFrame) -> None:
    """Of rows like `QUERIES`. Two numbers for one query could be meant to add up, or one to replace the other."""
    given = queries.drop_nulls("weight").unique(["query_id", "weight"], keep="first", maintain_order=True)
    for row in given.filter(~pl.col("query_id").is_first_distinct()).head(1).to_dicts():
        first = given.filter(query_id=row["query_id"]).row(0, named=True)
        where = first["source"] + (f", line {first['line']}" if first["line"] else "")
        raise InputError(
            f'query "{row["query_id"]}" has the weight {row["weight"]} here, and {first["weight"]} in {where}. '
            "Give each query one weight, such as the sum of its rows.",
            row["source"],
            row["line"] or None,
            advice=[Advice(columns={"ignore": "HEADER"})],
        )


def _number(cell: str, point: str) -> float | None:
    if not (found := _NUMBER[point].fullmatch(unicodedata.normalize("NFKC", cell))):
        return None
    whole, fraction, exponent, unit = found.groups("")
    number = float(f"0{''.join(filter(str.isdigit, whole))}.{fraction}{exponent}") * _UNITS[unit.lower()]
    return float(f"{number:.15g}") if math.isfinite(number) else None
