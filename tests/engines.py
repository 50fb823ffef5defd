"""Search engines of the tests' own, on loopback. conda-forge has both: see .ci/run."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx

from tests.helpers import free_port, missing

_PATIENCE_SECONDS = 180
# A small heap, and no time spent on compiling for a long life.
_JAVA = "-Xms256m -Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1"


@contextmanager
def opensearch():
    """A client for an empty OpenSearch."""
    program, port = _program("opensearch"), free_port()
    home = program.parent.parent
    (home / "plugins").mkdir(
        exist_ok=True
    )  # conda-forge leaves it out, and the server's user may not make it.
    settings = {
        "network.host": "127.0.0.1",
        "http.port": port,
        "transport.port": free_port(),
        "discovery.type": "single-node",
        "cluster.routing.allocation.disk.threshold_enabled": "false",
    }
    with _folder() as folder:
        config = Path(shutil.copytree(home / "config", folder / "config"))
        # Its own options write logs into the folder where it is installed.
        options = (config / "jvm.options").read_text().splitlines()
        kept = (line for line in options if not any(word in line for word in ("logs/", "GC", "G1", "-Xm")))
        (config / "jvm.options").write_text("\n".join(kept))
        settings |= {"path.data": folder / "data", "path.logs": folder / "logs"}
        environment = {
            "OPENSEARCH_PATH_CONF": config,
            "OPENSEARCH_JAVA_OPTS": _JAVA,
            "OPENSEARCH_TMPDIR": folder,
        }
        if (java := home.parent.parent / "lib" / "jvm").is_dir():
            environment["OPENSEARCH_JAVA_HOME"] = java
        command = [program, *(f"-E{name}={value}" for name, value in settings.items())]
        with _serving(command, environment, folder, port, "/_cluster/health") as client:
            yield client


@contextmanager
def meilisearch(key):
    """A client for an empty Meilisearch that asks for this key."""
    program, port = _program("meilisearch"), free_port()
    command = [program, "--http-addr", f"127.0.0.1:{port}", "--no-analytics"]
    with _folder() as folder, _serving(command, {"MEILI_MASTER_KEY": key}, folder, port, "/health") as client:
        client.headers["Authorization"] = f"Bearer {key}"
        yield client


def index(client, name, documents, **settings):
    """Puts documents, by their ids, into an index of OpenSearch, which is made if it is new."""
    if client.head(f"/{name}").is_error:
        client.put(f"/{name}", json={"settings": {"number_of_replicas": 0} | settings}).raise_for_status()
    lines = (line for doc_id, source in documents.items() for line in ({"index": {"_id": doc_id}}, source))
    done = client.post(
        f"/{name}/_bulk?refresh=true",
        content="".join(f"{json.dumps(line)}\n" for line in lines),
        headers={"Content-Type": "application/x-ndjson"},
    )
    assert not done.json()["errors"], done.text


def _program(name):
    return Path(shutil.which(name) or missing(f"{name} is not installed")).resolve()


@contextmanager
def _folder():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@contextmanager
def _serving(command, environment, folder, port, health):
    user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None  # OpenSearch refuses root.
    for path in (folder, *folder.rglob("*")) if user else ():
        shutil.chown(path, user)
    with (
        (folder / "output").open("wb") as output,
        subprocess.Popen(
            command, env=os.environ | environment, cwd=folder, user=user, stdout=output, stderr=output
        ) as server,
        httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False, timeout=60) as client,
    ):
        try:
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while not _is_up(client, health):
                assert server.poll() is None and time.monotonic() < deadline, (folder / "output").read_text()
                time.sleep(0.2)
            yield client
        finally:
            server.kill()


def _is_up(client, health):
    with suppress(httpx.TransportError):
        return client.get(health).is_success
    return False
