"""Controls that the views of the Evaluate page share."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from annotation import Coverage, Measure, Project, TextTable
from annotation.web import widgets
from annotation.web.auth import session
from annotation.wording import counted

MEASURES = ("MRR@10", "nDCG@10", "Success@10", "P@10", "R@10", "R@100", "AP", "Rprec", "Bpref", "Judged@10")
ANSWERS = "Answers"
MEASURE_HELP = "Type any other cut-off or threshold, such as P(rel=3)@5."
_SUFFIXES = {"Markdown": "md", "LaTeX": "tex", "CSV": "csv"}


def metric(place: DeltaGenerator, title: str, value: str, caption: str = "", help: str | None = None) -> None:
    """A figure and a line on how to read it. All of it is Markdown, so it must hold nobody's text."""
    with place.container(gap=None):
        st.metric(title, value, help=help)
        st.caption(caption)


def measures(project: Project) -> list[str]:
    """Under `first-hit`, the first is the MRR that the order makes exact."""
    if project.order.coverage is not Coverage.FIRST_HITS:
        return list(MEASURES)
    cutoff = project.settings.cutoff
    return list(dict.fromkeys([f"MRR@{cutoff}", f"Success@{cutoff}", *MEASURES]))


def lead_button(label: str, key: str, *, primary: bool = False) -> bool:
    """A button that changes the project. A viewer has none, and so no click of theirs counts."""
    return session.may_change() and st.button(label, key=key, type="primary" if primary else "secondary")


def weighted(project: Project) -> bool:
    """A switch, where queries have weights."""
    about = "Each query counts by its weight in every mean, share and verdict. Unweighted figures match trec_eval's."
    key = session.key("evaluate.weighted")
    return not project.query_weights() or st.toggle("Weight the queries", True, help=about, key=key)


def current_with(project: Project, run: str) -> list[str]:
    """The runs that stand for the project, and this one even if it is past. They keep their order."""
    shown = {*project.current_runs(), run}
    return [name for name in project.runs()["name"] if name in shown]


def queue_button(project: Project, pairs: int, measures: Sequence[Measure], runs: Sequence[str]) -> None:
    """Its key holds no count, so a click still lands when a judge has just lowered that."""
    key = session.key(f"evaluate.queue.{runs}")
    if pairs and lead_button(f"Have {counted(pairs, 'pair')} judged first", key):
        queue(lambda: project.queue_unjudged([measure.name for measure in measures], runs=runs))


def queue(request: Callable[[], object]) -> None:
    with widgets.errors():
        widgets.flash(str(request()))
        st.rerun()


def table(shown: TextTable, plain: TextTable, name: str) -> None:
    st.dataframe(shown.frame(), hide_index=True)
    downloads(name, {"Markdown": shown.markdown(), "LaTeX": shown.latex(), "CSV": plain.csv()})


def downloads(name: str, texts: Mapping[str, str]) -> None:
    """A button for each format."""
    with st.container(horizontal=True):
        for label, text in texts.items():
            suffix = _SUFFIXES[label]
            st.download_button(
                label,
                text,
                f"{name}.{suffix}",
                icon=":material/download:",
                on_click="ignore",
                key=f"evaluate.{name}.{suffix}",
            )
