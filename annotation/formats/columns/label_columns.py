"""Find the labels in a table: one column of them, or a column for each judge."""

from annotation.advice import Advice, Note
from annotation.formats.columns.guess import NUMBER, ColumnGuess, answers, is_unnamed
from annotation.formats.roles import MARKED_EVIDENCE, RELEVANT, USUAL_NAMES, WORDS, Kind, Role, plain, words
from annotation.wording import quoted


def find_labels(guess: ColumnGuess, all_relevant: bool) -> None:
    guess.assign(Role.JUDGE)
    guess.assign(
        Role.JUDGE, "judges annotators raters users", lambda header: not guess.matches(header, NUMBER)
    )
    if guess.kind is Kind.MODEL_LABELS:
        guess.assign(Role.JUDGE, "model model_name llm")
    guess.take(Role.NOTE, guess.named(Role.NOTE)[:1])
    if guess.has(Role.LABEL, *RELEVANT):
        return
    possible = [header for header in guess.free if _may_hold_labels(guess, header)]
    models = [] if guess.kind is Kind.MODEL_LABELS else guess.with_word(WORDS["model"])
    of_people = [header for header in possible if header not in models or "@" in header]
    named = [header for header in of_people if _is_named_for_labels(header)]
    may_be_wide = guess.kind is not Kind.GOLD and not guess.has(Role.JUDGE)
    raters = [header for header in named if may_be_wide and _names_a_judge(header)]
    as_judges = [Advice(columns={"rater": named or of_people})] if may_be_wide and of_people[1:] else []
    if guess.kind is Kind.GOLD and not guess.named(Role.LABEL):
        guess.take(Role.LABEL, [header for header in named if words(header) & WORDS["summary"]])
    if guess.has(Role.RATER) or len(raters) > 1 or (raters and raters == named):
        guess.roles |= dict.fromkeys(raters, Role.RATER)
    elif named:
        guess.take(Role.LABEL, named, *as_judges)
    elif not all_relevant:
        _ask_about(guess, [header for header in of_people if len(guess.values(header))], as_judges)
    for header in possible if may_be_wide and guess.has(Role.LABEL, Role.RATER) else ():
        if header in guess.free and len(guess.values(header)) and "score" not in words(header):
            question = f'is "{header}" a judge? Its values were not imported as labels.'
            guess.notes.append(Note(question, answers([header], Role.RATER)))


def find_marked_evidence(guess: ColumnGuess) -> None:
    is_judgments = guess.kind is Kind.LABELS and all(map(guess.has, (Role.JUDGE, Role.LABEL, Role.DOC_ID)))
    if is_judgments and MARKED_EVIDENCE in guess.free and guess.sheet.has_match(MARKED_EVIDENCE, r'^\["'):
        guess.take(Role.EVIDENCE, [MARKED_EVIDENCE])


def _may_hold_labels(guess: ColumnGuess, header: str) -> bool:
    if "@" not in header and (is_unnamed(header) or words(header) & WORDS["not a label"]):
        return False
    is_likely = _is_named_for_labels(header) or words(header) & WORDS["verdict"]
    return (
        plain(header) in [*USUAL_NAMES[Role.LABEL], "score"]
        or guess.holds_labels(header)
        or guess.matches(header, "(?i)true|false|yes|no")
        or bool(
            is_likely
            and (guess.values(header).n_unique() <= 10 or guess.matches(header, r"\[.*\]|\d[;|].+", 0.5))
        )
    )


def _is_named_for_labels(header: str) -> bool:
    said = words(header)
    is_usual = plain(header) in USUAL_NAMES[Role.LABEL] or "@" in header
    return is_usual or bool(said & WORDS["label"]) or (bool(said) and said <= WORDS["summary"])


def _names_a_judge(header: str) -> bool:
    """`Judge A`, `label_2` or an e-mail address."""
    is_one = bool(words(header) & WORDS["judge"]) or header[-1].isdigit()
    return "@" in header or (is_one and not words(header) & WORDS["summary"])


def _ask_about(guess: ColumnGuess, unknown: list[str], as_judges: list[Advice]) -> None:
    """`score` holds the labels where nothing else could, as in BEIR. Small numbers alone say nothing."""
    scores, all_relevant = guess.named("score"), Advice(all_relevant=True)
    if not unknown:
        left = [
            header
            for header in guess.sheet.header
            if guess.roles.get(header) in (None, Role.HIDDEN, Role.IGNORE)
        ]
        question = f"which of the columns {quoted(guess.sheet.header)} holds the label?"
        if quotes := [
            h for h in guess.sheet.header if plain(h) in ("reference", "references", "ground_truth")
        ]:
            question = f'does "{quotes[0]}" hold words quoted from the passages? If not, {question}'
            guess.ask(
                question,
                *answers(quotes, Role.EVIDENCE),
                *answers([h for h in left if h not in quotes], Role.LABEL),
            )
        guess.ask(f"{question} Or is every pair relevant?", *answers(left, Role.LABEL), all_relevant)
    elif unknown == scores:
        guess.take(Role.LABEL, scores)
    elif as_judges and not scores:
        question = f"is each of {quoted(unknown)} a judge, or does one column hold the labels?"
        guess.ask(question, *as_judges, *answers(unknown, Role.LABEL))
    elif unknown[1:]:
        guess.ask(f"which of {quoted(unknown)} holds the label?", *answers(unknown, Role.LABEL))
    else:
        question = (
            f'does "{unknown[0]}" hold the labels? If no column does, give this file as pairs to judge.'
        )
        guess.ask(question, *answers(unknown, Role.LABEL), all_relevant)
