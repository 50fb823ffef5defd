"""A few carried labels go to judges unmarked. Where those match worse than people match each other, carrying stops."""

from dataclasses import dataclass
from math import comb

import polars as pl

CHECKS = 30
"""For each corpus, but no more than one carried label in `_ONE_IN`, and none where it has fewer than `_FEWEST`."""
_ONE_IN, _FEWEST = 3, 10
_COMPARISONS = 20
"""With fewer pairs of labels than this, how often people match is not known."""
_ASSUMED, _AT_MOST = 0.85, 0.95
"""How often people are then taken to match, and the most that is asked of carrying."""
_BY_CHANCE = 0.05


@dataclass(frozen=True)
class CarryingCheck:
    """How carrying fares in one corpus. To match is to be on the same side of the threshold."""

    corpus: str
    carried: int
    """Labels that count now."""
    checked: int
    matched: int
    same_grade: int
    waiting: int
    """Checks that nobody has judged yet."""
    people_match: float | None
    """How often two judges of one pair match in this project."""
    stopped: bool

    def sentence(self) -> str:
        if not self.checked:
            found = "None has been checked yet." if self.waiting else "There are too few to check."
        else:
            people = (
                "Too few pairs have two judges to compare that with"
                if self.people_match is None
                else f"Two judges match each other {self.people_match:.0%} of the time"
            )
            share = self.matched / self.checked
            found = f"Judges matched {self.matched} of the {self.checked} that were checked ({share:.0%}). {people}."
        if self.stopped:
            return f'Carrying to the corpus "{self.corpus}" has stopped, and its pairs are queued. {found}'
        return f'Labels carried to the corpus "{self.corpus}": {self.carried:,}. {found}'


def people_match(labels: pl.DataFrame, relevant_from: int) -> float | None:
    """Of all twos among the independent labels (pair_pk, label) of a pair, the share that match."""
    is_relevant = pl.col("label") >= relevant_from
    sides = labels.group_by("pair_pk").agg(yes=is_relevant.sum(), no=(~is_relevant).sum()).cast(pl.Int64)
    yes, no = pl.col("yes"), pl.col("no")
    twos, apart = sides.select(twos=((yes + no) * (yes + no - 1) // 2).sum(), apart=(yes * no).sum()).row(0)
    return None if twos < _COMPARISONS else float(1 - apart / twos)


def does_worse(checked: int, matched: int, people: float | None) -> bool:
    """By a one-sided binomial test."""
    rate = _ASSUMED if people is None else min(people, _AT_MOST)
    chance = sum(comb(checked, n) * rate**n * (1 - rate) ** (checked - n) for n in range(matched + 1))
    return checked - matched > 1 and chance < _BY_CHANCE


def to_check(candidates: pl.DataFrame, chosen: pl.DataFrame) -> pl.DataFrame:
    """More of the `candidates` (home, id_hash, is_relevant), to go with the `chosen` (home, is_relevant).

    Relevant labels are few and move the scores, so they get half of the checks where there are enough.
    """
    both = pl.concat(
        [chosen.with_columns(is_new=False), candidates.with_columns(is_new=True)], how="diagonal"
    )
    turn = pl.int_range(pl.len()).over("home", "is_relevant")
    ordered = both.sort("is_new", "id_hash").with_columns(turn=turn).sort("is_new", "turn", "id_hash")
    quota = pl.when(pl.len() >= _FEWEST).then((pl.len() // _ONE_IN).clip(upper_bound=CHECKS)).otherwise(0)
    return ordered.filter((pl.int_range(pl.len()) < quota).over("home"), "is_new").select(candidates.columns)
