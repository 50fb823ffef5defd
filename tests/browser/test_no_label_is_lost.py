"""Outages, crashes, tabs and shared computers, with real processes and browsers."""

import random
import threading

import pytest
from playwright.sync_api import expect

from annotation import Workspace
from tests.browser.harness import PAIR, ForkedServer, label, on_screen, sign_in, stored, wait_until_saved
from tests.helpers import fill, store_of

pytestmark = pytest.mark.desk(slow_elsewhere=True)


def rows(project):
    """Every judgment that was stored, also one that a later one replaced."""
    return len(project.trace())


def status(page):
    return expect(page.get_by_test_id("status"))


def test_twenty_kills_in_the_middle_of_fast_judging_lose_and_double_nothing(project, server, visit):
    fill(project, 40, 20)
    page, chance, given = visit(project.invite("ann")), random.Random(1), {}
    page.wait_for_selector(PAIR)
    for _ in range(20):
        killer = threading.Timer(chance.uniform(0.02, 0.2), server.kill)
        killer.start()
        given |= label(page, 12)
        killer.join()
        server.start()
        page.evaluate("dispatchEvent(new Event('online'))")  # Spares the test the desk's second of patience.
        wait_until_saved(page)
    assert len(given) == rows(project) == 240
    assert stored(project, "ann") == given


@pytest.mark.desk(slow_elsewhere=True)
def test_labels_outlast_an_outage_a_reload_and_a_closed_tab(project, server, visit):
    fill(project, 10, 10)
    page = visit(project.invite("ann"))
    page.wait_for_selector(PAIR)
    page.context.set_offline(True)
    given = label(page, 20)
    status(page).to_have_text("Offline · 20 waiting")
    page.context.set_offline(False)
    wait_until_saved(page)

    server.kill()
    expect(page.get_by_test_id("stConnectionStatus")).to_be_visible()
    page.wait_for_timeout(4000)  # By now Streamlit would have laid its dialog over the page.
    given[on_screen(page)] = 3
    page.get_by_role("button", name="3 Answers fully").click(timeout=2000)
    given |= label(page, 4)
    context = page.context
    page.close()
    server.start()
    page = context.new_page()
    page.goto(server.url)
    given |= label(page, 5)
    page.reload()
    given |= label(page, 5)
    wait_until_saved(page)
    assert len(given) == rows(project) == 35
    assert stored(project, "ann") == given


def test_two_tabs_share_the_work_and_a_closed_browser_gives_it_back(project, server, visit):
    fill(project, 2, 10)
    one = visit(project.invite("ann"))
    two = one.context.new_page()
    two.goto(server.url)
    given = {}
    for page, other in [(one, two), (two, one)] * 3:
        on_screen(other)
        given |= label(page, 2)
        expect(other.locator(PAIR)).to_have_attribute("data-doc-id", on_screen(page)[1])
    wait_until_saved(two)
    assert len(given) == rows(project) == 12
    assert stored(project, "ann") == given
    newcomer = visit(project.invite("bo"))
    for page in (one, two):
        page.goto("about:blank")
    label(newcomer, 8)
    wait_until_saved(newcomer)
    assert (project.status().labels_needed, rows(project)) == (0, 20)


def test_labels_wait_out_a_lost_sign_in_and_never_go_under_another_name(project, server, visit):
    project.configure(judges_per_pair=2)
    fill(project, 10, 10)
    page = visit(project.invite("ann"))
    page.wait_for_selector(PAIR)
    page.context.set_offline(True)
    project.sign_out("ann")
    anns = label(page, 3)
    page.context.set_offline(False)
    status(page).to_have_text("Signed out · 3 waiting")

    shared = sign_in(page.context.new_page(), project.invite("bo"))
    bos = label(shared, 1)
    wait_until_saved(shared)
    expect(page.get_by_role("alert").filter(has_text="Somebody else has signed in")).to_be_visible()
    assert (stored(project, "ann"), stored(project, "bo")) == ({}, bos)

    page.close()
    sign_in(shared, project.invite("ann")).wait_for_selector(PAIR)
    wait_until_saved(shared)
    assert (stored(project, "ann"), stored(project, "bo")) == (anns, bos)


def test_a_refused_label_is_shown_and_kept_and_a_locked_database_is_never_saved(project, server, visit):
    fill(project, 10, 10)
    page = visit(project.invite("ann"))
    page.wait_for_selector(PAIR)
    page.context.set_offline(True)
    query, doc = on_screen(page)
    for key in "30":
        page.keyboard.press(key)
    project.configure(scale="binary")
    with store_of(project).change():
        page.context.set_offline(False)
        page.wait_for_timeout(1500)
        status(page).to_contain_text("2 waiting")
    expect(page.get_by_test_id("refused")).to_contain_text('label "3" is not on this project\'s scale (0, 1)')
    expect(page.get_by_test_id("refused")).to_contain_text(f"“query {query}” and the passage “passage {doc}”")
    status(page).to_have_text("1 not saved")
    assert project.judgments().label.tolist() == [0]
    page.reload()
    page.get_by_role("button", name="Discard").click()
    wait_until_saved(page)


@pytest.mark.slow
def test_two_servers_on_postgresql_outlast_restarts_and_give_each_pair_its_judges(
    postgres, postgres_db, visit
):
    with (
        Workspace(postgres_db) as workspace,
        ForkedServer(postgres_db) as one,
        ForkedServer(postgres_db) as two,
    ):
        project = workspace.create_project("study", judges_per_pair=2)
        fill(project, 12, 5)
        homes = {"ann": one, "bo": two, "cy": two}
        pages = {name: visit(project.invite(name, url=server.url)) for name, server in homes.items()}
        given = {name: {} for name in pages}

        def everyone_labels(count):
            for name, page in pages.items():
                given[name] |= label(page, count)

        everyone_labels(5)
        two.kill()
        everyone_labels(5)
        two.start()
        postgres.crash()
        everyone_labels(5)
        postgres.start()
        while project.status().labels_needed:
            for name, page in pages.items():
                if page.locator(PAIR).count():
                    given[name] |= label(page, 1)
        assert {name: stored(project, name) for name in pages} == given
        assert project.judgments().groupby("doc_id").size().tolist() == [2] * 60


def test_labels_wait_while_the_database_is_gone_and_reach_the_restored_one(
    db, workspace, project, server, visit, tmp_path
):
    fill(project, 3, 10)
    link = project.invite("ann", url=server.url)
    page = visit(link)
    page.wait_for_selector(PAIR)
    backup = workspace.backup(tmp_path / "backup")
    for file in tmp_path.glob("test.db*"):
        file.unlink()
    given = label(page, 5)
    expect(page.get_by_text("Restore a backup")).to_be_visible()
    with Workspace(backup) as saved:
        saved.copy_to(db)
    wait_until_saved(page)
    server.kill()
    with Workspace(db) as restored:
        assert stored(restored.project(), "ann") == given
