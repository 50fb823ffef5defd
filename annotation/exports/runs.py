"""A project's runs as a folder, in any format."""

from collections.abc import Callable, Iterator

import polars as pl

from annotation.advice import Advice
from annotation.corpus.contents import Contents
from annotation.corpus.runs import Run
from annotation.errors import InputError
from annotation.exports.output import Content, Folder
from annotation.exports.request import Draft, file_stem
from annotation.wording import counted


def folder(
    contents: Contents, corpus: str | None, suffix: str, write: Callable[[pl.DataFrame, str], Content]
) -> Draft:
    """All runs or one corpus's, each with its corpus's own ids. `write` takes a ranking and its run's name."""

    def content(run: Run) -> Iterator[bytes]:
        ranking = contents.with_own_ids(contents.ranking(run), contents.corpus_of(run))
        yield from write(ranking.with_columns(score=pl.col("rank").max() + 1 - pl.col("rank")), run.name)

    files: Folder = {}
    for run in (
        run for run in contents.runs if corpus is None or run.corpus == contents.corpus(corpus).number
    ):
        stem = file_stem(run.name)
        while f"{stem}{suffix}".casefold() in map(str.casefold, files):
            stem += "_"
        files[f"{stem}{suffix}"] = content(run)
    if not files:
        raise InputError(
            "This project has no runs. Import one first.", advice=[Advice("import", runs="FILE")]
        )
    notes = [
        f"The export has {counted(len(files), 'run')}, each complete and in its own file.",
        "The original scores are replaced by ones that fall with the rank, because tools break ties in different ways.",
    ]
    return Draft(files, notes)
