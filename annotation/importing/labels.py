"""The labels, gold labels and model labels of an import, less those that the project has already."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import polars as pl

from annotation.errors import InputError
from annotation.formats.bundle import Bundle
from annotation.frames import IDS, is_among
from annotation.importing import journal, marked_evidence
from annotation.importing.stored import labels as stored
from annotation.qrels.labels import ProjectLabels, has_label, latest
from annotation.qrels.stored.labels import judgment_evidence
from annotation.scale import Scale
from annotation.settings import clean_name
from annotation.store.transactions import Transaction
from annotation.wording import counted


@dataclass(frozen=True)
class NewLabels:
    """Each table has query_id, doc_id, judge, label, note, and pair_pk where the pair is stored already.

    People's labels also have `evidence`, and `after`, the time of the row that each corrects, if any. Those and gold
    labels say whether each `replaces` an answer.
    """

    labels: pl.DataFrame
    gold: pl.DataFrame
    model_labels: pl.DataFrame
    given: tuple[pl.DataFrame, pl.DataFrame, pl.DataFrame]
    """The same three, with those that the project has."""
    replaced: pl.DataFrame
    """pair_pk, judge, label and note of the stored model labels that give way."""
    notes: list[str]

    @classmethod
    def plan(
        cls,
        tx: Transaction,
        bundle: Bundle,
        known_pairs: pl.DataFrame,
        new_texts: pl.DataFrame,
        read_on: Scale | None,
    ) -> "NewLabels":
        def placed(given: pl.DataFrame) -> pl.DataFrame:
            for name in given["judge"].unique(maintain_order=True):
                clean_name(name, "judge")
            keys = known_pairs.select(*IDS, "pair_pk")
            note = pl.col("note").str.replace_all("\0", "\N{REPLACEMENT CHARACTER}", literal=True)
            return given.select(*IDS, "judge", "label", note, "evidence").join(
                keys, IDS, how="left", maintain_order="left"
            )

        labels, gold, by_models = map(
            placed, (bundle.labels, bundle.gold.filter(has_label), bundle.model_labels.filter(has_label))
        )
        if read_on and (len(labels) or len(gold) or len(by_models)):
            _require_same(read_on, tx.settings.scale)
        labels, notes = marked_evidence.located(tx, labels, new_texts)
        anew = _without(by_models, stored.model_labels(tx)) if len(by_models) else by_models
        replaced = stored.model_reasons(tx, anew["pair_pk"].drop_nulls().unique().to_list())
        return cls(
            _not_yet_given(ProjectLabels.of(tx), labels) if len(labels) else labels,
            _not_yet_gold(tx, gold) if len(gold) else gold,
            anew,
            (labels, gold, by_models),
            replaced.join(anew, ["pair_pk", "judge"], how="semi"),
            notes,
        )

    def changes(self) -> Iterator[str]:
        for rows, noun in ((self.labels, "earlier label"), (self.gold, "earlier decision")):
            if len(rows) and (count := int(rows["replaces"].sum())):
                yield counted(count, noun)
        if len(self.replaced):
            yield counted(len(self.replaced), "earlier model label")

    def journal(self) -> Iterator[pl.DataFrame]:
        """People's and gold labels are only appended, so nothing needs to be kept of what they replace."""
        labels, gold, by_models = self.given
        folded = {name: clean_name(name, "judge").casefold() for name in labels["judge"].unique()}
        name = pl.col("judge").replace_strict(folded, return_dtype=pl.String)
        yield journal.entries(journal.LABEL, labels, name=name).unique(maintain_order=True)
        yield journal.entries(journal.GOLD, gold)
        before = self.replaced.select(
            "pair_pk", "judge", before=pl.struct("label", "note").struct.json_encode()
        )
        new = self.model_labels.select(*IDS, "judge", changed=True)
        rows = by_models.join(new, [*IDS, "judge"], how="left").join(before, ["pair_pk", "judge"], how="left")
        yield journal.entries(
            journal.MODEL_LABEL,
            rows,
            name=pl.col("judge"),
            changed=pl.col("changed").is_not_null(),
            before=pl.col("before"),
        )

    def write(self, tx: Transaction, new_pairs: pl.DataFrame, number: int | None) -> None:
        for given, add in (
            (self.labels, partial(stored.add_labels, number=number)),
            (self.gold, partial(stored.add_gold, number=number)),
            (self.model_labels, stored.add_model_labels),
        ):
            if len(given):
                keyed = given.join(new_pairs, IDS, how="left", suffix="_new", maintain_order="left")
                add(
                    tx,
                    keyed.with_columns(pl.coalesce("pair_pk", "pair_pk_new")).sort(
                        "pair_pk", maintain_order=True
                    ),
                )


def _not_yet_given(labels: ProjectLabels, given: pl.DataFrame) -> pl.DataFrame:
    team = {name.casefold(): pk for pk, name in labels.judges.select("judge_pk", "judge").iter_rows()}
    keys = {name: team.get(name.strip().casefold(), 0) for name in given["judge"].unique()}
    seat, last = ["pair_pk", "judge_pk"], latest(labels.log)
    answers = pl.col("kind").is_in(["label", "cannot"])
    # A file that was imported before must not overtake what its judge has corrected since.
    from_files = latest(labels.log.filter("imported")).join(last.filter(answers), seat, how="semi")
    known = pl.concat([last, from_files]).filter(answers).select(*seat, pl.col("label").cast(pl.Int64))
    given = given.with_columns(judge_pk=pl.col("judge").replace_strict(keys, return_dtype=pl.Int64))
    new = _without(given, known)
    if given[
        "evidence"
    ].count():  # The same file may have come before the texts in which its evidence is found.
        unmarked = last.filter("imported", ~is_among(judgment_evidence(labels.tx), "judgment_pk"))
        unmarked = unmarked.select(*seat, pl.col("label").cast(pl.Int64))
        new = pl.concat([new, given.drop_nulls("evidence").join(unmarked, unmarked.columns, how="semi")])
    return new.join(
        last.select(*seat, after="made_at", replaces=answers), seat, how="left", maintain_order="left"
    )


def _not_yet_gold(tx: Transaction, given: pl.DataFrame) -> pl.DataFrame:
    """As with labels, an old file overtakes no later decision, but fills the place of one that was undone."""
    log = stored.decision_log(tx).sort("made_at", "pk")
    last = log.unique("pair_pk", keep="last")
    last_gold = log.filter(kind="gold").unique("pair_pk", keep="last")
    known = last_gold.join(last.filter(kind="undo"), "pair_pk", how="anti").select("pair_pk", "label")
    after = last.select("pair_pk", after="made_at", replaces=pl.col("kind") != "undo")
    return _without(given, known).join(after, "pair_pk", how="left", maintain_order="left")


def _require_same(then: Scale, now: Scale) -> None:
    if (then.names, then.relevant_from) != (now.names, now.relevant_from):
        raise InputError(
            "The project's scale was changed while the labels were being read, so nothing was imported. "
            "Check that they fit the new scale, and import them again."
        )


def _without(given: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    return given.join(known, known.columns, how="anti", nulls_equal=True, maintain_order="left")
