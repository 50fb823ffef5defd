"""The report on a model in plain sentences."""

from collections.abc import Iterator, Sequence

import numpy as np

from annotation.agreement.resampling import MIN_QUERIES
from annotation.assistant.report import Comparison, RunOrder, Verdict
from annotation.wording import counted

MIN_PAIRS = 50
MARGIN = 0.1
"""How far the model's alpha may fall short of people's, at the low end of the interval, for a yes."""
MIN_ALPHA = 0.2
"""Under this, matching people means only that their labels are close to noise too."""

_ENOUGH = f"{MIN_PAIRS} pairs in {MIN_QUERIES} queries"


def verdict(found: Comparison | None) -> Verdict:
    """Whether the model's label is as good as one more person's."""
    if found is None or found.pairs < MIN_PAIRS or found.queries < MIN_QUERIES:
        shared = f"{found.pairs:,} in {found.queries:,}" if found else "none"
        return Verdict(
            "unsure", f"Too early to say. The model and people need to share {_ENOUGH}, and share {shared}."
        )
    if found.alpha.interval is None:
        return Verdict("unsure", "It cannot be told: the model and people gave every pair the same grade.")
    if found.alpha.interval[1] < MIN_ALPHA:
        return Verdict("no", "No. Its labels agree with people's little or no better than chance.")
    same = found.same_pairs
    if same is None or same.pairs < MIN_PAIRS or same.difference.interval is None:
        return Verdict(
            "unsure",
            f"There is nothing to hold it against yet. Have a second person judge {_ENOUGH} that the model has "
            "labelled, to see how well people agree with each other.",
        )
    low, high = same.difference.interval
    if high < 0 and low < -MARGIN:
        return Verdict(
            "no", "Not in place of people: it agrees with them less than they agree with each other."
        )
    if low >= -MARGIN and found.alpha.interval[0] >= MIN_ALPHA:
        return Verdict(
            "yes", "Yes: it agrees with people about as well as they agree with each other, or better."
        )
    if low >= -MARGIN:
        return Verdict("unsure", "It matches people, but they agree too little for that to show much.")
    return Verdict(
        "unsure",
        "Not clear yet: it may agree with people as well as they agree with each other, or clearly less. "
        "Have two people judge pairs in more queries.",
    )


def findings(found: Comparison, orders: Sequence[RunOrder], grades: Sequence[str], runs: int) -> list[str]:
    sentences = [*_agreement(found), *_leniency(found, grades), *map(_order, orders)]
    if runs > 1 and not orders:
        sentences.append(
            "The order of the runs cannot be compared until both have labelled a query's top results."
        )
    return sentences


def _agreement(found: Comparison) -> Iterator[str]:
    same = found.same_pairs
    if same is None or same.pairs != found.pairs:
        yield (
            f"On the {counted(found.pairs, 'pair')} that both have labelled, the model's {found.level} alpha with a person "
            f"is {found.alpha.text()}."
        )
    if same:
        yield (
            f"On the {counted(same.pairs, 'pair')} that two or more people judged, {found.level} alpha is "
            f"{same.model.text()} between the model and a person, and {same.people.text()} between two people."
        )


def _leniency(found: Comparison, grades: Sequence[str]) -> Iterator[str]:
    gap, model, people = found.leniency
    low, high = gap.interval or (0, 0)
    lean = "is more lenient than people" if low > 0 else "is stricter than people" if high < 0 else None
    yield (
        f"It {lean or 'is not clearly stricter or more lenient than people'}: its grades differ by "
        f"{gap.text('+.2f')} on average, and it calls {model:.0%} of the pairs relevant where they call {people:.0%}."
    )
    confusion = np.array(found.confusion)
    unused = np.flatnonzero((confusion.sum(axis=0) == 0) & (confusion.sum(axis=1) >= MIN_QUERIES))
    if len(unused):
        names = " or ".join(f'"{grades[grade]}"' for grade in unused)
        yield f"It never gives {names}, which people do. Check that it was asked on this project's scale."


def _order(order: RunOrder) -> str:
    on = f"By {order.measure} on {counted(order.queries, 'query')}"
    if order.tau.value is None:
        return f"{on}, all runs tie under people's labels or under the model's."
    best, chosen = order.runs[0], min(order.runs, key=lambda run: (run.model_rank, run.people_rank))
    winner = (
        f"both put {chosen.run} first"
        if chosen.people_rank == 1
        else f"people put {best.run} first, and the model {chosen.run} (their number {chosen.people_rank})"
    )
    return f"{on}, Kendall's tau between its order of the runs and people's is {order.tau.text()}; {winner}."
