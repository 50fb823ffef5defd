import pandas as pd
import pytest

from annotation import TextTable
from annotation.reports.notebook import as_html
from tests.helpers import judge_all
from tests.runs import add_run


@pytest.mark.sqlite
def test_each_report_shows_as_a_table_in_which_names_stay_text(project):
    project.configure(judges_per_pair=2)
    add_run(project, "<i>one", "abc")
    add_run(project, "<i>two", "cab")
    for judge in ("<i>ann", "bo"):
        judge_all(project, judge, lambda pair: 3 * (pair.doc_id == "a"))
    project.import_data(model_labels=pd.DataFrame(project.qrels()), judge="<i>model")
    reports = project.evaluate, project.compare, project.agreement, project.estimate, project.model_report
    for report in (*reports, project.paper):
        html = report()._repr_html_()
        assert "<td>" in html and "&lt;i&gt;" in html and "<i>" not in html, report


def test_a_long_table_keeps_its_first_and_last_rows():
    html = as_html([TextTable(["n"], [[str(n)] for n in range(365)])])
    assert html.count("<td>") == 61 and "<td>364</td>" in html and "305 more rows" in html
