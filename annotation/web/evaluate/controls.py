"""Controls that the views of the Evaluate page share."""

from collections.abc import Callable, Mapping, Sequence

import streamlit as st
from markupsafe import Markup
from streamlit.delta_generator import DeltaGenerator

from annotation import Coverage, Measure, Project, TextTable
from annotation.web import address, markup, widgets
from annotation.web.auth import session
from annotation.wording import counted

_MEASURES = ("MRR@10", "nDCG@10", "Success@10", "P@10", "R@10", "R@100", "AP", "Rprec", "Bpref", "Judged@10")
_MEASURE_HELP = "You can type another cut-off or threshold, such as P(rel=3)@5."
_ANSWERS_HELP = " Answers gives each run the same amount of text: Answers@2000 reads 2,000 characters."
_SUFFIXES = {"Markdown": "md", "LaTeX": "tex", "CSV": "csv"}


def metric(title: str, value: str, caption: str = "", help: str | None = None) -> None:
    """A figure in a row, and a line on how to read it. All of it is Markdown, so it must hold nobody's text."""
    with st.container(gap=None, width=200):
        st.metric(title, value, help=help)
        st.caption(caption)


def row() -> DeltaGenerator:
    """For controls. They wrap on a phone."""
    return st.container(horizontal=True, vertical_alignment="bottom")


def measure(project: Project, *runs: str) -> str:
    """A select box, which begins with the measure that fits these runs, or all."""
    offered, help = _offered(project, runs)
    chosen = address.select(
        "Measure", "measure", offered, offered[0], accept_new_options=True, help=help, width=200
    )
    return chosen or offered[0]


def several_measures(project: Project) -> list[str]:
    offered, help = _offered(project, ())
    return address.select_several(
        "Measures", "measures", offered, offered[:2], accept_new_options=True, help=help
    )


def measure_or_default() -> str | None:
    offered = [*_MEASURES, "Answers"]
    return address.select(
        "Measure",
        "measure",
        offered,
        None,
        placeholder="Default",
        accept_new_options=True,
        help=_MEASURE_HELP,
        width=200,
    )


def _offered(project: Project, runs: Sequence[str]) -> tuple[list[str], str]:
    first = [project.fitting_measure(*runs)]
    if project.order.coverage is Coverage.FIRST_HITS:
        first += [f"{name}@{project.settings.cutoff}" for name in ("MRR", "Success")]
    return list(dict.fromkeys([*first, *_MEASURES])), _MEASURE_HELP + _ANSWERS_HELP * ("Answers" in first)


def run_link(run: str, text: str | None = None) -> Markup:
    return markup.link(text or run, address.href(view="all-runs", run=run, search=None))


def lead_button(label: str, key: str, *, primary: bool = False) -> bool:
    """A button that changes the project. A viewer has none, and so no click of theirs counts."""
    return session.may_change() and st.button(label, key=key, type="primary" if primary else "secondary")


def weighted(project: Project) -> bool:
    """A switch, where queries have weights."""
    about = "Each query counts by its weight in every mean and verdict. Unweighted figures match trec_eval's."
    return not project.query_weights() or address.switch("Weight the queries", "weights", help=about)


def current_with(project: Project, run: str) -> list[str]:
    """The current runs, and this one even if it is past. They keep their order."""
    shown = {*project.current_runs(), run}
    return [name for name in project.runs()["name"] if name in shown]


def queue_button(project: Project, pairs: int, measures: Sequence[Measure], runs: Sequence[str]) -> None:
    """Its key holds no count, so a click still lands when a judge has just lowered that."""
    key = session.key(f"evaluate.queue.{runs}")
    if pairs and lead_button(f"Put {counted(pairs, 'pair')} first in the queue", key):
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
