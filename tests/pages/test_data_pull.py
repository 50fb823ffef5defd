from tests.json_server import json_server
from tests.pages.screen import labelled, table_with
from tests.pages.test_data_editing import on_tab, press


def test_a_lead_tries_and_pulls_a_named_retriever_and_never_sees_its_address(render, workspace, project):
    project.import_data(queries=[{"text": "lamp"}])
    with json_server(lambda request: [{"id": "a", "text": f"**{request.params['q'][0]}**"}]) as server:
        workspace.define_retriever("site", kind="http", url=server.url + "?q={{query}}")
        page = on_tab(render("data", project, project.invite("lea", "lead")), "Pull")
        labelled(page.text_input, "Trial query").set_value("sofa")
        assert '1 result for "sofa"' in press(page, "Try", "Pull")
        assert (table_with(page, "Text")["Text"].tolist(), len(project.runs())) == (["**sofa**"], 0)

        answer, server.answer = server.answer, lambda request: (403, "no", {})
        said = press(page, "Pull", "Pull")
        assert "HTTP 403" in said and server.url not in said
        server.answer = answer
        press(page, "Pull", "Pull")
    assert project.imports().iloc[-1][["by", "sources"]].tolist() == ["lea", "site (pull)"]
