"""Exports as downloads. Only a project's leads can fetch them."""

import os
import tempfile
from pathlib import Path
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from annotation import ExportOptions, Project
from annotation.errors import InputError
from annotation.web.auth import guard


class _TemporaryFileResponse(FileResponse):
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Starlette skips a background task when it refuses a range or the connection breaks.
        try:
            await super().__call__(scope, receive, send)
        finally:
            Path(self.path).unlink()


def address(project: Project, format: str, options: ExportOptions) -> str:
    given = {name: value for name, value in options.items() if value is not None}
    return f"/api/projects/{project.key}/export?{urlencode({'format': format, **given})}"


def download(request: Request) -> Response:
    project, options = guard.project_for(request, "lead"), _options(request)
    # Written whole before the first byte is sent, so that a failure is an error and never a short file.
    descriptor, path = tempfile.mkstemp(prefix="annotation-export-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            summary = project.export(file, request.query_params.get("format", "trec"), **options)
    except BaseException:
        Path(path).unlink()
        raise
    return _TemporaryFileResponse(path, filename=summary.file_name, media_type="application/octet-stream")


def _options(request: Request) -> ExportOptions:
    given = request.query_params.get
    grade = given("negatives_up_to")
    if grade not in (None, *"0123456789"):
        raise InputError("negatives_up_to must be a grade.")
    return ExportOptions(
        corpus=given("corpus"),
        snapshot=given("snapshot"),
        fill_from=given("fill_from"),
        index=given("index"),
        negatives_up_to=int(grade) if grade else None,
    )


ROUTES = [Route("/api/projects/{project:int}/export", download)]
