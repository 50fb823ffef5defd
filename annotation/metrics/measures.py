"""The names of measures, spelled as in ir_measures: `RR@10`, `P(rel=2)@5`, `nDCG(dcg='exp-log2')@10`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from annotation.arrays import Floats, Ints
from annotation.errors import InputError
from annotation.metrics import formulas
from annotation.metrics.formulas import discount as discount
from annotation.metrics.qrels import Qrels, Ranking


class Family(NamedTuple):
    """A measure without its cut-off and threshold. All that sets one measure apart from another is here."""

    formula: Callable[[Ranking, Qrels, "Measure"], Floats]
    trec_name: str | None
    """What trec_eval calls it without a cut-off."""
    trec_cut_name: str | None
    other_names: tuple[str, ...] = ()
    mean_name: str | None = None
    """What its mean is called, if not the same."""
    rank_weight: Callable[[Ints | Floats], Floats] = discount
    """What a relevant passage is worth at each rank, exactly or roughly."""
    has_gain: bool = False
    """It uses the grades themselves, and no threshold."""
    first_hit: bool = False
    """It is the weight of the first relevant passage, so nothing below that one matters."""
    share_of_list: bool = False
    """Each relevant passage adds one over the length of the list."""
    additive: bool = False
    """Each relevant passage adds its rank's weight to a sum, whatever the others are."""
    divisor: Callable[[Qrels, "Measure"], Floats] | None = None
    """What the sum is divided by, where that comes from the labels."""
    monotone: bool = True
    """A higher grade lowers neither the sum nor the divisor."""
    relative_to_pool: bool = False
    """It divides by what the known relevant passages would give, so those that nobody judged flatter it."""
    needs_other_runs: bool = False
    """On a pool of one run's own top, that run cannot fail."""
    describes_labels: bool = False
    """It says how much of a run is judged, and not how good the run is."""
    reads_text: bool = False
    """Its cut-off is a number of characters, and it counts answers where the others count passages."""

    @property
    def counts_passages(self) -> bool:
        """It depends on how many passages hold an answer, which differs from one chunking to the next."""
        return not (self.first_hit or self.reads_text or self.describes_labels)


FAMILIES = {
    "RR": Family(
        formulas.reciprocal_rank,
        "recip_rank",
        None,
        ("MRR",),
        mean_name="MRR",
        rank_weight=formulas.reciprocal,
        first_hit=True,
    ),
    "nDCG": Family(
        formulas.ndcg,
        "ndcg",
        "ndcg_cut",
        has_gain=True,
        additive=True,
        divisor=formulas.ideal_dcg,
        relative_to_pool=True,
    ),
    "AP": Family(
        formulas.average_precision, "map", "map_cut", divisor=formulas.known_relevant, relative_to_pool=True
    ),
    "P": Family(
        formulas.precision,
        "set_P",
        "P",
        ("Precision", "SetP"),
        rank_weight=formulas.flat,
        share_of_list=True,
        additive=True,
    ),
    "R": Family(
        formulas.recall,
        "set_recall",
        "recall",
        ("SetR",),
        rank_weight=formulas.flat,
        additive=True,
        divisor=formulas.known_relevant,
        relative_to_pool=True,
        needs_other_runs=True,
    ),
    "Success": Family(
        formulas.success,
        None,
        "success",
        ("Hit", "Hit_rate", "HitRate"),
        rank_weight=formulas.flat,
        first_hit=True,
    ),
    "Rprec": Family(
        formulas.r_precision,
        "Rprec",
        None,
        ("R-precision", "R-prec"),
        monotone=False,
        relative_to_pool=True,
        needs_other_runs=True,
    ),
    "Bpref": Family(formulas.bpref, "bpref", None, monotone=False),
    "Judged": Family(formulas.judged, None, None, describes_labels=True),
    "Answers": Family(formulas.answers, None, None, monotone=False, relative_to_pool=True, reads_text=True),
}
_NAMES = {
    name.lower(): family
    for key, family in FAMILIES.items()
    for name in (key, family.trec_name, family.trec_cut_name, *family.other_names)
    if name
}
_SPELLING = re.compile(r"(?P<family>[a-z_-]+?)(?:\((?P<options>.*)\))?(?:[@._](?P<cutoff>[1-9]\d{0,8}))?")


@dataclass(frozen=True)
class Measure:
    name: str
    """As it was typed."""
    family: Family = field(repr=False)
    cutoff: int | None
    relevant_from: int
    exponential: bool = False

    @classmethod
    def parse(cls, name: str, relevant_from: int = 1) -> "Measure":
        """`relevant_from` holds unless the name gives its own `rel`."""
        match = _SPELLING.fullmatch(re.sub(r"""[\s'"]""", "", name.lower()))
        if not match or match["family"] not in _NAMES:
            raise InputError(
                f'Unknown measure "{name}". Use {", ".join(FAMILIES)}, '
                "with a cut-off from 1 and a threshold if you like: RR@10, P(rel=2)@5."
            )
        cutoff = int(match["cutoff"]) if match["cutoff"] else None
        measure = cls(name, _NAMES[match["family"]], cutoff, relevant_from)
        for option in filter(None, (match["options"] or "").split(",")):
            measure = measure._with(option)
        if measure.relevant_from < 1:
            raise InputError(f"The first relevant grade must be 1 or more, not {measure.relevant_from}.")
        return measure

    def _with(self, option: str) -> "Measure":
        if not (self.family.has_gain or self.family.describes_labels) and re.fullmatch(
            r"rel=\d{1,9}", option
        ):
            return replace(self, relevant_from=int(option.removeprefix("rel=")))
        if self.family.has_gain and option in ("dcg=log2", "dcg=exp-log2"):
            return replace(self, exponential="exp" in option)
        raise InputError(
            f'Measure "{self.name}" cannot take "{option}". nDCG takes dcg=exp-log2, '
            "Judged takes nothing, and the others take a threshold such as rel=2."
        )

    @property
    def trec_name(self) -> str:
        """The name in trec_eval's output, where it has this measure."""
        stem = self.family.trec_cut_name if self.cutoff else self.family.trec_name
        if stem is None or "(" in self.name:
            return "".join(self.name.split())
        return f"{stem}_{self.cutoff}" if self.cutoff else stem

    @property
    def mean_name(self) -> str:
        """`MRR@10` for `RR@10`."""
        own = next(key for key, family in FAMILIES.items() if family == self.family)
        return re.sub(f"^{own}", self.family.mean_name or own, self.name)

    @property
    def in_words(self) -> str:
        """For a sentence."""
        if self.family.reads_text:
            return f"known answers found within {self.cutoff:,} characters"
        return self.mean_name

    def scores(self, ranking: Ranking, qrels: Qrels) -> Floats:
        """One score for each query of the qrels."""
        return self.family.formula(ranking.top(self.cutoff), qrels, self)
