"""One label for each pair, from the labels of its judges and the decisions of leads."""

import polars as pl

from annotation.settings import ConsensusRule

_SOURCES = pl.Enum(["judges", "review", "gold", "carried"])
_label = pl.col("label")


def consensus(
    labels: pl.DataFrame, pairs: pl.DataFrame, rule: ConsensusRule, relevant_from: int
) -> pl.DataFrame:
    """pair_pk, relevance, labels (how many), lowest, highest, disputed: a row for each pair that has a label.

    `labels` has pair_pk and label, and `pairs` has pair_pk and id_hash. Of two middle labels the median takes
    the lower where the pair's hash is even and the higher where it is odd, so that a pair judged twice meets the
    same standard as one judged once. A pair is disputed if its labels are two grades or more apart, or split
    evenly across the relevance threshold.
    """
    grades = range(labels.select(_label.max()).item() or 0)
    counts = labels.group_by("pair_pk").agg(
        *((_label <= grade).sum().alias(f"up to {grade}") for grade in grades),
        labels=pl.len().cast(pl.Int64),
        relevant=(_label >= relevant_from).sum(),
    )

    def nth_lowest(place: pl.Expr) -> pl.Expr:
        """The label at this place, from 0, is the number of grades up to which there are no more labels."""
        return pl.sum_horizontal(0, *(pl.col(f"up to {grade}") <= place for grade in grades)).cast(pl.Int64)

    last = pl.col("labels") - 1
    places = {"lowest": pl.lit(0), "highest": last, "median": (last + pl.col("id_hash") % 2) // 2}
    lowest, highest = nth_lowest(places["lowest"]), nth_lowest(places["highest"])
    return counts.join(pairs.select("pair_pk", "id_hash"), "pair_pk").select(
        "pair_pk",
        relevance=nth_lowest(places[rule]),
        labels="labels",
        lowest=lowest,
        highest=highest,
        disputed=(2 * pl.col("relevant") == pl.col("labels")) | (highest - lowest >= 2),
    )


def with_decisions(agreed: pl.DataFrame, decisions: pl.DataFrame) -> pl.DataFrame:
    """The qrels: pair_pk, relevance, labels, disputed, source (judges, review or gold).

    `decisions` has pair_pk, kind and label. A decision outranks the consensus, and one without a label takes its
    pair out of the qrels.
    """
    undecided = pl.col("kind").is_null()
    return (
        agreed.join(decisions.select("pair_pk", "kind", "label"), "pair_pk", how="full", coalesce=True)
        .filter(undecided | _label.is_not_null())
        .select(
            "pair_pk",
            relevance=pl.coalesce("label", "relevance"),
            labels=pl.col("labels").fill_null(0),
            disputed=undecided & pl.col("disputed"),
            source=pl.col("kind").cast(_SOURCES).fill_null("judges"),
        )
    )


def with_carried(qrels: pl.DataFrame, carried: pl.DataFrame) -> pl.DataFrame:
    """`carried` has pair_pk and relevance, of pairs that the qrels lack."""
    if carried.is_empty():
        return qrels
    rows = carried.select("pair_pk", "relevance", labels=0, disputed=False, source=pl.lit("carried"))
    return pl.concat([qrels, rows.cast(qrels.schema)])
