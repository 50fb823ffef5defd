"""A lead assigns queries to judges, takes them back, and hands an absent judge's work on."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import polars as pl
from sqlalchemy import delete, select

from annotation.advice import Advice
from annotation.corpus.stored import texts
from annotation.errors import InputError, NotFoundError
from annotation.frames import is_among
from annotation.judging.stored import assignees, judges, keepers, reservations, seats, waiting
from annotation.store import bulk
from annotation.store.tables import AssigneeRow, AssignmentRow, JudgeRow, KeeperRow, QueryRow
from annotation.store.transactions import PROJECT, ProjectStore, Transaction
from annotation.wording import counted, quoted, storable

QueryIds = str | Iterable[str]
TagValues = Mapping[str, str | Iterable[str]]

_TARGET = pl.Schema({"query_pk": pl.Int64, "tag": pl.String, "value": pl.String})
_NAMES = select(JudgeRow.pk.label("judge_pk"), JudgeRow.name.label("judge")).where(
    JudgeRow.project_pk == PROJECT
)
_QUERIES = select(QueryRow.pk.label("query_pk"), QueryRow.query_id, QueryRow.retired, QueryRow.removed).where(
    QueryRow.project_pk == PROJECT
)
_tag = pl.concat_str("tag", "value", separator="=")


class Reassigned(NamedTuple):
    queries: int
    """Those that were given, taken back or handed on."""
    sentence: str
    notes: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join([self.sentence, *self.notes])


def assign(store: ProjectStore, name: str, query_ids: QueryIds, tags: TagValues) -> Reassigned:
    with store.change() as tx:
        targets, is_new = _targets(tx, query_ids, tags), judges.find(tx, name) is None
        if targets.is_empty():
            raise InputError("Name the queries to assign, by id or by tag.")
        judge = _able(judges.ensure_judging(tx, name))
        _add(tx, judge, targets)
        seats.reassign(tx)
        found = _live(tx, assignees.with_queries(tx, targets))
        count, notes = found["query_pk"].n_unique(), _shortfall(tx)
    unused = targets.drop_nulls("tag").join(found, ["tag", "value"], how="anti").select(_tag).to_series()
    if len(unused):
        notes += (
            f"No query has the tag {quoted(unused)} yet. Queries that get it later will go to {judge.name}.",
        )
    if is_new and not judges.is_owner(judge):
        notes += (f"{judge.name} is new on the team, and needs a link to sign in.",)
    return Reassigned(count, f"Assigned {counted(count, 'query')} to {judge.name}.", notes)


def unassign(
    store: ProjectStore, name: str, query_ids: QueryIds | None, tags: TagValues | None
) -> Reassigned:
    """With neither ids nor tags, all of the judge's assignments."""
    with store.change() as tx:
        judge = judges.get(tx, name)
        own = assignees.assignments(tx).filter(judge_pk=judge.pk)
        before = _live(tx, assignees.with_queries(tx, own))
        if query_ids is not None or tags is not None:
            targets = _targets(tx, () if query_ids is None else query_ids, tags or {})
            _require_assigned(tx, judge, targets, own)
            own = own.join(targets, _TARGET.names(), how="semi", nulls_equal=True)
        _delete(tx, own)
        named_now = set(before.filter(is_among(own, "pk"))["query_pk"])
        taken = named_now - set(before.filter(~is_among(own, "pk"))["query_pk"])
        if keepers.hand_on(tx, judge.pk, None, only=taken):
            reservations.release(tx, [judge.pk])
        seats.reassign(tx)
        count, notes = len(taken), _shortfall(tx)
    if still := len(named_now) - count:
        notes += (f"Another assignment still gives {judge.name} {still:,} of these queries.",)
    return Reassigned(count, f"Took {counted(count, 'query')} back from {judge.name}.", notes)


def hand_on(store: ProjectStore, name: str, to: str | None) -> Reassigned:
    with store.change() as tx:
        judge, heir = judges.get(tx, name), None if to is None else _able(judges.get(tx, to))
        if heir and heir.pk == judge.pk:
            raise InputError(f"Name another judge to take the work of {judge.name}.")
        own = assignees.assignments(tx).filter(judge_pk=judge.pk)
        reservations.release(tx, [judge.pk])
        moved = keepers.hand_on(tx, judge.pk, heir.pk if heir else None)
        moved.update(_live(tx, assignees.with_queries(tx, own))["query_pk"])
        _delete(tx, own)
        if heir:
            _add(tx, heir, own.select(_TARGET.names()))
        seats.reassign(tx)
        notes = _shortfall(tx)
    whom = heir.name if heir else "the rest of the team"
    return Reassigned(len(moved), f"Handed {counted(len(moved), 'query')} of {judge.name} to {whom}.", notes)


def listed(tx: Transaction) -> pl.DataFrame:
    """judge, query_id or else tag and value, and how many queries that stands for now."""
    rows = assignees.assignments(tx)
    counts = _live(tx, assignees.with_queries(tx, rows)).group_by("pk").agg(queries=pl.len().cast(pl.Int64))
    rows = named(tx, rows.join(counts, "pk", how="left", maintain_order="left"))
    return rows.select("judge", "query_id", "tag", "value", pl.col("queries").fill_null(0))


def by_query(tx: Transaction) -> pl.DataFrame:
    """query_id, judge, assigned, keeps."""
    assigned, kept = (
        bulk.read(
            tx.connection,
            select(table.query_pk, table.judge_pk)
            .where(table.project_pk == tx.project_pk)
            .order_by(table.pk),
        )
        for table in (AssigneeRow, KeeperRow)
    )
    rows = kept.with_columns(keeps=True).join(
        assigned.with_columns(assigned=True),
        ["query_pk", "judge_pk"],
        how="full",
        coalesce=True,
        maintain_order="left_right",
    )
    rows = named(tx, _live(tx, rows).sort("query_pk", maintain_order=True))
    return rows.select("query_id", "judge", pl.col("assigned", "keeps").fill_null(False))


def named(tx: Transaction, rows: pl.DataFrame) -> pl.DataFrame:
    """Adds judge and query_id to a table with judge_pk and query_pk, either of which may be null."""
    for key, names in (("judge_pk", _NAMES), ("query_pk", _QUERIES)):
        rows = rows.join(_read(tx, names), key, how="left", maintain_order="left")
    return rows


def _read(tx: Transaction, statement: bulk.Statement) -> pl.DataFrame:
    return bulk.scan(tx.connection, statement, project=tx.project_pk)


def _live(tx: Transaction, rows: pl.DataFrame) -> pl.DataFrame:
    return rows.filter(is_among(_read(tx, _QUERIES).filter(retired=False, removed=False), "query_pk"))


def _able(judge: JudgeRow) -> JudgeRow:
    if not judges.may_take_pairs(judge):
        why = "removed" if judge.removed else "left out" if judge.left_out else "a viewer"
        raise InputError(f'"{judge.name}" is {why}, so they get no pairs. Choose another judge.')
    return judge


def _targets(tx: Transaction, query_ids: QueryIds, tags: TagValues) -> pl.DataFrame:
    if not isinstance(tags, Mapping):
        raise InputError('Give the tags as names with values, such as {"language": "de"}.')
    ids = _each(query_ids)
    known = texts.queries(tx, ids).join(_read(tx, _QUERIES).filter(removed=False), "query_id")
    keys = dict(known.select("query_id", "query_pk").iter_rows())
    if unknown := [each for each in ids if each not in keys]:
        raise NotFoundError(f"There is no query {quoted(unknown)} in this project.")
    tagged = [(None, str(name).strip(), value.strip()) for name in tags for value in _each(tags[name])]
    if not all(word and storable(word) == word for _, *words in tagged for word in words):
        raise InputError("A tag needs a name and a value, as in language=de.")
    rows = [*((keys[each], None, None) for each in ids), *tagged]
    return pl.DataFrame(rows, _TARGET, orient="row").unique(maintain_order=True)


def _each(values: str | Iterable[str]) -> list[str]:
    is_one = isinstance(values, str) or not isinstance(values, Iterable)
    return [str(values)] if is_one else [str(each) for each in values]


def _require_assigned(tx: Transaction, judge: JudgeRow, targets: pl.DataFrame, own: pl.DataFrame) -> None:
    missing = targets.join(own, _TARGET.names(), how="anti", nulls_equal=True)
    if len(missing):
        words = missing.join(_read(tx, _QUERIES), "query_pk", how="left").select(
            pl.coalesce(_tag, "query_id")
        )
        raise NotFoundError(
            f"{judge.name} has no assignment {quoted(words.to_series())}. "
            "If a query was assigned by a tag, name that tag to take it back.",
            advice=[Advice("assign")],
        )


def _add(tx: Transaction, judge: JudgeRow, targets: pl.DataFrame) -> None:
    own = assignees.assignments(tx).filter(judge_pk=judge.pk)
    new = targets.join(own, _TARGET.names(), how="anti", nulls_equal=True, maintain_order="left")
    if len(new):
        bulk.insert(tx.connection, AssignmentRow.__table__, new, project_pk=tx.project_pk, judge_pk=judge.pk)


def _delete(tx: Transaction, rows: pl.DataFrame) -> None:
    for some in bulk.chunks(rows["pk"].to_list()):
        tx.execute(delete(AssignmentRow).where(AssignmentRow.pk.in_(some)))


def _shortfall(tx: Transaction) -> tuple[str, ...]:
    if not (short := waiting.understaffed_queries(tx)):
        return ()
    people = counted(tx.settings.people_per_query, "judge")
    return (
        f"There are too few judges for {counted(short, 'assigned query')}. "
        f"A query can be finished only when it has {people}.",
    )
