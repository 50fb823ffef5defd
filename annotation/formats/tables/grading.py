"""Put the labels of a file on a project's scale. Nothing is rounded or dropped unless a mapping says so."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from annotation.errors import InputError
from annotation.formats.arrays import encode, from_numpy, to_numpy
from annotation.formats.readers.part import CANNOT_JUDGE, POSITIVE
from annotation.formats.sheet import as_number, as_text
from annotation.formats.tables.labels import NO_GRADE, NO_LABEL, TRUTH, special_meaning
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
            mapping[_key(as_text(value))] = grade
        return cls(scale, mapping)

    def grade(self, cell: str) -> int | None:
        """A grade, `NO_GRADE` for "can't judge", `NO_LABEL`, or None for a value off the scale."""
        if _key(cell) in self.mapping:
            return self.mapping[_key(cell)]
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

    def apply(self, cells: pa.Table) -> pa.Table:
        """`label_cells` with a `label` column, and without those that stand for no label."""
        codes, distinct = encode(cells["cell"])
        values = distinct.to_pylist()
        grades = [self.grade(value) for value in values]
        if None in grades:
            row = int(np.argmax(codes == grades.index(None)))
            raise InputError(
                self._off_scale(values), cells["source"][row].as_py(), cells["line"][row].as_py() or None
            )
        label = np.array(grades, np.int64)[codes]
        return cells.append_column("label", from_numpy(label)).filter(from_numpy(label != NO_LABEL))

    def remarks(self, labels: pa.Table) -> Iterator[str]:
        """Labels can all be on the scale and still have been meant for another."""
        label, top = to_numpy(labels["label"]), len(self.scale) - 1
        used = np.unique(label[label >= 0]).tolist()
        if cannot := int((label == NO_GRADE).sum()):
            yield f'"{CANNOT_JUDGE}" stands for {cannot:,} of the labels, and is no grade.'
        if self.mapping:
            return
        if POSITIVE in pc.unique(labels["cell"]).to_pylist():
            yield f'passages listed as relevant get the label {top}. (--map "{POSITIVE}=GRADE")'
        elif used[-1:] == [1] and self.scale.relevant_from > 1:
            yield (
                f"no label is above 1, and this project counts passages as relevant from "
                f'{self.scale.relevant_from}. If 1 means relevant, map it. (--map "1={top}")'
            )
        elif len(used) > 2 and used[0] == 1:
            yield "no label is 0. Grades count from 0 here; if the file counts from 1, map it. (--map 1=0,2=1,…)"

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

    def _off_scale(self, values: list[str]) -> str:
        first, *others = (value for value in values if self.grade(value) is None)
        grades = ", ".join(map(str, range(len(self.scale))))
        problem = f'label "{first[:60]}" is not on this project\'s scale ({grades})'
        if others:
            problem += f", nor {'is' if len(others) == 1 else 'are'} {quoted(sorted(others, key=_in_order))}"
        proposal = self.proposal(values)
        advice = f'Give each value a grade, or "{SKIP}" to leave it out.'
        if None not in proposal.values():
            advice = "If the file counts from 1, map each value to the grade below it."
        example = ",".join(f"{value[:60]}={_spelled(grade)}" for value, grade in islice(proposal.items(), 12))
        return f'{problem}. {advice} (--map "{example}")'


def _spelled(grade: int | None) -> str:
    return {None: "GRADE", NO_LABEL: SKIP, NO_GRADE: CANNOT_JUDGE}.get(grade, str(grade))


def _in_order(cell: str) -> tuple[bool, float | str]:
    return isinstance(_key(cell), str), _key(cell)


def _key(cell: str) -> float | str:
    number = as_number(cell)
    return cell.strip().casefold() if np.isnan(number) else number


def parse_label_map(assignments: Sequence[str]) -> dict[object, object]:
    """The values of `--map VALUE=GRADE`, each of which may hold several with commas between them."""
    label_map: dict[object, object] = {}
    for assignment in assignments:
        value, *rest = assignment.split("=")
        if not rest or not all("," in middle for middle in rest[:-1]):
            raise InputError(f'--map takes VALUE=GRADE, such as "Exact=3,Partial=1", not "{assignment}".')
        for middle in rest[:-1]:
            label_map[value], _, value = (part.strip() for part in middle.partition(","))
        label_map[value] = rest[-1].strip()
    return label_map
