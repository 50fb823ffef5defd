"""Find the columns that hold a list of passages or quotes in each row."""

from annotation.formats.columns.guess import ID, ColumnGuess, answers
from annotation.formats.roles import NAMING_PASSAGES, RELEVANT, RETRIEVED, WORDS, Kind, Role, plain, words

LIST = r"""\[\s*([\[{('"\d].*|\w+\(.*)?\]"""
_LIST_OF_IDS = rf"""\[(\s*['"]?{ID}['"]?\s*(,|\]$))*\]?"""
_LIST_OF_NUMBERS = r"\[[-\d\s.,]*\]"
_GRADED = r"""\[.*['"]\w*(label|relevance|relevant|grade|rating)['"]\s*:.*"""
_SPANS = r"""\[.*['"](start_index|quote)['"]\s*:.*"""


def find_lists(guess: ColumnGuess, all_relevant: bool) -> None:
    if guess.has(Role.PASSAGE, Role.DOC_ID):
        return
    lists = [header for header in guess.free if guess.matches(header, LIST, share=0.5)]
    was_said = guess.has(*RETRIEVED, *RELEVANT)
    # Where a row is a pair, one more id or text beside it is no list.
    needs_brackets = was_said or bool(guess.named(Role.DOC_ID, Role.LABEL))
    guess.assign(Role.RETRIEVED, test=lambda h: h in lists and not is_ground_truth(guess, h))
    guess.assign(Role.RETRIEVED, "retrieval_context", lambda h: not guess.is_empty(h))
    guess.assign(Role.RETRIEVED_IDS, test=lambda h: h in lists or guess.matches(h, ".+[;|].+", share=0))
    for role in RELEVANT:
        guess.assign(role, test=lambda h: h in lists or not (needs_brackets or guess.is_empty(h)))
    # A list of labels beside the only list of passages has one for each.
    labels = [h for h in guess.with_word(WORDS["label"]) if guess.matches(h, _LIST_OF_NUMBERS)]
    if (
        guess.kind.is_labels
        and labels
        and guess.has(*RELEVANT) != bool({*guess.named(*RETRIEVED)} & {*lists})
    ):
        guess.take(Role.LABEL, labels)
    are_labelled = all_relevant or guess.has(Role.LABEL)
    if not guess.has(*RELEVANT):
        retrieved = guess.named(Role.RETRIEVED)
        graded = [header for header in retrieved if guess.matches(header, _GRADED, share=0)]
        graded = graded or [header for header in retrieved if is_ground_truth(guess, header)]
        guess.take(Role.RELEVANT, graded or [h for h in retrieved if are_labelled and h in lists])
        guess.take(Role.RELEVANT_IDS, guess.named(Role.RETRIEVED_IDS) if are_labelled and not graded else [])
    quotes = guess.named(Role.EVIDENCE) + guess.with_word({"references"}, rf"{_SPANS}|\[\]")
    quotes = quotes or [
        h for h in guess.with_word({"quotes", "excerpts"}, LIST) if "retrieved" not in words(h)
    ]
    # Beside a pair's label or rank, an `excerpt` is about that pair, and may be its passage.
    if guess.has(*RETRIEVED, *RELEVANT) or not (
        guess.kind in (Kind.RUN, Kind.PAIRS) or guess.named(Role.LABEL)
    ):
        guess.take(Role.EVIDENCE, quotes)
    elif guess.kind is Kind.PAIRS and not guess.named(Role.PASSAGE):
        guess.take(Role.EVIDENCE, [header for header in quotes if header in lists])
    if not was_said and not has_only_quotes(guess, all_relevant):
        _ask_about(guess, [header for header in lists if header in guess.free], all_relevant)


def has_only_quotes(guess: ColumnGuess, all_relevant: bool) -> bool:
    """In a golden set, an id beside the quotes names the document that they come from, and no passage."""
    if not guess.has(Role.EVIDENCE) or guess.has(*NAMING_PASSAGES):
        return False
    has_pairs = (all_relevant or guess.with_word(WORDS["label"] | {"score", "rank"})) and guess.named(
        Role.DOC_ID
    )
    return not has_pairs and all(guess.matches(h, LIST, share=0.5) for h in guess.named(Role.PASSAGE))


def is_ground_truth(guess: ColumnGuess, header: str) -> bool:
    """DeepEval's `context` is what should have been retrieved."""
    signs = {"retrievalcontext", "actualoutput", "expectedoutput"}
    return plain(header) == "context" and not signs.isdisjoint(map(plain, guess.sheet.header))


def _ask_about(guess: ColumnGuess, lists: list[str], all_relevant: bool) -> None:
    texts, ids = RELEVANT if guess.kind.is_labels else RETRIEVED
    header = None if guess.has(ids) else guess.header(texts)
    if header and guess.matches(header, _LIST_OF_IDS) and not guess.matches(header, r"\[\]"):
        guess.ask(f'does "{header}" list ids or texts?', *answers([header], ids, texts))
    if guess.has(texts, ids) or guess.kind is Kind.PASSAGES:
        return
    for header in () if guess.kind.is_labels else guess.named(Role.RETRIEVED):
        if guess.matches(header, r"[^|]+\|.+", share=0.5) and not is_ground_truth(guess, header):
            question = f'is "{header}" several passages joined by "|", or one?'
            guess.ask(question, *answers([header], texts, Role.PASSAGE))
    is_flat = guess.kind is Kind.QUERIES or guess.named(Role.DOC_ID, Role.PASSAGE, "description")
    for header in () if is_flat else lists:
        if not words(header) & ({"retrieved"} if guess.kind.is_labels else WORDS["reference"]):
            question = f'does "{header}" list the {texts} passages, their ids, or quotes?'
            roles = (ids, texts) if "ids" in words(header) else (texts, ids, Role.EVIDENCE)
            guess.ask(question, *answers([header], *roles, *[Role.IGNORE] * (len(lists) > 1)))
    for header in guess.named(Role.DOC_ID) if all_relevant and guess.kind.is_labels else ():
        if guess.matches(header, r".+[;|].+|\[.*\]", share=0):
            guess.ask(f'is "{header}" several ids, or one?', *answers([header], ids, Role.DOC_ID))
