"""Work out what each column of a table means: from what the user said, then from its name. A doubt is a question."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from annotation.advice import Note
from annotation.formats.columns.guess import ColumnGuess, column_advice
from annotation.formats.columns.label_columns import find_labels
from annotation.formats.columns.list_columns import find_lists, has_only_quotes, is_ground_truth
from annotation.formats.columns.other_columns import place_others
from annotation.formats.columns.run_columns import find_order, find_retriever
from annotation.formats.roles import (
    ANSWER_NAMES,
    NAME_TIERS,
    NAMING_PASSAGES,
    RELEVANT,
    REPEATABLE,
    RETRIEVED,
    ROLES_OF,
    USUAL_NAMES,
    Kind,
    Role,
    Roles,
    words,
)
from annotation.formats.sheet import Sheet
from annotation.wording import quoted

_OTHER_THINGS = {"task", "request", "trace", "session", "user", "annotation", "row"}


@dataclass(frozen=True)
class ColumnMapping:
    roles: Roles
    notes: list[Note] = field(default_factory=list)
    """Guesses that the user should check."""
    question: Note | None = None
    """What must be answered before the table can be read."""

    def columns(self, *roles: Role) -> list[str]:
        return [header for header, role in self.roles.items() if role in roles]


def match_headers(
    sheet: Sheet, kind: Kind, stated: Iterable[tuple[str, Role]]
) -> dict[str, tuple[str, Role]]:
    """The statements that are about this table, by the header as the table spells it."""
    headers = {str(place): header for place, header in enumerate(sheet.header, 1)}
    headers |= {header.casefold(): header for header in sheet.header} | {h: h for h in sheet.header}
    return {
        header: (name, role)
        for name, role in stated
        if role in ROLES_OF[kind] and (header := headers.get(name) or headers.get(name.strip().casefold()))
    }


def recognise(
    sheet: Sheet, kind: Kind, given: Roles, is_label: Callable[[str], bool], all_relevant: bool = False
) -> ColumnMapping:
    """A role for every column. `is_label` says whether a word, such as `Exact`, is a label."""
    guess = ColumnGuess(sheet, kind, given, is_label)
    find_lists(guess, all_relevant)
    _find_query(guess)
    if (
        kind is not Kind.QUERIES
        and not guess.has(*RETRIEVED, *RELEVANT)
        and not has_only_quotes(guess, all_relevant)
    ):
        find_passage(guess)
    _require_texts(guess)
    if guess.has(*RETRIEVED):
        find_retriever(guess)
    elif kind in (Kind.QUERIES, Kind.PASSAGES):
        _find_own_id(guess, Role.QUERY_ID if kind is Kind.QUERIES else Role.DOC_ID)
    elif has_only_quotes(guess, all_relevant):
        pass
    elif kind is Kind.RUN:
        find_order(guess)
    elif kind.is_labels:
        find_labels(guess, all_relevant)
    question = _twice_taken(guess) or guess.question
    place_others(guess)
    return ColumnMapping({header: guess.roles[header] for header in sheet.header}, guess.notes, question)


def _find_query(guess: ColumnGuess) -> None:
    guess.assign(Role.QUERY_ID)
    guess.assign(Role.QUERY_ID, "topic", guess.holds_ids)
    if guess.kind is not Kind.QUERIES:
        guess.assign(Role.QUERY_ID, "query", lambda header: guess.matches(header, r"[Qq]?[-_]?\d+"))
    guess.assign(Role.QUERY)
    guess.assign(Role.DESCRIPTION)
    if (
        guess.kind is not Kind.QUERIES
        and not guess.has(*RETRIEVED, *RELEVANT)
        and not has_only_quotes(guess, False)
    ):
        return
    for name in ("text", "title"):
        guess.assign(Role.QUERY, name)
    is_log = guess.has(*RETRIEVED) or guess.named(
        USUAL_NAMES[Role.RETRIEVED] + USUAL_NAMES[Role.RETRIEVED_IDS]
    )
    if not (is_log and guess.has(Role.QUERY)):
        guess.assign(Role.QUERY_ID, "id number num no nr")
    guess.assign(Role.QUERY_ID, "id", lambda header: guess.matches(header, r"(?i)q(uery|uestion)?[-_]?\d+"))
    for header in () if guess.has(Role.QUERY_ID) else guess.named(["id"]):
        note = f'in a log, "{header}" names the request, so questions are matched by their text.'
        guess.notes.append(Note(note, column_advice(Role.QUERY_ID, header=header)))
    if guess.kind is Kind.QUERIES:
        guess.assign(Role.DESCRIPTION, "description desc")


def find_passage(guess: ColumnGuess) -> None:
    guess.assign(Role.DOC_ID)
    guess.assign(Role.DOC_ID, "doc document passage product item", guess.holds_ids)
    guess.assign(Role.PASSAGE, test=lambda header: not is_ground_truth(guess, header))
    if guess.kind is Kind.PASSAGES:
        guess.assign(Role.PASSAGE, "answer", guess.is_mostly_filled)
    # A shop's table often has a name for every product, and a description for a few.
    guess.assign(Role.PASSAGE, "product_description description", guess.is_mostly_filled)
    if not guess.has(Role.PASSAGE) and not (guess.has(Role.DOC_ID) and guess.kind is Kind.RUN):
        for header in filter(guess.is_mostly_filled, guess.named([*ANSWER_NAMES, "summary"])):
            question = f'is "{header}" the passage to judge? A generated answer is not one.'
            guess.ask(question, *column_advice(Role.PASSAGE, Role.IGNORE, header=header))
    for tier in () if guess.question else NAME_TIERS[Role.TITLE]:
        guess.take(Role.PASSAGE, guess.named(tier))
    guess.assign(Role.TITLE)
    for header in () if guess.has(Role.DOC_ID) else guess.named(["id"]):
        _settle_plain_id(guess, header)
    if not guess.has(Role.PASSAGE):
        guess.assign(Role.DOC_ID, "url")


def _settle_plain_id(guess: ColumnGuess, header: str) -> None:
    """Beside a query, `id` may be the passage's, the query's, or that of the row or task."""
    if guess.is_empty(header):
        return
    ids, (queries, per_query) = guess.distinct(header), guess.per_query(header)
    if guess.kind is Kind.PASSAGES:
        guess.roles[header] = Role.DOC_ID
    elif not (passage := guess.header(Role.PASSAGE) or next(iter(guess.named(["url"])), None)):
        if guess.has(Role.QUERY_ID) or per_query > queries:
            guess.roles[header] = Role.DOC_ID
    elif guess.counts_rows(header) or not ids == guess.distinct(passage) == guess.distinct(header, passage):
        return
    elif per_query > ids:  # It follows its passage from one query to another.
        guess.roles[header] = Role.DOC_ID
    else:
        question = f'is "{header}" the id of the passage, or only of the row or task?'
        guess.ask(question, *column_advice(Role.DOC_ID, Role.IGNORE, header=header))


def _find_own_id(guess: ColumnGuess, role: Role) -> None:
    """Ids made from the text would match no run, so a column such as `faq_id` must not be passed over."""
    others = guess.named(USUAL_NAMES[Role.QUERY_ID] + USUAL_NAMES[Role.DOC_ID] + ["id"])
    named = (h for h in guess.free if words(h) & {"id", "key", "uuid"} and not words(h) & _OTHER_THINGS)
    filled = (header for header in named if header not in others and guess.is_mostly_filled(header))
    guess.take(role, [h for h in filled if len(set(guess.values(h))) == len(guess.values(h))])
    if not guess.has(role):
        note = "no column was taken as the id, so ids are made from the text."
        guess.notes.append(Note(note, column_advice(role)))


def _require_texts(guess: ColumnGuess) -> None:
    needs: list[tuple[Role, ...]] = [
        (Role.QUERY, Role.QUERY_ID),
        (*NAMING_PASSAGES, Role.EVIDENCE),
    ]
    if guess.kind in (Kind.QUERIES, Kind.PASSAGES):
        needs = [(Role.QUERY if guess.kind is Kind.QUERIES else Role.PASSAGE,)]
    for roles in needs:
        if not guess.has(*roles):
            question = f"which of the columns {quoted(guess.sheet.header)} holds the {roles[0]}?"
            guess.ask(question, *column_advice(*roles[:2]))


def _twice_taken(guess: ColumnGuess) -> Note | None:
    for role in Role:
        headers = [header for header, its in guess.roles.items() if its is role]
        if len(headers) > 1 and role not in REPEATABLE:
            return Note(f"only one column can be the {role}, not {quoted(headers)}.")
    return None
