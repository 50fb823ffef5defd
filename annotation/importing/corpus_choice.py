"""To which corpus an import belongs: one that the project has, or a new one."""

from dataclasses import dataclass

import polars as pl

from annotation.corpus import corpora
from annotation.corpus.corpora import FIRST, Corpus
from annotation.errors import InputError
from annotation.importing.arrivals import Arrivals, Fit
from annotation.importing.stored import corpora as stored
from annotation.importing.stored.texts import PASSAGES, first_seen
from annotation.settings import clean_name
from annotation.wording import counted

ON_CHANGE = ("rejudge", "keep")


@dataclass(frozen=True)
class CorpusRequest:
    name: str | None = None
    on_change: str = "rejudge"
    has_passage_table: bool = False
    """As against the passages that a log or a table of pairs happens to show."""

    def __post_init__(self) -> None:
        if self.on_change not in ON_CHANGE:
            raise InputError(f'on-change must be {" or ".join(ON_CHANGE)}, not "{self.on_change}".')

    @property
    def keeps_labels(self) -> bool:
        return self.on_change == "keep"


@dataclass(frozen=True)
class CorpusChoice:
    corpus: Corpus
    fit: Fit
    """To this corpus or, if it is new, to the one that it is most like."""
    is_new: bool = False
    inherits: bool = False
    """It holds the passages of the other that the import does not mention."""
    reason: str = ""

    @property
    def is_revision(self) -> bool:
        """Whether ids mean the same things as in the corpus of the fit."""
        return self.corpus.chunking == self.fit.corpus.chunking


def choose(arrivals: Arrivals, request: CorpusRequest, replace: bool) -> CorpusChoice:
    contents = arrivals.contents
    name = None if request.name is None else clean_name(request.name, "corpus")
    if name in [corpus.name for corpus in contents.corpora]:
        return CorpusChoice(contents.corpus(name), Fit(arrivals, contents.corpus(name)))
    # The first corpus may get its texts, and its name, after its run.
    is_first = name is None or not (contents.runs and arrivals.bundle.runs)
    if len(contents.corpora) == 1 and not contents.passages_with_text and is_first:
        first = contents.corpora[0]
        return CorpusChoice(Corpus(FIRST, name or first.name, FIRST, first.created_at), Fit(arrivals, first))

    # The same files again belong where they went before, and not to a later week.
    again = {contents.corpus_of(run) for run in contents.runs if run.name in arrivals.bundle.runs}
    if (
        name is None
        and not replace
        and len(again) == 1
        and (fit := Fit(arrivals, again.pop())).changed.is_empty()
    ):
        return CorpusChoice(fit.corpus, fit)

    fits = [Fit(arrivals, corpus) for corpus in contents.newest_of_each_chunking]
    fit = fits[0] if len(fits) == 1 else max(fits, key=lambda each: each.likeness)
    is_recut = fit.is_cut_differently(ids_are_stable=request.keeps_labels)
    if is_recut:
        reason = f'its passages are chunked differently from those of "{fit.corpus.name}"'
    elif len(fit.reworded) and not _is_correction(fit):
        reason = f"the text of {counted(len(fit.reworded), 'known id')} has changed"
    elif fit.has_new_ids:
        reason = f"{counted(len(fit.renamed), 'known passage')} came with new ids"
    elif request.has_passage_table and arrivals.bundle.runs and fit.lists_nearly_all and len(fit.missing):
        reason = f"its table lacks {counted(len(fit.missing), 'known passage')}"
    elif name is None:
        return CorpusChoice(fit.corpus, fit)
    else:
        reason = ""
    return _new_corpus(fit, request, name, is_recut, reason)


def _new_corpus(
    fit: Fit, request: CorpusRequest, name: str | None, is_recut: bool, reason: str
) -> CorpusChoice:
    contents = fit.arrivals.contents
    met = fit.unchanged + len(fit.renamed) + len(fit.reworded)
    is_revision = not is_recut and (
        len(fit.reworded) > 0 or met >= min(len(fit.unknown), len(fit.present) / 2)
    )
    is_whole = request.has_passage_table and fit.lists_nearly_all
    number, taken = max(contents.chunkings) + 1, {corpus.name for corpus in contents.corpora}
    names = map(corpora.default_name, range(len(taken) + 1, 2 * len(taken) + 2))
    name = name or next(each for each in names if each not in taken)
    corpus = Corpus(number, name, fit.corpus.chunking if is_revision else number, 0)
    return CorpusChoice(corpus, fit, True, is_revision and not is_whole, reason)


def _is_correction(fit: Fit) -> bool:
    """Until judging begins, a new text with no run of its own only mends the old one."""
    contents = fit.arrivals.contents
    if fit.arrivals.bundle.runs or len(fit.reworded.filter(pl.col("home") != fit.corpus.number)):
        return False
    if len(fit.reworded.join(contents.later_passages.filter("keeps_labels"), "passage_pk")):
        return False
    if any(run.corpus == fit.corpus.number for run in contents.runs) and (
        2 * len(fit.reworded) > len(fit.present) or stored.judging_has_begun(contents.tx)
    ):
        return False
    return first_seen(contents.tx, PASSAGES, fit.reworded["passage_pk"].to_list()) is None
