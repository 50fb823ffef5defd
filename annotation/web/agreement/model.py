"""Can I use this model here?"""

import streamlit as st

from annotation import Disagreement, ModelComparison, ModelReport, Project, RunOrder, Scale, figure, span
from annotation.web import address, markup, widgets
from annotation.web.agreement.charts import confusion_chart
from annotation.web.review import pair_list

_KINDS: dict[str, widgets.NoticeKind] = {"yes": "success", "no": "warning", "unsure": "info"}
_LONGEST_PASSAGE = 1500
_HOW_TO_READ = (
    "Alpha is 1 for perfect agreement and 0 for chance. Judges rarely agree perfectly, so a model only has to "
    "reach their alpha."
)


def show(project: Project) -> None:
    st.header("Can I use this model here?", anchor=False)
    names = project.model_names()
    if not names:
        widgets.notice("This project has no model labels yet.")
        widgets.link("assist", "Go to Assistant")
        return
    with st.container():
        if address.get("model") not in (None, *names):
            widgets.notice(
                "The model in this link has no labels here. This report is on another one.", "warning"
            )
    report = project.model_report(address.select("Model", "model", names, names[0], width=420))
    widgets.notice(report.verdict.sentence, _KINDS[report.verdict.answer])
    if report.comparison:
        _figures(report.comparison, answered_only=bool(report.failures.pairs))
        widgets.folded("The findings in full", [*report.findings, _HOW_TO_READ])
        _details(report, report.comparison, project.settings.scale)
    else:
        for sentence in report.findings:
            widgets.text(sentence)
        widgets.link("judge", "Judge some pairs")


def _figures(found: ModelComparison, *, answered_only: bool) -> None:
    same = found.same_pairs
    figures = [
        (
            "Alpha, model and judge" + ", where it answered" * answered_only,
            same.model if same else found.alpha,
            "",
        ),
        *([("Alpha, judge and judge", same.people, "")] if same else []),
        ("Model's grade minus the judges'", found.leniency.grades, "+"),
    ]
    for column, (title, each, sign) in zip(st.columns(3), figures, strict=False):
        with column, st.container(gap=None):
            st.metric(title, figure(each.value, sign + each.style))
            if each.interval:
                widgets.caption(f"95% interval: {span(each.interval, sign + each.style)}")


def _details(report: ModelReport, found: ModelComparison, scale: Scale) -> None:
    grades, runs, worst = st.tabs(
        ["Grade by grade", "Order of the runs", "Worst disagreements"], key="agreement.model.tab"
    )
    with grades:
        st.altair_chart(confusion_chart(found.confusion, "Judges' consensus", "Model", report.grades))
        kappa = "" if found.kappa is None else f" Cohen's kappa is {found.kappa:.2f}."
        widgets.caption(f"Each cell counts pairs. The model and the judges agree on the diagonal.{kappa}")
    with runs:
        for order in report.run_orders:
            _run_order(order)
        if not report.run_orders:
            widgets.text(
                "This needs two runs, and ten queries whose top results the model and the judges have labelled."
            )
    with worst:
        for pair in report.disagreements:
            _disagreement(pair, scale)
        if not report.disagreements:
            widgets.text("The model agrees with the judges' consensus on every pair.")


def _run_order(order: RunOrder) -> None:
    widgets.text(
        f"By {order.measure}, Kendall's tau is {order.tau.text()}. 1 means the same order, and 0 no relation."
    )
    markup.table(
        ["Run", "By the judges", "By the model"],
        (
            [
                run.run,
                f"{run.people:.2f} (rank {run.people_rank})",
                f"{run.model:.2f} (rank {run.model_rank})",
            ]
            for run in order.runs
        ),
        label=f"The runs by {order.measure}",
    )


def _disagreement(pair: Disagreement, scale: Scale) -> None:
    with st.container(border=True, gap="small"):
        markup.line(
            markup.link(pair.query or pair.query_id, pair_list.trace_href(pair.query_id, pair.doc_id))
        )
        markup.line("Judges:", markup.grade(scale, pair.people), "Model:", markup.grade(scale, pair.model))
        widgets.text(markup.excerpt(pair.passage or f"Passage {pair.doc_id} has no text.", _LONGEST_PASSAGE))
        if pair.reason:
            widgets.notice(f"The model's reason: {pair.reason}")
