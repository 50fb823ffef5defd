"""The running job, or how the last one ended."""

import streamlit as st

from annotation import Job, Project
from annotation.web import markup, widgets
from annotation.web.assist.models import report_link
from annotation.web.auth import session
from annotation.web.review.pair_list import passage_texts

_FAILURES_SHOWN = 200
ENDINGS: dict[str, tuple[str, widgets.NoticeKind]] = {
    "finished": ("has finished.", "success"),
    "stopped": ("was stopped.", "info"),
    "interrupted": ("was interrupted, because its process ended.", "warning"),
    "failed": ("has failed.", "error"),
}


def show(project: Project, job: Job) -> None:
    if job.active:
        _watch()
        return
    ending, kind = ENDINGS[job.state]
    failures = project.assist_failures(min(job.failed, _FAILURES_SHOWN))
    why = job.problem or ""
    if job.failed and job.state == "finished":
        ending, kind = "has finished, but some pairs got no label.", "warning"
        for failure in failures.head(1).to_dict("records"):
            why = f"The last failure ({failure['kind']}): {failure['detail'][:300]}"
    elif job.trouble and not why and job.state != "finished":
        why = f"It was trying again: {job.trouble}"
    widgets.notice(f"The job for {job.model} {ending} {why}", kind)
    if job.title in project.model_names():
        markup.line(report_link("See how well this model agrees with your judges", job.title))
    _figures(job)
    if job.failed:
        with st.expander("Why pairs failed", key="assist.failures"):
            queries = project.query_texts()
            rows = failures.assign(
                query_id=[queries.get(query_id) or query_id for query_id in failures["query_id"]],
                doc_id=failures["doc_id"].map(passage_texts(project, failures["doc_id"].tolist())),
            )
            titles = {"query_id": "Query", "doc_id": "Passage", "kind": "Failure", "detail": "Reply"}
            st.dataframe(rows, hide_index=True, column_config=titles)


@st.fragment(run_every=1)
def _watch() -> None:
    project = session.lead_project()  # A fragment runs without the page's own guard.
    job = project.assist_job()
    if job is None or not job.active:
        st.rerun()
    stopping = job.state == "stopping"
    widgets.notice(
        "Stopping. The job waits for the replies to requests that were already sent."
        if stopping
        else f"{job.model} at {job.endpoint} is labelling. You can leave this page, and the job continues."
    )
    st.progress((job.labelled + job.failed) / max(job.pairs, 1))
    _figures(job)
    if st.button("Stop", key=f"assist.{project.key}.stop", disabled=stopping, icon=":material/stop:"):
        project.stop_assist()
        st.rerun()
    if job.trouble:
        widgets.notice(f"Trying again: {job.trouble}", "warning")


def _figures(job: Job) -> None:
    with st.container(horizontal=True, gap="large"):
        st.metric("Labelled", f"{job.labelled:,} of {job.pairs:,}", width="content")
        st.metric("Failed", f"{job.failed:,}", width="content")
        st.metric("Tokens in", f"{job.tokens_in:,}", width="content")
        st.metric("Tokens out", f"{job.tokens_out:,}", width="content")
