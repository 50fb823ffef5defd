"""PostgreSQL as others run it: behind a pooler, or in another encoding."""

import shutil
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlalchemy import make_url

from annotation import Workspace
from annotation.errors import StorageError
from tests.endpoint import eventually
from tests.helpers import database_of, free_port, judge_all, missing

TEXT = "Łódź 東京 🙂"


@pytest.fixture
def pooled_db(postgres, postgres_db):
    """Through PgBouncer in transaction mode, where clients take turns on a few sessions."""
    program, port = shutil.which("pgbouncer") or shutil.which("/usr/sbin/pgbouncer"), free_port()
    if not program:
        missing("PgBouncer is not installed")
    (postgres.folder / "pgbouncer.ini").write_text(
        f"[databases]\n* = host=127.0.0.1 port={postgres.port} user=test\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\nauth_type = any\n"
        "pool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n"
    )
    process = subprocess.Popen([program, "-q", "pgbouncer.ini"], cwd=postgres.folder, user=postgres.user)

    def listens():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    try:
        eventually(listens)
        yield postgres_db.replace(f":{postgres.port}/", f":{port}/")
    finally:
        process.kill()
        process.wait()


def run_a_study(db, tmp_path):
    with Workspace(db) as workspace:
        project = workspace.create_project(TEXT, judges_per_pair=2, guidelines=TEXT)
        docs = [f"{TEXT} {number}" for number in range(30)]
        project.import_data(
            pairs=[{"query_id": "ü", "query": TEXT, "doc_id": doc, "passage": doc} for doc in docs],
            runs={TEXT: {"ü": {doc: float(score) for score, doc in enumerate(docs)}}},
        )
        with ThreadPoolExecutor() as threads:
            list(threads.map(lambda judge: judge_all(project, judge, lambda pair: 3), ("Åsa", "李")))
        assert sorted(project.qrels()["doc_id"]) == sorted(docs)
        assert project.alpha().pairs == 30
        assert project.desk("judge", "李", project.desk("judge", "李").setup()["uid"]).history("東京", 0)
        project.export(tmp_path / "study.zip", "archive")
        assert len(workspace.import_archive(tmp_path / "study.zip", "copy").judgments()) == 60
        with Workspace(workspace.backup(tmp_path / "backup")) as saved:
            assert saved.project(TEXT).settings.guidelines == TEXT


def test_a_study_runs_through_pgbouncer_in_transaction_mode(pooled_db, tmp_path):
    run_a_study(pooled_db, tmp_path)


def test_a_study_runs_in_a_sql_ascii_database(postgres, tmp_path):
    with postgres.database("SQL_ASCII") as db:
        run_a_study(db, tmp_path)


def test_an_encoding_that_cannot_hold_all_text_is_refused_at_the_start(postgres):
    with postgres.database("LATIN1") as db, pytest.raises(StorageError, match="ENCODING 'UTF8'"):
        Workspace(db)


def test_a_user_without_privileges_is_told_to_check_those(postgres_db):
    with Workspace(postgres_db) as workspace, database_of(workspace).write() as connection:
        connection.exec_driver_sql("CREATE ROLE outsider LOGIN")
    with pytest.raises(StorageError, match="Check the privileges"):
        Workspace(make_url(postgres_db).set(username="outsider").render_as_string())
