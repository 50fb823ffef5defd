"""The agreement report for labels that are not in a project."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from annotation.advice import Advice
from annotation.agreement.analysis import analyse, median, with_runs
from annotation.agreement.labels import CodedLabels, Grades
from annotation.agreement.report import AgreementReport
from annotation.corpus.pairs import with_id_hash
from annotation.errors import InputError
from annotation.formats.loading import Loader
from annotation.formats.roles import Columns
from annotation.formats.sheet import as_number, as_text
from annotation.formats.sources import HeaderRows, Sheets, Source
from annotation.metrics.qrels import LocatedRuns, Qrels, Ranking
from annotation.scale import Scale

_UNNAMED = (
    "Unnamed judges are numbered by the order of their labels. Alpha holds; figures for one judge do not."
)


def measure_agreement(
    *labels: Source,
    level: str | None = None,
    scale: str | Scale | None = None,
    relevant_from: int | None = None,
    runs: Sequence[Source] = (),
    columns: Columns | None = None,
    label_map: Mapping[Any, Any] | None = None,
    all_relevant: bool = False,
    unnamed_judges: bool = False,
    sheet: Sheets = None,
    header_row: HeaderRows = None,
) -> AgreementReport:
    """The report for a table of labels (a row a label, or a column a judge), or one qrels file per judge.

    With no `scale`, the grades are the numbers that occur, relevant from 1; words are unordered categories.
    With `runs`, it shows how far their scores depend on who judged.
    """
    loader = Loader(columns, label_map, all_relevant, unnamed_judges, sheet=sheet, header_row=header_row)
    coded = _code(loader.labels(labels), Scale.parse(scale, relevant_from) if scale else None, relevant_from)
    report = analyse(coded, level)
    if runs and report.pairs:
        report = with_runs(report, coded, [LocatedRuns(*_locate(coded, loader, runs))])
    if report.pairs or not runs:
        loader.require_all_used()
    return replace(report, notes=[*loader.notes, *[_UNNAMED] * unnamed_judges])


def _code(table: pl.DataFrame, scale: Scale | None, relevant_from: int | None) -> CodedLabels:
    firsts = table.unique("label", keep="first", maintain_order=True)
    texts = [as_text(label) for label in firsts["label"]]
    grades = Grades.of(scale) if scale else _grades(texts, relevant_from)
    values = []
    for text, source, line in zip(texts, firsts["source"], firsts["line"], strict=True):
        try:
            values.append(float(scale.grade(text) if scale else _value(text, grades)))
        except InputError as error:
            problem, advice = (
                error.problem.replace("this project's", "the"),
                Advice(label_map={text: "GRADE"}),
            )
            raise InputError(problem, source, line, advice=[advice]) from None
    valued = pl.col("label").replace_strict(firsts["label"], values, return_dtype=pl.Float64)
    return CodedLabels.from_table(table.with_columns(valued), grades)


def _grades(texts: list[str], relevant_from: int | None) -> Grades:
    """The numbers among the labels, or the words if there is no number."""
    numbers = sorted({number for number in map(as_number, texts) if math.isfinite(number)})
    if texts and not numbers:
        return Grades.categories(sorted(texts))
    values = [int(number) if number.is_integer() else number for number in numbers]
    return Grades.found(values or [0], 1 if relevant_from is None else relevant_from)


def _value(text: str, grades: Grades) -> float:
    if not grades.ordered:
        return grades.names.index(text)
    if as_number(text) not in grades.values:
        raise InputError(f'label "{text}" is not a number, as others are. Correct it, or leave it blank.')
    return as_number(text)


def _locate(labels: CodedLabels, loader: Loader, runs: Sequence[Source]) -> tuple[Qrels, dict[str, Ranking]]:
    if not labels.grades.ordered:
        raise InputError(
            'Runs cannot be scored on labels that are words. Give a scale, such as "0=No,1=Yes".'
        )
    places = labels.values_of(median(labels, with_id_hash(labels.pairs)), "relevance").astype(int)
    qrels = Qrels.from_table(labels.pairs).relabel(np.array(labels.grades.values, np.float64)[places])
    rankings = {}
    for name, run in loader.runs(runs):
        if name in rankings:
            raise InputError(f'Two runs are named "{name}". Give them as files with different names.')
        rankings[name] = qrels.locate(run)
        if not len(rankings[name].pair):
            raise InputError("This run retrieves no pair that has a label. Check the ids.", name)
    return qrels, rankings
