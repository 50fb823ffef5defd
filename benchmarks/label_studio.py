"""A Label Studio of our own on loopback, to measure beside. It is installed in an environment of its own."""

import os
import secrets
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import httpx

from tests.helpers import free_port

USER, PASSWORD = "lead@example.com", secrets.token_hex(8)

_OFFLINE = {
    "COLLECT_ANALYTICS": "false",
    "LATEST_VERSION_CHECK": "false",
    "FEATURE_FLAGS_OFFLINE": "true",
    "SENTRY_DSN": "",
    "FRONTEND_SENTRY_DSN": "",
}
_GRADES = "".join(f'<Choice value="{grade}" hotkey="{grade}"/>' for grade in range(4))
CHOICES = f'<Choices name="grade" toName="passage" required="true">{_GRADES}</Choices>'
_PAIR = '<Text name="query" value="$query"/><Text name="passage" value="$passage"/>'


def command(executable: str, port: int, token: str) -> list[str]:
    start = [executable, "start", "--no-browser", "--internal-host", "127.0.0.1", "-p", str(port)]
    return [
        *start,
        "--username",
        USER,
        "--password",
        PASSWORD,
        "--user-token",
        token,
        "--enable-legacy-api-token",
    ]


def environment(folder: str | os.PathLike[str]) -> dict[str, str]:
    """The variables that keep it offline, with its data in this folder."""
    return _OFFLINE | {"LABEL_STUDIO_BASE_DATA_DIR": str(folder)}


@contextmanager
def serving(executable: str) -> Iterator[httpx.Client]:
    """A signed-in client of a server with an empty database."""
    port, token = free_port(), secrets.token_hex(20)
    headers = {"Authorization": f"Token {token}"}
    with (
        tempfile.TemporaryDirectory() as folder,
        httpx.Client(
            base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=900, trust_env=False
        ) as client,
    ):
        server = subprocess.Popen(
            command(executable, port, token),
            env=os.environ | environment(folder),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            while not _is_up(client):
                if server.poll() is not None:
                    raise RuntimeError("Label Studio did not start.")
                time.sleep(0.1)
            yield client
        finally:
            server.kill()
            server.wait()


def new_project(client: httpx.Client, questions: str = CHOICES) -> int:
    """For a query, a passage and, unless other tags are given, the grades 0 to 3."""
    view = f"<View>{_PAIR}{questions}</View>"
    reply = client.post("/api/projects/", json={"title": "Benchmark", "label_config": view})
    return reply.raise_for_status().json()["id"]


def _is_up(client: httpx.Client) -> bool:
    with suppress(httpx.TransportError):
        return client.get("/health").is_success
    return False
