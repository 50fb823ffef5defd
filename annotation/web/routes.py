"""The routes beside Streamlit's own."""

from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from annotation.errors import AnnotationError, StorageError
from annotation.web.auth import sign_in
from annotation.web.desk import route as desk
from annotation.web.evaluate import report
from annotation.web.export import download


def refuse(_: Request, error: AnnotationError) -> Response:
    return PlainTextResponse(error.message, 503 if isinstance(error, StorageError) else 400)


ROUTES = [*sign_in.ROUTES, *desk.ROUTES, *download.ROUTES, *report.ROUTES]
ERRORS = {AnnotationError: refuse}
