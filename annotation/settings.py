"""A project's settings, and what makes them valid."""

import unicodedata
from collections.abc import Collection, Mapping
from dataclasses import dataclass, fields
from functools import cache
from itertools import chain, count
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError

from annotation.advice import Advice
from annotation.errors import InputError
from annotation.scale import Scale
from annotation.wording import storable

MAX_NAME = 100
MAX_GUIDELINES = 100_000
MAX_DEPTH = 100_000
OVERLAP_SLOTS = 10_000
"""Each pair has one of this many slots, which decides whether it is among those that get several judges."""

ConsensusRule = Literal["median", "highest", "lowest"]
CONSENSUS_RULES: tuple[ConsensusRule, ...] = get_args(ConsensusRule)

FieldNames = Annotated[
    tuple[str, ...],
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    AfterValidator(lambda names: tuple(dict.fromkeys(storable(name) for name in names if name))),
]
"""One name or several. "" means none."""


@dataclass(frozen=True)
class Settings:
    name: str
    scale: Scale
    guidelines: Annotated[str, Field(max_length=MAX_GUIDELINES)] = ""
    judges_per_pair: Annotated[int, Field(ge=1, le=100)] = 1
    overlap: Annotated[float, Field(ge=0, le=1)] = 1.0
    """The share of pairs that get `judges_per_pair` judges. The others get one."""
    tiebreak: bool = False
    """Ask one more judge where the first ones disagree."""
    order: str = "pool"
    cutoff: Annotated[int, Field(ge=1, le=1000)] = 10
    """The k of the MRR@k or nDCG@k that the orders `first-hit` and `estimate` work for."""
    margin: Annotated[float, Field(ge=0, le=0.5)] = 0.02
    """A smaller difference between two runs does not matter, so their verdict need not wait for it."""
    stop_at_verdict: bool = True
    """Those two orders ask for no more labels once there is a verdict."""
    depth: Annotated[int, Field(ge=1, le=MAX_DEPTH)] = 10
    """How deep a new run is pooled."""
    consensus: ConsensusRule = "median"
    gold_rate: Annotated[float, Field(ge=0, le=0.5)] = 0.05
    """The share of each judge's queue that is gold pairs, while there are any."""
    practice: Annotated[int, Field(ge=0, le=100)] = 0
    """How many gold pairs each judge begins with, and is shown the answers to."""
    highlight: bool = True
    reserve_minutes: Annotated[float, Field(ge=0.01, le=10_080)] = 10.0
    """How long a judge who is idle keeps their pairs."""
    archived: bool = False
    ask_evidence: bool = False
    """The desk asks for the words that answer the query before it takes a relevant grade."""
    carry: bool = True
    """Label a passage without a judge, where the labels of another corpus or a quote decide its grade."""
    markdown: bool = False
    """Show passages as Markdown, and not as typed."""
    image_fields: FieldNames = ()
    """A passage's image is the first of these fields that holds an address. Judges' browsers load it from there."""
    link_fields: FieldNames = ()
    show_history: bool = False
    show_reference: bool = False
    """Send judges a query's earlier turns, and its reference answer."""
    same_judges: bool = False
    """Each query stays with the judges who began it, as at TREC."""

    @property
    def people_per_query(self) -> int:
        """How many different judges it can take to finish a query."""
        return self.judges_per_pair + self.tiebreak if self.overlapping_slots else 1

    @property
    def overlapping_slots(self) -> int:
        """Pairs whose slot is below this get `judges_per_pair` judges."""
        return round(self.overlap * OVERLAP_SLOTS)

    def require_open(self) -> None:
        """Call it before anything that could change the qrels."""
        if self.archived:
            raise InputError(
                "This project is archived, so its labels and its pool cannot change. Reopen it first.",
                advice=[Advice("configure --no-archived")],
            )


def checked(values: Mapping[str, object]) -> Settings:
    """Settings from values that come from outside: a user's choices, or what `dataclasses.asdict` once gave."""
    known = [field.name for field in fields(Settings)]
    if unknown := values.keys() - known:
        raise InputError(
            f'Unknown setting "{min(unknown)}". The settings are: {", ".join(known)}, relevant_from.'
        )
    try:
        settings = _validator().validate_python({**values, "name": clean_name(values["name"], "project")})
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        raise InputError(f"{name} must {_rule(name, fault['msg'])}, not {fault['input']!r:.60}.") from None
    if settings.judges_per_pair == 1 and (settings.tiebreak or settings.overlap < 1):
        raise InputError("overlap and tiebreak need at least two judges per pair.")
    return settings


def _rule(name: str, complaint: str) -> str:
    """What a setting must be. Of a number, pydantic would name only the bound that was broken."""
    schema = _validator().json_schema()["properties"][name]
    if "minimum" not in schema:
        return complaint.partition(" should ")[2] or f"be valid ({complaint})"
    number = "a whole number" if schema["type"] == "integer" else "a number"
    return f"be {number} from {schema['minimum']:,} to {schema['maximum']:,}"


@cache
def _validator() -> TypeAdapter[Settings]:
    return TypeAdapter(Settings)


def clean_name(name: object, of: str) -> str:
    """The name of a project, judge or run, without the spaces around it."""
    text = str(name).strip()
    if not 0 < len(text) <= MAX_NAME or any(unicodedata.category(char) in ("Cc", "Cs") for char in text):
        raise InputError(f"A {of}'s name needs 1 to {MAX_NAME} characters on one line, not {text[:120]!r}.")
    return text


def unused_name(wanted: str, taken: Collection[str], separator: str = " ") -> str:
    """`shop`, or else `shop 2`, `shop 3`, … Each is short enough to be a name."""
    endings = chain([""], (f"{separator}{number}" for number in count(2)))
    names = (wanted[: MAX_NAME - len(ending)].strip() + ending for ending in endings)
    return next(name for name in names if name not in taken)
