"""Gathers what the tables of one import hold into a bundle."""

import polars as pl

from annotation.errors import InputError
from annotation.formats import limits
from annotation.formats.bundle import LABELS, PAIRS, Bundle
from annotation.formats.columns.catalog import Catalog, StoredTexts
from annotation.formats.columns.grading import Grading
from annotation.formats.columns.label_lists import with_a_label_a_row
from annotation.formats.columns.labels import NO_GRADE, label_cells, without_repeats
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.columns.quotes import marked_evidence
from annotation.formats.columns.rankings import runs_in
from annotation.formats.columns.texts import as_objects, merged, merged_texts
from annotation.formats.roles import FIELD_ROLES, Kind, Role
from annotation.frames import IDS
from annotation.wording import counted


class BundleBuilder:
    def __init__(self, stored: StoredTexts) -> None:
        self._stored, self.catalog = stored, Catalog(stored)
        self._pairs = [PAIRS.to_frame()]
        self._runs: dict[str, pl.DataFrame] = {}
        self._asked: dict[str, pl.Series] = {}
        self._labels: dict[Kind, list[pl.DataFrame]] = {}

    def add(
        self, table: MappedSheet, name: str | None, grading: Grading, unnamed_judges: bool = False
    ) -> None:
        """`name` is for its run, or for the judge of labels that name none."""
        if not (paired := self.catalog.add(with_a_label_a_row(table, unnamed_judges))):
            return
        table, pairs = paired.table, paired.pairs.cast(pl.String)
        for ids in pairs if table.has_clean_ids else ():
            table.limited(ids.name, ids, limits.ID_CHARACTERS)
        if table.kind is Kind.RUN:
            self._add_runs(table, pairs, name, paired.asked)
            return
        if table.kind is not Kind.MODEL_LABELS:
            fields, hidden = as_objects(table, *FIELD_ROLES), as_objects(table, Role.HIDDEN)
            self._pairs.append(pairs.with_columns(fields=fields, hidden=hidden))
        if table.kind.is_labels or table.has(Role.LABEL, Role.RATER):
            pairs = pairs.with_columns(evidence=marked_evidence(table))
            self._add_labels(table, label_cells(table, pairs, name, unnamed_judges), grading)

    def named_doc_ids(self) -> pl.Series:
        labels = (table for tables in self._labels.values() for table in tables)
        columns = [table["doc_id"] for table in (*self._pairs, *self._runs.values(), *labels)]
        named = pl.concat([*columns, self._stored.named_doc_ids()]).unique()
        if named.is_empty():
            raise InputError(
                "No run, pair or label names a passage yet, so no passage would be kept. Import a run first."
            )
        return named

    def bundle(self) -> Bundle:
        return Bundle(
            queries=merged_texts(self.catalog.query_rows()),
            passages=merged_texts(pl.concat(self.catalog.passages)),
            pairs=merged(pl.concat(self._pairs), IDS),
            runs=self._runs,
            asked=self._asked,
            labels=self._labels_of(Kind.LABELS),
            gold=self._labels_of(Kind.GOLD),
            model_labels=self._labels_of(Kind.MODEL_LABELS),
            evidence=merged(pl.concat(self.catalog.evidence), ["query_id", "quote"]),
            found_by_text=self.catalog.doc_ids.found_in_project,
            shown=tuple(dict.fromkeys(self.catalog.shown)),
            notes=self.catalog.final_notes(),
            earlier_queries=self.catalog.earlier.met,
        )

    def _add_runs(
        self, table: MappedSheet, pairs: pl.DataFrame, name: str | None, asked: pl.DataFrame | None
    ) -> None:
        for own_name, run in runs_in(table, pairs).items():
            called = own_name or name or table.name or "run"
            if called in self._runs and not self._runs[called].equals(run):
                raise InputError(
                    f'another run in this import is named "{called}" too. Rename one file.',
                    table.sheet.source,
                )
            self._runs[called] = run
            if asked is not None:
                self._asked[called] = (asked.filter(run=own_name) if own_name else asked)["query_id"]

    def _add_labels(self, table: MappedSheet, cells: pl.DataFrame, grading: Grading) -> None:
        labels = grading.apply(cells)
        self._labels.setdefault(table.kind if table.kind.is_labels else Kind.LABELS, []).append(labels)
        if not table.has(Role.RATER) and (blank := len(table) - len(labels)) > 0:
            self.catalog.note(table, f"there is no label in {counted(blank, 'row')}.")
        self.catalog.note(table, *grading.remarks(labels))

    def _labels_of(self, kind: Kind) -> pl.DataFrame:
        if kind not in self._labels:
            return LABELS.to_frame()
        labels = without_repeats(pl.concat(self._labels[kind]), by_judge=kind is not Kind.GOLD)
        with_nulls = labels.with_columns(
            pl.col("label").replace(NO_GRADE, None), pl.col("note").replace("", None)
        )
        return with_nulls.select(LABELS.names())
