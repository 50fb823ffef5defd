"""Tables of results as Markdown, LaTeX or CSV. Names from users stay plain text in each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from annotation.formats.escapes import guard_cells
from annotation.reports.markup import in_latex, in_markdown

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class TextTable:
    header: list[str]
    rows: list[list[str]]

    @classmethod
    def of(cls, records: Iterable[Mapping[str, str]]) -> "TextTable":
        """From rows that each name their cells, all alike."""
        rows = list(records)
        return cls(list(rows[0]) if rows else [], [list(row.values()) for row in rows])

    def frame(self) -> "pd.DataFrame":
        """Of columns that share a heading, such as those of RR and MRR, it has one."""
        import pandas as pd

        return pd.DataFrame([dict(zip(self.header, row, strict=True)) for row in self.rows])

    def transposed(self) -> "TextTable":
        header, *rows = map(list, zip(self.header, *self.rows, strict=True))
        return TextTable(header, rows)

    def shortened(self, first: int, last: int = 0) -> "TextTable":
        """With one row in place of all but so many at either end."""
        if (hidden := len(self.rows) - first - last) < 2:
            return self
        gap = [f"… {hidden:,} more rows", *[""] * (len(self.header) - 1)]
        return TextTable(self.header, [*self.rows[:first], gap, *self.rows[first + hidden :]])

    def markdown(self) -> str:
        return markdown_table([list(map(in_markdown, row)) for row in (self.header, *self.rows)])

    def latex(self) -> str:
        return latex_tabular([list(map(in_latex, row)) for row in (self.header, *self.rows)])

    def csv(self) -> str:
        cells = pl.DataFrame([self.header, *self.rows], orient="row")
        guarded = pl.DataFrame([guard_cells(column).replace("", None) for column in cells])
        return guarded.write_csv(include_header=False)


def markdown_table(cells: list[list[str]]) -> str:
    """From a header and rows that are Markdown already."""
    header, *rows = ("| " + " | ".join(row) + " |" for row in cells)
    return "\n".join([header, "|---|" + "---:|" * (len(cells[0]) - 1), *rows]) + "\n"


def latex_tabular(cells: list[list[str]]) -> str:
    """From a header and rows that are LaTeX already."""
    header, *rows = (" & ".join(row) + r" \\" for row in cells)
    begin = r"\begin{tabular}{l" + "r" * (len(cells[0]) - 1) + "}"
    return "\n".join([begin, r"\hline", header, r"\hline", *rows, r"\hline", r"\end{tabular}"]) + "\n"
