"""The one rule: a column takes a role when its name says so and no other could be meant. Otherwise, ask."""

import re
from collections.abc import Callable, Sequence
from functools import cache

import polars as pl

from annotation.advice import Advice, Note
from annotation.formats.roles import ROLES_OF, Kind, Role, Roles, name_tiers, plain, words
from annotation.formats.sheet import Sheet, as_number
from annotation.wording import quoted

_SAMPLE_ROWS = 20_000
ID = r"[A-Za-z_.:#-]{0,63}[0-9][A-Za-z0-9_.:#-]{0,63}"
NUMBER = r"[-+]?([\d.,]+([eE][-+]?\d+)?|inf)"


class ColumnGuess:
    def __init__(self, sheet: Sheet, kind: Kind, given: Roles, is_label: Callable[[str], bool]) -> None:
        self.sheet, self.kind, self.given, self._is_label = sheet, kind, given, is_label
        self.roles = dict(given)
        self.values = cache(sheet.first(_SAMPLE_ROWS).values)
        self.notes: list[Note] = []
        self.question: Note | None = None

    @property
    def free(self) -> list[str]:
        return [header for header in self.sheet.header if header not in self.roles]

    def has(self, *roles: Role) -> bool:
        return self.header(*roles) is not None

    def header(self, *roles: Role) -> str | None:
        return next((header for header, role in self.roles.items() if role in roles), None)

    def named(self, *wanted: Role | str) -> list[str]:
        """The free columns with a role's usual names, or with these, the likeliest first."""
        usual = dict.fromkeys(name for each in wanted for tier in name_tiers(each) for name in tier)
        return [header for name in usual for header in self.free if plain(header) == name]

    def with_word(self, wanted: set[str], pattern: str = "") -> list[str]:
        return [h for h in self.free if words(h) & wanted and (not pattern or self.matches(h, pattern))]

    def assign(self, role: Role, spelled: str = "", test: Callable[[str], bool] | None = None) -> None:
        """`take` of the columns with the role's plainest name, or with one of these."""
        tiers = ([*filter(test, self.named(*tier))] for tier in name_tiers(spelled or role))
        self.take(role, next(filter(None, tiers), []))

    def take(self, role: Role, headers: Sequence[str], *other_answers: Advice) -> None:
        if not headers or role not in ROLES_OF[self.kind] or self.has(role):
            return
        first, *others = [header for header in headers if len(self.values(header))] or headers[:1]
        if all(self.sheet.raw(other).equals(self.sheet.raw(first)) for other in others):
            self.roles[first] = role
        else:
            question = f"which of {quoted([first, *others])} holds the {role}?"
            self.ask(question, *answers([first, *others], role), *other_answers)

    def ask(self, question: str, *offered: Advice) -> None:
        """Only the first question is put, as its answer may settle the others."""
        self.question = self.question or Note(question, offered)

    def matches(self, header: str, pattern: str, share: float = 1.0) -> bool:
        matching = int(self.values(header).str.contains(f"(?s)^(?:{pattern})$").sum())
        return matching >= share * len(self.values(header)) and matching > 0

    def is_mostly_filled(self, header: str) -> bool:
        return len(self.values(header)) >= 0.9 * min(len(self.sheet), _SAMPLE_ROWS)

    def is_empty(self, header: str) -> bool:
        return self.values(header).is_empty() and self.sheet.values(header).is_empty()

    def holds_labels(self, header: str) -> bool:
        """Mostly, so that a slip in typing is reported and does not hide a judge."""
        counts = self.values(header).value_counts(sort=True).head(100).rows()
        fitting = sum(n for value, n in counts if as_number(value) in range(-2, 11) or self._is_label(value))
        return bool(fitting >= 0.75 * len(self.values(header)))

    def counts_rows(self, header: str) -> bool:
        numbers = self.values(header).cast(pl.Float64, strict=False).to_list()
        return numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))

    def per_query(self, header: str) -> tuple[int, int]:
        """How many queries there are, and how many combinations of a query and a value of this column."""
        key = self.header(Role.QUERY_ID, Role.QUERY) or header
        return self.sheet.distinct(key), self.sheet.distinct(key, header)


def answers(headers: Sequence[str], *roles: Role) -> list[Advice]:
    """To say that one of these columns has one of these roles. Of many columns, the user names one."""
    shown = headers if len(headers) <= 4 else ["HEADER"]
    return [Advice(columns={role.value: header}) for role in roles for header in shown]


def is_unnamed(header: str) -> bool:
    return bool(re.fullmatch(r"column \d+|Unnamed: \d+|index|__index_level_\d+__", header))
