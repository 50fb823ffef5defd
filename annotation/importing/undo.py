"""Takes an import back, all or nothing: what it added goes, and what it replaced returns.

What a later import gave too stays. So does each label that a person gave here, with its pair and its texts.
"""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import polars as pl

from annotation.advice import Advice
from annotation.corpus.contents import Contents
from annotation.errors import InputError, NotFoundError
from annotation.formats.bundle import PAIRS, Bundle
from annotation.frames import IDS
from annotation.importing import display, edited, journal
from annotation.importing.plan import Change, ImportPlan, OvertakenError
from annotation.importing.stored import corpora as stored_corpora
from annotation.importing.stored import imports, undo_labels, undo_texts
from annotation.importing.stored import pool as stored_pool
from annotation.importing.stored.texts import PASSAGES, QUERIES
from annotation.importing.summary import amounts, sentences
from annotation.judging.stored import asking
from annotation.qrels import snapshots
from annotation.qrels.labels import ProjectLabels
from annotation.settings import clean_name
from annotation.store.tables import DecisionRow, JudgmentRow, PairRow
from annotation.store.transactions import ProjectStore, Transaction
from annotation.wording import counted

_EARLIER_MODEL_LABEL = pl.Struct({"label": pl.Int64, "note": pl.String})


@dataclass(frozen=True)
class Undone:
    """What the undo of an import did, as phrases such as `3 queries`."""

    number: int
    removed: tuple[str, ...]
    restored: tuple[str, ...]
    """What is again as it was before the import."""
    kept: tuple[str, ...]
    """What stays because it has been judged."""

    def sentence(self) -> str:
        verbs = {
            "Removed": self.removed,
            "Restored": self.restored,
            "Kept because of their labels:": self.kept,
        }
        said = (
            sentences(verbs)
            or "Nothing changed: its data was already removed, or other imports have the same data."
        )
        return f"Undid import {self.number}. {said}"


def undo(store: ProjectStore, number: int, by: str) -> Undone:
    by = clean_name(by, "person")
    while True:
        with store.read() as tx:
            plan = _UndoPlan(tx, number)
        with suppress(OvertakenError):
            with store.change() as tx:
                undone = plan.write(tx)
                imports.mark_undone(tx, plan.number, by)
            asking.plan(store)
            return undone


class _UndoPlan:
    """What the journals say is worked out without the lock. What people have judged is looked up under it."""

    def __init__(self, tx: Transaction, number: int) -> None:
        tx.settings.require_open()
        self.number = number = _standing(tx, number)
        contents = Contents.of(tx)
        self._rows = journal.to_restore(
            number, imports.journal(tx, number), imports.other_journals(tx, number)
        )
        pairs = contents.pairs_by_id.select(*IDS, "pair_pk")
        self.texts = {
            kind: self._changed(kind.noun).join(known, kind.id).select(kind.key, "name", "before")
            for kind, known in ((QUERIES, contents.queries), (PASSAGES, contents.passages))
        }
        self.texts[QUERIES] = edited.without_edited(tx, self.texts[QUERIES], number)
        self.pair_columns = self._changed(journal.PAIR_COLUMN).join(pairs, IDS)
        team = ProjectLabels.of(tx).version.judges
        names = pl.DataFrame(
            [(name.casefold(), pk) for pk, name, _ in team],
            {"name": pl.String, "judge_pk": pl.Int64},
            orient="row",
        )
        in_any_wording = edited.in_any_wording(contents, pairs)
        labels, gold = (
            self._rows.filter(what=what).join(in_any_wording, IDS).unique(["pair_pk", "name"])
            for what in (journal.LABEL, journal.GOLD)
        )
        self.labels = labels.join(names, "name").select("pair_pk", "judge_pk", "standing")
        self.gold = gold.select("pair_pk", "standing")
        self.model_labels = (
            self._changed(journal.MODEL_LABEL)
            .join(pairs, IDS)
            .select(
                "pair_pk",
                pl.col("before").str.json_decode(_EARLIER_MODEL_LABEL).struct.unnest(),
                judge="name",
            )
        )

        known = {run.name for run in contents.runs}  # One that was removed since stays away.
        runs = {name: before for name, before in self._values(journal.RUN).items() if name in known}
        earlier: dict[str, Mapping[str, Any]] = {name: json.loads(run) for name, run in runs.items() if run}
        self.depths = {
            name: int(depth)
            for name, depth in self._values(journal.RUN_DEPTH).items()
            if depth and name in known
        }
        self.removed_runs = sorted(runs.keys() - earlier.keys())
        self.restored_runs = sorted((earlier.keys() | self.depths.keys()) - {*self.removed_runs})
        rankings = {name: imports.kept_ranking(tx, run["digest"]) for name, run in earlier.items()}
        superseded = (
            self._changed(journal.SUPERSEDED).select(IDS).match_to_schema(PAIRS, missing_columns="insert")
        )
        queries = edited.in_any_wording(contents, contents.queries)
        self.quotes = self._changed(journal.QUOTE).join(queries, "query_id").select("query_pk", quote="name")
        change = Change(
            Bundle(runs=rankings, pairs=superseded),
            replace=True,
            depths=self.depths | dict.fromkeys(self.removed_runs),
            unlisted=self._changed(journal.LISTED).select(IDS),
            restored=earlier,
        )
        shown = display.from_journal(self._values(journal.SHOWN))
        self.shown = [each for each in shown if display.with_shown(tx.settings, [each]) == tx.settings]
        self.pool = ImportPlan(tx, change)
        self.pool.depth = int(self._values(journal.PROJECT_DEPTH).get("") or 0)

    def write(self, tx: Transaction) -> Undone:
        if tx.revision != self.pool.revision:
            raise OvertakenError
        taken, pooled = snapshots.listed(tx), stored_pool.size(tx)
        were_in_use = {kind: undo_texts.in_use(tx, kind) for kind in self.texts}
        fixed_labels = max((snapshot.judgments for snapshot in taken), default=0)
        fixed_gold = max((snapshot.decisions for snapshot in taken), default=0)
        labels = {
            "label": undo_labels.withdraw(tx, JudgmentRow, self.labels, self.number, fixed_labels),
            "gold label": undo_labels.withdraw(tx, DecisionRow, self.gold, self.number, fixed_gold),
            "model label": undo_labels.restore_model_labels(tx, self.model_labels),
        }
        undo_labels.drop_unused_judges(tx, self.labels["judge_pk"].unique().to_list())
        if self.shown:
            stored_pool.set_display(tx, display.with_shown(tx.settings, self.shown, is_on=False))
        self.pool.write(tx)
        undo_texts.put_back(tx, PairRow.__table__, self.pair_columns.select("name", "before", pk="pair_pk"))
        texts = {
            kind.noun: undo_texts.restore(tx, kind, values, were_in_use[kind], bool(taken))
            for kind, values in self.texts.items()
        }
        corpora = self._undo_corpora(tx)
        asking.after_change(tx)
        undo_labels.release_former_gold(tx)

        left = pooled + self.pool.pairs.added - stored_pool.size(tx)
        removed = {"corpus": corpora} | {noun: each.removed for noun, each in texts.items()}
        removed |= {"run": len(self.removed_runs), "pair": left, "quote": len(self.quotes), **labels}
        restored = {noun: each.restored for noun, each in texts.items()}
        restored |= {"run": len(self.restored_runs), "pair": self.pool.pairs.added}
        kept = {noun: each.kept for noun, each in texts.items()} | {"pair": self.pool.pairs.leaving - left}
        described = self.pair_columns.drop_nulls("before")["pair_pk"].n_unique()
        fields = [f"the fields of {counted(described, 'pair')}"] if described else []
        if self.shown:
            fields.append(f"what judges see, without {display.in_words(self.shown)}")
        return Undone(self.number, (*amounts(removed),), (*amounts(restored), *fields), (*amounts(kept),))

    def _undo_corpora(self, tx: Transaction) -> int:
        """And the quotes. Returns how many corpora go."""
        stored_corpora.remove_quotes(tx, self.quotes)
        for (number,), rows in self._changed(journal.ALIAS).group_by("name"):
            stored_corpora.restore_aliases(tx, int(number), rows.select(own_id="doc_id", doc_id="before"))
        return sum(stored_corpora.remove(tx, int(number)) for number in self._values(journal.CORPUS))

    def _changed(self, what: str) -> pl.DataFrame:
        return self._rows.filter("changed", what=what)

    def _values(self, what: str) -> dict[str, str | None]:
        return dict(self._changed(what).select("name", "before").iter_rows())


def _standing(tx: Transaction, number: int) -> int:
    """The number, if it is that of an import which can be undone."""
    for row in imports.listed(tx).iter_rows(named=True):
        if row["number"] == number:
            if row["undone_by"]:
                raise InputError(f"Import {number} has been undone already, by {row['undone_by']}.")
            return int(row["number"])
    raise NotFoundError(f"There is no import {number!r} in this project.", advice=[Advice("imports")])
