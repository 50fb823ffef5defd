"""LlamaIndex's question-answer data sets: queries, a corpus, and the relevant passages of each query."""

from collections.abc import Mapping
from typing import Any

from annotation.formats.readers.part import Part
from annotation.formats.readers.ranx import read_nested
from annotation.formats.roles import Kind


def read_data_set(document: Mapping[str, Any], source: str, kind: Kind) -> list[Part]:
    keys = {Kind.QUERIES: "queries", Kind.PASSAGES: "corpus"}
    if kind in keys:
        keys = {kind: keys[kind]}
    else:
        keys[kind if kind.is_labels else Kind.LABELS] = "relevant_docs"
    return [read_nested(dict(document[key].items()), source, its_kind) for its_kind, key in keys.items()]
