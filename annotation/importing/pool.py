"""Changes to the pool that need no file."""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from annotation.corpus.contents import Contents
from annotation.corpus.stored import texts
from annotation.formats.bundle import PAIRS, Bundle
from annotation.frames import IDS, is_among
from annotation.importing import plan
from annotation.importing.plan import Change
from annotation.importing.summary import Imported
from annotation.qrels.labels import ProjectLabels
from annotation.qrels.pair_states import PairStates
from annotation.store.transactions import ProjectStore
from annotation.wording import counted


class Queued(NamedTuple):
    pairs: int
    """Those that the queue hands out."""
    notes: tuple[str, ...] = ()
    """Why others go to no judge."""
    queries: int = 0

    def __str__(self) -> str:
        put = f"Put {counted(self.pairs, 'pair')} first in the queue."
        return " ".join([put if self.pairs else "There is no pair to put first in the queue.", *self.notes])


def _preview(labels: ProjectLabels, pairs: pl.DataFrame) -> Queued:
    """What putting these pairs (query_id, doc_id) first would give the judges."""
    known = labels.contents.pairs_by_id.select(*IDS, "pair_pk")
    pairs = pairs.join(known, IDS, how="left").with_columns(has_text=labels.contents.has_text)
    states = PairStates.of(labels, pairs)
    handed_out = pairs.filter(states.judgeable)
    notes = states.obstacles()
    if begun := len(handed_out.filter(is_among(labels.answered))):
        notes += (f"{begun:,} of them {'needs' if begun == 1 else 'need'} a label from another judge.",)
    return Queued(len(handed_out), notes, handed_out["query_id"].n_unique())


def put_first(
    store: ProjectStore, choose: Callable[[ProjectLabels], pl.DataFrame], dry_run: bool = False
) -> Queued:
    """Pools the chosen pairs and puts them at the front of the queue, whatever the order."""
    with store.read() as tx:
        labels = ProjectLabels.of(tx)
        pairs = choose(labels)
        queued, archived = _preview(labels, pairs), tx.settings.archived
    if len(pairs) and not (dry_run or archived):
        plan.save(store, Change(urgent=pairs))
    return queued


def add_pair(store: ProjectStore, query_id: str, doc_id: str, corpus: str | None) -> Imported:
    with store.read() as tx:
        doc_id = Contents.of(tx).doc_id_of(doc_id, corpus)
        pair = texts.query(tx, query_id).select("query_id").hstack(texts.passage(tx, doc_id).select("doc_id"))
    return plan.save(
        store, Change(Bundle(pairs=pair.match_to_schema(PAIRS, missing_columns="insert")), urgent=pair)
    )


def set_depth(store: ProjectStore, run: str, depth: int) -> Imported:
    """Pools the run to this depth; 0 only scores it. Pairs that nobody has judged may leave the pool.

    The project's depth follows it upwards.
    """
    return plan.save(store, Change(depths={run: depth}))


def remove_run(store: ProjectStore, run: str) -> None:
    """Its unjudged pairs leave the pool, unless another run or a table put them there too. Labels stay."""
    plan.save(store, Change(depths={run: None}))
