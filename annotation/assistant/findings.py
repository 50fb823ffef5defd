"""The report on a model in plain sentences."""

from collections.abc import Iterator, Sequence

import numpy as np

from annotation.agreement.resampling import MIN_QUERIES
from annotation.assistant.report import ModelComparison, ModelFailures, ModelVerdict, RunOrder
from annotation.wording import counted

MIN_PAIRS = 50
MARGIN = 0.1
"""How far the model's alpha may fall short of people's, at the low end of the interval, for a yes."""
NEAR_CHANCE, RELIABLE = 0.2, 0.8
"""Alphas that settle the question without people's own to compare with."""
MOST_FAILED = 0.1
"""The share of the pairs, and of the relevant or irrelevant ones, that a model may fail on and get a yes."""

_ENOUGH = f"{MIN_PAIRS} pairs in {MIN_QUERIES} queries"
_MISSED_GRADE = 10
"""A grade that people gave this often should turn up among the model's."""


def verdict(found: ModelComparison | None) -> ModelVerdict:
    """Whether the model's label is as good as one more person's."""
    if found is None or found.pairs < MIN_PAIRS or found.queries < MIN_QUERIES:
        shared = f"{counted(found.pairs, 'pair')} in {counted(found.queries, 'query')}" if found else "none"
        return ModelVerdict(
            "unsure",
            f"It is too early to say. The model and people must both label {_ENOUGH}. So far they share {shared}.",
        )
    if found.alpha.value is None:
        return ModelVerdict(
            "unsure", "There is no way to tell: the model and people gave every pair the same grade."
        )
    low, high = found.alpha.interval or (found.alpha.value, found.alpha.value)
    if high < NEAR_CHANCE:
        return ModelVerdict("no", "No. Its labels agree with people's little or no more than by chance.")
    same = found.same_pairs
    if same and same.pairs >= MIN_PAIRS and same.difference.interval:
        return _beside_people(*same.difference.interval, near_chance=low < NEAR_CHANCE)
    if low >= RELIABLE:
        return ModelVerdict("yes", "Yes. It agrees with people closely.")
    return ModelVerdict(
        "unsure",
        "That depends on how well people agree with each other here, which is not known yet. "
        f"Have a second person judge {_ENOUGH} that the model has labelled.",
    )


def only_with(flagged: Sequence[str]) -> ModelVerdict:
    return ModelVerdict(
        "unsure",
        "It is not clear yet. The model agrees as well as the judges do only if the labels of flagged judges "
        f"count. Check the labels of {', '.join(flagged)} first.",
    )


def against_simulated(judges: Sequence[str]) -> ModelVerdict:
    return ModelVerdict(
        "unsure",
        f"These labels cannot answer that, because they include those of {counted(len(judges), 'simulated judge')}. "
        "In the demo and the sample data, the simulated labels are the sample model's own labels plus noise. "
        "So the figures are only an example. To test a model, compare it with labels from people.",
    )


def with_failures(answered: ModelVerdict, as_wrong: ModelVerdict, failures: ModelFailures) -> ModelVerdict:
    """From the verdicts on the pairs that the model answered, and with its failures taken for wrong answers."""
    if answered.answer == "no" or (
        answered.answer == as_wrong.answer and failures.worst_share <= MOST_FAILED
    ):
        return answered
    failed, again = f"it failed on {_failed(failures)}", "Have the model try those pairs again."
    if as_wrong.answer == "no":
        return ModelVerdict("no", f"No, not yet: {failed}. A failure counts as a wrong answer. {again}")
    if answered.answer == "yes":
        return ModelVerdict(
            "unsure", f"It is not clear yet. The model does well where it answers, but {failed}. {again}"
        )
    return ModelVerdict("unsure", f"{answered.sentence} Also, {failed}.")


def findings(
    found: ModelComparison | None,
    failures: ModelFailures,
    orders: Sequence[RunOrder],
    grades: Sequence[str],
    runs: int,
) -> list[str]:
    if found is None:
        return list(_failures(failures))
    sentences = [*_failures(failures), *_agreement(found), _leniency(found)]
    if failures.worst_share <= MOST_FAILED:  # Otherwise it may have failed on just the pairs of those grades.
        sentences += _unused_grades(found, grades)
    sentences += map(_order, orders)
    if runs > 1 and not orders:
        sentences.append(
            "To compare the order of the runs, the model and people must both label the top results of "
            f"{MIN_QUERIES} queries."
        )
    return sentences


def _beside_people(low: float, high: float, *, near_chance: bool) -> ModelVerdict:
    """From the interval of the model's alpha less people's."""
    if low >= -MARGIN and near_chance:
        return ModelVerdict(
            "unsure", "It is not clear. The model agrees as well as people do, but people hardly agree here."
        )
    if low >= -MARGIN:
        return ModelVerdict(
            "yes", "Yes. It agrees with people about as well as they agree with each other, or better."
        )
    if high < 0:
        return ModelVerdict("no", "No. It agrees with people less than they agree with each other.")
    return ModelVerdict(
        "unsure",
        "It is not clear yet. The model may agree with people as well as they agree with each other, or much less. "
        "To tell, you need more queries whose pairs have two judges.",
    )


def _failed(failures: ModelFailures) -> str:
    overall = f"{failures.pairs:,} of {counted(failures.asked, 'pair')}"
    if not failures.relevant:
        return overall
    return f"{overall}, including {failures.relevant:,} of the {failures.relevant_asked:,} relevant ones"


def _failures(failures: ModelFailures) -> Iterator[str]:
    if not failures.pairs:
        return
    kinds = ", ".join(f"{kind}: {count:,}" for kind, count in failures.kinds.items())
    unjudged = failures.pairs - failures.relevant - failures.irrelevant
    yield (
        f"It gave no grade for {failures.pairs:,} of the {counted(failures.asked, 'pair')} that it was asked about "
        f"({kinds}). By the judges' labels, those are {failures.relevant:,} relevant, {failures.irrelevant:,} not "
        f"relevant and {unjudged:,} unjudged. The other figures are for the pairs that it answered."
    )


def _agreement(found: ModelComparison) -> Iterator[str]:
    same = found.same_pairs
    if same:
        yield (
            f"On the {counted(same.pairs, 'pair')} that two or more judges labelled, {found.level} alpha is "
            f"{same.model.text()} between the model and a judge, and {same.people.text()} between two judges. "
            f"The difference is {same.difference.text(signed=True)}."
        )
    if same is None or same.pairs != found.pairs:
        yield (
            f"On the {counted(found.pairs, 'pair')} that any judge labelled, {found.level} alpha is "
            f"{found.alpha.text()} between the model and a judge."
        )


def _leniency(found: ModelComparison) -> str:
    gap, model, people = found.leniency
    low, high = gap.interval or (0, 0)
    lean = "more lenient" if low > 0 else "stricter" if high < 0 else "not clearly stricter or more lenient"
    return (
        f"It is {lean} than the judges: its grades differ by {gap.text(signed=True)} on average. "
        f"It calls {model:.0%} of the pairs relevant, and the judges call {people:.0%} relevant."
    )


def _unused_grades(found: ModelComparison, grades: Sequence[str]) -> Iterator[str]:
    confusion = np.array(found.confusion)
    unused = np.flatnonzero((confusion.sum(axis=0) == 0) & (confusion.sum(axis=1) >= _MISSED_GRADE))
    if len(unused):
        names = " or ".join(f'"{grades[grade]}"' for grade in unused.tolist())
        yield f"It never gives {names}, but the judges do. Check that it was asked on this project's scale."


def _order(order: RunOrder) -> str:
    on = f"By {order.measure} on {order.queries:,} queries"
    if order.tau.value is None:
        who = "the judges'" if order.runs[-1].people_rank == 1 else "the model's"
        return f"{on}, all runs tie under {who} labels."
    best, chosen = order.runs[0], min(order.runs, key=lambda run: (run.model_rank, run.people_rank))
    winner = (
        f"both put {chosen.run} first"
        if chosen.people_rank == 1
        else f"the judges put {best.run} first, and the model prefers {chosen.run} (their rank {chosen.people_rank})"
    )
    return (
        f"{on}, Kendall's tau between its order of the runs and the judges' is {order.tau.text()}: {winner}."
    )
