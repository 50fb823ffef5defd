"""The plain pages that sign a browser in and out. Only a POST does either, so a link's preview uses nothing up."""

import secrets
from html import escape
from importlib.resources import files
from string import Template
from threading import Thread

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from annotation import SIGN_IN_LIFE, clock
from annotation.web import site
from annotation.web.warm_up import warm_up

_PAGE = Template(files("annotation.web.auth").joinpath("sign_in.html").read_text(encoding="utf-8"))
_BROWSER = "sign-in-attempt"
_ASK = (
    "Ask your project's lead for a link. If you run this server, the command “annotation link” prints one. "
    "This browser keeps any answers that it has not sent yet, and sends them when you sign in again."
)


def welcome(request: Request) -> Response:
    return _page("Sign in with your link", _ASK)


def follow_link(request: Request) -> Response:
    here = site.current()
    access, link, cookie = (
        here.workspace.access,
        request.path_params["token"],
        request.cookies.get(here.cookie),
    )
    browser = request.cookies.get(_BROWSER)
    if request.method == "POST" and (token := access.sign_in(link, cookie, browser)):
        response: Response = RedirectResponse("/", 303)
        secure = request.headers.get("origin", str(request.url)).startswith("https:")
        response.set_cookie(here.cookie, token, SIGN_IN_LIFE // clock.SECOND, httponly=True, secure=secure)
        return response
    invited, present = access.invited(link), access.visitor(cookie)
    if invited is None:
        still = f"This browser is still signed in as {present.name}." if present else _ASK
        return _page("This link has been used or has expired", still, status=410, onward=present is not None)
    if invited.sees_results:
        Thread(target=warm_up, args=[here.workspace], daemon=True).start()
    text = "This link works once, and keeps you signed in on this browser."
    if present and present.name.casefold() != invited.name.casefold():
        text += f" It also signs {present.name} out. To keep both signed in, open it in a private window."
    response = _page(f"Sign in as {invited.name}", text, button="Continue")
    if not browser:
        response.set_cookie(_BROWSER, secrets.token_urlsafe(32), path=request.url.path, httponly=True)
    return response


def still_signed_in(request: Request) -> Response:
    """An open page asks this, and gets its visitor's role in each project. The gate answers 401 if it is not."""
    visitor = request.state.visitor
    return JSONResponse({key: visitor.role(key) for key in visitor.roles})


def sign_out(request: Request) -> Response:
    if request.method != "POST":
        return _page("Sign out?", "You will need a new link to sign in again.", button="Sign out")
    here = site.current()
    here.workspace.access.sign_out(request.cookies.get(here.cookie, ""))
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(here.cookie)
    return response


def _page(title: str, text: str, *, button: str = "", onward: bool = False, status: int = 200) -> Response:
    action = f'<form method="post"><button autofocus>{button}</button></form>' if button else ""
    if onward:
        action = '<a href="/">Open the app</a>'
    return HTMLResponse(_PAGE.substitute(title=escape(title), text=escape(text), action=action), status)


ROUTES = [
    Route("/api/signed-in", still_signed_in),
    Route("/sign-in", welcome),
    Route("/sign-in/{token}", follow_link, methods=["GET", "POST"]),
    Route("/sign-out", sign_out, methods=["GET", "POST"]),
]
