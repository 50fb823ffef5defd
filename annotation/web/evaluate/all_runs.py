"""All runs on one measure: which is ahead, and the ways into each run and query."""

from collections.abc import Iterator

import streamlit as st
from markupsafe import Markup

from annotation import Project, ScoreReport, Standings
from annotation.web import address, charts, markup, verdicts, widgets
from annotation.web.evaluate import controls, queries, segments

_BESIDE_QUERIES = 3
_AGAINST_LEADER = {
    "better": "Worse",
    "worse": "Better",
    "not significant": "No significant difference",
    "equivalent": "Too close to matter",
    "undecided": "Needs more labels",
}


def show(project: Project) -> None:
    answer = st.container()
    with controls.row():
        measure, weighted = controls.measure(project), controls.weighted(project)
    with widgets.errors():
        found = project.standings(measure, weighted=weighted)
        report, fair = found.report, found
        with answer:
            verdicts.of_standings(found)
            if not found.leader and len(runs := max(project.runs_by_chunking(), key=len)) < len(report.runs):
                fair = project.standings(measure, runs=runs, weighted=weighted)
                if fair.leader and len(runs) > 1:
                    widgets.text(f"Among the runs that are chunked alike: {fair.sentence}")
        ranked = _ranked(report)
        _chart(fair.report)
        _table(report, ranked, fair)
        widgets.caption(report.basis)
        scored = [run for run in ranked if not report.study.withheld(found.measure, run)]
        queries.show(project, report, scored[:_BESIDE_QUERIES])
        if scored[_BESIDE_QUERIES:]:
            widgets.caption(
                f"These are the first {_BESIDE_QUERIES} runs. Open another run to see its queries."
            )
        segments.scores(report, ranked)
        _more_measures(project, weighted)
        widgets.folded("Notes on these scores", [*_reading(report), *report.notes])


def _ranked(report: ScoreReport) -> list[str]:
    """Best first. A series keeps its order by date, and a run that has only a range is not ranked."""
    study, measure = report.study, report.measures[0]
    means = {run.name: score.mean for run in report.runs if (score := run.scores.get(measure.name))}
    if study.has_series or not (measure.family.reads_text or study.cut_alike()):
        return list(study.runs)
    return sorted(study.runs, key=lambda run: -mean if (mean := means.get(run)) is not None else 1)


def _chart(report: ScoreReport) -> None:
    if len(scores := report.scores) > 1:
        title, rows = report.study.title(report.measures[0]), scores.set_index("run", drop=False)
        rows = rows.loc[[run for run in _ranked(report) if run in rows.index]].head(charts.MOST_ROWS)
        name = report.measures[0].name
        ranges = {run.name: run.scores[name].so_far for run in report.runs if name in run.scores}
        least, most = zip(*(ranges[run] or (None, None) for run in rows.index), strict=True)
        st.altair_chart(charts.intervals(rows.assign(least=least, most=most), title, ranked=False))


def _table(report: ScoreReport, ranked: list[str], standings: Standings) -> None:
    study, measure, leader = report.study, report.measures[0], standings.leader
    by_name, order = {run.name: run for run in report.runs}, list(study.runs)

    def against_leader(run: str) -> str:
        if leader is None or run not in standings.verdicts:
            return ""
        baseline, later = sorted((run, leader), key=order.index)
        href = address.href(view="compare-runs", baseline=baseline, run=later, measure=measure.name)
        return markup.link(_AGAINST_LEADER[standings.verdicts[run]], href)

    def name(run: str) -> str:
        corpus = "" if study.cut_alike() else f"in {study.corpora[run].name}"
        return Markup(" ").join([controls.run_link(run, study.marked(run)), markup.muted(corpus)])

    def score(run: str) -> str:
        figure, remark = report.layout.cell_parts(by_name[run], measure)
        return Markup(" ").join([figure, markup.muted(remark.removeprefix(":"))])

    columns = {"Run": [*map(name, ranked)], study.title(measure): [*map(score, ranked)]}
    if standings.verdicts:
        columns[f"Against {leader}"] = [against_leader(run) for run in ranked]
    if len({int(run.queries.sum()) for run in report.runs}) > 1:
        columns["Queries"] = [f"{by_name[run].queries.sum():,}" for run in ranked]
    markup.table(list(columns), zip(*columns.values(), strict=True), label="Runs")


def _more_measures(project: Project, weighted: bool) -> None:
    with widgets.fold("More measures, and downloads") as is_open, widgets.errors():
        if is_open:
            report = project.evaluate(controls.several_measures(project), weighted=weighted)
            controls.table(report.layout.scores(), report.layout.plain_scores(), "scores")
            if (ranges := report.layout.ranges()).rows:
                widgets.caption("The missing labels can still change these scores:")
                st.dataframe(ranges.frame(), hide_index=True)
            for reason in dict.fromkeys(reason for run in report.runs for reason in run.withheld.values()):
                widgets.caption(f"Withheld, because {reason}.")


def _reading(report: ScoreReport) -> Iterator[str]:
    yield "A 95% interval says where the mean over all queries of this kind is likely to lie."
    if report.scores["score"].isna().any():
        yield "A thick bar in the chart is a range. The thin line around it also covers the choice of queries."
    if len({int(run.queries.sum()) for run in report.runs}) > 1:
        yield "The runs were asked different queries. Each verdict uses the queries that its two runs share."
