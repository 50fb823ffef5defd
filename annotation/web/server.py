"""Starts the app on a port."""

import contextlib
import errno
import runpy
import socket

import uvicorn

from annotation import Workspace, check_url, paths
from annotation.advice import Advice
from annotation.errors import AnnotationError
from annotation.web import site

_USUAL_PORTS = range(8501, 8521)


def serve(workspace: Workspace, host: str, port: int | None, url: str | None, open_browser: bool) -> None:
    """Runs until it is interrupted. With no port given, takes the first free one from 8501."""
    with _listen(host, port) as listener:
        site.use(site.Site(workspace, host, listener.getsockname()[1], url and check_url(url), open_browser))
        config = uvicorn.Config(
            runpy.run_path(str(paths.APP))["app"],
            log_level="warning",
            access_log=False,  # It would hold the sign-in links.
            timeout_keep_alive=75,
            timeout_graceful_shutdown=3,
            ws_per_message_deflate=False,
        )
        with contextlib.suppress(KeyboardInterrupt):
            uvicorn.Server(config).run(sockets=[listener])


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    for candidate in _USUAL_PORTS if port is None else [port]:
        try:
            listener = socket.create_server((host, candidate), family=family, backlog=2048)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise AnnotationError(
                    f"Cannot listen on {host}, port {candidate}: {error.strerror}."
                ) from None
        else:
            # Connections inherit this. Without it, a reply in two parts waits 40 ms for the first's receipt.
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            return listener
    raise AnnotationError(
        f"Port {candidate} is in use. Stop the program that uses it, or choose another port.",
        advice=[Advice(port="PORT")],
    )
