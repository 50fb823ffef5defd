"""A table for a paper, with its marks and its caption, in LaTeX and in Markdown."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from annotation.reports.base import Report
from annotation.reports.markup import in_latex, in_markdown
from annotation.reports.notebook import Block
from annotation.reports.text_table import TextTable, latex_tabular, markdown_table

HIGHER, LOWER, UNDECIDED = "↑", "↓", "?"

_IN_LATEX = {HIGHER: r"\uparrow", LOWER: r"\downarrow", UNDECIDED: "?"}


class PaperCell(NamedTuple):
    text: str
    mark: str = ""
    """`HIGHER`, `LOWER`, `UNDECIDED` or none."""
    bold: bool = False


@dataclass(frozen=True)
class PaperTable(Report):
    header: list[str]
    rows: list[list[PaperCell]]
    caption: str

    def as_text(self) -> TextTable:
        return TextTable(
            self.header, [[f"{cell.text} {cell.mark}".strip() for cell in row] for row in self.rows]
        )

    def markdown(self) -> str:
        def written(cell: PaperCell) -> str:
            text = in_markdown(cell.text)
            return (f"**{text}**" if cell.bold else text) + f" {cell.mark}".rstrip()

        return f"{markdown_table(self._written(in_markdown, written))}\nTable: {in_markdown(self._caption_in_print)}\n"

    def latex(self) -> str:
        """A floating table that needs no package."""

        def written(cell: PaperCell) -> str:
            text = in_latex(cell.text)
            # A mark takes no width, so that the digits stay under each other.
            mark = rf"\rlap{{$^{{{_IN_LATEX[cell.mark]}}}$}}" if cell.mark else ""
            return (rf"\textbf{{{text}}}" if cell.bold else text) + mark

        caption = in_latex(self._caption_in_print)
        for arrow in HIGHER, LOWER:
            caption = caption.replace(arrow, f"${_IN_LATEX[arrow]}$")
        tabular = latex_tabular(self._written(in_latex, written))
        return f"\\begin{{table}}\n\\centering\n{tabular}\\caption{{{caption}}}\n\\end{{table}}\n"

    @property
    def _caption_in_print(self) -> str:
        has_bold = any(cell.bold for row in self.rows for cell in row)
        return self.caption + " The highest mean is in bold." * has_bold

    def _written(self, heading: Callable[[str], str], cell: Callable[[PaperCell], str]) -> list[list[str]]:
        return [list(map(heading, self.header)), *(list(map(cell, row)) for row in self.rows)]

    def _blocks(self) -> Iterator[Block]:
        yield from (self.as_text(), self.caption)
