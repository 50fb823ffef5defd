"""Reads whatever a retriever returns for one query as a list of hits."""

from collections.abc import Iterable, Mapping, Set
from functools import lru_cache
from itertools import islice
from numbers import Integral, Real
from pathlib import PurePath
from typing import Any, NamedTuple
from uuid import UUID

import numpy as np
import polars as pl

from annotation.formats import limits
from annotation.formats.roles import USUAL_NAMES, Role, names, plain
from annotation.formats.sheet import as_text
from annotation.formats.sources import field_names
from annotation.retrievers.failures import RetrieverError
from annotation.wording import quoted, storable

MOST_HITS = 1_000
_KEYS = {
    "doc_id": (*names("doc_id docno"), "id", *USUAL_NAMES[Role.DOC_ID], *names("node_id object_id")),
    "text": ("text", *USUAL_NAMES[Role.PASSAGE], "description"),
    "title": tuple(USUAL_NAMES[Role.TITLE]),
}
_WRAPPERS = {*names("source metadata meta payload fields properties document node entity")}
"""Keys under which engines and frameworks put a passage's own keys."""
_OF_THE_SEARCH = {
    *USUAL_NAMES[Role.SCORE],
    *USUAL_NAMES[Role.RANK],
    *names("distance ranking_score highlight highlights formatted explanation version query qid"),
}
_VECTOR = 32
_EXPECTED = 'a list such as [{"doc_id": "d1", "text": "…"}], best first'


class Hit(NamedTuple):
    doc_id: str | None = None
    text: str | None = None
    title: str | None = None
    others: Mapping[str, str] = {}
    is_bare: bool = False
    """It was a plain string, which is in `text` but may be an id."""


def hits_in(answer: object) -> list[Hit]:
    """Raises `RetrieverError` for anything that is not clearly a ranking."""
    hits = []
    for rank, item in enumerate(islice(_items(answer), MOST_HITS), 1):
        try:
            hits.append(_checked(_hit(item)))
        except RetrieverError as error:
            raise RetrieverError(f"Result {rank} {error.message}") from None
    return hits


def hit_from(record: Mapping[Any, object], **chosen: object) -> Hit:
    """`chosen` gives any of doc_id, text and title. The others are looked for under their usual names."""
    flat = _flat(record)
    for role, key in _usual_keys(tuple(key for key, value in flat.items() if not _is_blank(value))).items():
        if role not in chosen:
            chosen[role] = flat.pop(key)
    doc_id, text, title = _id(chosen.get("doc_id")), _text(chosen.get("text")), _text(chosen.get("title"))
    cells = ((key, as_text(value)) for key, value in flat.items() if _describes_passage(key, value))
    others = {storable(key): storable(cell) for key, cell in cells if cell not in ("", doc_id, text, title)}
    return Hit(doc_id, text, None if title == text else title, others)


def _items(answer: Any) -> Iterable[object]:
    if isinstance(answer, pl.DataFrame):
        return answer.to_dicts()
    if hasattr(answer, "itertuples"):
        return list(answer.to_dict("records"))
    if isinstance(answer, Mapping):
        if not all(isinstance(score, float | np.floating) for score in answer.values()):
            raise RetrieverError(
                f"It returned a dict with the keys {quoted(map(str, answer))}, not {_EXPECTED}."
            )
        return [{"doc_id": doc_id} for doc_id in sorted(answer, key=answer.__getitem__, reverse=True)]
    if isinstance(answer, str | bytes | Set) or not isinstance(answer, Iterable):
        kind = type(answer).__name__
        what = "None" if answer is None else f"{'an' if kind[0].lower() in 'aeiou' else 'a'} {kind}"
        raise RetrieverError(f"It returned {what}, not {_EXPECTED}. For no results, return an empty list.")
    return answer


def _hit(item: Any) -> Hit:
    match item:
        case Hit():
            return item
        case str():
            return Hit(text=_text(item), is_bare=True)
        case Integral() | UUID():
            return Hit(_id(item))
        case _ if (record := _record(item)) is not None:
            return hit_from(record)
        case [passage, Real()]:
            return _hit(passage)
        case [doc_id, str(text)] | [doc_id, str(text), Real()] if not isinstance(doc_id, float | Mapping):
            return Hit(_id(doc_id), _text(text))
    raise RetrieverError(f"is {item!r:.60}, which is not a passage. Return {_EXPECTED}.")


def _checked(hit: Hit) -> Hit:
    if not (hit.doc_id or hit.text or hit.title):
        keys = f" Its keys are {quoted(hit.others)}." if hit.others else ""
        raise RetrieverError(f'has neither a "doc_id" nor a "text".{keys}')
    if len(hit.doc_id or "") > limits.ID_CHARACTERS:
        raise RetrieverError(f"has an id of more than {limits.ID_CHARACTERS} characters.")
    if max(map(len, (hit.text or "", hit.title or "", *hit.others.values()))) > limits.TEXT_CHARACTERS:
        raise RetrieverError(f"has a text of more than {limits.TEXT_CHARACTERS:,} characters.")
    return hit


def _record(item: Any) -> Mapping[Any, object] | None:
    """A dict, a named tuple, a database row, or an object such as LangChain's `Document`."""
    if isinstance(item, Mapping):
        return item
    if keys := field_names(item):
        return {key: getattr(item, key) for key in keys}
    if hasattr(item, "keys"):
        return dict(item)
    return getattr(item, "__dict__", None) or None


def _flat(record: Mapping[Any, object]) -> dict[str, object]:
    """With the keys of its wrappers after its own."""
    own: dict[str, object] = {}
    inner: dict[str, object] = {}
    for key, value in record.items():
        if plain(str(key)) in _WRAPPERS and (wrapped := _record(value)) is not None:
            inner |= {str(name): each for name, each in wrapped.items()}
        else:
            own[str(key)] = value
    return own | {key: value for key, value in inner.items() if own.get(key) is None}


@lru_cache(256)
def _usual_keys(keys: tuple[str, ...]) -> dict[str, str]:
    by_name = {plain(key): key for key in reversed(keys)}
    found = {role: [by_name[name] for name in usual if name in by_name] for role, usual in _KEYS.items()}
    return {role: candidates[0] for role, candidates in found.items() if candidates}


def _is_blank(value: object) -> bool:
    return value is None or (isinstance(value, str) and not value.strip())


def _describes_passage(key: str, value: object) -> bool:
    is_vector = isinstance(value, list | np.ndarray) and len(value) > _VECTOR and isinstance(value[0], Real)
    return not (is_vector or key.startswith("_") or plain(key) in _OF_THE_SEARCH)


def _id(value: object) -> str | None:
    if isinstance(value, bool) or not isinstance(value, str | bytes | Real | UUID | PurePath | None):
        raise RetrieverError(f"has the id {value!r:.60}, which is neither a text nor a number.")
    return storable(as_text(value)).strip() or None


def _text(value: object) -> str | None:
    """Several values, as Solr gives for most fields, are one line each."""
    if isinstance(value, list | tuple):
        return "\n".join(filter(None, map(_text, value))) or None
    if not isinstance(value, str | bytes | Real | None):
        raise RetrieverError(f"has the text {value!r:.60}, which is not a string.")
    text = storable(as_text(value))
    return text if text.strip() else None
