"""The grades that a judge chooses from."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from annotation.errors import InputError

MAX_GRADES = 10  # One digit key each.
_YES_OR_NO = {"yes", "no", "true", "false", "positive"}
_WORDS_IN_ORDER = (
    *("irrelevant", "not relevant", "bad", "poor", "complement", "related", "fair", "substitute", "partial"),
    *("partially relevant", "good", "relevant", "highly relevant", "excellent", "exact", "perfect"),
)
"""Names of grades in well-known data sets, from the worst to the best."""


@dataclass(frozen=True)
class Grade:
    name: str
    description: str = ""


@dataclass(frozen=True)
class Scale:
    """Grades numbered from 0, and the first one that binary measures count as relevant."""

    grades: tuple[Grade, ...]
    relevant_from: int
    level: str = "ordinal"
    """The level of measurement at which alpha is reported."""

    def __post_init__(self) -> None:
        names = [grade.name.strip().casefold() for grade in self.grades]
        if not 2 <= len(names) <= MAX_GRADES:
            raise InputError(f"A scale has 2 to {MAX_GRADES} grades, not {len(names)}.")
        for number, name in enumerate(names):
            if not name or name in names[:number]:
                raise InputError(f"Grade {number} of the scale needs a name of its own.")
        if self.relevant_from not in range(1, len(names)):
            raise InputError(
                f"The first relevant grade must be from 1 to {len(names) - 1}, not {self.relevant_from}."
            )

    def __len__(self) -> int:
        return len(self.grades)

    @property
    def names(self) -> list[str]:
        """A label keeps its meaning for as long as these stay the same."""
        return [grade.name for grade in self.grades]

    @classmethod
    def of(cls, grades: "list[Grade] | tuple[Grade, ...]", relevant_from: int | None = None) -> "Scale":
        """A custom scale. Unless told otherwise, the grades above the middle are relevant."""
        threshold = usual_threshold(len(grades)) if relevant_from is None else relevant_from
        return cls(tuple(grades), threshold, "nominal" if len(grades) == 2 else "ordinal")

    @classmethod
    def parse(cls, spec: "str | Scale", relevant_from: int | None = None) -> "Scale":
        """A preset's name, or grades spelled out as `0=No,1=Partly: what that means,2=Yes`."""
        scale = (
            spec if isinstance(spec, Scale) else PRESETS.get(spec.strip().lower()) or cls.of(_grades(spec))
        )
        return scale if relevant_from is None else replace(scale, relevant_from=relevant_from)

    @classmethod
    def fitting(cls, values: Iterable[str]) -> "Scale":
        """A scale to suggest for labels with these values. An import still asks about any value that is not on it."""
        words = {value.strip().casefold(): value.strip() for value in values}
        if numbers := {int(number) for number in map(_number, words) if number in range(MAX_GRADES + 1)}:
            counts_from_1 = 0 not in numbers and max(numbers) >= len(PRESETS["graded"])
            return _of_size(max(numbers) + (not counts_from_1))
        if words and words.keys() <= _YES_OR_NO:
            return PRESETS["binary"]
        for preset in ("graded", "binary", "likert"):
            if words.keys() <= {name.casefold() for name in PRESETS[preset].names}:
                return PRESETS[preset]
        if len(words) in range(2, MAX_GRADES + 1) and words.keys() <= set(_WORDS_IN_ORDER):
            return cls.of([Grade(words[word]) for word in _WORDS_IN_ORDER if word in words])
        return _of_size(len(words))

    def grade(self, value: object) -> int:
        """The grade that `value` means: 3, `3`, `3.0`, `3,0` or the grade's name. Never rounded."""
        text = str(int(value) if isinstance(value, bool) else value).strip()
        if (number := _number(text)) in range(len(self)):
            return int(number)
        for index, grade in enumerate(self.grades):
            if grade.name.strip().casefold() == text.casefold():
                return index
        numbers = ", ".join(map(str, range(len(self))))
        raise InputError(f'label "{text}" is not on this project\'s scale ({numbers}).')


def usual_threshold(grades: int) -> int:
    """The first grade above the middle of a scale with this many."""
    return (grades + 1) // 2


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return math.nan


def _of_size(size: int) -> Scale:
    """`graded` where no scale has this size."""
    if size not in range(2, MAX_GRADES + 1):
        return PRESETS["graded"]
    between = ["Partly relevant"] if size == 3 else [f"Level {number}" for number in range(1, size - 1)]
    plain = Scale.of([Grade(name) for name in ("Irrelevant", *between, "Relevant")])
    return next((preset for preset in PRESETS.values() if len(preset) == size), plain)


def _grades(spec: str) -> list[Grade]:
    # A comma starts a new grade only before "N=", so names and descriptions may hold commas.
    before, *parts = re.split(r"(?:^|[,;\n])\s*(-?\d+)\s*=", spec)
    if before.strip() or not parts:
        raise InputError(f'Unknown scale "{spec}". Use {", ".join(PRESETS)}, or grades such as "0=No,1=Yes".')
    numbered = sorted(zip(map(int, parts[::2]), parts[1::2], strict=True))
    if [number for number, _ in numbered] != list(range(len(numbered))):
        raise InputError(f'The grades in "{spec}" must count 0, 1, 2, … with no gap or repeat.')
    described = (text.strip(" ,;\n").partition(":") for _, text in numbered)
    return [Grade(name.strip(), description.strip()) for name, _, description in described]


PRESETS = {
    "binary": Scale.of(
        [
            Grade("Irrelevant", "Does not help to answer the query."),
            Grade("Relevant", "Answers the query, fully or in part."),
        ]
    ),
    "graded": Scale.of(
        [
            Grade("Irrelevant", "Has nothing to do with the query."),
            Grade("Related", "On the topic, but does not answer it."),
            Grade("Answers in part", "Has part of the answer, or hides it in other text."),
            Grade("Answers fully", "Gives the whole answer clearly."),
        ]
    ),
    "likert": Scale.of(
        [
            Grade("Very poor", "Of no use for this query."),
            Grade("Poor", "Near the query's topic, but is of little use."),
            Grade("Fair", "Of some use, with large gaps."),
            Grade("Good", "Useful, with small gaps."),
            Grade("Very good", "Just what the query asks for."),
        ]
    ),
}
