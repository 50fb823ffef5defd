"""Find the header of a table that may have a title above it, or no header at all."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace

import polars as pl

from annotation.advice import Advice
from annotation.errors import InputError
from annotation.formats.escapes import unguard_cells
from annotation.formats.roles import Kind, Role, Roles, plain
from annotation.formats.sheet import Row, Sheet, as_number
from annotation.formats.text import File
from annotation.wording import quoted

HEAD_ROWS = 200
_TITLE_ROWS = 30

# Without a header, a table is in the order of MS MARCO's files.
_LAYOUTS: dict[tuple[Kind, int], tuple[Role, ...]] = {
    (Kind.QUERIES, 1): (Role.QUERY,),
    (Kind.QUERIES, 2): (Role.QUERY_ID, Role.QUERY),
    (Kind.PASSAGES, 1): (Role.PASSAGE,),
    (Kind.PASSAGES, 2): (Role.DOC_ID, Role.PASSAGE),
    (Kind.PAIRS, 2): (Role.QUERY_ID, Role.DOC_ID),
    (Kind.PAIRS, 4): (Role.QUERY_ID, Role.DOC_ID, Role.QUERY, Role.PASSAGE),
    (Kind.LABELS, 3): (Role.QUERY_ID, Role.DOC_ID, Role.LABEL),
}
# TREC's, MS MARCO's and ColBERT's lines, saved as a table. Other tables are as wide, so the cells must fit too.
_NUMERIC_LAYOUTS: dict[tuple[Kind, int], tuple[Role, ...]] = {
    (Kind.LABELS, 4): (Role.QUERY_ID, Role.IGNORE, Role.DOC_ID, Role.LABEL),
    (Kind.RUN, 3): (Role.QUERY_ID, Role.DOC_ID, Role.RANK),
    (Kind.RUN, 4): (Role.QUERY_ID, Role.DOC_ID, Role.RANK, Role.SCORE),
    (Kind.RUN, 6): (Role.QUERY_ID, Role.IGNORE, Role.DOC_ID, Role.IGNORE, Role.SCORE, Role.IGNORE),
}


def width(cells: Sequence[str]) -> int:
    """Up to the last cell that holds something."""
    return max((place for place, cell in enumerate(cells, 1) if cell.strip()), default=0)


def usual_width(head: Sequence[Row]) -> int:
    widths = Counter(filter(None, (width(cells) for _, cells in head)))
    return max(widths, key=lambda count: (widths[count], -count), default=0)


def named_header(head: Sequence[Row], known: Collection[str]) -> tuple[int, int]:
    """How many known names the likeliest header has, and its place. (0, 0) if no row is one."""
    usual, best = usual_width(head), (0, 0)
    seen_data = False
    for place, (_, cells) in enumerate(head[:_TITLE_ROWS]):
        count = len({plain(cell) for cell in cells if len(cell) < 100}.intersection(known))
        full = sum(bool(cell.strip()) for cell in cells) >= usual
        # One name alone may be a query such as "search", so it must head the table, with no id beside it.
        alone = count == 1 and full and not seen_data and not any(map(_has_digit, cells[:1]))
        if count > best[0] and (count > 1 or alone):
            best = count, place
        seen_data = full or (seen_data and usual > 1)  # A title is as wide as a list of one column.
    return best


def find_header(head: Sequence[Row], known: Collection[str]) -> int | None:
    """Its place among the first rows; None if the table has none."""
    count, place = named_header(head, known)
    if count:
        return place
    usual = usual_width(head)
    full = [place for place, (_, cells) in enumerate(head) if width(cells) >= usual > 1]
    rows = [head[place][1] for place in full]
    return full[0] if _heads_numbers(rows) or _heads_sentences(rows) else None


def below(names: Sequence[str], rows: Iterable[Row]) -> Iterator[Row]:
    """Without the header, which files that were joined end to end repeat."""
    return (row for row in rows if row[1] != names)


def ask_about_header(head: Sequence[Row], columns: int, file: File) -> None:
    """Where none was found, but the first full row could be one."""
    full = [row for row in head if width(row[1]) >= columns > 1]
    if file.header_row is None and len(full) > 1 and _could_be_names(full[0][1]):
        number, cells = full[0]
        question = f"is row {number}, {quoted(cells[:columns])}, the header?"
        raise InputError(question, file.name, advice=[Advice(header_row=number), Advice(header_row=0)])


def roles_by_place(head: Sequence[Row], columns: int, kind: Kind) -> Roles:
    """For a table without a header; empty unless it has a usual layout."""
    kind = Kind.LABELS if kind.is_labels else kind
    layout = _LAYOUTS.get((kind, columns)) or _numeric_layout(head, columns, kind)
    ids = sum(role in (Role.QUERY_ID, Role.DOC_ID) for role in layout)
    spaced = sum(any(" " in cell.strip() for cell in cells[:ids]) for _, cells in head)
    if spaced >= len(head) / 2 or (
        kind is Kind.PAIRS and not any(_has_digit("".join(row[:2])) for _, row in head[:1])
    ):
        return {}  # That is text, or an unknown header, where the layout has ids.
    return {f"column {place}": role for place, role in enumerate(layout, 1)}


def _numeric_layout(head: Sequence[Row], columns: int, kind: Kind) -> tuple[Role, ...]:
    """TREC's second column is `Q0` or `0`. Without it, the third has to count each query's rows."""
    layout = _NUMERIC_LAYOUTS.get((kind, columns), ())
    rows = [cells for _, cells in head if width(cells) == columns]
    if not (layout and rows):
        return ()
    is_trec = all(cells[1].strip() in ("Q0", "0") for cells in rows)
    if Role.RANK not in layout:
        return layout if is_trec else ()
    ranks: defaultdict[str, list[float]] = defaultdict(list)
    for cells in rows:
        ranks[cells[0]].append(as_number(cells[2]))
    counts_up = any(
        all(own == [*range(first, first + len(own))] for own in ranks.values()) for first in (0, 1)
    )
    return layout if counts_up and not is_trec and len(ranks) < len(rows) else ()


def _heads_numbers(rows: list[Sequence[str]]) -> bool:
    """Whether the first row has only a few words and no digit, above a first column in which every cell has one."""
    if len(rows) < 2 or any(_has_digit(cell) or len(cell.split()) > 2 for cell in rows[0]):
        return False
    if plain(rows[0][0]) in ("na", "nan", "null", "none"):  # Ids like any other.
        return False
    return all(_has_digit(cells[0]) for cells in rows[1:])


def _heads_sentences(rows: list[Sequence[str]]) -> bool:
    """Whether the first row has only short names, above a column of sentences."""
    if len(rows) < 3 or not _could_be_names(rows[0]):
        return False
    return any(sum(map(_is_sentence, cells)) >= 0.8 * len(cells) for cells in zip(*rows[1:], strict=False))


def _could_be_names(cells: Sequence[str]) -> bool:
    return not any(_has_digit(cell) or _is_sentence(cell) for cell in cells)


def _is_sentence(cell: str) -> bool:
    return len(cell.split()) > 6 or cell.rstrip().endswith(tuple(".?!。？！"))


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def unguarded(sheets: Iterator[Sheet]) -> Iterator[Sheet]:
    """Without the apostrophe that keeps a spreadsheet from running a cell such as `=1+1`."""
    for sheet in sheets:
        if "corpus-id" in sheet.header:  # BEIR's ids must match those in its JSON, which has no guards.
            yield sheet
        else:
            cells = {header: unguard_cells(sheet.column(header)) for header in sheet.header}
            yield replace(sheet, cells=pl.DataFrame(cells))


def header_place(head: Sequence[Row], known: Collection[str], file: File) -> int | None:
    """The place of the row that the user chose, or else `find_header`."""
    if not file.header_row:
        return find_header(head, known) if file.header_row is None else None
    for place, (number, cells) in enumerate(head):
        if number >= file.header_row and width(cells):
            return place
    raise InputError(f"row {file.header_row} cannot be the header: it is empty or too far down.", file.name)
