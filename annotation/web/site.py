"""The server that this process is: its database and the names that it answers to."""

import gc
import ipaddress
import os
import socket
import sys
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import cached_property
from threading import Thread
from urllib.parse import urlsplit

import streamlit as st
from streamlit import config

from annotation import Workspace, check_url, console
from annotation.errors import StorageError

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_EVERYWHERE = ("0.0.0.0", "::")


@dataclass(frozen=True)
class Site:
    workspace: Workspace
    host: str
    port: int
    public_url: str | None = None
    open_browser: bool = False

    @cached_property
    def url(self) -> str:
        if self.public_url:
            return check_url(self.public_url)
        name = socket.gethostname().lower() if self.host in _EVERYWHERE else self.host
        return f"http://{f'[{name}]' if ':' in name else name}:{self.port}"

    @property
    def is_private(self) -> bool:
        """Whether links open on this computer only."""
        return urlsplit(self.url).hostname in _LOOPBACK

    @cached_property
    def cookie(self) -> str:
        """Browsers share cookies between ports, so each database names its own."""
        return f"annotation-{self.workspace.access.database_uid()[:12]}"

    def answers_to(self, name: str | None) -> bool:
        """Whether this is one of the server's names, and not a stranger's that was pointed at its address."""
        if name in (*_LOOPBACK, self.host, urlsplit(self.url).hostname):
            return True
        try:
            return self.host in _EVERYWHERE and bool(ipaddress.ip_address(name or ""))
        except ValueError:
            return False


_site: Site | None = None


def use(site: Site | None) -> None:
    global _site
    _site = site


def current() -> Site:
    """The one that `annotation serve` set up or, under `streamlit run`, the one that its options describe."""
    global _site
    if _site is None:
        host = st.get_option("server.address") or _EVERYWHERE[0]
        _site = Site(Workspace(), host, st.get_option("server.port"), os.environ.get("ANNOTATION_URL"))
    return _site


def serve_at_root() -> None:
    """Links, routes and the gate all name paths from the root, whatever a user has set for their other apps."""
    config.set_option("server.baseUrlPath", "")


def _put_labels_first() -> None:
    """Keeps "Saved" quick while a lead's page computes in the same process. `python -m benchmarks.load` shows it.

    A label gives up the interpreter at each of its dozens of calls to the database, and by default would wait 5 ms
    to get it back each time. A full garbage collection stops all requests, so it should not walk the modules.
    """
    sys.setswitchinterval(0.0001)
    gc.freeze()


def _give_lead_link(site: Site) -> None:
    site.workspace.access.remember_address(site.url)
    link = site.workspace.lead_link()
    print(f"Serving {site.workspace.name}. Sign in as the lead with this link, which works once:")
    print(link, flush=True)
    if site.open_browser:
        Thread(target=webbrowser.open, args=[link], daemon=True).start()


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    site = current()
    _put_labels_first()
    console.accept_any_text()
    try:
        _give_lead_link(site)
    except StorageError as error:
        # On a full disk, say. Serving tells the judges why, and saves their answers as soon as it can.
        print(f"Serving at {site.url}, but no sign-in link could be made. {error.message}")
        print("When that is fixed, `annotation link` prints one.", flush=True)
    yield
    site.workspace.close()
