"""The queries and passages in a table, as rows of a bundle."""

import json
from collections.abc import Callable

import polars as pl

from annotation.errors import InputError
from annotation.folding import comparable
from annotation.formats import limits
from annotation.formats.columns import ids
from annotation.formats.columns.conversations import histories_in
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.columns.weights import weights_in
from annotation.formats.roles import FIELD_ROLES, Kind, Role
from annotation.formats.sheet import map_distinct
from annotation.frames import all_comparable, spaced_alike

_NOTHING = pl.lit(None, pl.String)


def stated_query_ids(table: MappedSheet, known: ids.KnownIds) -> pl.Series:
    """The table's column of ids. Alone, it may hold texts: a nested object is often keyed by the query."""
    stated = table.ids(Role.QUERY_ID)
    if table.has(Role.QUERY):
        return stated
    texts = (key for key in stated.unique().to_list() if not ids.WORD.fullmatch(key))
    found = {key: its_id for key in texts if not known.has_text(key) and (its_id := known.id_of(key))}
    return stated.cast(pl.String).replace(found) if found else stated


def queries_in(table: MappedSheet, known: ids.KnownIds) -> pl.DataFrame:
    """A row like `QUERIES` for each row of the table."""
    history = _or_null(pl.lit(histories_in(table))) if table.has(Role.HISTORY) else _NOTHING
    if table.has(Role.QUERY_ID):
        rows = pl.DataFrame({"id": stated_query_ids(table, known), "text": table.text(Role.QUERY)})
    else:
        keys = map_distinct(table.sheet.filled(table.header(Role.QUERY)), comparable)
        if table.has(Role.HISTORY):  # "And the price?" is another query in each conversation.
            turns = all_comparable(pl.select(history).to_series())
            keys = pl.select(pl.concat_str(keys, turns, separator="\n", ignore_nulls=True)).to_series()

        def find(key: str) -> str | None:
            return known.id_of(key) or (key if known.has_text(key) else None)

        rows = _ids_from_text(keys, table.text(Role.QUERY), find, ids.query_id)
    return rows.select(
        query_id=pl.col("id").cast(pl.String),
        text=_or_null(pl.col("text")),
        description=_optional(table, Role.DESCRIPTION),
        tags=as_objects(table, Role.TAG),
        weight=weights_in(table.sheet, table.header(Role.WEIGHT)) if table.has(Role.WEIGHT) else _NOTHING,
        history=history,
        reference=_optional(table, Role.REFERENCE),
        **table.places(),
    )


def passages_in(table: MappedSheet, known: ids.KnownIds) -> pl.DataFrame:
    """A row like `PASSAGES` for each row of the table. A title alone is the text."""
    given = pl.select(text=_or_null(pl.lit(table.text(Role.PASSAGE))), title=_optional(table, Role.TITLE))
    text, title = given.select(
        pl.coalesce("text", "title"), pl.when(pl.col("text").is_not_null()).then("title")
    )
    if table.has(Role.DOC_ID):
        rows = pl.DataFrame({"id": table.ids(Role.DOC_ID), "text": text, "title": title})
    else:
        header = table.header(Role.PASSAGE if table.has(Role.PASSAGE) else Role.TITLE)
        table.sheet.refuse(text.is_null(), f'"{header}" is empty.')
        rows = passage_ids(text, title, known)
    return rows.select(
        doc_id="id",
        text="text",
        title="title",
        # In a table of pairs, a field may differ from query to query, so it stays with the pair.
        fields=as_objects(table, *FIELD_ROLES) if table.kind in (Kind.PASSAGES, Kind.RUN) else _NOTHING,
        hidden=as_objects(table, Role.HIDDEN) if table.kind is Kind.PASSAGES else _NOTHING,
        **table.places(),
    )


def as_objects(table: MappedSheet, *roles: Role) -> pl.Expr:
    """The columns of these roles as one JSON object a row, spaced as `json.dumps` does; null if all are blank."""
    members = []
    for header in table.mapping.columns(*roles):
        cells = table.limited(header, table.sheet.text(header), limits.TEXT_CHARACTERS)
        # JSON takes up to six bytes for a control character.
        controls = cells.str.len_bytes() - cells.str.replace_all(r"[\x00-\x1f]+", "").str.len_bytes()
        table.sheet.allowance.spend(5 * int(controls.cast(pl.Int64).sum()))
        cell = pl.lit(cells)
        value = pl.struct(v=cell).struct.json_encode().str.strip_prefix('{"v":').str.strip_suffix("}")
        members.append(
            pl.when(cell != "").then(f"{json.dumps(table.field_name(header), ensure_ascii=False)}: " + value)
        )
    if not members:
        return _NOTHING
    return "{" + pl.concat_str(members, separator=", ", ignore_nulls=True).replace("", None) + "}"


def merged(rows: pl.DataFrame, keys: list[str]) -> pl.DataFrame:
    """One row for each key, with the first value that each column has for it."""
    # Hashes take a third of the memory of the keys.
    if rows.select(keys).hash_rows().n_unique() == len(rows):
        return rows
    return rows.lazy().group_by(keys, maintain_order=True).agg(pl.all().first(ignore_nulls=True)).collect()


def merged_texts(rows: pl.DataFrame) -> pl.DataFrame:
    """`merged` for queries or passages. Two texts for one id are refused."""
    key, text, other = rows.columns[0], pl.col("text"), pl.col("text_first")
    kept = merged(rows, [key])
    if len(kept) == len(rows):
        return rows
    # A row's place is that of its text, which is what a later message is about.
    with_text = rows.select(key, "text", "source", "line").drop_nulls("text")
    firsts = with_text.filter(pl.col(key).is_first_distinct())
    both = with_text.lazy().join(firsts.lazy(), on=key, suffix="_first", maintain_order="left")
    for row in (
        both.filter(text != other)
        .filter(spaced_alike(text) != spaced_alike(other))
        .head(1)
        .collect()
        .to_dicts()
    ):
        where = row["source_first"] + (f", line {row['line_first']}" if row["line_first"] else "")
        raise InputError(
            f'{key} "{row[key]}" has a different text here than in {where}. '
            "Each text needs an id of its own. If these are different chunkings or versions, "
            "import them one at a time.",
            row["source"],
            row["line"] or None,
        )
    return kept.update(firsts.drop("text"), on=key, maintain_order="left")


def _ids_from_text(
    keys: pl.Series, text: pl.Series, find: Callable[[str], str | None], make: Callable[[str], str]
) -> pl.DataFrame:
    """`id`, found or else made; and each new `text` once, as it was first spelled."""
    found = map_distinct(keys, find)
    made = map_distinct(pl.select(pl.when(found.is_null()).then(keys)).to_series(), make)
    rows = pl.DataFrame({"id": found.fill_null(made), "text": text})
    return rows.with_columns(pl.when(found.is_null(), pl.col("id").is_first_distinct()).then("text"))


def passage_ids(text: pl.Series, title: pl.Series, known: ids.KnownIds) -> pl.DataFrame:
    """`id`, found or else made; and each new `text` and `title` once, as it was first spelled."""
    rows = pl.DataFrame({"text": text, "title": title}).with_row_index("row")
    rows = rows.with_columns(first=pl.col("row").first().over("text", "title"))
    spellings = rows.filter(pl.col("row") == pl.col("first"))
    keys = spellings.select(
        "row", key=all_comparable(spellings["text"]), title=all_comparable(spellings["title"].fill_null(""))
    )
    has_title = pl.col("title") != ""
    is_shared = pl.col("title").filter(has_title).n_unique().over("key") > 1 if title.count() else False
    # Those with a title go first, so that a bare text finds one of them.
    keys = keys.with_columns(is_shared=is_shared).sort(~has_title, maintain_order=True)
    schema = {"id": pl.String, "new_text": pl.Boolean, "new_title": pl.Boolean}
    found = pl.DataFrame([known.passage(*row) for row in keys.drop("row").rows()], schema, orient="row")
    is_first = pl.col("row") == pl.col("first")
    return rows.join(
        found.with_columns(first=keys["row"]), "first", how="left", maintain_order="left"
    ).select("id", pl.when(is_first, "new_text").then("text"), pl.when(is_first, "new_title").then("title"))


def _optional(table: MappedSheet, role: Role) -> pl.Expr:
    return _or_null(pl.lit(table.text(role))) if table.has(role) else _NOTHING


def _or_null(cells: pl.Expr) -> pl.Expr:
    return pl.when(cells.str.contains(r"\S")).then(cells)
