import pytest
from playwright.sync_api import expect

from tests.browser.harness import Server, go, settle
from tests.endpoint import completion, error, eventually, graded, in_turn
from tests.helpers import fill, judge_all

KEY = "sk-test-0123456789"
REASON = "**So** ![it](http://img.test/a.png) <b>says</b>"


@pytest.mark.slow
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

        page.get_by_role("link", name="See how well this model agrees").click()
        page.get_by_role("tab", name="Worst disagreements").click()
        expect(page.get_by_text(REASON).first).to_be_visible()


@pytest.mark.slow
def test_a_limited_job_stays_limited_while_a_judge_works(db, project, endpoint, visit):
    pairs = fill(project, queries=8)
    for pair in pairs[:10]:
        project.record("ann", *pair, 1)
    endpoint.answer = in_turn(graded(1), graded(1), error(429, "Slow down.", {"retry-after": "100"}))
    with Server(db, env={"ANNOTATION_ENDPOINT": endpoint.url}) as server:
        page = visit(server.link())
        go(page, "Assistant")
        page.get_by_text("Limits", exact=True).click()
        for name, value in {"Model": "m", "Pairs at most": "15", "Tokens for a reply": "77"}.items():
            page.get_by_label(name, exact=True).fill(value)
            page.keyboard.press("Enter")
            settle(page)
        page.get_by_text("Only pairs that people have labelled").click()
        expect(page.get_by_role("button", name="Send 10 pairs")).to_be_visible()
        for pair in pairs[10:]:
            project.record("ann", *pair, 1)
        page.get_by_role("button", name="Send 10 pairs").click()
        expect(page.get_by_text("Trying again: rate limited (HTTP 429: Slow down.)")).to_be_visible()
        page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
        expect(page.get_by_text("The job for m was stopped.")).to_be_visible()

        endpoint.answer = in_turn(completion("Hm."), graded(1))
        page.get_by_role("button", name="Send 8 pairs").click()
        page.get_by_role("button", name="Send 1 pair").click()
        expect(page.get_by_text("The job for m has finished.")).to_be_visible()
        expect(page.get_by_role("button", name="Send 15 pairs")).to_be_visible()
        assert len(project.model_labels()) == 10
        assert {request.body["max_tokens"] for request in endpoint.requests} == {77}

        page.get_by_label("Pairs at most").fill("")
        page.keyboard.press("Enter")
        expect(page.get_by_role("button", name="Send 30 pairs")).to_be_visible()
