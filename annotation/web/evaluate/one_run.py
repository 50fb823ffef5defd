"""One run: its scores, what could still move them, and where it fails."""

import altair as alt
import pandas as pd
import streamlit as st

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
from annotation.web import address, markup, widgets
from annotation.web.auth import session
from annotation.web.evaluate import controls, queries, segments
from annotation.wording import counted

_MRR_HELP = (
    "The mean of 1 / rank of each query's first relevant passage, with 0 for a miss. Above 0.9, the answer is "
    "nearly always first. From 0.7 it is usually first, and from 0.5 the results are mixed. Under 0.5 it is often "
    "not near the top. Question answering often aims at 0.8."
)


def show(project: Project, runs: list[str]) -> None:
    markup.line(markup.link("← All runs", address.href(run=None, search=None)))
    with controls.row():
        name = address.select("Run", "run", runs, runs[-1], width=300) or runs[-1]
        measure, weighted = controls.measure(project, name), controls.weighted(project)
    cutoff = project.settings.cutoff if project.order.coverage is Coverage.FIRST_HITS else TOP
    usual = [f"{family}@{cutoff}" for family in ("MRR", "nDCG", "R", "P", "Judged")]
    with widgets.errors():
        report = project.evaluate([measure, *usual], runs=[name], weighted=weighted)
        run = report.runs[0]
        if report.study.sampled and not run.diagnosis.has_shares:
            widgets.notice(
                "This project judges only enough pairs for the view Estimate. Exact scores need more labels."
            )
        else:
            widgets.notice(report.next_work(run)[1])
        _figures(report, run)
        _offers(project, report, run)
        _failures(project, run)
        queries.show(project, report, [name])
        segments.scores(report, [name])
        with st.expander("More measures"):
            rows = [[report.study.title(each), report.layout.cell(run, each)] for each in report.measures]
            markup.table(["Measure", "Score (95% interval)"], rows, label="Scores")
        widgets.folded(
            "Notes on these scores", [run.diagnosis.reading, *_about_ranges(report, run), *report.notes]
        )


def _figures(report: ScoreReport, run: RunReport) -> None:
    study, diagnosis, counts = report.study, run.diagnosis, report.study.summary()
    with st.container(horizontal=True):
        for measure in report.measures[:2]:
            _score(study.title(measure), run, measure)
        controls.metric("Answered at rank 1", figure(diagnosis.at_rank_1, ".0%"))
        controls.metric(f"Missed in the top {diagnosis.cutoff}", figure(diagnosis.missed, ".0%"))
    unfinished = {
        "With no results": run.no_results,
        "Partly judged": counts["queries_partly_judged"],
        "Left out because they have no label yet": counts["queries_not_begun"],
    }
    corpus = f" The corpus is {study.corpora[run.name].name}." if study.corpora else ""
    states = "".join(
        f" {state}: {counted(number, 'query')}." for state, number in unfinished.items() if number
    )
    widgets.caption(f"{study.basis}{states}{corpus}")


def _score(title: str, run: RunReport, measure: Measure) -> None:
    score = run.scores.get(measure.name)
    if score is None:
        return controls.metric(title, "Withheld", "See the notes below")
    reading = "A range, until more is judged" if score.so_far else f"95% interval: {span(score.interval)}"
    help = _MRR_HELP if measure.family.mean_name == "MRR" else None
    return controls.metric(title, score.text, "" if measure.family.describes_labels else reading, help)


def _about_ranges(report: ScoreReport, run: RunReport) -> list[str]:
    return [
        f"With all labels, {measure.mean_name} will be in the range {span_outward(score.range)}."
        for measure in report.measures[:2]
        if (score := run.scores.get(measure.name)) and score.range and score.range != score.so_far
    ]


def _offers(project: Project, report: ScoreReport, run: RunReport) -> None:
    if report.study.is_unpooled(run.name):
        depth = project.settings.depth
        widgets.notice("This run is not pooled, so nobody judges the passages that only it finds.", "warning")
        if controls.lead_button(
            f"Pool its top {depth}", session.key(f"evaluate.pool.{run.name}"), primary=True
        ):
            with widgets.errors():
                project.set_depth(run.name, depth)
                widgets.flash(f"{run.name} is pooled to depth {depth}.")
                st.rerun()
    if any(score.pairs_to_judge for score in run.scores.values()):
        pairs = report.study.pairs_to_judge(report.measures, [run.name])
        controls.queue_button(project, pairs, report.measures, [run.name])


def _failures(project: Project, run: RunReport) -> None:
    ranks, causes = st.columns([3, 2], gap="large")
    ranks.header("First relevant passage")
    ranks.altair_chart(_histogram(run.diagnosis.histogram, run.diagnosis.cutoff))
    with causes:
        st.header("Why queries miss")
        misses = run.diagnosis.misses
        if unsettled := int(run.diagnosis.unsettled.sum()):
            widgets.text(
                f"For {counted(unsettled, 'query')}, an unjudged passage could be the first relevant one."
            )
        elif run.queries.any() and not any(misses.values()):
            widgets.text(f"Every query has a relevant passage in its top {run.diagnosis.cutoff}.")
        for key, cause in CAUSES.items():
            if misses[key]:
                st.markdown(f"**{counted(misses[key], 'query')}:** {cause.finding}.")
        deeper = project.judge_deeper(runs=[run.name], dry_run=True).queries if misses["unknown"] else 0
        key = session.key(f"evaluate.deeper.{run.name}")
        if deeper and controls.lead_button(f"Queue more results of {counted(deeper, 'query')}", key):
            controls.queue(lambda: project.judge_deeper(runs=[run.name]))


def _histogram(ranks: dict[str, int], cutoff: int) -> alt.Chart:
    kinds = [f"In the top {min(cutoff, TOP)}", "Lower or none"]
    bars = pd.DataFrame({"Rank": list(ranks), "Queries": list(ranks.values())})
    bars["Outcome"] = [kinds[place >= min(cutoff, TOP)] for place in range(len(ranks))]
    colours = alt.Scale(domain=kinds, range=["#3b82c4", "#c9711c"])
    outcome = alt.Color("Outcome:N", scale=colours, legend=alt.Legend(title=None, orient="top"))
    chart: alt.Chart = (
        alt.Chart(bars, height=300)
        .mark_bar()
        .encode(
            x=alt.X("Rank:N", sort=None, axis=alt.Axis(labelAngle=-60, labelOverlap=False)),
            y=alt.Y("Queries:Q", axis=alt.Axis(tickMinStep=1, format="d")),
            color=alt.when(Rank=NOT_KNOWN).then(alt.value("#80858f")).otherwise(outcome),
            tooltip=["Rank:N", "Queries:Q"],
        )
    )
    return chart
