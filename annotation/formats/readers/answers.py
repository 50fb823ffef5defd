"""What labelling tools export: items, each with people's answers to the same questions."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from annotation.errors import InputError
from annotation.formats.readers.part import Part
from annotation.formats.roles import USUAL_NAMES, Kind, Role, Roles, plain
from annotation.formats.sheet import as_text, sheets_from_records

ANONYMOUS = "anonymous"

_JUDGE = "annotator"
_RIVALS = {name for role in (Role.LABEL, Role.SCORE, Role.JUDGE, Role.NOTE) for name in USUAL_NAMES[role]}

Answers = dict[str, dict[str, str]]
"""By judge, then by question."""


class Item(NamedTuple):
    line: int
    shown: Mapping[str, object]
    """What was put into the tool: the query, the passage and whatever came with them."""
    answers: Answers
    suggestions: Answers
    """A model's."""


def read_items(items: Sequence[Item], source: str, kind: Kind, free_text: Collection[str] = ()) -> Part:
    """A row for each item and judge. `free_text` are the questions that cannot hold a label."""
    if not kind.is_labels and kind is not Kind.PAIRS:
        return Part(kind, sheets_from_records(source, ((item.line, item.shown) for item in items)))
    by_model = kind is Kind.MODEL_LABELS and any(item.suggestions for item in items)
    given = [item.suggestions if by_model else item.answers for item in items]
    questions = list({question: None for answers in given for said in answers.values() for question in said})
    if kind.is_labels and not set(questions).difference(free_text):
        raise InputError(
            "nobody has given a choice, rating or number in this export. To judge its pairs here, give it as pairs.",
            source,
        )
    blank = dict.fromkeys([*questions, _JUDGE], "")

    def rows() -> Iterator[tuple[int, object]]:
        for item, answers in zip(items, given, strict=True):
            shown = {f"data.{key}" if key in blank else key: value for key, value in item.shown.items()}
            for judge, said in (answers or {"": {}}).items():
                yield item.line, shown | blank | said | {_JUDGE: judge}

    # A score or label that came with an item is not what the judges said of it.
    roles = {key: Role.HIDDEN for item in items for key in item.shown if plain(key) in _RIVALS}
    roles |= {f"data.{key}": Role.HIDDEN for key in blank} | dict.fromkeys(blank, Role.HIDDEN)
    if kind.is_labels:
        roles |= {_JUDGE: Role.JUDGE} | _roles_of_questions(questions, free_text)
    return Part(kind, sheets_from_records(source, rows()), roles)


def _roles_of_questions(questions: list[str], free_text: Collection[str]) -> Roles:
    """Where several could hold the label, none gets that role, and the user is asked."""
    notes = [each for each in questions if each in free_text or plain(each) in USUAL_NAMES[Role.NOTE]]
    graded = [each for each in questions if each not in notes]
    named = [each for each in graded if plain(each) in USUAL_NAMES[Role.LABEL]] or graded
    return {found[0]: role for found, role in ((named, Role.LABEL), (notes, Role.NOTE)) if len(found) == 1}


def one_cell(value: object) -> str:
    """An answer without its list. Several choices stay together, as a value that no scale has."""
    return " + ".join(map(as_text, value)) if isinstance(value, list) else as_text(value)
