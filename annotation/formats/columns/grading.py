"""Put the labels of a file on a project's scale. Nothing is rounded or dropped unless a mapping says so."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice

import polars as pl

from annotation.advice import Advice, Note
from annotation.errors import InputError
from annotation.formats.columns.labels import (
    NO_GRADE,
    NO_LABEL,
    TRUTH,
    counts_from_1,
    label_key,
    python_blanks,
    special_meaning,
)
from annotation.formats.readers.part import CANNOT_JUDGE, POSITIVE
from annotation.formats.sheet import as_number, as_text, map_distinct
from annotation.scale import Scale
from annotation.wording import quoted

SKIP = "skip"
"""In a mapping: import no label for this value."""


@dataclass(frozen=True)
class Grading:
    scale: Scale
    mapping: Mapping[float | str, int] = field(default_factory=dict)

    @classmethod
    def of(cls, scale: Scale, label_map: Mapping[object, object] | None) -> "Grading":
        """`label_map` takes a file's values to grades, to "can't judge", or to `SKIP`."""
        mapping = {}
        for value, target in (label_map or {}).items():
            grade = NO_LABEL if target in (SKIP, None) else cls(scale).grade(as_text(target))
            if grade is None:
                raise InputError(
                    f'"{value}" cannot be mapped to "{target}": use a grade from 0 to {len(scale) - 1}, '
                    f'"{CANNOT_JUDGE}" or "{SKIP}".'
                )
            mapping[label_key(as_text(value))] = grade
        return cls(scale, mapping)

    def grade(self, cell: str) -> int | None:
        """A grade, `NO_GRADE` for "can't judge", `NO_LABEL`, or None for a value off the scale."""
        if label_key(cell) in self.mapping:
            return self.mapping[label_key(cell)]
        try:
            return self.scale.grade(cell)
        except InputError:
            if cell == POSITIVE:
                return len(self.scale) - 1
            return (
                TRUTH.get(cell.casefold())
                if len(self.scale) == 2 and cell.casefold() in TRUTH
                else special_meaning(cell)
            )

    def knows(self, cell: str) -> bool:
        return self.grade(cell) is not None

    def apply(self, cells: pl.DataFrame) -> pl.DataFrame:
        """`label_cells` with a `label` column, and without those that stand for no label."""
        blanks = [cell for cell in python_blanks(cells["cell"].unique()) if not self.knows(cell)]
        cells = cells.filter(~pl.col("cell").is_in(blanks)) if blanks else cells
        graded = cells.with_columns(label=map_distinct(cells["cell"], self.grade, pl.Int64))
        if graded["label"].has_nulls():
            source, line = graded.filter(pl.col("label").is_null()).select("source", "line").row(0)
            raise self._off_scale(cells["cell"].unique(maintain_order=True).to_list(), source, line)
        return graded.filter(pl.col("label") != NO_LABEL)

    def remarks(self, labels: pl.DataFrame) -> Iterator[Note]:
        """Labels can all be on the scale and still have been meant for another."""
        top = len(self.scale) - 1
        used = sorted(set(labels["label"].unique()) - {NO_GRADE})
        if cannot := (labels["label"] == NO_GRADE).sum():
            yield Note(
                f'"{CANNOT_JUDGE}" is the answer for {cannot:,} of the labels. It does not count as a grade.'
            )
        if self.mapping:
            return
        if len(self.scale) > 2 and POSITIVE in labels["cell"]:
            yield Note(
                f"passages listed as relevant get the label {top}.", [Advice(label_map={POSITIVE: "GRADE"})]
            )
        elif used[-1:] == [1] and self.scale.relevant_from > 1:
            yield Note(
                f"no label is above 1, and this project counts passages as relevant from "
                f"grade {self.scale.relevant_from}. If 1 means relevant, map it to a higher grade.",
                [Advice(label_map={"1": top})],
            )
        elif note := counts_from_1(used):
            yield note

    def proposal(self, values: Iterable[str]) -> dict[str, int | None]:
        """The grade that each value seems to mean, in the values' order; None where there is no telling."""
        values = sorted((value for value in values if special_meaning(value) is None), key=_in_order)
        grades = {value: self.grade(value) for value in values}
        return (
            {value: int(as_number(value)) - 1 for value in values} if self._counts_from_1(grades) else grades
        )

    def _counts_from_1(self, grades: dict[str, int | None]) -> bool:
        shifted = all(as_number(value) - 1 in range(len(self.scale)) for value in grades)
        return shifted and len(grades) > 1 and None in grades.values() and not self.mapping

    def _off_scale(self, values: list[str], source: str, line: int) -> InputError:
        first, *others = (value for value in values if self.grade(value) is None)
        grades = ", ".join(map(str, range(len(self.scale))))
        problem = f'label "{first[:60]}" is not on this project\'s scale ({grades})'
        if others:
            problem += f", nor {'is' if len(others) == 1 else 'are'} {quoted(sorted(others, key=_in_order))}"
        proposal = self.proposal(values)
        remedy = f'Give each value a grade, or "{SKIP}" to leave it out.'
        if None not in proposal.values():
            remedy = "If the file counts from 1, map each value to the grade below it."
        example = {value[:60]: _as_target(grade) for value, grade in islice(proposal.items(), 12)}
        return InputError(f"{problem}. {remedy}", source, line or None, advice=[Advice(label_map=example)])


def _as_target(grade: int | None) -> int | str:
    return "GRADE" if grade is None else {NO_LABEL: SKIP, NO_GRADE: CANNOT_JUDGE}.get(grade, grade)


def _in_order(cell: str) -> tuple[bool, float | str]:
    return isinstance(label_key(cell), str), label_key(cell)
