"""Runs for collections that have texts and no runs: keyword search, done well and badly in several ways."""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

import bm25s
import numpy as np
import pandas as pd
from bm25s.stopwords import STOPWORDS_EN

RETRIEVED = 30


def _words(text: str) -> list[str]:
    return [word for word in re.findall(r"\w+", text.lower()) if word not in STOPWORDS_EN]


def _trigrams(text: str) -> list[str]:
    return [word[start : start + 3] for word in _words(text) for start in range(max(len(word) - 2, 1))]


def _first(share: float) -> Callable[[list[str]], list[str]]:
    return lambda terms: terms[: int(np.ceil(share * len(terms)))]


class System(NamedTuple):
    terms: Callable[[str], list[str]] = _words
    of_query: Callable[[list[str]], list[str]] = list
    of_passage: Callable[[list[str]], list[str]] = list
    k1: float = 1.5
    b: float = 0.75


SYSTEMS = {
    "bm25": System(),
    "stems": System(lambda text: [word[:4] for word in _words(text)]),
    "trigrams": System(_trigrams),
    "word-counts": System(k1=100, b=0),
    "word-pairs": System(
        lambda text: [*_words(text), *map(" ".join, zip(_words(text), _words(text)[1:], strict=False))]
    ),
    "passage-start": System(of_passage=_first(0.6)),
    "query-start": System(of_query=_first(0.7)),
    "query-end": System(of_query=lambda terms: _first(0.7)(terms[::-1])),
}


def runs(
    queries: Mapping[str, str], passages: Mapping[str, str], among: Mapping[str, set[str]] | None = None
) -> dict[str, pd.DataFrame]:
    """query_id, doc_id, score; each query's best first. `among` has the only passages that a query may get."""
    doc_ids, found = np.array(list(passages)), {}
    allowed = {query: np.isin(doc_ids, list(among[query])) if among else True for query in queries}
    for seed, (name, system) in enumerate(SYSTEMS.items()):
        index, rng, rows = bm25s.BM25(k1=system.k1, b=system.b), np.random.default_rng(seed), []
        index.index(
            [system.of_passage(system.terms(text)) for text in passages.values()], show_progress=False
        )
        for query, text in queries.items():
            scores = (
                index.get_scores(system.of_query(system.terms(text)) or [""]) + rng.random(len(doc_ids)) / 1e3
            )
            best = np.argsort(-np.where(allowed[query], scores, -1))[
                : min(RETRIEVED, len(among[query]) if among else RETRIEVED)
            ]
            rows += [(query, str(doc_ids[doc]), -place) for place, doc in enumerate(best)]
        found[name] = pd.DataFrame(rows, columns=["query_id", "doc_id", "score"]).astype({"score": float})
    return found
