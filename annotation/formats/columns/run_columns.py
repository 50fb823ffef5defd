"""Find what orders a run, and what tells several runs apart."""

import polars as pl

from annotation.advice import Note
from annotation.formats.columns.guess import NUMBER, ColumnGuess, answers, is_unnamed
from annotation.formats.roles import WORDS, Role, plain
from annotation.wording import counted, quoted


def find_order(guess: ColumnGuess) -> None:
    guess.assign(Role.RUN)
    if guess.has(Role.SCORE, Role.RANK):  # The user, or the format, has said which counts.
        return
    ranks = guess.named(Role.RANK) or guess.with_word({"rank"}, NUMBER)
    scores = [header for header in guess.named(Role.SCORE) if len(guess.values(header)) or not ranks]
    scores += [h for h in guess.with_word({"score", "similarity", "sim"}, NUMBER) if h not in scores + ranks]
    distances = [header for header in guess.with_word({"distance", "dist"}, NUMBER) if header not in scores]
    offered = answers(scores, Role.SCORE) + answers(ranks + distances, Role.RANK)
    if scores and len(scores + distances) > 1:
        guess.ask(f"which of {quoted([*scores, *distances, *ranks])} orders the run?", *offered)
    elif scores and ranks and (against := _contradictions(guess, scores[0], ranks[0])):
        guess.ask(
            f'"{ranks[0]}" contradicts "{scores[0]}" in {counted(against, "query")}. Which orders the run: the '
            "score (the highest comes first) or the rank (the lowest comes first)?",
            *offered,
        )
    elif scores or ranks:
        guess.take(Role.SCORE, scores)
        guess.take(Role.RANK, ranks[:1] if scores else ranks)
    elif numbers := [h for h in guess.free if guess.matches(h, NUMBER) and not is_unnamed(h)]:
        question = "a score (the highest comes first), a rank (the lowest comes first) or neither?"
        guess.ask(f'is "{numbers[0]}" {question}', *answers(numbers[:1], Role.SCORE, Role.RANK, Role.IGNORE))
    else:
        guess.notes.append(Note("there is no score or rank, so the run follows the order of the rows."))


def find_retriever(guess: ColumnGuess) -> None:
    """In a log, `run_id` may number the requests, and `system` may be a prompt."""
    short = [header for header in guess.free if guess.matches(header, r"[^\n]{1,100}")]
    short = [h for h in short if plain(h) != "runid" or guess.sheet.distinct(h) < len(guess.sheet)]
    guess.assign(Role.RUN, test=short.__contains__)
    for header in () if guess.has(Role.RUN) else guess.with_word(WORDS["system"]):
        queries, combinations = guess.per_query(header)
        if combinations > queries and header in short and not is_unnamed(header):
            question = f'questions are repeated with a different "{header}". Does it name the retriever?'
            guess.ask(question, *answers([header], Role.RUN, Role.IGNORE))


def _contradictions(guess: ColumnGuess, score: str, rank: str) -> int:
    """In how many ranked lists a later rank has a higher score."""
    if not (query := guess.header(Role.QUERY_ID, Role.QUERY)):
        return 0
    ranks = guess.sheet.column(rank).cast(pl.Float64, strict=False)
    sheet = guess.sheet.where(ranks.is_not_null())  # Not the row of a query with no results.
    queries = sheet.column(query).cast(pl.String).replace("", None).forward_fill()
    rows = pl.DataFrame({"query": queries, "rank": ranks.drop_nulls(), "score": sheet.numbers(score)})
    if run := guess.header(Role.RUN):
        rows = rows.with_columns(run=sheet.column(run))
    rises = (pl.col("score").sort_by("rank", "score", descending=[False, True]).diff() > 0).any()
    return int(rows.group_by(pl.exclude("rank", "score")).agg(rises)["score"].sum())
