import json
import shutil
import subprocess

import pandas as pd
import pytest

from annotation import compare
from annotation.reports.markup import in_latex
from tests import chunked
from tests.runs import add_run, label

pytestmark = pytest.mark.sqlite

ODD = 'a_b & 50% #1 $x^2$ {\\input} ~<b>|"q" --`c`'


def files(unjudged=False):
    """Twelve queries. The runs have the one relevant passage at rank 2, 1, 3 and 2."""
    queries, places = [f"q{n}" for n in range(12)], {"base": "xry", ODD: "rxy", "low": "xyr", "same": "yrx"}
    places |= {"new": "zrx"} if unjudged else {}
    runs = {
        name: {q: {d: -float(n) for n, d in enumerate(docs)} for q in queries}
        for name, docs in places.items()
    }
    return {q: {"r": 1, "x": 0, "y": 0} for q in queries}, runs


def test_the_marks_are_the_verdicts_and_the_caption_names_the_test():
    table = compare(*files(unjudged=True), ["RR@10", "Judged@10"]).paper_table(4)
    assert [tuple(row[1]) for row in table.rows] == [
        ("0.5000", "", False),
        ("1.0000", "↑", True),
        ("0.3333", "↓", False),
        ("0.5000", "", False),
        ("0.5000", "?", False),
    ]
    assert {row[2][1:] for row in table.rows} == {("", False)}
    for words in (
        "12 queries",
        "paired randomisation test",
        "Holm's correction for the 4",
        "count as irrelevant",
    ):
        assert words in table.caption
    assert "| **1.0000** ↑ |" in table.markdown() and r"\<b\>\|" in table.markdown()
    assert "<b>" not in table._repr_html_()


def test_latex_prints_a_name_as_it_was_typed(tmp_path):
    latex = compare(*files(), "RR@10", baseline=ODD).paper_table().latex()
    assert latex.count(in_latex(ODD)) == 2 and latex.isascii()
    assert in_latex("a--b –\n\x00%") == r"a-{}-b -- \%"
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    (tmp_path / "a.tex").write_text(rf"\documentclass{{article}}\begin{{document}}{latex}\end{{document}}")
    subprocess.run(["pdflatex", "-interaction=batchmode", "-halt-on-error", "a"], cwd=tmp_path, check=True)


def test_a_half_judged_project_shows_ranges_and_says_what_is_withheld_and_missing(project):
    add_run(project, "one", "abc")
    label(project, "q2", b=3)
    assert "significantly" not in project.paper().table.caption
    add_run(project, "two", "cab", depth=0)
    paper = project.paper(["RR@10", "R@10"])
    assert [[cell.text for cell in row[1:]] for row in paper.table.rows] == [
        ["[0.50–1.00]", "withheld"],
        ["[0.33–1.00]", "withheld"],
    ]
    assert not any(cell.bold for row in paper.table.rows for cell in row)
    for words in (
        "has a range in brackets",
        "R@10 is withheld where",
        "leave out 2 queries",
        "no correction",
    ):
        assert words in paper.table.caption
    for words in ("1 run to depth 3", "1 other run without pooling", "no label for 8 pairs", "not measured"):
        assert words in paper.methods


def test_the_methods_tell_judges_from_imports_and_models_and_name_nobody(project):
    add_run(project, "one", "abc")
    add_run(project, "two", "ba", depth=2)
    for query in ("q0", "q1", "q2"):
        label(project, query, a=3, b=0, c=0)
    rows = pd.DataFrame({"query_id": ["q0", "q1", "q2"], "doc_id": ["a", "b", "c"], "label": [3, 0, 3]})
    project.import_data(labels=rows, judge="bo")
    project.import_data(model_labels=rows, judge="gpt")
    project.invite("vi", "viewer")
    paper = project.paper()
    for words in (
        "9 query-passage pairs for 3 queries. We pooled 1 run to depth 3 and 1 run to depth 2.",
        "1 judge gave 9 labels. Imported files supplied 3 labels, under 1 name.",
        "without review for 1 disputed pair",
        f"alpha (ordinal) is {project.alpha().alpha:.2f}",
        "3 pairs with two or more independent labels, imported ones included",
        "Every pair in the pool has a label",
        "not in the qrels: gpt (3)",
    ):
        assert words in paper.methods
    assert not {"ann", "bo", "vi"} & set(paper.methods.split())
    assert json.loads(json.dumps(paper.to_dict()))["methods"] == paper.methods


def test_chunkings_are_ranked_only_by_answers_and_carried_labels_are_named(project):
    chunked.add(project, "small", 2, depth=3)
    chunked.judge(project, marks=True)
    chunked.add(project, "large", 6, depth=3)
    chunked.judge(project, marks=True)
    paper = project.paper()
    assert paper.table.header[:2] == ["Run", "Corpus"] and paper.table.rows[1][-1].text == "withheld"
    assert not any(row[3].bold for row in paper.table.rows)
    assert f"The labels of {project.status().carried} pairs were not judged directly" in paper.methods
    assert "carried over" in paper.table.caption
