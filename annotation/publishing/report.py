"""The report: one HTML file that needs no sign-in, runs no script and loads nothing."""

import hashlib
import os
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import IO

import jinja2

from annotation import clock
from annotation.exports import output
from annotation.metrics.segments import tag_named
from annotation.metrics.series.trend import check_last
from annotation.metrics.study import parse_measures
from annotation.publishing.direction import main_direction
from annotation.publishing.plot import Plot
from annotation.publishing.sections import ReportRequest, ReportSection, sections
from annotation.publishing.trust import Trust
from annotation.qrels.labels import ProjectLabels
from annotation.reports.base import Report
from annotation.reports.notebook import Block

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("annotation.publishing", "templates"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


@dataclass(frozen=True, eq=False)
class ProjectReport(Report):
    project: str
    made_at: datetime
    sections: list[ReportSection] = field(repr=False)
    """One for each series, one for the other runs, and under the order `estimate` one for that."""
    trust: Trust = field(repr=False)

    def html(self) -> str:
        style = files("annotation.publishing").joinpath("templates", "report.css").read_text(encoding="utf-8")
        digest = b64encode(hashlib.sha256(style.encode()).digest()).decode()
        return _TEMPLATES.get_template("report.html").render(
            report=self, style=style, style_digest=digest, plot_of=Plot.of, direction_of=main_direction
        )

    def write(self, to: str | os.PathLike[str] | IO[bytes]) -> None:
        content = [self.html().encode(errors="replace")]
        if isinstance(to, str | os.PathLike):
            output.save(content, Path(to))
        else:
            output.send(content, to)

    def _blocks(self) -> Iterator[Block]:
        for section in self.sections:
            yield from (headline.sentence for headline in section.headlines)
            yield from section.tables
            yield section.basis
        yield from self.trust.sentences


def project_report(labels: ProjectLabels, request: ReportRequest) -> ProjectReport:
    _check(labels, request)
    return ProjectReport(
        labels.settings.name,
        datetime.fromtimestamp(clock.now() / clock.SECOND, UTC),
        list(sections(labels, request)),
        Trust.of(labels, request.name_judges),
    )


def _check(labels: ProjectLabels, request: ReportRequest) -> None:
    """A slip in the request is an error, whereas what the labels cannot give yet is said in the report."""
    parse_measures(request.measures, (), labels.settings.scale.relevant_from)
    if request.baseline is not None:
        labels.contents.run(request.baseline)
    for tag in request.by:
        tag_named(labels.contents.query_tags, tag)
    check_last(request.last)
