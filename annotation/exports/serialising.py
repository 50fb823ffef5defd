"""Tables as bytes, piece by piece: what the formats are made from."""

import io
import json
from collections.abc import Iterable, Iterator

import polars as pl

from annotation.formats.escapes import guard_cells

_BATCH_ROWS = 100_000

to_json = json.JSONEncoder(ensure_ascii=False).encode


def delimited(table: pl.DataFrame, separator: str = ",") -> Iterator[bytes]:
    """A header and rows, quoted only where they need it."""
    yield table.clear().write_csv(separator=separator).encode()
    for batch in table.iter_slices(_BATCH_ROWS):
        yield batch.write_csv(separator=separator, include_header=False).encode()


def spreadsheet(table: pl.DataFrame) -> Iterator[bytes]:
    """A CSV in which no cell is taken for a formula. A list is written as JSON."""
    table = table.with_columns(
        pl.Series(lists.name, [cell and to_json(cell) for cell in lists.to_list()], pl.String)
        for lists in table.select(pl.selectors.list())
    )
    yield from delimited(table.with_columns(map(guard_cells, table.select(pl.col(pl.String)))))


def spaced(table: pl.DataFrame) -> Iterator[bytes]:
    """Fields between spaces, with no header and no quotes."""
    for batch in table.iter_slices(_BATCH_ROWS):
        yield batch.write_csv(separator=" ", include_header=False, quote_style="never").encode()


def json_lines(table: pl.DataFrame) -> Iterator[bytes]:
    for batch in table.iter_slices(_BATCH_ROWS):
        yield batch.write_ndjson().encode()


def parquet(table: pl.DataFrame) -> Iterator[bytes]:
    file = io.BytesIO()
    table.write_parquet(file)
    yield file.getvalue()


def by_query(table: pl.DataFrame, value: str) -> Iterator[tuple[str, dict[str, int]]]:
    """Each query's id, with this column's value for each of its doc ids."""
    for query_id, doc_ids, values in (
        table.group_by("query_id", maintain_order=True).agg("doc_id", value).iter_rows()
    ):
        yield query_id, dict(zip(doc_ids, values, strict=True))


def json_around(opening: str, items: Iterable[str], closing: str) -> Iterator[bytes]:
    """A JSON list or object with one item on each line, without holding them all at once."""
    yield opening.encode()
    for index, item in enumerate(items):
        yield f"{',' if index else ''}\n{item}".encode()
    yield f"\n{closing}\n".encode()


def json_with_list(members: dict[str, object], key: str, items: Iterable[object]) -> Iterator[bytes]:
    """An object of a few `members` and one long list."""
    return json_around(to_json(members | {key: []}).removesuffix("]}"), map(to_json, items), "]}")
