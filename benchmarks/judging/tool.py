"""What the measuring needs from a tool, and the server process that each of them is."""

import os
import subprocess
import sys
import time
import venv
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

import httpx
import psutil
from playwright.sync_api import Page

from tests.helpers import free_port

# With this set, every start would compile its Python anew.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
_PATIENCE_SECONDS = 600


class Pair(NamedTuple):
    marker: str
    """Such as PAIR-000123. It is the pair's id, and the query begins with it."""
    query: str
    passage: str


class Tool(ABC):
    """One server with one project, which keeps all its data in `folder`."""

    title: ClassVar[str]
    desk: ClassVar[str]
    """The path of the judging page."""
    query: ClassVar[str]
    """The selector of the element that shows the query."""

    def __init__(self, folder: Path, peers: Path) -> None:
        self.folder, self.peers, self.port = folder, peers, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.process: subprocess.Popen[bytes] | None = None

    @abstractmethod
    def command(self) -> list[str]:
        """What starts the server."""

    @abstractmethod
    def import_pairs(self, pairs: list[Pair]) -> float:
        """Makes the project, checks that it holds all the pairs, and returns the import's seconds."""

    @abstractmethod
    def sign_in(self, page: Page) -> None:
        """As the one judge."""

    @abstractmethod
    def stored(self) -> dict[str, int]:
        """The judge's grades by marker, read from the tool's own files."""

    def keys(self, grade: int) -> list[str]:
        """What gives this grade and moves on."""
        return [str(grade)]

    def environment(self) -> dict[str, str]:
        return {}

    def install(self, requirement: str) -> Path:
        """The folder of programs of an environment that holds only this peer."""
        home = self.peers / requirement.replace("==", "-")
        if not (home / "installed").exists():
            print(f"Installing {requirement} in {home}…", file=sys.stderr)
            venv.create(home, clear=True, symlinks=True, with_pip=True)
            subprocess.run([home / "bin/pip", "install", "--quiet", "--no-compile", requirement], check=True)
            (home / "installed").touch()
        return home / "bin"

    def start(self, cookies: dict[str, str] | None = None) -> float:
        """Starts the server anew, and returns the seconds until its judging page answers."""
        self.stop()
        command, log = self.command(), self.folder / "server.log"
        client = httpx.Client(
            cookies=cookies, follow_redirects=True, timeout=_PATIENCE_SECONDS, trust_env=False
        )
        with client, log.open("w") as output:
            began = time.perf_counter()
            self.process = subprocess.Popen(
                command, stdout=output, stderr=output, cwd=self.folder, env=ENVIRONMENT | self.environment()
            )
            while self.process.poll() is None and time.perf_counter() - began < _PATIENCE_SECONDS:
                with suppress(httpx.TransportError):
                    client.get(self.url + self.desk).raise_for_status()
                    return time.perf_counter() - began
                time.sleep(0.01)
        raise RuntimeError(f"{self.title} did not start:\n{log.read_text()}")

    def stop(self) -> None:
        if self.process and self.process.poll() is None:
            for process in list(self._processes()):
                process.kill()
            self.process.wait()

    def cpu_seconds(self) -> float:
        # User and system time, its own and that of children that have ended.
        return sum(sum(process.cpu_times()[:4]) for process in self._processes())

    def resident_bytes(self) -> int:
        return sum(process.memory_info().rss for process in self._processes())

    def expect_count(self, found: int, pairs: list[Pair]) -> None:
        if found != len(pairs):
            raise RuntimeError(f"{self.title} imported {found:,} pairs of {len(pairs):,}.")

    def _processes(self) -> Iterator[psutil.Process]:
        yield (server := psutil.Process(self.process.pid))
        yield from server.children(recursive=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
