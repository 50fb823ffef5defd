"""A project's settings, and what makes them valid."""

import json
import unicodedata
from dataclasses import asdict, dataclass, fields
from typing import Any

from sqlalchemy import Connection, select

from annotation.agreement.consensus import RULES
from annotation.errors import InputError
from annotation.scale import Grade, Scale
from annotation.store import tables as t

MAX_NAME = 100
MAX_GUIDELINES = 100_000
MAX_DEPTH = 100_000


@dataclass(frozen=True)
class Settings:
    name: str
    scale: Scale
    guidelines: str = ""
    judges_per_pair: int = 1
    overlap: float = 1.0
    """The share of pairs that get `judges_per_pair` judges. The others get one."""
    tiebreak: bool = False
    """Ask one more judge where the first ones disagree."""
    order: str = "pool"
    cutoff: int = 10
    """The k of the MRR@k or nDCG@k that the orders `first-hit` and `estimate` work for."""
    depth: int = 10
    """How deep a new run is pooled."""
    consensus: str = "median"
    gold_rate: float = 0.05
    """The share of each judge's queue that is gold pairs, while there are any."""
    practice: int = 0
    """How many gold pairs each judge begins with, and is shown the answers to."""
    highlight: bool = True
    reserve_minutes: float = 10.0
    """How long a judge who falls silent keeps their pairs."""
    archived: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", clean_name(self.name, "project"))
        for name, (kind, low, high) in _RANGES.items():
            value = getattr(self, name)
            if not (isinstance(value, (int, float)) and low <= value <= high and kind(value) == value):
                what = "a whole number" if kind is int else "a number"
                raise InputError(f"{name} must be {what} from {low:,} to {high:,}, not {value!r}.")
        if self.consensus not in RULES:
            raise InputError(f'Unknown consensus "{self.consensus}". Use {", ".join(RULES)}.')
        if len(self.guidelines) > MAX_GUIDELINES:
            raise InputError(f"The guidelines may have up to {MAX_GUIDELINES:,} characters.")
        if self.judges_per_pair == 1 and (self.tiebreak or self.overlap < 1):
            raise InputError("overlap and tiebreak need at least two judges per pair.")

    def columns(self) -> dict[str, Any]:
        """The values of the project's row."""
        grades = json.dumps([asdict(grade) for grade in self.scale.grades])
        scale = {"grades": grades, "relevant_from": self.scale.relevant_from, "level": self.scale.level}
        return {name: getattr(self, name) for name in _PLAIN} | scale


_PLAIN = [field.name for field in fields(Settings) if field.name not in ("scale", "guidelines")]
_RANGES: dict[str, tuple[type[int] | type[float], float, float]] = {
    "judges_per_pair": (int, 1, 100),
    "overlap": (float, 0, 1),
    "cutoff": (int, 1, 1000),
    "depth": (int, 1, MAX_DEPTH),
    "gold_rate": (float, 0, 0.5),
    "practice": (int, 0, 100),
    "reserve_minutes": (float, 0.01, 10_080),
}


def load(connection: Connection, project_pk: int) -> Settings:
    row = connection.execute(select(t.project).where(t.project.c.pk == project_pk)).one()._mapping
    guidelines = connection.scalar(
        select(t.guideline.c.text)
        .where(t.guideline.c.project_pk == project_pk)
        .order_by(t.guideline.c.pk.desc())
        .limit(1)
    )
    grades = tuple(Grade(**grade) for grade in json.loads(row["grades"]))
    scale = Scale(grades, row["relevant_from"], row["level"])
    return Settings(scale=scale, guidelines=guidelines or "", **{name: row[name] for name in _PLAIN})


def from_dict(values: dict[str, Any]) -> Settings:
    """The reverse of `dataclasses.asdict`."""
    grades = tuple(Grade(**grade) for grade in values["scale"]["grades"])
    changed: dict[str, Any] = values | {"scale": Scale(**values["scale"] | {"grades": grades})}
    return Settings(**changed)


def clean_name(name: object, of: str) -> str:
    """The name of a project, judge or run, without the spaces around it."""
    text = str(name).strip()
    if not 0 < len(text) <= MAX_NAME or any(unicodedata.category(char) in ("Cc", "Cs") for char in text):
        raise InputError(f"A {of}'s name needs 1 to {MAX_NAME} characters on one line, not {text[:120]!r}.")
    return text
