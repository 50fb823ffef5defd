"""The columns that are left: fields for judges to see, tags on queries, or things that judges must not see."""

from annotation.advice import Note
from annotation.formats.columns.guess import ColumnGuess, is_unnamed
from annotation.formats.readers.part import GIVE_AS_LABELS
from annotation.formats.roles import ADDRESSES, ANSWERS, RELEVANT, RETRIEVED, WORDS, Kind, Role, plain, words
from annotation.wording import quoted

_FRACTION = r"-?0[.,]\d+|-?\d+[.,]\d{3,}(e-?\d+)?|[01](\.0)?"


def place_others(guess: ColumnGuess) -> None:
    is_of_queries = guess.kind is not Kind.PASSAGES and not guess.has(Role.PASSAGE, Role.DOC_ID)
    blank = [h for h in guess.free if guess.is_empty(h) or (is_unnamed(h) and guess.counts_rows(h))]
    guess.roles |= dict.fromkeys(blank + guess.named("id"), Role.IGNORE)
    for header in guess.named(*RELEVANT):
        guess.notes.append(Note(f'to import "{header}" as relevant passages, {GIVE_AS_LABELS}'))
    ignored, telling = guess.named(*RELEVANT), guess.with_word(WORDS["telling"])
    labels = guess.with_word(WORDS["label"])
    if is_of_queries:
        ignored += telling + guess.named(
            Role.DOC_ID, Role.PASSAGE, *RETRIEVED, ANSWERS, "reference expected_output"
        )
    elif guess.kind is Kind.PASSAGES:
        ignored += guess.named(Role.QUERY_ID, "query")
    elif guess.kind.is_labels:
        ignored += guess.with_word({"at", "timestamp"})
        telling += guess.named(Role.EVIDENCE)
    elif labels and guess.kind is Kind.PAIRS and not guess.has(Role.LABEL, Role.RATER):
        guess.notes.append(Note(f"to import {quoted(labels)} as labels, {GIVE_AS_LABELS}"))
    telling += guess.named(Role.JUDGE, Role.NOTE, "" if guess.kind is Kind.PASSAGES else ANSWERS)
    guess.roles |= dict.fromkeys([] if is_of_queries else telling, Role.HIDDEN) | dict.fromkeys(
        ignored, Role.IGNORE
    )
    guess.roles |= {header: Role.TAG if is_of_queries else _by_values(guess, header) for header in guess.free}


def _by_values(guess: ColumnGuess, header: str) -> Role:
    if guess.kind is Kind.PASSAGES or (guess.has(*ADDRESSES) and plain(header) == "price"):
        return Role.FIELD
    looks_measured = guess.holds_labels(header) or guess.matches(header, _FRACTION)
    if looks_measured and not words(header) & {"price", "stock", "size", "page"}:
        return Role.HIDDEN
    queries, combinations = guess.per_query(header)
    follows_query = 1 < queries == combinations < len(guess.sheet) and not guess.has(Role.JUDGE)
    if follows_query or "query" in words(header):
        return Role.TAG
    # Beside labels and without the passage, a column is more likely about the label.
    is_about_label = guess.kind.is_labels and not guess.has(Role.PASSAGE)
    return Role.HIDDEN if is_about_label or guess.kind is Kind.RUN else Role.FIELD
