"""The report as a download, for leads and viewers. It never names a judge."""

from urllib.parse import urlencode

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from annotation import Project
from annotation.web import address
from annotation.web.auth import guard


def offer(project: Project) -> None:
    """With the measure and the baseline that were chosen on the page, so that both give the same verdict."""
    chosen = {name: value for name in ("measure", "baseline") if (value := address.get(name))}
    st.link_button(
        "Download the report",
        f"/api/projects/{project.key}/report?{urlencode(chosen)}".removesuffix("?"),
        icon=":material/download:",
        help="One HTML file that opens without a sign-in, and names no judge.",
    )


def download(request: Request) -> Response:
    chosen = request.query_params.get
    report = guard.project_for(request, "viewer").report(
        measures=chosen("measure"), baseline=chosen("baseline")
    )
    disposition = f'attachment; filename="report-{report.made_at:%Y-%m-%d}.html"'
    return Response(report.html(), media_type="text/html", headers={"content-disposition": disposition})


ROUTES = [Route("/api/projects/{project:int}/report", download)]
