"""What the judging desk and the review desk share."""

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import asdict, dataclass, field
from typing import Any, ClassVar

from annotation import clock
from annotation.corpus.pairs import Pair
from annotation.corpus.stored import pairs as stored_pairs
from annotation.errors import AnnotationError, BusyError, InputError
from annotation.judging import evidence
from annotation.judging.sent import SentJudgment
from annotation.judging.stored import judges
from annotation.judging.stored.admission import Refused
from annotation.judging.stored.history import HistoryTable
from annotation.store import bulk
from annotation.store.tables import JudgeRow
from annotation.store.transactions import ProjectStore, Transaction
from annotation.wording import storable

Json = dict[str, Any]

AHEAD = 40
"""How many pairs a desk is filled up to. It asks again when a quarter are gone."""
HISTORY_PAGE = 50
SEARCH_WORDS = 12
REPLY_BYTES = 2_000_000
"""Of pairs in one reply. A pair is never cut, so one that is larger comes alone."""
SEPARATOR = "\x1f"
"""No id may hold it."""
_READ_AT_ONCE = 10


class SomeoneElseError(AnnotationError):
    """The desk was opened by another person than the one who is now signed in."""


@dataclass(frozen=True)
class DeskRequest:
    judgments: Sequence[SentJudgment] = ()
    wants_pairs: bool = False
    holding: Sequence[str] = ()
    """Keys of the pairs that the desk has, the one on screen first."""
    revision: int | None = None
    """The project's, when the desk got them. If it has moved, so may their texts."""
    passed: Collection[str] = ()
    """Keys of pairs that the desk gives back or, in review, puts off."""
    leaving: bool = False
    whole_queries: bool = False
    """The desk shows a query's pairs as one list, so it wants all that are open of each query that it holds."""


@dataclass
class DeskReply:
    refused: Refused = field(default_factory=dict)
    """All other judgments are committed."""
    held: list[str] | None = None
    """Keys of the pairs to show, in order, if pairs were fetched."""
    pairs: list[Json] = field(default_factory=list)
    """Those of them that the desk lacks, as far as they fit."""
    revision: int | None = None
    share: int = AHEAD
    """How many pairs the desk may keep."""
    idle: str | None = None
    """Why there are no pairs."""
    stopped: bool = False
    """This person may take no pairs, so the one on screen goes too."""
    archived: bool = False
    """So the judgments were only kept aside."""


def key(query_id: str, doc_id: str) -> str:
    """What the desk knows a pair by."""
    return f"{query_id}{SEPARATOR}{doc_id}"


def shown(pair: Pair) -> Json:
    values = {"key": key(pair.query_id, pair.doc_id), **vars(pair)}
    if pair.is_markdown:
        from annotation.judging.markdown import markdown_tree  # Most projects never need its parser.

        values["markdown"] = markdown_tree(pair.passage)
    return values


def as_many_as_fit(pair_pks: Sequence[int], read: Callable[[Sequence[int]], list[Json]]) -> list[Json]:
    """The first of these pairs, up to `REPLY_BYTES`. The texts of the rest are not read."""
    fitting: list[Json] = []
    size = 0
    for some in bulk.chunks(pair_pks, _READ_AT_ONCE):
        for pair in read(some):
            size += len(json.dumps(pair, ensure_ascii=False).encode())
            if fitting and size > REPLY_BYTES:
                return fitting
            fitting.append(pair)
    return fitting


@dataclass(frozen=True)
class Desk(ABC):
    store: ProjectStore
    name: str
    """Who is signed in."""
    uid: str = ""
    """Whose desk it is."""

    role: ClassVar[str]
    """The least that it takes to sit here."""
    table: ClassVar[HistoryTable]

    def exchange(self, request: DeskRequest, patience: float) -> DeskReply:
        reply = DeskReply()
        # Two transactions, since the queue must not wait for locks while it holds those of the labels.
        if request.judgments or request.leaving:
            self._save(request, reply, patience)
        if request.wants_pairs:
            # The labels are saved by now, and the reply must say so even if more pairs cannot be had.
            with suppress(BusyError) if request.judgments else nullcontext():
                self._top_up(request, reply, patience)
        return reply

    @abstractmethod
    def _save(self, request: DeskRequest, reply: DeskReply, patience: float) -> None: ...

    @abstractmethod
    def _top_up(self, request: DeskRequest, reply: DeskReply, patience: float) -> None: ...

    @abstractmethod
    def progress(self) -> dict[str, int]:
        """`done` and `left`."""

    def setup(self) -> Json:
        """What the desk needs before its first pair."""
        with self.store.read() as tx:
            person, settings, revision = judges.find(tx, self.name), tx.settings, tx.revision
        if person is None:  # Whoever runs the server needs no invitation.
            with self.store.write() as tx:
                person = judges.ensure(tx, self.name, "lead")
        return {
            "uid": person.uid,
            "name": person.name,
            "revision": revision,
            "grades": [asdict(grade) for grade in settings.scale.grades],
            "guidelines": settings.guidelines,
            "highlight": settings.highlight,
            "relevant_from": settings.scale.relevant_from,
            "ask_evidence": settings.ask_evidence,
            "evidence_limits": {"quotes": evidence.MAX_QUOTES, "characters": evidence.MAX_CHARACTERS},
            "ahead": AHEAD,
            "archived": settings.archived,
            "lease": round(settings.reserve_minutes * clock.MINUTE),
        }

    def history(self, search: str = "", offset: int = 0, query_id: str | None = None) -> list[Json]:
        """A page of this person's current judgments, newest first, with their pairs and whether `older` follow.

        With `query_id`, only those of that query which count: none from practice or for a retired pair.
        """
        words = set(storable(search).split())
        if len(words) > SEARCH_WORDS:
            raise InputError(f"A search may have up to {SEARCH_WORDS} words.")

        def read(some: Sequence[int]) -> list[Json]:
            pairs = self._shown(tx, stored_pairs.with_texts(tx, some))
            return [pair | {"judgment": past[pk]._asdict()} for pk, pair in zip(some, pairs, strict=True)]

        with self.store.read() as tx:
            past = self.table.page(tx, self._person(tx).pk, words, offset, HISTORY_PAGE + 1, query_id)
            page = as_many_as_fit(list(past)[:HISTORY_PAGE], read)
        return [pair | {"older": place < len(past)} for place, pair in enumerate(page, 1)]

    def _shown(self, tx: Transaction, pairs: Mapping[int, Pair]) -> list[Json]:
        return [shown(pair) for pair in pairs.values()]

    def _person(self, tx: Transaction) -> JudgeRow:
        person = judges.find(tx, self.name)
        if person is None or person.uid != self.uid:
            raise SomeoneElseError("Somebody else has signed in on this browser.")
        return person
