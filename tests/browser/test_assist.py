from playwright.sync_api import expect

from tests.browser.harness import Server, go, settle
from tests.endpoint import eventually, graded
from tests.helpers import fill, judge_all

KEY = "sk-test-0123456789"
REASON = "**So** ![it](http://img.test/a.png) <b>says</b>"


def test_a_lead_starts_stops_and_resumes_a_job_and_reads_the_report(db, project, endpoint, visit):
    fill(project)
    judge_all(project, "ann")
    endpoint.hold_after(1)
    with Server(db, env={"ANNOTATION_ENDPOINT": endpoint.url, "ANNOTATION_API_KEY": KEY}) as server:
        page = visit(server.link())
        go(page, "Assistant")
        page.get_by_role("textbox", name="Model").fill("m")
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Send 10 pairs")).to_be_visible()
        assert endpoint.requests == []
        page.get_by_role("button", name="Send 10 pairs").click()
        expect(page.get_by_text("1 of 10")).to_be_visible()
        eventually(lambda: len(endpoint.requests) == 5)
        page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
        expect(page.get_by_text("Stopping.")).to_be_visible()
        endpoint.answer = lambda request: graded(3, REASON)
        endpoint.gate.set()
        page.get_by_role("button", name="Send 5 pairs").click()
        expect(page.get_by_text("The job for m has finished.")).to_be_visible()
        settle(page)
        assert len(endpoint.requests) == 10
        assert KEY not in page.content() + server.output

        go(page, "Agreement")
        page.get_by_role("tab", name="Worst disagreements").click()
        expect(page.get_by_text(REASON).first).to_be_visible()
