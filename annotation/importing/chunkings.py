"""Whether some passages are cut from the same documents as others, but at other places.

Neighbours in one chunking overlap too, and some collections have near copies. So the new passages are compared with
the known ones, and the known ones with each other, and only a clear difference counts.
"""

from collections.abc import Iterator

import polars as pl

from annotation.corpus.overlap import is_telling, overlaps
from annotation.frames import all_comparable

_SAMPLE = 200
_PROBE, _PROBE_EVERY, _PROBES = 32, 80, 50
"""Pieces of each sampled text, by which to find the few known ones that could overlap it."""
_MOST_COMPARED = 20_000
_SHARES = (0.6, 1.0)
"""Of the shorter of two texts. Splitters overlap by less than the first, and sliding windows by less than all."""
_CLEARLY_MORE = 0.25
_OF_ALL_GIVEN = 0.1


def is_cut_differently(new: pl.DataFrame, known: pl.DataFrame, given: int) -> bool:
    """Both have own_id and text, and no text is in both. The `new` are among so many `given` passages."""
    if new.is_empty() or known.is_empty():
        return False
    sample = _sample(new)
    found = _shared(sample, known)
    # A new wording of a product overlaps the old one of the same id, and nothing else.
    if len(found) < 2 or found.filter(pl.col("own_id") != pl.col("other_id")).is_empty():
        return False
    usual = _shared(_sample(known), known).filter(pl.col("own_id") != pl.col("other_id"))
    for share in _SHARES:
        nested = found.filter(pl.col("share") >= share)
        now = nested["own_id"].n_unique() / len(sample)
        before = usual.filter(pl.col("share") >= share)["own_id"].n_unique() / min(len(known), _SAMPLE)
        elsewhere = len(nested.filter(pl.col("own_id") != pl.col("other_id")))
        if (
            len(nested) > 1
            and elsewhere >= _CLEARLY_MORE * len(nested)
            and now >= before + _CLEARLY_MORE
            and now * len(new) >= _OF_ALL_GIVEN * given
        ):
            return True
    return False


def _sample(passages: pl.DataFrame) -> pl.DataFrame:
    return passages.sample(min(len(passages), _SAMPLE), seed=0)


def _shared(sample: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """own_id, other_id and the `share` of the shorter one that they have in common."""
    texts = all_comparable(sample["text"]).to_list()
    if len(known) > _MOST_COMPARED:
        probes = list({probe for text in texts for probe in _probes(text)})
        known = known.filter(pl.col("text").str.contains_any(probes)).head(_MOST_COMPARED)
    others, ids, other_ids = all_comparable(known["text"]).to_list(), sample["own_id"], known["own_id"]
    rows = [
        (
            ids[each.text],
            other_ids[each.other],
            each.length / min(len(texts[each.text]), len(others[each.other])),
        )
        for each in overlaps(texts, others)
        if is_telling(texts[each.text][each.start : each.end])
    ]
    schema = pl.Schema({"own_id": pl.String, "other_id": pl.String, "share": pl.Float64})
    found = pl.DataFrame(rows, schema, orient="row").group_by("own_id", "other_id").max()
    return found.filter(pl.col("share") >= min(_SHARES))


def _probes(text: str) -> Iterator[str]:
    for start in range(0, max(len(text) - _PROBE, 1), _PROBE_EVERY)[:_PROBES]:
        yield text[start : start + _PROBE]
