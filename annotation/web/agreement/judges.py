"""Is one of the judges the problem?"""

import streamlit as st

from annotation import AgreementReport, Project
from annotation.web import widgets
from annotation.web.agreement import charts, examples
from annotation.web.auth import session

_KAPPAS = {"Unweighted": "kappa", "Linear weights": "kappa_linear", "Quadratic weights": "kappa_quadratic"}
_MOST_ROWS = 200
_COLUMNS = (
    "Shared is the number of a judge's labels on pairs that another judge labelled too.",
    "Agreement is how often another judge gave the same grade.",
    "If alpha is higher without a judge, then that judge lowers it.",
    "Leniency is the judge's grade minus the others' on the same pairs. Below 0 is strict.",
    "Seconds is the median time for a label. Gold is the share of gold pairs that the judge got right.",
)


def show(project: Project) -> None:
    report = project.agreement(score_runs=False)
    with st.container():
        for sentence in report.findings.problems:
            if sentence.topic == "flag":
                widgets.notice(sentence, "warning")
            elif sentence.topic == "judges":
                widgets.text(sentence)
    with st.container():
        if report.judges:
            st.dataframe(report.layout.judges().frame(), hide_index=True)
            widgets.folded("What the columns mean", _COLUMNS)
        else:
            widgets.notice("No judge has a label that counts yet.")
    with st.container():
        examples.choose(project, "Pairs on which this judge differs most", "judge", report.judge_examples)
    leave_out(project, report)
    if report.pairs:
        _judge_pairs(report)


def leave_out(project: Project, report: AgreementReport) -> None:
    if not (report.labels or report.left_out):
        return
    names = [judge.judge for judge in sorted(report.judges, key=lambda judge: not judge.flag)]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Leave a judge out, or count them again",
            names + report.left_out,
            index=None,
            format_func=lambda name: f"{name} (left out)" if name in report.left_out else name,
            help="Their labels are kept but do not count, and other judges get their pairs.",
            key=session.key("agreement.leave_out"),
            width=360,
        )
        back = name in report.left_out
        key = session.key(f"agreement.leave_out.{name}.{back}")  # A click is for this judge, and this change.
        if st.button("Count again" if back else "Leave out", disabled=name is None, key=key) and name:
            with widgets.errors():
                project.leave_out(name, not back)
                widgets.flash(f"{name}'s labels count again." if back else f"{name} is left out.")
                st.rerun()


def _judge_pairs(report: AgreementReport) -> None:
    st.header("Compare two judges", anchor=False)
    left, right = st.columns(2, gap="large") if len(report.judges) <= 8 else (st.container(), st.container())
    with left:
        kind = st.selectbox("Cohen's kappa", list(_KAPPAS), key="agreement.kappa")
        st.altair_chart(charts.kappa_chart(report.judge_pairs, _KAPPAS[kind]))
        widgets.caption(
            "A cell shows kappa above the number of shared pairs. Fewer than 30 pairs say little."
        )
        if len(report.judges) > charts.MOST_JUDGES:
            widgets.caption(f"These are the {charts.MOST_JUDGES} judges with the most shared pairs.")
    with right:
        largest = sorted(report.judge_pairs, key=lambda each: -each.pairs)[:_MOST_ROWS]
        # In the order of their names, so that the choice stays put while the figures change.
        pairs = {each.judges: each for each in sorted(largest)}
        judges = st.selectbox(
            "Grades given by", pairs, format_func=" and ".join, key=session.key("agreement.judges")
        )
        st.altair_chart(charts.confusion_chart(pairs[judges].confusion, *judges, list(report.grades)))
        widgets.caption("They agree on the diagonal. If one side has more pairs, one judge is stricter.")
    with st.expander("Kappa as a table"):
        st.dataframe(report.layout.judge_pairs(_MOST_ROWS).frame(), hide_index=True)
