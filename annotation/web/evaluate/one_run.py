"""One run: its scores, what could still move them, and where it fails."""

import altair as alt
import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotation import (
    CAUSES,
    NOT_KNOWN,
    TOP,
    Coverage,
    Measure,
    Project,
    RunReport,
    ScoreReport,
    figure,
    span,
    span_outward,
)
from annotation.web import widgets
from annotation.web.auth import session
from annotation.web.evaluate import controls
from annotation.wording import counted

_MRR_HELP = (
    "The mean of 1 / rank of each query's first relevant passage, with 0 for a miss. Rules of thumb: above 0.9 "
    "nearly always first, 0.7–0.9 usually first, 0.5–0.7 mixed, under 0.5 often not near the top, and under "
    "0.3 seldom. Question answering often aims at 0.8."
)


def show(project: Project, name: str, weighted: bool) -> None:
    cutoff = project.settings.cutoff if project.order.coverage is Coverage.FIRST_HITS else TOP
    report = project.evaluate(
        [f"{family}@{cutoff}" for family in ("RR", "nDCG", "R", "P", "Judged")],
        runs=[name],
        weighted=weighted,
    )
    run = report.runs[0]
    if corpus := report.study.corpora.get(name):
        widgets.caption(f"Scored within the corpus {corpus.name}.")
    if report.study.sampled and not run.diagnosis.has_shares:
        widgets.text(
            "This project judges just enough for the view Estimate. Exact scores would take more labels."
        )
    else:
        widgets.text(report.next_work(run)[1])
    _figures(report, run)
    _offers(project, report, run)
    _failures(project, run)
    widgets.caption("\n".join(report.notes))


def _figures(report: ScoreReport, run: RunReport) -> None:
    study, diagnosis, (rr, ndcg, recall, _, judged) = report.study, run.diagnosis, report.measures
    left, first, missed, queries = st.columns(4)
    _score(left, rr.mean_name, run, rr, _MRR_HELP)
    controls.metric(
        first,
        "Answered at rank 1",
        figure(diagnosis.at_rank_1, ".0%"),
        f"Relevant from grade {study.relevant_from}",
    )
    controls.metric(missed, f"Missed in the top {diagnosis.cutoff}", figure(diagnosis.missed, ".0%"))
    counts = study.summary()
    unfinished = {
        "with no results": run.no_results,
        "partly judged": counts["queries_partly_judged"],
        "more not begun": counts["queries_not_begun"],
    }
    states = ", ".join(f"{number:,} {state}" for state, number in unfinished.items() if number)
    if study.weighting:
        states = ", ".join(
            filter(None, [f"Weighted: effectively {counts['effective_queries']:,.1f}", states])
        )
    controls.metric(queries, "Queries", f"{counts['queries']:,}", states)
    left, middle, right, _ = st.columns(4)
    _score(left, ndcg.name, run, ndcg)
    _score(middle, f"Recall@{recall.cutoff}", run, recall)
    if share := run.scores.get(judged.name):
        controls.metric(right, f"Top {judged.cutoff} judged", figure(share.mean, ".1%"))
    st.caption(diagnosis.reading)


def _score(
    place: DeltaGenerator, title: str, run: RunReport, measure: Measure, help: str | None = None
) -> None:
    score = run.scores.get(measure.name)
    if score is None:
        reason = f"Because {run.withheld[measure.name]}."
        return controls.metric(place, title, "Withheld", "These labels cannot give it", reason)
    title += ", relative to the pool" * measure.family.relative_to_pool
    if score.so_far:
        return controls.metric(
            place, title, span_outward(score.so_far, 2), "A range, until its top is judged", help
        )
    return controls.metric(place, title, score.text, f"95% interval: {span(score.interval)}", help)


def _offers(project: Project, report: ScoreReport, run: RunReport) -> None:
    if report.study.is_unpooled(run.name):
        depth = project.settings.depth
        widgets.notice("This run is not pooled: what it alone finds was never judged.", "warning")
        if controls.lead_button(
            f"Pool its top {depth}", session.key(f"evaluate.pool.{run.name}"), primary=True
        ):
            with widgets.errors():
                project.set_depth(run.name, depth)
                widgets.flash(f"{run.name} is pooled to depth {depth}.")
                st.rerun()
    ranges = [
        f"{measure.mean_name} anywhere from {span(score.range)}"
        for measure in report.measures[:2]
        if (score := run.scores.get(measure.name)) and score.range not in (None, score.so_far)
    ]
    if ranges:
        widgets.notice(
            f"Over all of its queries, labels to come can still leave {' and '.join(ranges)}.", "info"
        )
    if any(score.pairs_to_judge for score in run.scores.values()):
        pairs = report.study.pairs_to_judge(report.measures, [run.name])
        controls.queue_button(project, pairs, report.measures, [run.name])


def _failures(project: Project, run: RunReport) -> None:
    ranks, causes = st.columns([3, 2], gap="large")
    ranks.header("Rank of the first relevant passage")
    ranks.altair_chart(_histogram(run.diagnosis.histogram, run.diagnosis.cutoff))
    with causes:
        st.header("Why queries miss")
        misses = run.diagnosis.misses
        if unsettled := int(run.diagnosis.unsettled.sum()):
            st.text(f"In {counted(unsettled, 'query')}, an unjudged passage could be the first hit.")
        elif run.queries.any() and not any(misses.values()):
            st.text(f"Every query has a relevant passage in its top {run.diagnosis.cutoff}.")
        for key, cause in CAUSES.items():
            if misses[key]:
                st.markdown(f"**{misses[key]:,} {cause.label}:** {cause.finding}.")
        deeper = project.judge_deeper(runs=[run.name], dry_run=True).queries if misses["unknown"] else 0
        key = session.key(f"evaluate.deeper.{run.name}")
        if deeper and controls.lead_button(f"Judge {counted(deeper, 'query')} deeper", key):
            controls.queue(lambda: project.judge_deeper(runs=[run.name]))


def _histogram(ranks: dict[str, int], cutoff: int) -> alt.Chart:
    kinds = [f"In the top {min(cutoff, TOP)}", "Lower or none"]
    bars = pd.DataFrame({"Rank": list(ranks), "Queries": list(ranks.values())})
    bars["Outcome"] = [kinds[place >= min(cutoff, TOP)] for place in range(len(ranks))]
    outcome = alt.Color("Outcome:N", sort=kinds, legend=alt.Legend(title=None, orient="top"))
    chart: alt.Chart = (
        alt.Chart(bars, height=320)
        .mark_bar()
        .encode(
            x=alt.X("Rank:N", sort=None, axis=alt.Axis(labelAngle=-45, labelOverlap=False)),
            y=alt.Y("Queries:Q", axis=alt.Axis(tickMinStep=1, format="d")),
            color=alt.when(Rank=NOT_KNOWN).then(alt.value("gray")).otherwise(outcome),
            tooltip=["Rank:N", "Queries:Q"],
        )
    )
    return chart
