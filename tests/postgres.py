"""A PostgreSQL server of the tests' own, on loopback."""

import os
import shutil
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from pathlib import Path

from tests.helpers import free_port


def find_programs():
    """The folder that holds `initdb`, or None."""
    found = [shutil.which("initdb"), *sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True)]
    return next((Path(program).resolve().parent for program in found if program), None)


class Postgres:
    def __init__(self):
        self.folder, self.port = Path(tempfile.mkdtemp()), free_port()
        # PostgreSQL refuses to run as root.
        self.user = "nobody" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
        if self.user:
            shutil.chown(self.folder, self.user)

    def __enter__(self):
        self._run("initdb", "--auth=trust", "--username=test", "--encoding=UTF8", "--locale=C", "--no-sync")
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def start(self):
        # -F turns fsync off. The tests kill the server, not the machine, so nothing is lost by it.
        options = f"-p {self.port} -h 127.0.0.1 -k '' -N 200 -F"
        self._run("pg_ctl", "start", "--wait", "-l", self.folder / "log", "-o", options)

    def crash(self):
        self._run("pg_ctl", "stop", "--mode=immediate")

    @contextmanager
    def database(self, encoding="UTF8", like="template0"):
        """The URL of an empty one, or of a copy of the one that is named."""
        import psycopg

        name, server = f"test_{uuid.uuid4().hex}", f"postgresql://test@127.0.0.1:{self.port}"

        def run(statement):
            with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
                connection.execute(statement)

        run(f"CREATE DATABASE {name} ENCODING '{encoding}' TEMPLATE {like}")
        yield f"{server}/{name}"
        run(f"DROP DATABASE {name} WITH (FORCE)")

    def dump(self, url):
        return subprocess.run(
            [find_programs() / "pg_dump", "--format=custom", url], check=True, capture_output=True
        ).stdout

    def restore(self, url, dump):
        subprocess.run([find_programs() / "pg_restore", "--clean", "--dbname", url], input=dump, check=True)

    def _run(self, program, *arguments):
        command = [find_programs() / program, "-D", self.folder / "data", *arguments]
        subprocess.run(command, user=self.user, cwd=self.folder, check=True, capture_output=True)
