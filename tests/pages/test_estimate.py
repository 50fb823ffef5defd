from annotation.clock import MINUTE
from tests.helpers import fill
from tests.pages.screen import shown, table_with, unfold
from tests.studies import Study


def test_the_pages_go_from_too_few_labels_to_a_verdict(workspace, render):
    study = Study(workspace.create_project("study", order="estimate"), queries=20, skills=(2.0, 0.0))
    assert "The verdict needs about" in shown(render("overview", study.project))
    study.judge(5)
    early = render("evaluate", study.project)
    assert "The verdict needs about" in shown(early)
    assert not early.dataframe
    study.judge()
    verdict = '"a" is better than "b" on nDCG@10'
    later, overview = render("evaluate", study.project), render("overview", study.project)
    assert verdict in shown(later)
    assert table_with(later, "Verdict")["Verdict"].tolist() == ["better"]
    assert verdict in shown(overview) and 'The lead over "b" is about +0.' in shown(overview)
    next(button for button in overview.button if button.label == "Go on judging").click().run()
    assert len(study.judge(60)) == 60
    assert "you can stop judging" in shown(overview.run())
    assert "Each band is a 95% interval" in shown(unfold(later, "How the estimate has changed"))
    next(button for button in overview.button if button.label == "Stop at the verdict").click().run()
    assert study.project.next_pairs("ann", 1) == []


def test_overview_does_not_ask_for_labels_beside_the_verdict_that_stops_them(workspace, render):
    study = Study(workspace.create_project("study", order="estimate"), queries=60, skills=(2.0, 0.0))
    study.judge(28, batch=1)
    study.judge(2)  # Too few for the queue to look again by itself.
    page = shown(render("overview", study.project))
    assert '"a" is better than "b"' in page
    assert "judging has stopped" in page
    assert "more labels" not in page


def test_overview_says_when_first_hit_is_done(workspace, render):
    study = Study(workspace.create_project("study", order="first-hit", stop_at_verdict=False))
    study.judge(3)
    assert "as far down as MRR@10 needs" not in shown(render("overview", study.project))
    study.judge()
    assert "as far down as MRR@10 needs" in shown(render("overview", study.project))


def test_overview_renews_the_estimate_of_a_large_pool_every_two_minutes(workspace, render, clock):
    study = Study(workspace.create_project("study", order="estimate"), queries=12, skills=(2.0, 0.0))
    fill(study.project, 100, 100, first=1000)
    study.judge(5)
    clock.time -= clock.time % (2 * MINUTE) - 2 * MINUTE
    page = render("overview", study.project)
    early = study.project.estimate().to_go.sentence()
    study.judge(5)
    assert early in shown(page.run())
    clock.time += 2 * MINUTE
    assert early != study.project.estimate().to_go.sentence() in shown(page.run())
