"""Many rows at a time, between the database and Arrow tables."""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, TypeAlias, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from sqlalchemy import (
    Boolean,
    ColumnElement,
    Connection,
    Float,
    Integer,
    LargeBinary,
    Select,
    String,
    Table,
    Text,
    TypeDecorator,
    cast,
    func,
    select,
)

T = TypeVar("T")
Rows: TypeAlias = "Select[*tuple[Any, ...]]"

SEPARATOR, NULL = "\x1f", "\x1e"
"""Ids may not hold these."""
_BATCH_ROWS = 20_000
_ROWS_PER_INSERT = 100


def chunks(values: Sequence[T], size: int = 10_000) -> Iterator[Sequence[T]]:
    """Pieces small enough for `IN (…)`: SQLite may allow as few as 32,766 bound values."""
    return (values[start : start + size] for start in range(0, len(values), size))


def driver(connection: Connection) -> Any:
    return connection.connection.driver_connection


def batches(connection: Connection, statement: Rows) -> Iterator[pa.Table]:
    """The statement's rows, a few thousand at a time."""
    schema = schema_of(statement)
    for rows in connection.execute(statement.execution_options(yield_per=_BATCH_ROWS)).partitions():
        yield pa.table([list(column) for column in zip(*rows, strict=True)], schema=schema)


def read(connection: Connection, statement: Rows) -> pa.Table:
    """The statement's rows, in its order, whatever they hold."""
    return pa.concat_tables([schema_of(statement).empty_table(), *batches(connection, statement)])


def scan(connection: Connection, statement: Rows) -> pa.Table:
    """Like `read`, in no set order, for whole numbers, booleans and ids but not for free text.

    Each column arrives as one long string. That makes no Python object per value and does not hold the
    interpreter's lock, so a report over millions of labels is quick and leaves the judges' requests alone.
    """
    schema = schema_of(statement)
    joined = [func.aggregate_strings(_as_text(column), SEPARATOR) for column in statement.subquery().c]
    columns = []
    for field, values in zip(schema, connection.execute(select(*joined)).one(), strict=True):
        if values is None:
            return schema.empty_table()
        cells = pc.split_pattern(pa.array([values], pa.large_string()), SEPARATOR).flatten()
        columns.append(
            (pc.if_else(pc.equal(cells, NULL), None, cells) if NULL in values else cells).cast(field.type)
        )
    return pa.table(columns, schema=schema)


def insert(connection: Connection, table: Table, rows: pa.Table, **constants: object) -> None:
    """Appends the rows in their order. `constants` and the table's defaults fill the other columns."""
    for column in table.c:
        default: Any = column.default
        if default is not None and column.name not in rows.column_names:
            constants.setdefault(column.name, default.arg(None) if default.is_callable else default.arg)
    names = ", ".join(f'"{name}"' for name in [*rows.column_names, *constants])
    write = _insert_sqlite if connection.dialect.name == "sqlite" else _copy_postgresql
    for batch in rows.to_batches(_BATCH_ROWS):
        columns = [*batch.to_pydict().values(), *([value] * len(batch) for value in constants.values())]
        write(driver(connection), f'"{table.name}" ({names})', list(zip(*columns, strict=True)))


def insert_for_keys(
    connection: Connection, table: Table, rows: pa.Table, project_pk: int
) -> NDArray[np.int64]:
    """`insert`, returning the new rows' keys in their order. Nobody else may be adding to the project."""
    last = connection.scalar(select(func.max(table.c.pk))) or 0
    insert(connection, table, rows, project_pk=project_pk)
    # The `+ 0` has SQLite search by key and not through all of the project's rows.
    added = select(table.c.pk).where(table.c.pk > last, table.c.project_pk + 0 == project_pk)
    return np.sort(scan(connection, added)["pk"].to_numpy())


def pack(table: pa.Table) -> bytes:
    """A table as one value, for a column of bytes."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_file(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as file:
        file.write_table(table)
    return bytes(sink.getvalue())


def unpack(packed: bytes) -> pa.Table:
    return pa.ipc.open_file(packed).read_all()


def _insert_sqlite(connection: Any, target: str, rows: list[tuple[Any, ...]]) -> None:
    for some in chunks(rows, _ROWS_PER_INSERT):
        values = ",".join([f"({','.join('?' * len(some[0]))})"] * len(some))
        # OR FAIL spares a journal for each statement; a failure rolls the whole transaction back anyway.
        connection.execute(f"INSERT OR FAIL INTO {target} VALUES {values}", tuple(chain.from_iterable(some)))


def _copy_postgresql(connection: Any, target: str, rows: list[tuple[Any, ...]]) -> None:
    with connection.cursor() as cursor, cursor.copy(f"COPY {target} FROM STDIN") as copy:
        for row in rows:
            copy.write_row(row)


def _as_text(column: ColumnElement[Any]) -> ColumnElement[str]:
    """An aggregate would pass over a null, and put the columns out of step."""
    text = column if isinstance(column.type, TypeDecorator | String) else cast(column, Text)
    return func.coalesce(text, NULL) if getattr(column, "nullable", True) else text


def schema_of(statement: Rows) -> pa.Schema:
    kinds = {Boolean: pa.bool_(), Integer: pa.int64(), Float: pa.float64(), LargeBinary: pa.large_binary()}
    return pa.schema(
        (
            name,
            next((arrow for sql, arrow in kinds.items() if isinstance(column.type, sql)), pa.large_string()),
        )
        for name, column in statement.selected_columns.items()
    )
