"""Scoring the pool with a local cross-encoder, and the scores that the project has."""

import streamlit as st

from annotation import (
    CROSS_ENCODER_VARIABLE,
    AnnotationError,
    Project,
    ScoringJob,
    check_cross_encoder_installed,
    offered_cross_encoders,
)
from annotation.web import widgets
from annotation.web.assist.last_job import ENDINGS
from annotation.web.auth import session
from annotation.wording import counted


def show(project: Project, job: ScoringJob | None, waits: bool) -> None:
    """It `waits` while a language model's job is running."""
    st.header("Score with a cross-encoder")
    widgets.caption("A small model scores each pair on this server. Estimates use the scores as hints.")
    if job and job.active:
        _watch()
        return
    with st.container():
        if job:
            ending, kind = ENDINGS[job.state]
            widgets.notice(f"The scoring {ending} {job.problem or f'{job.counts()}.'}", kind)
    with st.container(), widgets.errors():
        if project.settings.archived:
            widgets.text("This project is archived, so no pair can be scored.")
        elif waits:
            widgets.text("A project runs one job at a time. Wait for the language model, or stop it.")
        else:
            _offer(project, job)
    _scores(project)


def _offer(project: Project, last: ScoringJob | None) -> None:
    try:
        check_cross_encoder_installed()
    except AnnotationError as error:
        widgets.notice("This is not installed on the server.")
        widgets.folded("How to install it", [error.message])
        return
    offered = offered_cross_encoders()
    model = st.selectbox(
        "Cross-encoder",
        offered,
        offered.index(last.model) if last and last.model in offered else 0,
        key=session.key("scoring.model"),
        help=f"The server's administrator can list other models, by name or folder, in `{CROSS_ENCODER_VARIABLE}`.",
        width=520,
    )
    if model not in offered:
        return
    plan = project.plan_scoring(model)
    widgets.text("\n".join(plan.sentences()))
    label, key = f"Score {counted(plan.pairs, 'pair')}", session.key(f"scoring.start.{model}")
    if plan.pairs and st.button(label, key=key, type="primary"):
        with st.spinner("Starting…"):
            project.start_scoring(model)
        st.rerun()


@st.fragment(run_every=1)
def _watch() -> None:
    project = session.lead_project()  # A fragment runs without the page's own guard.
    job = project.scoring_job()
    if job is None or not job.active:
        st.rerun()
    doing = "is scoring" if job.scored else "is loading. On first use it is downloaded"
    widgets.notice(f"{job.model} {doing}. You can leave this page, and the job continues.")
    st.progress(job.scored / job.pairs, job.counts())
    if st.button(
        "Stop", key=session.key("scoring.stop"), disabled=job.state == "stopping", icon=":material/stop:"
    ):
        project.stop_assist()
        st.rerun()


def _scores(project: Project) -> None:
    scorers = project.scorers()
    if not scorers:
        return
    with st.expander("Stored scores", key=session.key("scoring.stored")), widgets.errors():
        st.dataframe(
            [{"Scorer": each.name, "Pairs": each.scored} for each in scorers],
            column_config={"Pairs": st.column_config.NumberColumn(format="localized")},
        )
        names = sorted(each.name for each in scorers)
        name = st.selectbox("Delete the scores of", names, index=None, key=session.key("scoring.delete"))
        if name and st.button("Delete these scores", key=session.key(f"scoring.delete.{name}")):
            project.remove_scorer(name)
            widgets.flash(f"The scores of {name} are deleted.")
            st.rerun()
