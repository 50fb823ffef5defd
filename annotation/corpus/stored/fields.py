"""The stored fields of passages and pairs, for the addresses in them."""

from collections.abc import Sequence

import polars as pl
from sqlalchemy import or_, select

from annotation.formats import addresses
from annotation.store import bulk
from annotation.store.tables import PairRow, PassageRow
from annotation.store.transactions import Transaction


def with_addresses(tx: Transaction) -> pl.DataFrame:
    """`fields` and `hidden` of each passage and pair that may have an address in them."""
    return pl.concat(
        bulk.read(
            tx.connection,
            select(table.fields, table.hidden).where(
                table.project_pk == tx.project_pk,
                or_(table.fields.contains("://"), table.hidden.contains("://")),
            ),
        )
        for table in (PassageRow, PairRow)
    )


def images(tx: Transaction, pair_pks: Sequence[int]) -> dict[int, str]:
    """The address of the image of each of these pairs that shows one."""
    if not (names := tx.settings.image_fields):
        return {}
    rows = select(PairRow.pk, PairRow.fields, PairRow.hidden).join_from(PairRow, PassageRow)
    rows = rows.add_columns(
        PassageRow.fields.label("fields_of_passage"), PassageRow.hidden.label("hidden_of_passage")
    )
    cells = pl.coalesce(addresses.cells_of(names), addresses.cells_of(names, "_of_passage"))
    found = bulk.read_some(tx.connection, rows, PairRow.pk, pair_pks)
    return dict(found.select("pk", image=addresses.address_in(cells)).drop_nulls().iter_rows())
