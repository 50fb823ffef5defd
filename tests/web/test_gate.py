"""Every page and route, tried as a stranger and as a judge against a real server."""

import httpx
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from annotation import Workspace, paths
from tests.browser.harness import Server
from tests.endpoint import eventually
from tests.helpers import fill

PAGES = ["", *(path.stem for path in (paths.APP.parent / "pages").glob("*.py"))]
CALLS = ("exchange", "progress", "history")
JUDGING = [("POST", f"/api/projects/1/judge/{call}") for call in CALLS]
LEADING = [
    *(("POST", f"/api/projects/1/review/{call}") for call in CALLS),
    ("GET", "/api/projects/1/export?format=judgments"),
    ("GET", "/media/0123.csv"),
    ("PUT", "/_stcore/upload_file/session/file"),
]
ELSEWHERE = [(method, path.replace("/1/", "/2/")) for method, path in JUDGING + LEADING if "/1/" in path]


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    with Workspace(tmp_path_factory.mktemp("gate") / "test.db") as opened:
        for name in ("study", "other"):
            fill(opened.create_project(name))
        opened.project("study").record("secret-judge", "q0", "q0-d0", 3)
        yield opened


@pytest.fixture(scope="module")
def temporary_files(tmp_path_factory):
    return tmp_path_factory.mktemp("temporary")


@pytest.fixture(scope="module")
def server(workspace, temporary_files):
    with Server(workspace.name, env={"TMPDIR": str(temporary_files)}) as running:
        yield running
        assert "Traceback" not in running.output, running.output


@pytest.fixture
def client(server, workspace):
    def make(name=None, role=None):
        made = httpx.Client(base_url=server.url, trust_env=False, verify=False)
        if name:
            project = workspace.project("study")
            assert made.post(project.invite(name, role)).status_code == 303
            made.uid = project.desk("judge", name).setup()["uid"]
        return made

    return make


def stream(server, browser, **options):
    cookie = "; ".join(f"{name}={value}" for name, value in browser.cookies.items())
    url = f"ws://127.0.0.1:{server.port}/_stcore/stream"
    return connect(url, additional_headers={"cookie": cookie}, proxy=None, **options)


def test_a_stranger_gets_no_page_route_or_stream(server, client):
    stranger = client()
    assert {stranger.get(f"/{page}").headers.get("location") for page in PAGES} == {"/sign-in"}
    assert {stranger.request(*route).status_code for route in JUDGING + LEADING} == {401}
    with pytest.raises(InvalidStatus):
        stream(server, stranger)


def test_a_page_may_load_from_other_hosts_only_for_those_whose_project_shows_images(workspace, client):
    ann = client("ann")
    for name, other_hosts in (("other", ""), ("study", " http: https:")):
        workspace.project(name).configure(image_fields="photo")
        policy = ann.get("/").headers["content-security-policy"]
        workspace.project(name).configure(image_fields="")
        assert policy.startswith(f"img-src 'self' data: blob:{other_hosts};")


def test_a_judge_reaches_only_judging_in_their_own_project(client):
    ann = client("ann")
    body = {"uid": ann.uid, "wants_pairs": True}
    replies = [ann.request(*route, json=body) for route in JUDGING]
    assert [reply.status_code for reply in replies] == [200] * 3
    assert "secret" not in "".join(reply.text for reply in replies)
    assert {ann.request(*route, json=body).status_code for route in LEADING + ELSEWHERE} == {403}


def test_a_viewer_reaches_no_desk_export_or_upload(client):
    viewer = client("vi", "viewer")
    routes = [route for route in JUDGING + LEADING + ELSEWHERE if "/media/" not in route[1]]
    body = {"uid": viewer.uid, "wants_pairs": True}
    assert {viewer.request(*route, json=body).status_code for route in routes} == {403}
    assert viewer.get("/api/projects/1/export?format=archive").status_code == 403


def test_the_report_goes_to_the_projects_leads_and_viewers_and_names_no_judge(client):
    path = "/api/projects/1/report"
    assert (client().get(path).status_code, client("ann").get(path).status_code) == (401, 403)
    for person in client("vi", "viewer"), client("lee", "lead"):
        reply = person.get(path)
        assert reply.headers["content-disposition"].startswith("attachment")
        assert "1 judge gave 1 label" in reply.text and "secret" not in reply.text
        assert person.get("/api/projects/2/report").status_code == 403


def test_a_lead_exports_their_own_project_and_no_other(client):
    lead = client("lee", "lead")
    assert "secret-judge" in lead.get("/api/projects/1/export?format=judgments").text
    assert {lead.request(*route, json={"uid": lead.uid}).status_code for route in ELSEWHERE} == {403}


def test_a_download_leaves_no_file_on_the_server_however_it_ends(client, temporary_files):
    lead, path = client("lee", "lead"), "/api/projects/1/export"
    whole = lead.get(path)
    assert (whole.text, whole.headers["cache-control"]) == ("q0 0 q0-d0 3\n", "no-store")
    assert lead.get(path, headers={"range": "bytes=999-"}).status_code == 416
    refused = lead.get(f"{path}?format=judgments&index=shop")
    assert refused.status_code == 400 and "--" not in refused.text
    eventually(lambda: not list(temporary_files.iterdir()))


@pytest.mark.parametrize(
    "path",
    [
        "/_stcore/metrics",
        "/_stcore/agent/openapi.json",
        "/_stcore/script-health-check",
        "/app/static/a.txt",
        "/component/a/b",
        "/auth/login",
        "/oauth2callback",
        "/sign-in-not/media/a",
    ],
)
def test_streamlits_other_routes_are_shut(client, path):
    assert client("lee", "lead").get(path).status_code == 404


def test_another_sites_request_is_refused_before_streamlit_sees_it(server, client):
    lead = client("lee", "lead")
    for route in [*JUDGING, *LEADING, ("GET", "/"), ("POST", "/sign-out")]:
        assert lead.request(*route, headers={"host": "rebound.test"}).status_code == 400
        for origin in ("http://localhost:1", "null"):
            assert lead.request(*route, headers={"origin": origin}).status_code == 403
    with pytest.raises(InvalidStatus):  # Streamlit by itself lets in any port of localhost.
        stream(server, lead, origin="http://localhost:1")


def test_a_previewed_link_still_works_and_sets_a_cookie_that_scripts_cannot_read(client, workspace):
    browser, link = client(), workspace.project("study").invite("<b>bo</b>")
    assert "&lt;b&gt;bo" in browser.get(link).text
    assert browser.head(link).status_code == 200
    cookie = browser.post(link).headers["set-cookie"].lower()
    assert ("httponly" in cookie, "samesite=lax" in cookie, "secure" in cookie) == (True, True, False)
    assert client().post(link).status_code == 410


def test_signing_out_takes_effect_at_once_also_on_an_open_page(server, client, workspace):
    lead = client("lee", "lead")
    with stream(server, lead) as page:
        workspace.project("study").sign_out("lee")
        page.send(b"")
        with pytest.raises(ConnectionClosed):
            page.recv(10)
    assert lead.get("/api/projects/1/export").status_code == 401


def test_the_sign_out_button_ends_the_sign_in_on_the_server(client):
    ann = client("ann")
    stolen = dict(ann.cookies)
    ann.post("/sign-out")
    ann.cookies.update(stolen)
    assert ann.request(*JUDGING[0]).status_code == 401


def test_a_bad_request_from_a_desk_is_refused_and_a_bad_judgment_blocks_no_other(client, workspace):
    cy, path = client("cy"), JUDGING[0][1]
    for content in (b"", b"[]", b"\xff", b"[" * 100_000, b'{"uid": 1}'):
        assert cy.post(path, content=content).status_code == 400
    assert cy.post(path, content=b" " * 4_000_001).status_code == 413
    (pair,) = workspace.project("study").next_pairs("cy", 1)
    good = {"query_id": pair.query_id, "doc_id": pair.doc_id, "kind": "label", "label": 1}
    faults = [{"label": 7}, {"label": "1"}, {"kind": "gold"}, {"doc_id": "gone"}, {"made_at": -1}, {}]
    actions = [good | {"id": f"n{place}"} | fault for place, fault in enumerate(faults)]
    reply = cy.post(path, json={"uid": cy.uid, "actions": actions}).json()
    assert (reply["saved"], sorted(reply["refused"])) == (["n5"], ["n0", "n1", "n2", "n3", "n4"])
    assert workspace.project("study").judgments().query("judge == 'cy'").label.tolist() == [1]
