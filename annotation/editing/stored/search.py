"""Finds the passages that hold some words."""

from collections.abc import Generator, Sequence

from sqlalchemy import ColumnElement, LargeBinary, and_, cast, func, or_, select

from annotation.folding import holds
from annotation.store.tables import PassageRow
from annotation.store.transactions import Transaction

_ROWS_AT_ONCE = 2000


def holding(
    tx: Transaction, folded_words: Sequence[str], among: Sequence[int] | None
) -> Generator[int, None, None]:
    """The keys of those whose title and text hold every word, in order. Reads only as far as it is asked to."""
    rows = select(PassageRow.pk, PassageRow.title, PassageRow.text).where(
        # The `+ 0` has SQLite walk through the table in order, and not sort what an index finds.
        PassageRow.project_pk + 0 == tx.project_pk,
        _may_hold(tx, folded_words),
        *([] if among is None else [PassageRow.pk.in_(among)]),
    )
    with tx.execute(rows.order_by(PassageRow.pk).execution_options(yield_per=_ROWS_AT_ONCE)) as found:
        yield from (pk for pk, title, text in found if holds(folded_words, title, text))


def _may_hold(tx: Transaction, folded_words: Sequence[str]) -> ColumnElement[bool]:
    """The databases fold only ASCII as we do, so they can rule out only texts that have nothing else."""
    columns = PassageRow.title, PassageRow.text
    if tx.connection.dialect.name == "sqlite":
        beyond_ascii = [func.length(cast(column, LargeBinary)) > func.length(column) for column in columns]
        has = [or_(*(column.contains(word, autoescape=True) for column in columns)) for word in folded_words]
    else:
        beyond_ascii = [func.octet_length(column) > func.length(column) for column in columns]
        has = [
            or_(*(column.collate("C").icontains(word, autoescape=True) for column in columns))
            for word in folded_words
        ]
    return or_(*beyond_ascii, and_(*has)) if all(map(str.isascii, folded_words)) else or_(*beyond_ascii)
