"""The desk's requests: store judgments and fetch pairs, count progress, list or search the history."""

import json
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, nullcontext
from typing import Annotated, Any
from weakref import WeakValueDictionary

from anyio import CapacityLimiter, to_thread
from pydantic import BaseModel, Field, StrictInt, ValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from annotation import (
    DESKS,
    Desk,
    DeskRequest,
    Quote,
    SentJudgment,
    SomeoneElseError,
    UnseenAnswerError,
    clock,
)
from annotation.errors import BusyError
from annotation.web.auth import guard

MAX_BYTES = 4_000_000
# The desk gives up on a request after 8 s. Told "busy" before that, it goes on showing "Saving".
_PATIENCE_SECONDS = 5.0
# Threads of the desks' own, so that labels queued behind an import hold up no other request.
_THREADS = CapacityLimiter(16)
# A search may be slow, so searches have threads of their own too, and each person's take turns.
_SEARCH_THREADS = CapacityLimiter(2)
_SEARCHES_WAITING = 3
_searching: WeakValueDictionary[str, CapacityLimiter] = WeakValueDictionary()

# A bound on its length also has pydantic refuse text with half a character.
_Short = Annotated[str, Field(max_length=200)]
_Key = Annotated[str, Field(max_length=MAX_BYTES)]


class _WireJudgment(BaseModel):
    id: Annotated[str, Field(pattern=r"^[\w-]{1,64}$")]
    query_id: str
    doc_id: str
    kind: _Short
    label: StrictInt | None = None
    note: str | None = None
    spent_ms: int | None = None
    in_list: bool = False
    made_at: Annotated[int, Field(ge=0)] | None = None
    grade_name: _Short | None = None
    wording: Annotated[StrictInt, Field(ge=0, le=10**9)] | None = None
    seen: Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")] | None = None


class _WireRequest(BaseModel):
    uid: str
    actions: Annotated[list[dict[str, Any]], Field(max_length=200)] = []
    wants_pairs: bool = False
    holding: Annotated[list[_Key], Field(max_length=1000)] = []
    passed: Annotated[set[str], Field(max_length=1000)] = set()
    revision: int | None = None
    leaving: bool = False
    whole_queries: bool = False
    query_id: Annotated[_Key, Field(pattern=r"^[^\x00]*$")] = ""
    search: Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")] = ""
    offset: Annotated[int, Field(ge=0, le=10**9)] = 0


def _quotes(sent: object) -> tuple[Quote, ...]:
    """Each is `[start, text]`. What cannot be read is dropped, and never costs a label."""
    quotes = []
    for each in sent if isinstance(sent, list) else ():
        match each:
            case [int(start), str(text)]:
                quotes.append(Quote(int(start), text))
    return tuple(quotes)


def _exchange(desk: Desk, body: _WireRequest, patience: float) -> dict[str, Any]:
    judgments, refused = [], {}
    for raw in body.actions:  # One at a time, so that a bad one does not block those behind it.
        try:
            sent = _WireJudgment.model_validate(raw)
            evidence = _quotes(raw.get("evidence"))
            judgments.append(SentJudgment(**sent.model_dump(exclude={"id"}), uid=sent.id, evidence=evidence))
        except ValidationError:
            refused[ascii(raw.get("id")).strip("'")[:64]] = "The server could not read this answer."
    request = DeskRequest(
        judgments,
        body.wants_pairs,
        body.holding,
        body.revision,
        body.passed,
        body.leaving,
        body.whole_queries,
    )
    reply = desk.exchange(request, patience)
    refused |= {str(judgments[position].uid): error.message for position, error in reply.refused.items()}
    saved = [each.uid for each in judgments if each.uid not in refused]
    outcome: dict[str, Any] = {"saved": saved, "refused": refused}
    outcome["unseen"] = {
        judgments[position].uid: error.standing.id
        for position, error in reply.refused.items()
        if isinstance(error, UnseenAnswerError)
    }
    outcome["archived"] = reply.archived
    if reply.held is None:
        return outcome
    return outcome | {
        "held": reply.held,
        "pairs": reply.pairs,
        "share": reply.share,
        "idle": reply.idle,
        "stopped": reply.stopped,
        "setup": None if reply.revision == body.revision else desk.setup(),
    }


_CALLS: dict[str, Callable[[Desk, _WireRequest, float], dict[str, Any]]] = {
    "exchange": _exchange,
    "progress": lambda desk, body, patience: desk.progress(),
    "answers": lambda desk, body, patience: {"pairs": desk.history("", body.offset, body.query_id)},
    "history": lambda desk, body, patience: {"pairs": desk.history(body.search, body.offset)},
}


async def _respond(request: Request) -> Response:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    mode, call = request.path_params["mode"], _CALLS.get(request.path_params["call"])
    if mode not in DESKS or call is None:
        raise HTTPException(404)
    content = await _read(request)

    def work() -> dict[str, Any]:
        project = guard.project_for(request, DESKS[mode].role)
        try:
            body = _WireRequest.model_validate(json.loads(content))
        except (ValueError, RecursionError):
            raise HTTPException(400, "This is not a request from the desk.") from None
        desk = project.desk(mode, request.state.visitor.name, body.uid)
        return call(desk, body, max(0.01, deadline - time.monotonic()))

    is_search = call is _CALLS["history"]
    try:
        async with _turn_to_search(request.state.visitor.name) if is_search else nullcontext():
            reply = await to_thread.run_sync(work, limiter=_SEARCH_THREADS if is_search else _THREADS)
    except BusyError:
        reply = {"busy": True}
    except SomeoneElseError as error:
        raise HTTPException(409, error.message) from None
    return JSONResponse(reply | {"now": clock.now()})


@asynccontextmanager
async def _turn_to_search(name: str) -> AsyncIterator[None]:
    turn = _searching.setdefault(name.casefold(), CapacityLimiter(1))
    if turn.statistics().tasks_waiting >= _SEARCHES_WAITING:
        raise HTTPException(429, "Your earlier searches are still running. Try again in a moment.")
    async with turn:
        yield


async def _read(request: Request) -> bytes:
    content = bytearray()
    try:
        async for chunk in request.stream():
            content += chunk
            if len(content) > MAX_BYTES:
                raise HTTPException(413, "The request is too large.")
    except ClientDisconnect:
        raise HTTPException(400) from None
    return bytes(content)


ROUTES = [Route("/api/projects/{project:int}/{mode}/{call}", _respond, methods=["POST"])]
