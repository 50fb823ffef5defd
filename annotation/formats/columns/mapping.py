"""Work out what each column of a table means: from what the user said, then from its name."""

from collections.abc import Callable
from dataclasses import dataclass, field

from annotation.advice import Advice, Note
from annotation.formats.columns.guess import ID, ColumnGuess, answers, is_unnamed
from annotation.formats.columns.label_columns import find_labels, find_marked_evidence
from annotation.formats.columns.list_columns import find_lists, has_only_quotes, is_ground_truth
from annotation.formats.columns.other_columns import place_others
from annotation.formats.columns.run_columns import find_order, find_retriever
from annotation.formats.columns.weights import find_weight
from annotation.formats.roles import (
    ANSWERS,
    DESCRIPTIONS,
    RELEVANT,
    RETRIEVED,
    WORDS,
    Kind,
    Role,
    Roles,
    name_tiers,
    words,
)
from annotation.formats.sheet import Sheet
from annotation.wording import quoted


@dataclass(frozen=True)
class ColumnMapping:
    roles: Roles
    notes: list[Note] = field(default_factory=list)
    """Guesses that the user should check."""
    question: Note | None = None
    """What must be answered before the table can be read."""

    def columns(self, *roles: Role) -> list[str]:
        return [header for header, role in self.roles.items() if role in roles]


def recognise(
    sheet: Sheet, kind: Kind, given: Roles, is_label: Callable[[str], bool], all_relevant: bool = False
) -> ColumnMapping:
    """A role for every column. `is_label` says whether a word, such as `Exact`, is a label."""
    guess = ColumnGuess(sheet, kind, given, is_label)
    find_lists(guess, all_relevant)
    only_quotes = has_only_quotes(guess, all_relevant)
    has_row_a_query = kind is Kind.QUERIES or only_quotes or guess.has(*RETRIEVED, *RELEVANT)
    if kind is not Kind.PASSAGES:
        _find_query(guess, has_row_a_query)
        find_weight(guess, has_row_a_query)
    if not has_row_a_query:
        find_passage(guess)
    if kind is not Kind.PASSAGES:
        _require(guess, Role.QUERY, Role.QUERY if kind is Kind.QUERIES else Role.QUERY_ID)
    if not has_row_a_query:
        _require(guess, Role.PASSAGE, Role.PASSAGE if kind is Kind.PASSAGES else Role.DOC_ID)
    if guess.has(*RETRIEVED):
        find_retriever(guess)
    elif kind in (Kind.QUERIES, Kind.PASSAGES):
        _find_own_id(guess, Role.QUERY_ID if kind is Kind.QUERIES else Role.DOC_ID)
    elif kind is Kind.RUN and not only_quotes:
        find_order(guess)
    elif kind.is_labels and not only_quotes:
        find_labels(guess, all_relevant)
        find_marked_evidence(guess)
    place_others(guess)
    return ColumnMapping(
        {header: guess.roles[header] for header in sheet.header}, guess.notes, guess.question
    )


def _find_query(guess: ColumnGuess, has_row_a_query: bool) -> None:
    guess.assign(Role.QUERY_ID)
    guess.assign(Role.QUERY_ID, "topic", lambda header: guess.matches(header, ID))
    if guess.kind is not Kind.QUERIES:
        guess.assign(Role.QUERY_ID, "query", lambda header: guess.matches(header, r"[Qq]?[-_]?\d+"))
    guess.assign(Role.QUERY)
    guess.assign(Role.DESCRIPTION)
    if not has_row_a_query:
        return
    guess.assign(Role.QUERY, "text | title")
    if not (guess.has(Role.QUERY) and (guess.has(*RETRIEVED) or guess.named(*RETRIEVED))):
        guess.assign(Role.QUERY_ID, "id number num no nr")
    guess.assign(Role.QUERY_ID, "id", lambda header: guess.matches(header, r"(?i)q(uery|uestion)?[-_]?\d+"))
    for header in () if guess.has(Role.QUERY_ID) else guess.named("id"):
        note = (
            f'in a log, "{header}" is read as the id of the request, so questions are matched by their text.'
        )
        guess.notes.append(Note(note, answers([header], Role.QUERY_ID)))
    if guess.kind is Kind.QUERIES:
        guess.assign(Role.DESCRIPTION, "description desc")


def find_passage(guess: ColumnGuess) -> None:
    guess.assign(Role.DOC_ID)
    guess.assign(Role.DOC_ID, "doc document", lambda header: guess.matches(header, "[!-~]+"))
    guess.assign(Role.DOC_ID, "passage product item", lambda header: guess.matches(header, ID))
    guess.assign(Role.PASSAGE, test=lambda header: not is_ground_truth(guess, header))
    if guess.kind is Kind.PASSAGES:
        guess.assign(Role.PASSAGE, "answer", guess.is_mostly_filled)
    # A shop's table often has a name for every product, and a description for a few.
    guess.assign(Role.PASSAGE, DESCRIPTIONS, guess.is_mostly_filled)
    if not guess.has(Role.PASSAGE) and not (guess.has(Role.DOC_ID) and guess.kind is Kind.RUN):
        for header in filter(guess.is_mostly_filled, guess.named(ANSWERS, "summary")):
            question = f'is "{header}" the passage to judge? If it is a generated answer, ignore it.'
            guess.ask(question, *answers([header], Role.PASSAGE, Role.IGNORE))
    for tier in () if guess.question else name_tiers(Role.TITLE):
        guess.take(Role.PASSAGE, guess.named(*tier))
    guess.assign(Role.TITLE)
    for header in guess.named("id"):
        if not guess.has(Role.DOC_ID) and not guess.is_empty(header) and _is_passage_id(guess, header):
            guess.roles[header] = Role.DOC_ID
    if not guess.has(Role.PASSAGE):
        guess.assign(Role.DOC_ID, "url")


def _is_passage_id(guess: ColumnGuess, header: str) -> bool:
    """Beside a query, `id` may be the passage's, the query's, or that of the row or task."""
    if guess.kind is Kind.PASSAGES:
        return True
    distinct, (queries, per_query) = guess.sheet.distinct, guess.per_query(header)
    if not (passage := guess.header(Role.PASSAGE) or next(iter(guess.named("url")), None)):
        return guess.has(Role.QUERY_ID) or per_query > queries
    if guess.counts_rows(header) or not distinct(header) == distinct(passage) == distinct(header, passage):
        return False
    if not (follows_its_passage := per_query > distinct(header)):
        question = f'is "{header}" the id of the passage, or only of the row or task?'
        guess.ask(question, *answers([header], Role.DOC_ID, Role.IGNORE))
    return follows_its_passage


def _find_own_id(guess: ColumnGuess, role: Role) -> None:
    """Ids made from the text would match no run, so a column such as `faq_id` must not be passed over."""
    others = guess.named(Role.QUERY_ID, Role.DOC_ID, "id")
    named = [
        h for h in guess.with_word({"id", "key", "uuid"}) if not words(h) & WORDS["event"] and h not in others
    ]
    guess.take(role, [h for h in named if guess.is_mostly_filled(h) and guess.values(h).is_unique().all()])
    if not guess.has(role):
        guess.notes.append(
            Note("no column of ids was found, so ids are made from the text.", answers(["HEADER"], role))
        )


def _require(guess: ColumnGuess, text: Role, its_id: Role) -> None:
    if not guess.has(text, its_id):
        offered = answers(guess.named(Role.EVIDENCE), Role.EVIDENCE) if its_id is Role.DOC_ID else []
        offered += answers(
            sorted(guess.free, key=lambda header: bool(words(header) & {*ANSWERS.split()})), text
        )
        if its_id is not text:
            offered += answers([header for header in guess.free if guess.matches(header, r"\S+")], its_id)
        question = f"which of the columns {quoted(guess.sheet.header)} holds the {text}?"
        if all(map(is_unnamed, guess.sheet.header)):
            offered.insert(0, Advice(header_row="ROW"))
            first_row = quoted(
                (guess.sheet.first(1).raw(header).str.join().item() for header in guess.sheet.header), 6
            )
            question = (
                f"no header was found, and the first row is {first_row}. Which column holds the {text}?"
            )
        guess.ask(question, *offered)
