"""A sheet with the meaning of each column settled, so that its cells can be asked for by role."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import polars as pl

from annotation.formats import limits
from annotation.formats.columns.mapping import ColumnMapping
from annotation.formats.roles import MARKED_EVIDENCE, Kind, Role, Roles
from annotation.formats.sheet import Sheet, text_bytes


@dataclass(frozen=True)
class MappedSheet:
    kind: Kind
    sheet: Sheet
    mapping: ColumnMapping
    name: str | None
    """Of its file, for its run or its judge."""
    has_clean_ids: bool
    stated_in: Callable[[Sheet, str], Roles]
    """What the user said of the keys in a list, given its items and the header of its column."""
    key_prefix: str = ""
    """What stands before a key's own name, once the lists are spread out."""

    def __len__(self) -> int:
        return len(self.sheet)

    def has(self, *roles: Role) -> bool:
        return bool(self.mapping.columns(*roles))

    @property
    def has_marked_evidence(self) -> bool:
        """Whether its quotes belong to the judge's label in their row, as in the export `judgments`."""
        has_all = all(map(self.has, (Role.EVIDENCE, Role.JUDGE, Role.LABEL, Role.DOC_ID)))
        return self.kind is Kind.LABELS and has_all and self.header(Role.EVIDENCE) == MARKED_EVIDENCE

    def header(self, role: Role) -> str:
        return self.mapping.columns(role)[0]

    def field_name(self, header: str) -> str:
        return header.removeprefix(self.key_prefix)

    def text(self, role: Role) -> pl.Series:
        """A column's cells, trimmed unless it is the passage; all blank if there is no such column."""
        if not self.has(role):
            return pl.repeat("", len(self), eager=True)
        header = self.header(role)
        cells = self.sheet.raw(header) if role is Role.PASSAGE else self.sheet.text(header)
        return self.limited(header, cells, limits.TEXT_CHARACTERS)

    def ids(self, role: Role) -> pl.Series:
        """Text, or the categories in which a TREC run holds its queries."""
        header = self.header(role)
        if self.has_clean_ids:
            return self.sheet.column(header)
        return self.limited(header, self.sheet.filled(header), limits.ID_CHARACTERS)

    def places(self) -> dict[str, pl.Expr | pl.Series]:
        """The columns that say where each row came from."""
        return {"source": pl.lit(self.sheet.source), "line": self.sheet.lines.cast(pl.Int64)}

    def with_passages(self) -> "MappedSheet":
        """Without the rows that have a query and nothing else, as Quepid writes for one with no ratings."""
        # Where there are passages, such a row is more likely the rest of a text that broke in two.
        if self.has(Role.PASSAGE) or self.has_clean_ids:
            return self
        is_lone = pl.repeat(True, len(self), eager=True)
        for role in (Role.DOC_ID, Role.LABEL, Role.RATER, Role.SCORE, Role.RANK):
            for header in self.mapping.columns(role):
                is_lone &= self.sheet.text(header) == ""
                if not is_lone.any():
                    return self
        return self if is_lone.all() else self.where(~is_lone)

    def filled_down(self) -> tuple["MappedSheet", int]:
        """With the query from above in the rows that have none, and their number.

        That is how merged cells are saved. Where a query is written in two rows running, a blank is a gap.
        """
        headers = self.mapping.columns(Role.QUERY_ID, Role.QUERY)
        if self.has_clean_ids or not (self.sheet.text(headers[0]) == "").any():
            return self, 0
        cells = pl.DataFrame({str(place): self.sheet.text(header) for place, header in enumerate(headers)})
        key = cells.select(pl.concat_str(pl.all())).to_series()
        blank = key == ""
        if blank[0] or not blank.any() or (~blank & (key == key.shift())).any():
            return self, 0
        above = pl.select(pl.when(~blank).then(pl.int_range(len(self))).forward_fill()).to_series()
        filled = pl.DataFrame({header: self.sheet.column(header).gather(above) for header in headers})
        self.sheet.allowance.spend(text_bytes(filled))
        sheet = replace(self.sheet, cells=self.sheet.cells.with_columns(filled.get_columns()))
        return replace(self, sheet=sheet), int(blank.sum())

    def where(self, keep: pl.Series) -> "MappedSheet":
        return replace(self, sheet=self.sheet.where(keep))

    def limited(self, header: str, cells: pl.Series, most: int) -> pl.Series:
        if (cells.str.len_bytes() > most).any():
            self.sheet.refuse(cells.str.len_chars() > most, f'"{header}" has more than {most:,} characters.')
        return cells
