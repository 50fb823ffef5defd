"""What the import asks about an uploaded file, with the answers to choose from."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import streamlit as st

from annotation import FilePreview, Input, Kind, Role
from annotation.advice import Advice
from annotation.web import widgets
from annotation.web.data import columns

Look = Callable[[Input], FilePreview]
_LEFT_OVER = (Role.TAG, Role.FIELD, Role.HIDDEN, Role.IGNORE)


def settle(given: Input, look: Look, key: str) -> Input:
    """Asks, shows the columns, and does both again for the keys of a list that the choices have opened."""
    shown: set[tuple[int, str]] = set()
    asked: set[tuple[int, str]] = set()
    step = key
    while True:
        given = _answer(given, look, step, asked)
        step += f".{given.roles}.{given.all_relevant}"  # New answers make new defaults.
        roles, before = dict(given.roles), len(shown)
        for number, table in enumerate(look(given).tables):
            new = tuple(column for column in table.columns if (number, column.header) not in shown)
            shown.update((number, column.header) for column in new)
            guessed = [(column.header, column.role) for column in new]
            is_open = bool(table.question)
            chosen = columns.choose(replace(table, columns=new), f"{step}.{number}", is_open) if new else []
            # Where the guess stands, the import repeats it, and so gives its notes on what to check.
            if chosen != guessed:
                # What was merely left over stays open, so that it can still be asked about.
                said = [each for each in chosen if each not in guessed or each[1] not in _LEFT_OVER]
                roles[number] = [*roles.get(number, ()), *said]
        if len(shown) == before:
            return _unnamed_judges(given, look, key)
        given = replace(given, roles=roles)


def _answer(given: Input, look: Look, key: str, asked: set[tuple[int, str]]) -> Input:
    """Each question that has not been `asked`, until one is left open."""
    while True:
        questions = ((n, table.question) for n, table in enumerate(look(given).tables) if table.question)
        number, question = next(questions, (0, None))
        if not question or (number, question) in asked:
            return given
        asked.add((number, question))
        sentence = question[0].upper() + question[1:]
        answers = {words: each.arguments for each in question.advice if (words := _in_words(each))}
        if not answers:
            widgets.notice(sentence, "warning")
            return given
        with st.container(gap="xsmall"):
            widgets.text(sentence)
            chosen = st.selectbox(
                "Answer",
                answers,
                None,
                key=f"{key}.answer.{number}.{question}",
                placeholder="Choose an answer, or set the columns below",
                label_visibility="collapsed",
                width=420,
            )
        if chosen is None:
            return given
        roles = {**given.roles, number: [*given.roles.get(number, ()), *_roles_in(answers[chosen])]}
        given = replace(
            given, roles=roles, all_relevant=given.all_relevant or "all_relevant" in answers[chosen]
        )


def _in_words(answer: Advice) -> str:
    """Empty where the user would have to fill in a header."""
    if "all_relevant" in answer.arguments:
        return "Every listed pair is relevant"
    said = _roles_in(answer.arguments)
    if not said or said[0][0] == "HEADER":
        return ""
    return f"{', '.join(header for header, _ in said)}: {columns.ROLE_NAMES[said[0][1]]}"


def _roles_in(arguments: Mapping[str, Any]) -> list[tuple[str, Role]]:
    said = arguments.get("columns", {}).items()
    return [(each, Role(role)) for role, some in said for each in ([some] if isinstance(some, str) else some)]


def _unnamed_judges(given: Input, look: Look, key: str) -> Input:
    tables = (table for table in look(given).tables if table.kind is Kind.LABELS)
    if not any(table.has(Role.LABEL) and not table.has(Role.JUDGE) for table in tables):
        return given
    label = "Several unnamed judges: each label of a pair is from a different judge"
    return replace(given, unnamed_judges=st.checkbox(label, key=f"{key}.unnamed"))
