"""Every export of a snapshot stays the same, whatever is done to the project afterwards."""

import gzip
import io
import json
import random
import sqlite3
import zipfile
from contextlib import closing, suppress
from pathlib import Path

import pytest
from sqlalchemy import MetaData

from annotation import EXPORT_FORMATS, File, Workspace
from annotation.errors import AnnotationError, InputError
from annotation.store.database import Database
from annotation.store.migrations import migrate

RELEASED = Path(__file__).parent.parent / "store" / "released"
FORMATS = [name for name, each in EXPORT_FORMATS.items() if "snapshot" in each.options]
QUERIES, DOCS = [f"q{number}" for number in range(4)], [f"d{number}" for number in range(12)]


def exports(project, snapshot):
    """For each format, its bytes and all that is said about them, or why it is refused."""
    found = {}
    for format in FORMATS:
        stream = io.BytesIO()
        try:
            found[format] = project.export(stream, format, snapshot=snapshot), stream.getvalue()
        except InputError as error:
            found[format] = error.message, None
    return found


def copy_of(workspace, project, name):
    archive = io.BytesIO()
    project.export(archive, "archive")
    return workspace.import_archive(File("copy.zip", archive.getvalue()), name)


class Changes:
    """Each public method changes the project in one way, or is refused."""

    def __init__(self, project, seed):
        self.project, self._random = project, random.Random(seed)

    def _words(self):
        return f"words {self._random.randrange(10**6)}"

    def _pair(self):
        return self._random.choice(QUERIES), self._random.choice(DOCS)

    def _run(self):
        return self._random.choice("ab")

    def add_or_replace_a_run(self):
        run = {
            query: {doc: self._random.random() for doc in self._random.sample(DOCS, 9)} for query in QUERIES
        }
        self.project.import_data(runs={self._run(): run}, replace=True)

    def remove_a_run(self):
        self.project.remove_run(self._run())

    def set_a_depth(self):
        self.project.set_depth(self._run(), self._random.randrange(8))

    def add_a_passage(self):
        self.project.import_data(passages=[{"doc_id": self._words(), "text": self._words()}])

    def add_a_query(self):
        self.project.import_data(queries=[{"query_id": self._words(), "query": self._words()}])

    def word_passages(self):
        for doc_id in self._random.sample([*DOCS, "spare"], 7):
            with suppress(InputError):
                self.project.import_data(passages=[{"doc_id": doc_id, "text": self._words()}])

    def title_passages(self):
        for row in self.project.passages().dropna(subset="text").to_dict("records")[::2]:
            with suppress(InputError):
                self.project.import_data(passages=[row | {"title": self._words()}])

    def word_a_query(self):
        self.project.import_data(queries=[{"query_id": self._pair()[0], "query": self._words()}])

    def rename(self):
        self.project.configure(name=self._words())

    def change_the_settings(self):
        choose = self._random.choice
        self.project.configure(
            depth=choose([1, 3, 10]), relevant_from=choose([1, 2, 3]), consensus=choose(["highest", "lowest"])
        )

    def label(self):
        pairs = {self._pair() for _ in range(20)}
        judge, grades = self._random.choice(["ann", "bo"]), [0, 0, 3]
        self.project.import_data(
            labels=[
                {"query_id": q, "doc_id": d, "judge": judge, "label": self._random.choice(grades)}
                for q, d in sorted(pairs)
            ]
        )

    def decide(self):
        self.project.decide(*self._pair(), 2)

    def leave_a_judge_out(self):
        self.project.leave_out("bo", self._random.random() < 0.5)


CHANGES = [name for name in vars(Changes) if not name.startswith("_")]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.slow
def test_no_change_moves_any_export_of_any_snapshot(workspace, project, seed):
    changes, kept = Changes(project, seed), {}
    if seed:  # Otherwise the first snapshots have no text and no run, and some formats are refused for good.
        changes.word_passages()
        changes.add_or_replace_a_run()
        project.import_data(queries=[{"query_id": query, "query": f"why {query}?"} for query in QUERIES[:2]])
    changes.label()
    for step, name in enumerate(random.Random(seed).sample(CHANGES * 2, 2 * len(CHANGES))):
        if step % 9 == 0:
            project.take_snapshot(f"v{step}")
            kept[f"v{step}"], today = exports(project, f"v{step}"), exports(project, None)
            assert [each[1] for each in today.values()] == [each[1] for each in kept[f"v{step}"].values()]
        with suppress(AnnotationError):
            getattr(changes, name)()
        assert {snapshot: exports(project, snapshot) for snapshot in kept} == kept, name
    assert not seed or all(content for _, content in kept["v0"].values())

    copy = copy_of(workspace, project, "copy")
    Changes(copy, seed).word_passages()
    assert {snapshot: exports(copy, snapshot) for snapshot in kept} == kept


def test_a_snapshots_judgments_are_those_that_were_current_when_it_was_taken(study):
    def lines(**options):
        study.export(file := io.BytesIO(), "judgments", **options)
        return sorted(file.getvalue().splitlines())

    pair = study.qrels()[["query_id", "doc_id"]].iloc[0].tolist()
    study.record("bo", *pair, 1, note="first")
    study.record("bo", *pair, 2, note="corrected")
    study.decide(*pair, 3)
    study.take_snapshot("v1")
    then = lines()
    study.record("bo", *pair, 0)
    assert lines(snapshot="v1") == then != lines()


def test_a_passage_that_changes_twice_keeps_its_text_in_each_snapshot(study):
    for text in ("first", "second", "third"):
        study.import_data(passages=[{"doc_id": "spare", "text": text}])
        study.take_snapshot(text)
    for text in ("first", "second", "third"):
        with zipfile.ZipFile(io.BytesIO(exports(study, text)["beir"][1])) as beir:
            assert json.loads(beir.read("corpus.jsonl").splitlines()[-1])["text"] == text


@pytest.mark.sqlite
@pytest.mark.parametrize(("format", "name"), [("trec", "qrels.txt.gz"), ("beir", "beir.zip")])
def test_a_packed_file_has_the_same_bytes_a_day_later(study, tmp_path, monkeypatch, format, name):
    study.take_snapshot("v1")
    study.export(tmp_path / name, format, snapshot="v1")
    first = (tmp_path / name).read_bytes()
    monkeypatch.setattr("time.time", lambda: 2e9)
    study.export(tmp_path / name, format, snapshot="v1")
    assert (tmp_path / name).read_bytes() == first


def released_database(db, tmp_path):
    """Puts the rows of the first released database into one of format 0001, of either kind."""
    source = tmp_path / "released.db"
    source.write_bytes(gzip.decompress((RELEASED / "0001.db.gz").read_bytes()))
    database, schema = Database(db), MetaData()
    if database.path:
        database.path.touch()
    migrate(database, "0001")
    with closing(sqlite3.connect(source)) as released, database.write() as connection:
        released.row_factory = sqlite3.Row
        schema.reflect(connection, only=lambda name, _: name not in ("alembic_version", "workspace"))
        for table in schema.sorted_tables:
            connection.execute(
                table.insert(), [dict(row) for row in released.execute(f'SELECT * FROM "{table.name}"')]
            )
            if not database.path:
                connection.exec_driver_sql(
                    f"SELECT setval(pg_get_serial_sequence('{table.name}', 'pk'), 100)"
                )
    database.close()


def test_a_snapshot_of_format_0001_stays_the_same_from_the_upgrade_on(db, tmp_path):
    released_database(db, tmp_path)
    with Workspace(db) as workspace:
        upgraded = workspace.project("faq")
        kept = exports(upgraded, "v1")
        assert all(content for _, content in kept.values())
        for project in (upgraded, workspace.import_archive(RELEASED / "0001.zip", "from an archive")):
            project.remove_run("bm25")
            project.import_data(passages=[{"doc_id": each, "text": "Later."} for each in ("missing", "new")])
            project.configure(name=f"{project.name}, renamed", depth=1)
            assert exports(project, "v1") == kept
