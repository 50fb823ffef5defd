"""A whole project as one zip file: a manifest, and a Parquet file for each table of the database.

The tables come from the schema, so a new one that has a `project_pk` travels without a change here.
"""

import io
import json
import secrets
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import asdict
from itertools import chain
from typing import Any

import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
from sqlalchemy import Column, Select, Table, select
from sqlalchemy.exc import IntegrityError

from annotation.errors import InputError
from annotation.formats import arrow, limits
from annotation.formats.allowance import Allowance
from annotation.formats.readers.json_text import parse_json
from annotation.formats.text import File
from annotation.frames import look_up
from annotation.judging import orders
from annotation.judging.stored import asking, seats
from annotation.projects.stored import projects
from annotation.qrels.evidence import quote_rows
from annotation.scale import Scale
from annotation.settings import Settings, checked
from annotation.store import bulk
from annotation.store.database import Database
from annotation.store.migrations import first_snapshots
from annotation.store.tables import JudgeRow, PassageRow, ProjectRow, RunRow, SnapshotRow, metadata
from annotation.store.transactions import ProjectStore, Transaction

VERSION = 2
"""Rises when a migration changes the tables. An older archive lacks the later tables and columns."""
MAX_ROWS = 50_000_000

_MANIFEST = "project.json"
_is_incomplete = pl.any_horizontal(pl.all().is_null())
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    pa.ArrowException,
    pl.exceptions.PolarsError,
    OSError,
    LookupError,
    RuntimeError,
    TypeError,
    ValueError,
)
# Who is signed in, where the queue stands and which jobs run mean nothing in another database.
_LOCAL = ("assignee", "reservation", "handout", "review_hold", "allowance", "model_job", "model_plan")
_TABLES = [table for table in metadata.sorted_tables if "project_pk" in table.c and table.name not in _LOCAL]
_STAYS = {
    "judge": (
        "uid",
        "invited",
        "lease_until",
        "current_query",
        "fresh_cursor",
        "ahead_cursor",
        "assigned_cursor",
        "reopened_cursor",
        "gold_due",
    ),
    "pair": ("free", "reopened_at", "gold", "carried"),
}


def files(tx: Transaction) -> dict[str, Iterable[bytes]]:
    settings = asdict(tx.settings)
    del settings["guidelines"]  # They are a table, with their history.
    manifest = json.dumps({"archive_version": VERSION, "settings": settings}, indent=2)
    return {_MANIFEST: [manifest.encode()]} | {
        f"{table.name}.parquet": _packed(tx, table) for table in _TABLES
    }


def archived_name(file: File) -> str | None:
    """The name of the project, if the file is a project's archive."""
    with suppress(InputError, *_UNREADABLE), _open(file) as archive:
        manifest = _manifest(archive, file)
        return str(manifest["settings"]["name"]) if manifest["archive_version"] else None
    return None


def restore(database: Database, file: File, name: str | None = None) -> int:
    """Adds the archive as a new project, all or nothing, and returns its key. It is read before the lock is taken."""
    settings, contents = _read(file)
    if name is not None:
        settings = checked(vars(settings) | {"name": name})
    people = contents[JudgeRow.__table__]
    uids = pl.Series([secrets.token_hex(16) for _ in range(len(people))], dtype=pl.String)
    contents[JudgeRow.__table__] = people.with_columns(uid=uids)
    try:
        with database.write() as connection:
            store = ProjectStore(database, projects.add(connection, settings))
            _insert(Transaction(store, connection, "change"), contents)
    except (IntegrityError, database.engine.dialect.loaded_dbapi.IntegrityError) as error:
        raise _damaged(file, "its rows contradict each other") from error
    asking.plan(store)
    return store.project_pk


def _columns(table: Table) -> Select[Any]:
    staying = ("project_pk", *_STAYS.get(table.name, ()))
    return select(*(column for column in table.c if column.name not in staying))


def _references(table: Table) -> list[tuple[Column[Any], Table]]:
    return [
        (key.parent, key.column.table)
        for key in table.foreign_keys
        if key.column.table is not ProjectRow.__table__
    ]


def _packed(tx: Transaction, table: Table) -> Iterator[bytes]:
    rows = _columns(table).where(table.c.project_pk == tx.project_pk).order_by(table.c.pk)
    packed, size = _as_parquet(tx, rows, compression="zstd")
    if size > max(limits.UNPACKED_FREE / len(_TABLES), limits.UNPACKED_RATIO / 2 * len(packed)):
        # Texts that repeat this much would have the archive refused. The zip alone packs them less tightly.
        packed, _ = _as_parquet(tx, rows, compression="none", use_dictionary=False)
    yield packed


def _as_parquet(tx: Transaction, rows: Select[Any], **options: Any) -> tuple[bytes, int]:
    """The file, and the size of what it holds."""
    sink, size = io.BytesIO(), 0
    with pq.ParquetWriter(sink, bulk.schema_of(rows).to_frame().to_arrow().schema, **options) as writer:
        for batch in bulk.batches(tx.connection, rows):
            written = batch.to_arrow()
            writer.write_table(written)
            size += written.nbytes
    return sink.getvalue(), size


def _open(file: File) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BytesIO(file.content) if isinstance(file.content, bytes) else file.content)


def _manifest(archive: zipfile.ZipFile, file: File) -> Any:
    file.allowance().spend(sum(member.file_size for member in archive.infolist()))
    return parse_json(archive.read(_MANIFEST).decode(), file.name)


def _read(file: File) -> tuple[Settings, dict[Table, pl.DataFrame]]:
    """In the tables, a reference has become the position of the row that it points to."""
    try:
        with _open(file) as archive:
            manifest = _manifest(archive, file)
            for_tables, for_packed_tables = file.allowance(), file.allowance()
            settings, is_older = _settings(manifest), manifest["archive_version"] < VERSION
            contents: dict[Table, pl.DataFrame] = {}
            for table in _TABLES:
                rows = _rows(table, archive, is_older, for_tables)
                for packed in filter(None, chain.from_iterable(rows.select(pl.col(pl.Binary)))):
                    arrow.check_arrow_file(packed, for_packed_tables)
                contents[table] = _checked(table, rows, contents, settings.scale)
            if manifest["archive_version"] == 1:
                contents[SnapshotRow.__table__] = _with_completed_snapshots(contents)
    except InputError as error:
        raise InputError(error.problem, file.name) from None
    except _UNREADABLE as error:
        raise _damaged(file, str(error).strip("\"'")) from error
    return settings, contents


def _settings(manifest: Any) -> Settings:
    if manifest["archive_version"] > VERSION:
        raise InputError("this archive was made by a newer version of annotation. Upgrade to import it.")
    settings = checked(manifest["settings"])
    orders.named(settings.order)
    return settings


def _rows(table: Table, archive: zipfile.ZipFile, is_older: bool, allowance: Allowance) -> pl.DataFrame:
    name, schema = f"{table.name}.parquet", bulk.schema_of(_columns(table))
    if is_older and name not in archive.namelist():
        return schema.to_frame()
    content = archive.read(name)
    parquet = arrow.open_parquet(content)
    if parquet.metadata.num_rows > MAX_ROWS:
        raise InputError(f"a table of an archive may hold {MAX_ROWS:,} rows.")
    names = [name for name in schema if name in parquet.schema_arrow.names or not is_older]
    pieces = (pl.DataFrame(piece.select(names)) for piece in arrow.parquet_tables(content, allowance))
    return pl.concat(pieces, rechunk=True).cast({name: schema[name] for name in names})


def _checked(
    table: Table, rows: pl.DataFrame, earlier: dict[Table, pl.DataFrame], scale: Scale
) -> pl.DataFrame:
    if "label" in rows.columns and not rows["label"].is_between(0, len(scale) - 1).all():
        raise ValueError(f"a {table.name} is off the scale")
    if "evidence" in rows.columns and len(quote_rows(rows.select("evidence")).filter(_is_incomplete)):
        raise ValueError(f"a {table.name} has evidence without its words or their place")
    for column, target in _references(table):
        places = earlier[target].select(pl.col("pk").alias(column.name)).with_row_index()
        found = look_up(rows, places, "index", on=column.name)
        if len(found) != len(rows) or found.null_count() > rows[column.name].null_count():
            raise ValueError(f"a {table.name} names a {target.name} that is missing")
        rows = rows.with_columns(found.alias(column.name))
    return rows


def _with_completed_snapshots(contents: dict[Table, pl.DataFrame]) -> pl.DataFrame:
    snapshots, runs, passages = (contents[table.__table__] for table in (SnapshotRow, RunRow, PassageRow))
    rows = [
        row | first_snapshots.completed(row["about"], row["qrels"], runs["ranking"], len(passages))
        for row in snapshots.iter_rows(named=True)
    ]
    return pl.DataFrame(rows, snapshots.schema)


def _insert(tx: Transaction, contents: dict[Table, pl.DataFrame]) -> None:
    keys: dict[Table, pl.Series] = {}
    for table, rows in contents.items():
        new = {column.name: keys[target].gather(rows[column.name]) for column, target in _references(table)}
        keys[table] = bulk.insert_for_keys(
            tx.connection, table, rows.drop("pk").with_columns(**new), tx.project_pk
        )
    seats.recount_all(tx)


def _damaged(file: File, cause: str) -> InputError:
    return InputError(f"this is not a project's archive, or it is damaged ({cause}).", file.name)
