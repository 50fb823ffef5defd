"""The queue's copy of the carried labels, and the choice of their checks. Both are worked out with no lock held."""

import polars as pl
from sqlalchemy import Update, select, update

from annotation.frames import is_among
from annotation.qrels.carrying import checks, of_project
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.stored import carrying as stored_carrying
from annotation.store import bulk, conditions
from annotation.store.tables import PairRow
from annotation.store.transactions import PROJECT, Transaction


def differences(labels: ProjectLabels) -> pl.DataFrame:
    """pair_pk, query_pk, carried, checks_carrying and was_check of the pairs whose rows say otherwise, by query."""
    tx = labels.tx
    rows = select(PairRow.pk.label("pair_pk"), PairRow.carried.label("copied")).where(
        PairRow.carried.is_not(None)
    )
    copied = bulk.scan(tx.connection, rows.where(PairRow.project_pk == tx.project_pk))
    before, carried = stored_carrying.checks(tx), labels.carried.select("pair_pk", carried="relevance")
    after = _checks(labels, before)
    return (
        labels.contents.pairs.select("pair_pk", "query_pk")
        .filter(is_among(copied) | is_among(carried) | is_among(before))
        .join(copied, "pair_pk", how="left")
        .join(carried, "pair_pk", how="left")
        .with_columns(checks_carrying=is_among(after), was_check=is_among(before))
        .filter(
            pl.col("carried").ne_missing(pl.col("copied"))
            | (pl.col("was_check") != pl.col("checks_carrying"))
        )
        .sort("query_pk", "pair_pk")
    )


def any_copied(tx: Transaction) -> bool:
    return tx.exists(PairRow.project_pk == PROJECT, PairRow.carried.is_not(None))


def write(tx: Transaction, rows: pl.DataFrame) -> None:
    """Some of the `differences`. The caller has locked their pairs."""

    def these(alike: pl.DataFrame) -> Update:
        return update(PairRow).where(PairRow.pk.in_(alike["pair_pk"].to_list()))

    for (label,), alike in rows.group_by("carried"):
        tx.connection.execute(these(alike).values(carried=label))
    # Whether a pair is a check must not depend on a label that has come meanwhile.
    for (is_check,), alike in rows.filter(pl.col("checks_carrying") != pl.col("was_check")).group_by(
        "checks_carrying"
    ):
        tx.connection.execute(these(alike).where(~conditions.HAS_JUDGMENT).values(checks_carrying=is_check))


def _checks(labels: ProjectLabels, before: pl.DataFrame) -> pl.DataFrame:
    """Those that were chosen stay if somebody has seen to them, or their label is still carried."""
    if not of_project.can_carry(labels.contents):
        return before.filter(is_among(labels.log))
    proposed = of_project.proposed(labels).filter(~of_project.is_certain)
    proposed = proposed.with_columns(is_relevant=pl.col("relevance") >= labels.settings.scale.relevant_from)
    staying = before.filter(is_among(labels.log) | is_among(labels.decisions) | is_among(labels.carried))
    candidates = proposed.filter(is_among(labels.carried), ~is_among(staying), ~is_among(labels.log))
    added = checks.to_check(candidates, proposed.filter(is_among(staying)))
    return pl.concat([staying, added.select("pair_pk")])
