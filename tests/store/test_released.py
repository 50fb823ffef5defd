"""What earlier versions stored must open whole. The files in `released/` are never changed, only added to."""

import gzip
import io
import subprocess
import sys
from pathlib import Path

from sqlalchemy import MetaData, create_engine, func, select

from annotation import Workspace
from annotation.store.database import Database
from annotation.store.migrations import migrate
from annotation.store.tables import metadata
from tests.helpers import database_of, judge_all

RELEASED = Path(__file__).parent / "released"
MADE_AT, COOKIE = 1_798_884_781_258, "xWE3cWKqmc4fykV3sr5Icxw3m1h4lv1gbPfa-CzHxGY"
ROWS = {
    **dict.fromkeys(["workspace", "credential", "query", "run", "reservation", "snapshot"], 1),
    **dict.fromkeys(["model_label", "model_failure", "model_prompt", "model_job"], 1),
    **dict.fromkeys(["project", "guideline", "decision", "model"], 2),
    **{"judge": 3, "passage": 7, "pair": 7, "judgment": 11},
}


def check(project):
    settings, snapshot = project.settings, io.BytesIO()
    assert (settings.guidelines, settings.judges_per_pair, settings.tiebreak) == (
        "Be fair, and read it all.",
        2,
        True,
    )
    assert project.judgments().label.tolist() == [0, 1, 3, 2, 0, 3]
    assert project.qrels().values.tolist() == [
        ["007", "a", 0],
        ["007", "b", 2],
        ["007", "c", 1],
        ["007", "e", 3],
    ]
    assert {"On second thought.", "Garbled.", "It says so."} <= set(project.trace().note)
    project.export(snapshot, snapshot="v1")
    assert snapshot.getvalue() == b"007 0 a 0\n007 0 b 2\n007 0 c 0\n007 0 e 3\n"
    assert project.results("bm25", "007").doc_id.tolist() == [*"abcdef", "missing"]
    assert project.model_labels("a-model")[["label", "reason"]].values.tolist() == [[2, "Close."]]
    assert project.prompt_template().startswith("Grade it.")
    left = {pair.doc_id: pair for pair in judge_all(project, "simulated-c")}
    assert sorted(left) == [*"abdf"]
    assert (left["a"].passage, left["a"].title, left["a"].fields) == (
        "Passage a, naïve.",
        "A",
        {"brand": "Acme"},
    )


KILLED_WHILE_MIGRATING = """
import os, sys
from sqlalchemy import Engine, event
from annotation import Workspace

@event.listens_for(Engine, "before_cursor_execute")
def die(connection, cursor, statement, *_):
    if sys.argv[2] in statement:
        os._exit(9)

Workspace(sys.argv[1])
"""


def put_first_release_at(db, tmp_path):
    file = tmp_path / "released.db" if "://" in db else Path(db)
    file.write_bytes(gzip.decompress((RELEASED / "0001.db.gz").read_bytes()))
    if "://" not in db:
        return
    database, source, tables = Database(db), create_engine(f"sqlite:///{file}"), MetaData()
    migrate(database, "0001")
    with database.write() as connection, source.connect() as old:
        tables.reflect(connection)
        for table in (table for table in tables.sorted_tables if table.name in ROWS):
            connection.execute(table.delete())
            connection.execute(table.insert(), [row._asdict() for row in old.execute(select(table))])
            connection.exec_driver_sql(f"SELECT setval('{table.name}_pk_seq', 100)")
    database.close()
    source.dispose()


def test_the_first_released_database_opens_whole_also_after_a_kill_in_mid_migration(db, tmp_path, clock):
    clock.time = MADE_AT
    put_first_release_at(db, tmp_path)
    for statement in ("CREATE TABLE handout", "UPDATE alembic_version"):
        assert subprocess.run([sys.executable, "-c", KILLED_WHILE_MIGRATING, db, statement]).returncode == 9
    with Workspace(db) as workspace:
        with database_of(workspace).read() as connection:
            counts = {
                name: connection.scalar(select(func.count(metadata.tables[name].c.pk))) for name in ROWS
            }
        assert counts == ROWS
        assert (workspace.projects(), workspace.projects(archived=True)) == (["faq"], ["faq", "old"])
        assert workspace.access.visitor(COOKIE).name == "simulated-a"
        check(workspace.project("faq"))


def test_the_first_released_archive_imports_whole(workspace):
    check(workspace.import_archive(RELEASED / "0001.zip"))
