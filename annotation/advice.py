"""How to act on an error or a note, as data. Each interface words it in its own way, and a page not at all."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Self

_WAYS, _CHARACTERS = 6, 400


@dataclass(frozen=True, init=False)
class Advice:
    """One way out: a command to run, or arguments to give, named as the Python API names them.

    `Advice(columns={"label": "HEADER"})` reads `--column label=HEADER` on the command line. A word in
    capitals stands for what the user fills in.
    """

    command: str | None
    arguments: Mapping[str, object]

    def __init__(self, command: str | None = None, /, **arguments: object) -> None:
        object.__setattr__(self, "command", command)
        object.__setattr__(self, "arguments", arguments)


class Note(str):
    """A sentence about something that went through, with advice in case that was not what the user meant."""

    advice: tuple[Advice, ...]

    def __new__(cls, sentence: str, advice: Iterable[Advice] = ()) -> Self:
        note = super().__new__(cls, sentence)
        note.advice = tuple(advice)
        return note


def for_python(sentence: str, advice: Iterable[Advice]) -> str:
    """`Which column holds the labels? (columns={'label': 'HEADER'})`."""
    ways = [", ".join(f"{name}={value!r}" for name, value in each.arguments.items()) for each in advice]
    return with_ways_out(sentence, ways)


def with_ways_out(sentence: str, ways: Iterable[str]) -> str:
    """Only whole ways can be pasted, so those that do not fit in a few lines are left out."""
    kept: list[str] = []
    offered = [*filter(None, ways)]
    for way in offered:
        if sum(map(len, kept)) + len(way) <= _CHARACTERS and len(kept) < _WAYS and "\n" not in way:
            kept.append(way)
    listed = " or ".join(kept or [f"{' '.join(way.split())[: _CHARACTERS // 2]}…" for way in offered[:1]])
    return f"{sentence} ({listed})" if listed else sentence
