"""Every request passes here before Streamlit or a route sees it: the Host, the Origin, then the sign-in."""

from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from annotation import Visitor
from annotation.errors import StorageError
from annotation.web import site
from annotation.web.auth import reach

# In place of Streamlit's own: no other site may steer the page, and no dialog covers the desk in an outage.
_HOST_CONFIG = {"allowedOrigins": [], "metricsUrl": "", "blockErrorDialogs": True}
_POLICY = "img-src 'self' data: blob:{}; frame-ancestors 'none'; form-action 'self'"
_HEADERS = {
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Gate:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self.app(scope, receive, send)
        request = HTTPConnection(scope)
        try:
            response = _check_address(request) or await _check_sign_in(request)
        except StorageError as error:
            response = PlainTextResponse(error.message, 503)
        if scope["type"] == "http":
            await (response or self.app)(scope, receive, _with_headers(request, send))
        elif response:
            await send({"type": "websocket.close", "code": 1008})
        else:
            await self.app(scope, _while_signed_in(request, receive, send), send)
        return None


def _check_address(request: HTTPConnection) -> Response | None:
    here = site.current()
    host, origin = request.headers.get("host", ""), request.headers.get("origin")
    try:
        known = here.answers_to(urlsplit(f"//{host}").hostname)
    except ValueError:
        known = False
    if not known:
        return PlainTextResponse(
            "This server does not accept that host name. To allow it, start the server with --url.", 400
        )
    if origin == here.url:
        # A proxy may have put its own Host. Streamlit would take the two for a foreign origin, and
        # ask an outside service for this machine's address.
        MutableHeaders(scope=request.scope)["host"] = urlsplit(origin).netloc
    elif origin not in (None, f"http://{host}", f"https://{host}"):
        return PlainTextResponse("Requests from other sites are refused.", 403)
    return None


async def _check_sign_in(request: HTTPConnection) -> Response | None:
    path: str = request.scope["path"]
    if path == "/_stcore/host-config":
        return JSONResponse(_HOST_CONFIG)
    audience = reach.audience(path)
    if audience is None:
        return PlainTextResponse("Not found.", 404)
    if audience == "anyone" and request.scope["type"] == "http":
        return None
    visitor = request.state.visitor = await _visitor(request)
    is_page = audience == "judge" and not path.startswith(("/api/", "/_stcore/"))
    if visitor is None:
        return (
            RedirectResponse("/sign-in", 303) if is_page else PlainTextResponse("You are not signed in.", 401)
        )
    if (audience == "lead" and not visitor.leads) or (audience == "viewer" and not visitor.sees_results):
        return PlainTextResponse("Only a project's leads can do this.", 403)
    if is_page:
        # One page serves all of a person's projects. The desk opens it anew if images are turned on later.
        with_images = await run_in_threadpool(site.current().workspace.projects_with_images)
        request.state.sees_images = any(visitor.role(key) in ("judge", "lead") for key in with_images)
    return None


async def _visitor(request: HTTPConnection) -> Visitor | None:
    here = site.current()
    return await run_in_threadpool(here.workspace.access.visitor, request.cookies.get(here.cookie))


def _while_signed_in(request: HTTPConnection, receive: Receive, send: Send) -> Receive:
    """Ends an open page's connection once its visitor has lost a right: its fragments run without the guard."""
    admitted: Visitor = request.state.visitor

    async def checked() -> Message:
        message = await receive()
        if message["type"] != "websocket.receive":
            return message
        try:
            now = await _visitor(request)
        except StorageError:
            now = None
        if now and now.owner == admitted.owner and admitted.roles.items() <= now.roles.items():
            return message
        await send({"type": "websocket.close", "code": 1008})
        return {"type": "websocket.disconnect", "code": 1008}

    return checked


def _with_headers(request: HTTPConnection, send: Send) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update(_HEADERS)
            other_hosts = " http: https:" if getattr(request.state, "sees_images", False) else ""
            headers["content-security-policy"] = _POLICY.format(other_hosts)
            headers.setdefault("cache-control", "no-store")
        await send(message)

    return sending
