import io
import re
from html import unescape
from html.parser import HTMLParser

import pandas as pd
import pytest

from annotation import InputError
from annotation.errors import NotFoundError
from annotation.publishing.plot import Plot
from tests import chunked
from tests.publishing.weeks import HOSTILE, add_week, judge_weeks
from tests.runs import add_run, label

pytestmark = pytest.mark.sqlite


def words(report):
    return unescape(re.sub("<[^>]+>", "", report.html().partition("<body>")[2]))


def markup(html):
    """The names of all tags and attributes."""
    found, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.update([tag, *dict(attributes)])
    parser.feed(html)
    return found


def test_a_series_gets_the_verdict_of_check_with_its_trend_segments_and_losses(project, tmp_path):
    for day, place in enumerate((1, 0, 2), 1):
        add_week(project, day, place)
    judge_weeks(project, "Annabel", "Boris")
    report = project.report(tmp_path / "week.html")
    (section,) = report.sections
    (checked,) = project.check(HOSTILE).comparisons
    assert section.headlines == [("worse", checked.sentence)]
    assert (len(section.losses), section.wins, section.losses[0][2:]) == (5, [], (1, 0.5))
    assert [[*row[:2], row[-1]] for row in section.segments[0].table.rows] == [
        [HOSTILE, "worse", "8"],
        ["tail", "worse", "8"],
    ]
    plot = Plot.of(section.trend)
    assert [each.x for each in plot.points] == [3, 50, 97]
    assert (plot.levels[0], plot.levels[-1], plot.points[1].y) == ((100, "0.20"), (0, "1.00"), 0)

    html = (tmp_path / "week.html").read_text(encoding="utf-8")
    assert html == report.html() and f"{HOSTILE} 0" in words(report)
    assert not markup(html) & {"script", "img", "link", "a", "iframe", "src", "href", "onerror"}
    assert "default-src 'none'" in html and not re.search(r"url\(|@import", html)
    assert "2 judges gave 96 labels" in html and "Annabel" not in html
    assert "Annabel" in project.report(name_judges=True).html()

    project.pin_baseline(HOSTILE, section.trend.points[0].run)
    sentences = [headline.sentence for headline in project.report().sections[0].headlines]
    assert sentences == [
        f"Against the pinned baseline: {project.check(HOSTILE).comparisons[0].sentence}",
        f"Against the run before: {checked.sentence}",
    ]


def test_a_report_says_what_is_missing_at_each_stage_and_refuses_only_a_slip(project):
    assert "no run to score" in words(project.report())
    add_run(project, "one", "abc")
    assert "no labels to score by yet" in words(project.report())
    label(project, "q2", b=3)
    assert "no run to compare one with. Its MRR@10 is in the range 0.50 to 1.00" in words(project.report())
    add_run(project, "two", "cab")
    project.import_data(model_labels=pd.DataFrame(project.qrels()), judge="gpt")
    text = words(project.report(stream := io.BytesIO()))
    assert stream.getvalue().startswith(b"<!doctype html>")
    assert all(result.sentence in text for result in project.compare().results)
    assert "no label for 8 of the pool's 9 pairs" in text and "gpt (1)" in text
    project.configure(order="estimate")
    assert project.estimate().sentence() in words(project.report())
    for slip in ({"measures": "nDGC"}, {"baseline": "x"}, {"by": "x"}, {"series": "x"}, {"last": 0}):
        with pytest.raises((InputError, NotFoundError)):
            project.report(**slip)


def test_chunkings_are_compared_on_answers_and_carried_labels_are_counted(project):
    chunked.add(project, "small", 2, depth=3)
    chunked.judge(project, marks=True)
    chunked.add(project, "large", 6, depth=3)
    report = project.report()
    assert "on Answers@" in report.sections[0].contest
    assert report.trust.figures["Carried"] == str(project.status().carried) != "0"
    assert project.carrying_checks()[0].sentence() in words(report)


def test_a_name_runs_in_the_direction_of_most_of_its_words(project):
    project.configure(name="iPhone 15 هو هاتف ذكي")
    assert '<h1><bdi dir="rtl">iPhone 15' in project.report().html()
