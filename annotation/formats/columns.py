"""Work out what each column of a table means: from what the user said, then from names, then from values."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import pyarrow.compute as pc

from annotation.formats.roles import (
    JUDGE_WORDS,
    RELEVANT,
    REPEATABLE,
    RETRIEVED,
    ROLES_OF,
    USUAL_NAMES,
    Kind,
    Role,
    Roles,
    names,
    plain,
    words,
)
from annotation.formats.sheet import Sheet, as_number

_SAMPLE_ROWS = 20_000
_LABEL_WORDS = {*JUDGE_WORDS.split(), *names("label rating grade judgment judgement relevance vote")}
_SUMMARY_WORDS = set(
    names("final consensus gold majority median mean avg average agreed adjudicated resolved overall truth")
)
_MODEL_WORDS = set(names("model llm gpt claude llama gemini ai auto predicted prediction pred"))
_MEASURE_WORDS = set(
    names(
        "score rank ranking position pos similarity sim distance confidence probability prob bm rrf cosine "
        "clicks clicked ctr"
    )
)
_COUNT_WORDS = set(names("id index no count n num number is has in total seconds time price year page"))
_TELLING_WORDS = {
    *_LABEL_WORDS,
    *_SUMMARY_WORDS,
    *_MEASURE_WORDS,
    *(_MODEL_WORDS - {"model", "auto"}),
    *names(
        "labels labelled labeled scores ratings grades relevant rel run system retriever reason reasoning"
    ),
    *names("explanation rationale verdict"),
}


@dataclass(frozen=True)
class Reading:
    roles: Roles
    notes: list[str] = field(default_factory=list)
    """Guesses that the user should check."""
    question: str | None = None
    """What must be answered before the table can be read."""

    def columns(self, *roles: Role) -> list[str]:
        return [header for header, role in self.roles.items() if role in roles]


def match_headers(
    sheet: Sheet, kind: Kind, stated: Iterable[tuple[str, Role]]
) -> dict[str, tuple[str, Role]]:
    """The statements that are about this table, by the header as the table spells it."""
    headers = {str(place): header for place, header in enumerate(sheet.header, 1)}
    headers |= {header.casefold(): header for header in sheet.header} | {h: h for h in sheet.header}
    return {
        header: (name, role)
        for name, role in stated
        if role in ROLES_OF[kind] and (header := headers.get(name) or headers.get(name.strip().casefold()))
    }


def recognise(sheet: Sheet, kind: Kind, given: Roles, is_label: Callable[[str], bool]) -> Reading:
    """A role for every column. `is_label` says whether a word, such as `Exact`, is a label."""
    guess = _Guess(sheet, kind, given, is_label)
    guess.lists()
    guess.queries_and_passages()
    if kind is Kind.RUN:
        guess.order()
    if kind.is_labels:
        guess.labels()
    guess.others()
    roles = {header: guess.roles[header] for header in sheet.header}
    return Reading(roles, guess.notes, guess.missing() or guess.question)


def quoted(values: Iterable[str], most: int = 20) -> str:
    shown = [f'"{value[:60]}"' for value in values]
    return ", ".join(shown[:most]) + (f" and {len(shown) - most:,} more" if len(shown) > most else "")


class _Guess:
    def __init__(self, sheet: Sheet, kind: Kind, given: Roles, is_label: Callable[[str], bool]) -> None:
        self.sheet, self.kind, self.roles, self.is_label = sheet, kind, dict(given), is_label
        self.sample = Sheet(sheet.source, sheet.table.slice(0, _SAMPLE_ROWS), sheet.lines[:_SAMPLE_ROWS])
        self.notes: list[str] = []
        self.question: str | None = None

    @property
    def free(self) -> list[str]:
        return [header for header in self.sheet.header if header not in self.roles]

    def has(self, *roles: Role) -> bool:
        return any(role in roles for role in self.roles.values())

    def values(self, header: str) -> list[str]:
        return [value for value in self.sample.text(header).to_pylist() if value]

    def named(self, wanted: list[str]) -> list[str]:
        """The free columns with one of these names, the likeliest first."""
        return sorted((h for h in self.free if plain(h) in wanted), key=lambda h: wanted.index(plain(h)))

    def assign(self, role: Role, spelled: str = "", test: Callable[[str], bool] | None = None) -> None:
        if role in ROLES_OF[self.kind] and not self.has(role):
            for header in [*filter(test, self.named(names(spelled) or USUAL_NAMES[role]))][:1]:
                self.roles[header] = role

    def all_match(self, header: str, pattern: str) -> bool:
        values = self.values(header)
        return bool(values) and all(map(re.compile(pattern, re.DOTALL).fullmatch, values))

    def holds_ids(self, header: str) -> bool:
        return self.all_match(header, r"(?=.*\d)[A-Za-z0-9_.:#-]{1,64}")

    def counts_rows(self, header: str) -> bool:
        numbers = list(map(as_number, self.values(header)))
        return numbers in (list(range(len(numbers))), list(range(1, len(numbers) + 1)))

    def holds_labels(self, header: str) -> bool:
        """Mostly, so that a typing slip is reported and does not hide a judge."""
        values = self.values(header)
        fits = {value: as_number(value) in range(-2, 11) or self.is_label(value) for value in set(values)}
        return sum(map(fits.__getitem__, values)) >= 0.8 * len(values)

    def lists(self) -> None:
        for role in (*RETRIEVED, *RELEVANT):
            if not self.has(Role.PASSAGE, Role.DOC_ID):
                self.assign(
                    role, test=lambda header: self.all_match(header, r"\[\s*([\[\]{'\"\d].*)?\]|\[\]")
                )

    def queries_and_passages(self) -> None:
        self.assign(Role.QUERY_ID)
        self.assign(Role.QUERY_ID, "topic", self.holds_ids)
        if self.kind is not Kind.QUERIES:
            self.assign(Role.QUERY_ID, "query", lambda header: self.all_match(header, r"[Qq]?[-_]?\d+"))
        self.assign(Role.QUERY)
        self.assign(Role.DESCRIPTION)
        if self.kind is Kind.QUERIES or self.has(*RETRIEVED, *RELEVANT):
            self.assign(Role.QUERY_ID, "id number num no nr")
            self.assign(Role.QUERY, "text title")
            if self.kind is Kind.QUERIES:
                self.assign(Role.DESCRIPTION, "description desc")
        else:
            self.passages()

    def passages(self) -> None:
        self.assign(Role.DOC_ID)
        self.assign(Role.DOC_ID, "doc document passage product item", self.holds_ids)
        self.assign(Role.PASSAGE)
        # A shop's table often has a name for every product, and a description for a few.
        self.assign(
            Role.PASSAGE,
            "answer product_description description summary result response",
            lambda header: len(self.values(header)) >= 0.9 * len(self.sample),
        )
        self.assign(Role.PASSAGE, " ".join(USUAL_NAMES[Role.TITLE]))
        self.assign(Role.TITLE)
        # Beside a query, a plain `id` may only number the rows.
        alone = self.kind is Kind.PASSAGES or not self.has(Role.PASSAGE)
        self.assign(Role.DOC_ID, "id", lambda header: alone or not self.counts_rows(header))
        if not self.has(Role.PASSAGE):
            self.assign(Role.DOC_ID, "url doc document")

    def order(self) -> None:
        for role in (Role.SCORE, Role.RANK, Role.RUN):
            self.assign(role)
        if self.has(Role.SCORE, Role.RANK, *RETRIEVED):
            return
        numeric = [h for h in self.free if self.all_match(h, r"[-+]?[\d.,]+([eE][-+]?\d+)?")]
        if numeric:
            self.question = (
                f'is "{numeric[0]}" a score (the highest comes first) or a rank (the lowest comes first)? '
                f'Say so with --column "score={numeric[0]}", "rank={numeric[0]}" or "ignore={numeric[0]}".'
            )
        else:
            self.notes.append("there is no score or rank, so the run follows the order of the rows.")

    def labels(self) -> None:
        self.assign(Role.JUDGE)
        if self.kind is Kind.MODEL_LABELS:
            self.assign(Role.JUDGE, "model model_name llm")
        self.assign(Role.NOTE)
        if self.has(Role.LABEL, Role.RATER, *RELEVANT):
            return
        usual = self.named(USUAL_NAMES[Role.LABEL])
        barred = _MEASURE_WORDS | _COUNT_WORDS | (set() if self.kind is Kind.MODEL_LABELS else _MODEL_WORDS)
        possible = [h for h in self.free if h not in usual and not words(h) & barred and not _unnamed(h)]
        summaries = [h for h in possible if words(h) & _SUMMARY_WORDS]
        possible = [h for h in possible if h not in summaries]
        raters = [h for h in possible if "@" in h or words(h) & _LABEL_WORDS]
        raters = [h for h in raters if self.holds_labels(h) or len(set(self.values(h))) <= 10]
        usual = usual or self.named(names("score relevance_score"))
        if self.kind is Kind.GOLD or self.has(Role.JUDGE) or (usual and len(raters) < 2):
            self.one_label(usual or summaries or raters)
        elif raters := raters or [h for h in possible if self.holds_labels(h)]:
            self.label_a_judge(raters)
        else:
            self.one_label(summaries)
        for header in self.free:
            if self.has(Role.RATER, Role.LABEL) and self.could_be_judge(header):
                self.notes.append(
                    f'is "{header}" a judge? It was not taken as one. If it is, add --column "rater={header}".'
                )

    def could_be_judge(self, header: str) -> bool:
        excluded = words(header) & (_MEASURE_WORDS | _COUNT_WORDS) or _unnamed(header)
        return not excluded and bool(self.values(header)) and self.holds_labels(header)

    def one_label(self, candidates: list[str]) -> None:
        if len(candidates) == 1:
            self.roles[candidates[0]] = Role.LABEL
        elif candidates:
            self.question = (
                f"which of {quoted(candidates)} holds the labels? Name it with --column label=HEADER."
            )

    def label_a_judge(self, raters: list[str]) -> None:
        for header in raters:
            if not words(header) & _LABEL_WORDS and self.ranks_each_query(header):
                self.question = (
                    f'is "{header}" a rank or a grade? No query has one of its values twice. '
                    f'Say so with --column "hidden={header}" or "rater={header}".'
                )
        self.roles |= dict.fromkeys(raters, Role.RATER)
        self.notes.append(f"each of these columns is a judge: {quoted(raters)}.")

    def per_query(self, header: str) -> tuple[int, int]:
        """How many queries there are, and how many combinations of a query and a value of this column."""
        key = next((h for h, role in self.roles.items() if role in (Role.QUERY_ID, Role.QUERY)), header)
        queries = self.sheet.raw(key)
        both = pc.binary_join_element_wise(queries, self.sheet.raw(header), queries)
        return len(queries.unique()), len(both.unique())

    def ranks_each_query(self, header: str) -> bool:
        queries, combinations = self.per_query(header)
        values = self.values(header)
        return combinations == len(values) >= 3 * queries and values[:3] in (list("012"), list("123"))

    def others(self) -> None:
        for header in self.free:
            self.roles[header] = self.other(header)
        labels = [h for h, role in self.roles.items() if role is Role.HIDDEN and words(h) & _LABEL_WORDS]
        if labels and self.kind is Kind.PAIRS and not self.has(Role.LABEL, Role.RATER):
            self.notes.append(f"to import {quoted(labels)} as labels, give this file as labels.")

    def other(self, header: str) -> Role:
        name = plain(header)
        if name in USUAL_NAMES[Role.RELEVANT] + USUAL_NAMES[Role.RELEVANT_IDS]:
            self.notes.append(f'to import "{header}" as relevant passages, give this file as labels.')
            return Role.IGNORE
        if name == "id" or (_unnamed(header) and self.counts_rows(header)) or not self.any_filled(header):
            return Role.IGNORE
        if self.kind.is_labels and words(header) & {"at", "timestamp"}:
            return Role.IGNORE
        if self.kind is Kind.QUERIES or self.has(*RETRIEVED, *RELEVANT):
            about_passages = (
                USUAL_NAMES[Role.DOC_ID] + USUAL_NAMES[Role.PASSAGE] + USUAL_NAMES[Role.RETRIEVED]
            )
            return Role.IGNORE if name in about_passages or words(header) & _TELLING_WORDS else Role.TAG
        if words(header) & _TELLING_WORDS or name in USUAL_NAMES[Role.JUDGE] + USUAL_NAMES[Role.NOTE]:
            return Role.HIDDEN
        if self.kind is Kind.PASSAGES:
            return Role.IGNORE if name in USUAL_NAMES[Role.QUERY_ID] + names("query") else Role.FIELD
        is_measure = self.holds_labels(header) or self.all_match(header, r"-?0[.,]\d+|-?\d+[.,]\d{3,}|[01]")
        if is_measure and not words(header) & {"price", "stock", "size"}:
            return Role.HIDDEN
        queries, combinations = self.per_query(header)
        same_within_queries = 1 < queries == combinations < len(self.sheet)
        if "query" in words(header) or (same_within_queries and not self.has(Role.JUDGE)):
            return Role.TAG
        # Beside labels and without the passage, a column is more likely about the label.
        return Role.HIDDEN if self.kind.is_labels and not self.has(Role.PASSAGE) else Role.FIELD

    def any_filled(self, header: str) -> bool:
        return bool(pc.max(pc.binary_length(self.sheet.raw(header))).as_py())

    def missing(self) -> str | None:
        for role in Role:
            headers = [header for header, its in self.roles.items() if its is role]
            if len(headers) > 1 and role not in REPEATABLE:
                return f"only one column can be the {role}, not {quoted(headers)}."
        needs: list[tuple[Role, ...]] = {
            Kind.QUERIES: [(Role.QUERY,)],
            Kind.PASSAGES: [(Role.PASSAGE,)],
        }.get(self.kind, [(Role.QUERY, Role.QUERY_ID), (Role.PASSAGE, Role.DOC_ID, *RETRIEVED, *RELEVANT)])
        if self.kind.is_labels and not self.question:
            needs.append((Role.LABEL, Role.RATER, *RELEVANT))
        for roles in needs:
            if not self.has(*roles):
                options = " or ".join(f"{role}=HEADER" for role in roles[:2])
                return f"which column holds the {roles[0]}? Name it with --column {options}."
        return None


def _unnamed(header: str) -> bool:
    return bool(re.fullmatch(r"column \d+|Unnamed: \d+|index|__index_level_\d+__", header))
