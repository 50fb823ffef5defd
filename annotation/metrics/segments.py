"""Queries split by the values of a tag, and each run's score in every segment."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import compress
from typing import NamedTuple

import numpy as np

from annotation.errors import NotFoundError
from annotation.metrics.measures import Measure
from annotation.metrics.score import Score
from annotation.metrics.study import Study
from annotation.wording import counted, quoted

UNTAGGED, OTHERS = "(none)", "(other values)"
MOST_SEGMENTS = 100


def tag_named(tags: Collection[str], tag: str) -> str:
    """The tag's name may be typed in any letter case."""
    names = [tag] if tag in tags else [name for name in tags if name.casefold() == tag.strip().casefold()]
    if len(names) != 1:
        there = (
            f"The tags are {quoted(tags)}."
            if tags
            else "Tags come from the other columns of a file of queries."
        )
        raise NotFoundError(f"No query has the tag {quoted([tag])}. {there}")
    return names[0]


@dataclass(frozen=True, eq=False)
class Segmentation:
    tag: str
    studies: Mapping[str, Study]
    """For each value, the study of its queries alone. Those with the most queries come first."""
    merged: int = 0
    """How many rare values share the segment `OTHERS`."""

    @classmethod
    def by_tag(cls, study: Study, tag: str) -> "Segmentation":
        name = tag_named(study.tags, tag)
        return cls.of(study, name, study.tags[name], MOST_SEGMENTS)

    @classmethod
    def of(cls, study: Study, tag: str, groups: Mapping[str, str], most: int | None = None) -> "Segmentation":
        """`groups` gives queries their values. Of more than `most` values, the rarest share a segment."""
        values = [groups.get(query_id) or UNTAGGED for query_id in study.query_ids]
        sizes = Counter(compress(values, study.any_final))
        names = sorted(sizes.keys() - {UNTAGGED}, key=lambda value: (-sizes[value], str(value)))
        merged = len(names) - most + 1 if most and len(names) > most else 0
        own = [*names[: len(names) - merged], *[UNTAGGED] * (UNTAGGED in sizes)]
        places = {value: place for place, value in enumerate(own)}
        segment = np.array([places.get(value, len(own)) for value in values])
        named = enumerate([*own, *[OTHERS] * bool(merged)])
        return cls(tag, {value: study.within(segment == place) for place, value in named}, merged)

    def notes(self) -> Iterator[str]:
        if self.merged:
            yield f"The {counted(self.merged, 'value')} with the fewest queries share the segment {OTHERS}."
        if len(self.studies) > 1:
            yield (
                "The intervals are not corrected, so about one in twenty is wrong by chance. "
                "Only the verdicts of a comparison are corrected for the number of segments."
            )


class SegmentScore(NamedTuple):
    value: str
    run: str
    measure: Measure
    queries: int
    effective_queries: float
    score: Score

    def as_json(self) -> dict[str, object]:
        figures = {
            name: getattr(self.score, name) for name in ("interval", "so_far", "range", "pairs_to_judge")
        }
        return self._asdict() | {"measure": self.measure.name, "score": self.score.mean} | figures


def segment_scores(segmentation: Segmentation, measures: list[Measure]) -> Iterator[SegmentScore]:
    """Without the runs that were asked none of a segment's queries, and the measures that are withheld."""
    for value, study in segmentation.studies.items():
        for run, part in study.runs.items():
            queries = study.scored_queries(run)
            counts = int(queries.sum()), study.effective_queries(queries)
            for measure in (measure for measure in measures if not study.withheld(measure, run)):
                yield SegmentScore(value, run, measure, *counts, Score.of(part, run, measure))
