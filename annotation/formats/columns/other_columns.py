"""The columns that are left: fields for judges to see, tags on queries, or things that judges must not see."""

from annotation.advice import Note
from annotation.formats.columns.guess import ColumnGuess, is_unnamed
from annotation.formats.columns.label_columns import LABEL_WORDS, MEASURE_WORDS, MODEL_WORDS, SUMMARY_WORDS
from annotation.formats.roles import (
    ANSWER_NAMES,
    NAMING_PASSAGES,
    USUAL_NAMES,
    Kind,
    Role,
    names,
    plain,
    words,
)
from annotation.wording import quoted

_TELLING_WORDS = LABEL_WORDS | SUMMARY_WORDS | MEASURE_WORDS | MODEL_WORDS
_TELLING_WORDS |= set(
    names(
        "labels scores ratings grades votes relevant rel qrel run system retriever ranker reranker method source_run "
        "reason reasoning explanation rationale verdict clicked correct positive negative target judged"
    )
)
_TELLING_NAMES = USUAL_NAMES[Role.JUDGE] + USUAL_NAMES[Role.NOTE]
_NOT_TAGS = [*USUAL_NAMES[Role.DOC_ID], *USUAL_NAMES[Role.PASSAGE], *USUAL_NAMES[Role.RETRIEVED]]
_NOT_TAGS += [*ANSWER_NAMES, *USUAL_NAMES[Role.RETRIEVED_IDS], *names("reference expected_output")]
_FRACTION = r"-?0[.,]\d+|-?\d+[.,]\d{3,}(e-?\d+)?|[01]"


def place_others(guess: ColumnGuess) -> None:
    for header in guess.free:
        guess.roles[header] = _role(guess, header)
    labels = [
        header for header, role in guess.roles.items() if role is Role.HIDDEN and words(header) & LABEL_WORDS
    ]
    if labels and guess.kind is Kind.PAIRS and not guess.has(Role.LABEL, Role.RATER):
        guess.notes.append(Note(f"to import {quoted(labels)} as labels, give this file as labels."))


def _role(guess: ColumnGuess, header: str) -> Role:
    name, is_telling = plain(header), bool(words(header) & _TELLING_WORDS)
    if name == "id" or (is_unnamed(header) and guess.counts_rows(header)) or guess.is_empty(header):
        return Role.IGNORE
    if name in USUAL_NAMES[Role.RELEVANT] + USUAL_NAMES[Role.RELEVANT_IDS]:
        guess.notes.append(Note(f'to import "{header}" as relevant passages, give this file as labels.'))
        return Role.IGNORE
    if guess.kind is Kind.QUERIES or (
        guess.has(*NAMING_PASSAGES, Role.EVIDENCE) and not guess.has(Role.PASSAGE, Role.DOC_ID)
    ):
        return Role.IGNORE if is_telling or name in _NOT_TAGS else Role.TAG
    if guess.kind.is_labels and words(header) & {"at", "timestamp"}:
        return Role.IGNORE
    if name in USUAL_NAMES[Role.EVIDENCE] and guess.kind.is_labels:
        return Role.HIDDEN
    if is_telling or name in _TELLING_NAMES or (name in ANSWER_NAMES and guess.kind is not Kind.PASSAGES):
        return Role.HIDDEN
    if guess.kind is Kind.PASSAGES:
        return Role.IGNORE if name in [*USUAL_NAMES[Role.QUERY_ID], "query"] else Role.FIELD
    return _beside_a_pair(guess, header)


def _beside_a_pair(guess: ColumnGuess, header: str) -> Role:
    looks_measured = guess.holds_labels(header) or guess.matches(header, _FRACTION)
    if looks_measured and not words(header) & {"price", "stock", "size", "page"}:
        return Role.HIDDEN
    queries, combinations = guess.per_query(header)
    if "query" in words(header) or (
        1 < queries == combinations < len(guess.sheet) and not guess.has(Role.JUDGE)
    ):
        return Role.TAG
    # Beside labels and without the passage, a column is more likely about the label.
    is_about_label = guess.kind.is_labels and not guess.has(Role.PASSAGE)
    return Role.HIDDEN if is_about_label or guess.kind is Kind.RUN else Role.FIELD
