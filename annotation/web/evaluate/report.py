"""The report as a download, for leads and viewers. It never names a judge."""

import streamlit as st
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from annotation import Project
from annotation.web.auth import guard


def offer(project: Project) -> None:
    st.link_button(
        "Download the report",
        f"/api/projects/{project.key}/report",
        icon=":material/download:",
        help="One HTML file that opens without a sign-in, and names no judge.",
    )


def download(request: Request) -> Response:
    report = guard.project_for(request, "viewer").report()
    disposition = f'attachment; filename="report-{report.made_at:%Y-%m-%d}.html"'
    return Response(report.html(), media_type="text/html", headers={"content-disposition": disposition})


ROUTES = [Route("/api/projects/{project:int}/report", download)]
