import base64

import pytest
from sqlalchemy import select

from annotation.clock import DAY
from annotation.errors import InputError
from annotation.projects.stored import access
from annotation.store.tables import CredentialRow
from tests.helpers import database_of, fetch, fill, sit


def secret(link):
    return link.rpartition("/")[2]


@pytest.fixture
def follow(workspace):
    return lambda link, cookie=None: workspace.access.sign_in(secret(link), cookie)


@pytest.fixture
def who(workspace):
    return lambda cookie: workspace.access.visitor(cookie)


def test_a_link_works_once_and_looking_at_it_does_not_use_it(workspace, project, follow, who):
    link = project.invite("ann")
    assert workspace.access.invited(secret(link)).name == "ann"
    assert who(secret(link)) is None, "a link is not a sign-in"
    assert who(follow(link)) == access.Visitor("ann", False, {project.key: "judge"})
    assert follow(link) is None


def test_secrets_are_long_and_stored_only_as_hashes(workspace, project, follow):
    unused, cookie = secret(project.invite("ann")), follow(project.invite("bo"))
    with database_of(workspace).read() as connection:
        stored = str(connection.execute(select(CredentialRow)).all())
    for token in (unused, cookie):
        assert len(base64.urlsafe_b64decode(token + "==")) * 8 >= 128
        assert token not in stored


def test_links_and_sign_ins_expire(project, follow, who, clock):
    link, cookie = project.invite("ann"), follow(project.invite("bo"))
    clock.time += 8 * DAY
    assert follow(link) is None
    assert who(cookie).name == "bo"
    clock.time += 90 * DAY
    assert who(cookie) is None


def test_signing_someone_out_ends_their_sign_ins_and_links_only(project, follow, who):
    ann, unused, bo = follow(project.invite("ann")), project.invite("ann"), follow(project.invite("bo"))
    project.sign_out("ann")
    assert (who(ann), follow(unused), who(bo).name) == (None, None, "bo")


def test_inviting_a_name_does_not_open_that_names_other_projects(workspace, project, follow, who):
    other = workspace.create_project("other")
    leading = follow(project.invite("ann", "lead"))
    assert who(follow(other.invite("ann"))).role(project.key) is None
    both = who(follow(other.invite("ann"), leading))
    assert both.roles == {project.key: "lead", other.key: "judge"}


def test_another_persons_link_signs_the_first_out_of_that_browser(workspace, project, follow, who):
    owner = follow(workspace.lead_link())
    assert not who(follow(project.invite("bo"), owner)).leads
    assert who(owner) is None


def test_a_new_link_keeps_the_role_and_the_shell_can_revoke_its_own(workspace, project, follow, who):
    project.invite("ann", "lead")
    assert who(follow(project.invite("ann"))).leads
    old = follow(workspace.lead_link())
    assert who(follow(workspace.lead_link(revoke=True))).owner
    assert who(old) is None


@pytest.mark.parametrize(
    "url", ["example.org", "ftp://example.org", "https://example.org/app", "http://x:port"]
)
def test_a_bad_address_is_refused(project, url):
    with pytest.raises(InputError, match="is not an address"):
        project.invite("ann", url=url)


def test_a_judge_cannot_be_given_the_name_of_whoever_runs_the_server(project):
    with pytest.raises(InputError, match="whoever runs the server"):
        project.invite("Lead")


def test_only_the_browser_that_used_a_link_can_ask_for_its_sign_in_again(workspace, project, who):
    link, sign_in = secret(project.invite("ann")), workspace.access.sign_in
    cookie = sign_in(link, None, "this browser")
    assert sign_in(link, None, "this browser") == cookie
    assert sign_in(link, None, "another") is sign_in(link) is None
    project.sign_out("ann")
    assert sign_in(link, None, "this browser") is None


def test_inviting_a_known_name_never_demotes_and_can_be_refused(project, follow, who):
    project.invite("Lee", "lead")
    with pytest.raises(InputError, match="is a lead"):
        project.invite("lee", "judge")
    with pytest.raises(InputError, match="on the team already"):
        project.invite("lee", new=True)
    assert who(follow(project.invite("lee"))).leads


def test_whoever_runs_the_server_cannot_be_shut_out_of_a_project(project):
    project.record("lead", *fill(project)[0], 1)
    for change in (project.sign_out, project.remove_judge, lambda name: project.set_role(name, "judge")):
        with pytest.raises(InputError, match="runs the server"):
            change("lead")
    assert project.team()["role"].tolist() == ["lead"]


def test_someone_who_was_signed_out_is_listed_as_that(project, follow):
    follow(project.invite("ann"))
    project.sign_out("ann")
    assert project.team()["state"].tolist() == ["signed out"]


def test_a_viewer_takes_no_pair_gives_no_label_and_is_not_waited_for(project, workspace, follow, tmp_path):
    first, *_ = fill(project)
    project.record("vi", *first, 2)
    project.next_pairs("vi", 5)
    cookie = follow(project.invite("vi", "viewer"))
    visitor = workspace.access.visitor(cookie)
    assert (visitor.role(project.key), visitor.sees_results, visitor.leads) == ("viewer", True, False)
    for refused in (
        lambda: project.next_pairs("vi"),
        lambda: project.record("VI", *first, 0),
        lambda: project.decide(*first, 0, by="vi"),
    ):
        with pytest.raises(InputError, match="is a viewer"):
            refused()
    assert project.qrels()["relevance"].tolist() == [2]
    # One who works alone gets all that is left, with the pairs that the viewer held.
    assert len(fetch(sit(project, "ann")).pairs) == 9
    assert "1 judge gave 1 label" in project.report().html()
    project.export(tmp_path / "study.zip", "archive")
    assert workspace.import_archive(tmp_path / "study.zip", "copy").member("vi").role == "viewer"
    project.invite("lee", "lead")
    with pytest.raises(InputError, match="does not take that away"):
        project.invite("lee", "viewer")
    with pytest.raises(InputError, match="runs the server"):
        project.set_role(sit(project, "lead").name, "viewer")
