"""Scores and verdicts for each value of a tag."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from annotation import Comparison, ScoreReport, Study
from annotation.web import address, charts, widgets
from annotation.web.evaluate import controls

_READING = "The number of queries is in brackets. Few queries give a wide interval."


def scores(report: ScoreReport, runs: list[str]) -> None:
    """The chart is of the first of these runs, and the table of all."""
    with _chosen_tag(report.study) as tag:
        if tag is None:
            return
        report, measure = report.by(tag), report.measures[0]
        rows = report.segments
        own = rows[(rows["run"] == runs[0]) & (rows["measure"] == measure.name)].head(charts.MOST_ROWS)
        if len(own):
            st.altair_chart(charts.segments(own, measure.mean_name))
            widgets.caption(f"The chart shows {runs[0]}. {_READING}")
        controls.table(report.layout.segments(), report.layout.plain_segments(), "segments")
        widgets.caption("\n".join(report.segment_notes))


def verdicts(comparison: Comparison, run: str) -> None:
    with _chosen_tag(comparison.study) as tag:
        if tag is None:
            return
        comparison = comparison.by(tag)
        widgets.text(comparison.segment_summary(run))
        rows = comparison.segments
        own = charts.as_scores(rows[rows["run"] == run].head(charts.MOST_ROWS))
        if len(own):
            title = f"Difference in {comparison.measures[0].mean_name}"
            st.altair_chart(charts.segments(own, title, around_zero=True))
        widgets.caption("\n".join([_READING, *comparison.segment_notes]))
        controls.table(comparison.layout.segments(), comparison.layout.plain_segments(), "segment-verdicts")


@contextmanager
def _chosen_tag(study: Study) -> Iterator[str | None]:
    """None if there is no tag, or while they are folded away."""
    if not (tags := list(study.tags)):
        yield None
        return
    with widgets.fold("By tag", expanded=address.get("tag") in tags) as is_open:
        yield address.select("Tag", "tag", tags, tags[0], width=300) if is_open else None
