"""Scores that were made elsewhere, such as on a machine with a GPU."""

from dataclasses import dataclass

import polars as pl

from annotation.corpus.contents import Contents
from annotation.errors import InputError
from annotation.formats.loading import Loader
from annotation.formats.roles import Columns
from annotation.formats.sources import Source
from annotation.frames import IDS
from annotation.qrels.stored import hints
from annotation.settings import clean_name
from annotation.store.transactions import ProjectStore
from annotation.wording import counted


@dataclass(frozen=True)
class ImportedScores:
    name: str
    scored: int
    left_out: int
    """Rows that name no pair of the project."""

    def __str__(self) -> str:
        stored = f'Stored {counted(self.scored, "score")} as hints from "{self.name}".'
        left_out = f" Left out {counted(self.left_out, 'row')} for pairs that the project does not have."
        return stored + left_out * bool(self.left_out)


def import_scores(
    store: ProjectStore, name: str, source: Source, corpus: str | None, columns: Columns | None
) -> ImportedScores:
    name, loader = clean_name(name, "scorer"), Loader(columns)
    given = loader.scores(source)
    loader.require_all_used()
    for query_id, doc_id, score in given.filter(~pl.col("score").is_finite()).head(1).iter_rows():
        raise InputError(
            f'The score of passage "{doc_id}" for query "{query_id}" must be a finite number, not {score}.'
        )
    while True:
        with store.read() as tx:
            revision, rows = tx.revision, _placed(Contents.of(tx), given, corpus)
        with store.change() as tx:
            if tx.revision == revision:  # Otherwise the ids may now name other pairs.
                hints.replace(tx, name, rows)
                return ImportedScores(name, len(rows), len(given) - len(rows))


def _placed(contents: Contents, given: pl.DataFrame, corpus: str | None) -> pl.DataFrame:
    """pair_pk and score."""
    contents.settings.require_open()
    chosen = contents.corpus(corpus)
    pairs = contents.pairs_by_id.join(contents.members(chosen).select("passage_pk", "own_id"), "passage_pk")
    rows = given.join(pairs.select("query_id", "pair_pk", doc_id="own_id"), IDS, maintain_order="left")
    if rows.is_empty():
        where = f'the corpus "{chosen.name}"' if len(contents.corpora) > 1 else "this project"
        raise InputError(
            f"None of the {counted(len(given), 'score')} is for a pair of {where}. "
            "Check the ids, and import the runs first."
        )
    return rows.select("pair_pk", "score")
