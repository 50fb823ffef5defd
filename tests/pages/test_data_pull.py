from tests.json_server import json_server
from tests.pages.screen import labelled, open_view, press, shown, table_with


def test_a_lead_tries_and_pulls_a_named_retriever_and_never_sees_its_address(render, workspace, project):
    project.import_data(queries=[{"text": "lamp"}])
    with json_server(lambda request: [{"id": "a", "text": f"**{request.params['q'][0]}**"}]) as server:
        workspace.define_retriever("site", kind="http", url=server.url + "?q={{query}}")
        page = open_view(render("data", project, project.invite("lea", "lead")), "Pull")
        labelled(page.text_input, "Trial query").set_value("sofa")
        assert '1 result for "sofa"' in shown(press(page, "Try"))
        assert (table_with(page, "Text")["Text"].tolist(), len(project.runs())) == (["**sofa**"], 0)

        answer, server.answer = server.answer, lambda request: (403, "no", {})
        said = shown(press(page, "Pull"))
        assert "HTTP 403" in said and server.url not in said
        server.answer = answer
        press(page, "Pull")
    assert project.imports().iloc[-1][["by", "sources"]].tolist() == ["lea", "site (pull)"]
