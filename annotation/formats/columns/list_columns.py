"""Find the columns that hold a list of passages in each row."""

from collections.abc import Callable

from annotation.formats.columns.guess import ColumnGuess, column_advice
from annotation.formats.columns.label_columns import LABEL_WORDS
from annotation.formats.roles import (
    NAMING_PASSAGES,
    RELEVANT,
    RETRIEVED,
    ROLES_OF,
    USUAL_NAMES,
    Kind,
    Role,
    names,
    plain,
    words,
)

LIST = r"""\[\s*([\[{('"\d].*|\w+\(.*)?\]"""
_LIST_OF_IDS = r"""\[(?:\s*(['"]?)[A-Za-z_.:#-]*\d[A-Za-z0-9_.:#-]*\1\s*(?:,|(?=\])))*\]"""
_PASSAGE_NAMES = [*USUAL_NAMES[Role.DOC_ID], *USUAL_NAMES[Role.PASSAGE], "description"]
_RETRIEVED_WORDS = set(names("retrieved"))
_REFERENCE_WORDS = set(names("reference relevant truth gt gold expected positive positives"))
_JOINED = r"[^|]+\|.+"
_SPANS = r"""\[.*['"](start_index|quote)['"]\s*:.*"""
_GRADED = r""".*['"]\w*(label|relevance|relevant|grade|rating)['"]\s*:.*"""


def find_lists(guess: ColumnGuess, all_relevant: bool) -> None:
    if guess.has(Role.PASSAGE, Role.DOC_ID):
        return
    was_said = guess.has(*RETRIEVED, *RELEVANT)
    # Where a row is a pair, one more id or text beside it is no list.
    is_flat = not was_said and bool(guess.named(USUAL_NAMES[Role.DOC_ID] + USUAL_NAMES[Role.LABEL]))

    def is_list(header: str) -> bool:
        return guess.matches(header, LIST, share=0.5)

    def is_retrieved(header: str) -> bool:
        is_deepeval = plain(header) == "retrievalcontext" and not guess.is_empty(header)
        return is_deepeval or (is_list(header) and not is_ground_truth(guess, header))

    guess.assign(Role.RETRIEVED, test=is_retrieved)
    guess.assign(Role.RETRIEVED_IDS, test=lambda h: is_list(h) or guess.matches(h, ".+[;|].+", share=0))
    for role in RELEVANT:
        guess.assign(role, test=lambda h: is_list(h) or not (is_flat or was_said or guess.is_empty(h)))
    if not guess.has(*RELEVANT):
        retrieved = guess.named(USUAL_NAMES[Role.RETRIEVED])
        graded = [h for h in retrieved if is_list(h) and guess.matches(h, _GRADED, share=0)]
        guess.take(Role.RELEVANT, graded or [h for h in retrieved if is_ground_truth(guess, h)])
    if all_relevant and not guess.has(*RELEVANT):
        guess.take(Role.RELEVANT, [*filter(is_list, guess.named(USUAL_NAMES[Role.RETRIEVED]))])
        guess.take(Role.RELEVANT_IDS, guess.named(USUAL_NAMES[Role.RETRIEVED_IDS]))
    _find_quotes(guess, is_list)
    if not was_said and not has_only_quotes(guess, all_relevant):
        _ask_about_lists(guess, all_relevant)


def _find_quotes(guess: ColumnGuess, is_list: Callable[[str], bool]) -> None:
    """Beside a pair's label or rank, an `excerpt` is about that pair, and may be its passage."""
    named = guess.named(USUAL_NAMES[Role.EVIDENCE])
    named += [
        header
        for header in guess.free
        if guess.matches(header, _SPANS, share=0.5) and "references" in words(header)
    ]
    is_golden = guess.kind not in (Kind.RUN, Kind.PAIRS) and not guess.named(USUAL_NAMES[Role.LABEL])
    if is_golden or guess.has(*RETRIEVED, *RELEVANT):
        guess.take(Role.EVIDENCE, named)
    elif guess.kind is Kind.PAIRS and not guess.named(USUAL_NAMES[Role.PASSAGE]):
        guess.take(Role.EVIDENCE, [*filter(is_list, named)])


def has_only_quotes(guess: ColumnGuess, all_relevant: bool) -> bool:
    """In a golden set, an id beside the quotes names the document that they come from, and no passage."""
    texts = [h for h in guess.named(USUAL_NAMES[Role.PASSAGE]) if not guess.matches(h, LIST, share=0.5)]
    of_pairs = [h for h in guess.free if words(h) & (LABEL_WORDS | {"score", "rank"})]
    may_be_pairs = texts or ((all_relevant or of_pairs) and guess.named(USUAL_NAMES[Role.DOC_ID]))
    return guess.has(Role.EVIDENCE) and not guess.has(*NAMING_PASSAGES) and not may_be_pairs


def is_ground_truth(guess: ColumnGuess, header: str) -> bool:
    """DeepEval's `context` is what should have been retrieved."""
    signs = set(names("retrieval_context actual_output expected_output"))
    return plain(header) == "context" and not signs.isdisjoint(map(plain, guess.sheet.header))


def _ask_about_lists(guess: ColumnGuess, all_relevant: bool) -> None:
    texts, ids = RELEVANT if guess.kind.is_labels else RETRIEVED
    other_side = _RETRIEVED_WORDS if guess.kind.is_labels else _REFERENCE_WORDS
    header = None if guess.has(ids) else guess.header(texts)
    if header and guess.matches(header, _LIST_OF_IDS) and set(guess.values(header)) != {"[]"}:
        guess.ask(f'does "{header}" list ids or texts?', *column_advice(ids, texts, header=header))
    if guess.has(texts, ids):
        return
    for header in (
        guess.named(USUAL_NAMES[Role.RETRIEVED])
        if texts in ROLES_OF[guess.kind] and not guess.kind.is_labels
        else ()
    ):
        if guess.matches(header, _JOINED, share=0.5) and not is_ground_truth(guess, header):
            question = f'is "{header}" several passages joined by "|", or one?'
            guess.ask(question, *column_advice(texts, Role.PASSAGE, header=header))
    if guess.kind not in (Kind.QUERIES, Kind.PASSAGES) and not guess.named(_PASSAGE_NAMES):
        for header in guess.free:
            if guess.matches(header, LIST, share=0.5) and not words(header) & other_side:
                question = f'does "{header}" list the {texts} passages, or their ids?'
                guess.ask(question, *column_advice(texts, ids, Role.EVIDENCE, Role.IGNORE, header=header))
    for header in guess.named(USUAL_NAMES[Role.DOC_ID]) if all_relevant and guess.kind.is_labels else ():
        if guess.matches(header, r".+[;|].+|\[.*\]", share=0):
            guess.ask(f'is "{header}" several ids, or one?', *column_advice(ids, Role.DOC_ID, header=header))
