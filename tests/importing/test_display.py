"""Images, links, earlier turns and reference answers: from a file to what a judge is sent."""

import json

import polars as pl
import pytest

from annotation import DeskRequest, InputError
from annotation.formats import addresses

LAMP = "https://cdn.shop.test/lamp.jpg"


def products(**changes):
    lamp = {"sku": "s1", "name": "Desk lamp", "price": "20", "thumb": LAMP, "page": "https://shop.test/s1"}
    return [lamp | changes]


def add_products(project, **options):
    pairs = [{"query_id": "q", "query": "lamp", "doc_id": "s1"}]
    return project.import_data(passages=products(), pairs=pairs, **options)


def sent(project):
    """The whole of what a judge's desk is given."""
    project.invite("ann")
    desk = project.desk("judge", "ann", project.desk("judge", "ann").setup()["uid"])
    return desk.exchange(DeskRequest(wants_pairs=True), 5).pairs


@pytest.mark.parametrize(
    ("cell", "address"),
    [
        ("HTTP://a.test:81/b c.jpg?d=1,2", "HTTP://a.test:81/b c.jpg?d=1,2"),
        ('["https://a.test/1", "https://a.test/2"]', "https://a.test/1"),
        ("['https://a.test/1']", "https://a.test/1"),
        ("https://a.test/1|https://b.test/2", "https://a.test/1"),
        ("https://a.test/fetch/https://b.test/2", "https://a.test/fetch/https://b.test/2"),
        ("javascript:alert(1)//https://a.test", None),
        ("data:image/png;base64,AAAA", None),
        ("//a.test/1", None),
        ("/sign-out", None),
        ("https://a.test@b.test/1", None),
        ("https://a.test\\@b.test/1", None),
        ("https://a.test\t.b.test/1", None),
    ],
)
def test_only_a_plain_http_or_https_address_counts(cell, address):
    assert addresses.first_address({"a": cell}, ["a"])[1] == address
    assert pl.select(addresses.address_in(pl.lit(cell))).item() == address


def test_a_role_shows_the_image_names_its_host_and_can_be_undone(project):
    roles = {"image": "thumb", "link": "page"}
    tried = add_products(project, columns=roles, dry_run=True)
    assert "will load images from cdn.shop.test." in tried.notes[0]
    assert "links to shop.test." in tried.notes[1]
    assert project.settings.image_fields == ()

    added = add_products(project, columns=roles)
    (pair,) = sent(project)
    assert (pair["image"], pair["link"], pair["fields"]) == (LAMP, "https://shop.test/s1", {"price": "20"})
    project.undo_import(added.number)
    assert (project.settings.image_fields, project.settings.link_fields) == ((), ())


def test_images_are_never_guessed_and_are_turned_on_and_off_without_an_import(project):
    assert '"thumb" holds the addresses of images' in add_products(project).notes[0]
    assert (sent(project)[0]["image"], project.address_fields()) == (None, ["thumb", "page"])
    project.configure(image_fields="thumb")
    assert sent(project)[0]["image"] == LAMP
    assert "cdn.shop.test" in project.host_notices()[0]
    assert project.host_notices(["tumb"]) == ['No passage has an http or https address in "tumb" yet.']
    project.configure(image_fields=[])
    assert (sent(project)[0]["image"], sent(project)[0]["fields"]["thumb"]) == (None, LAMP)


def test_a_new_image_keeps_the_label_and_its_host_is_named(project):
    add_products(project, columns={"image": "thumb"})
    project.record("ann", "q", "s1", 3)
    notes = " ".join(project.import_data(passages=products(thumb="https://new.test/1.jpg")).notes)
    assert "images from new.test" in notes and "new address in 1 row. The labels still count" in notes
    assert (project.qrels()["relevance"].tolist(), project.next_pairs("ann")) == ([3], [])
    notes = " ".join(project.import_data(passages=products(thumb="ftp://new.test/1.jpg")).notes)
    assert '"thumb" is not an http or https address in 1 row' in notes


@pytest.mark.parametrize(("image", "labels"), [(LAMP, [3]), ("https://cdn.shop.test/red.jpg", [])])
def test_a_label_does_not_go_to_a_product_with_the_same_words_and_another_image(project, image, labels):
    add_products(project, columns={"image": "thumb"})
    project.record("ann", "q", "s1", 3)
    run = {"week2": {"q": {"s9": 1.0}}}
    project.import_data(passages=products(sku="s9", thumb=image), runs=run, corpus="week2")
    assert project.qrels("week2").query("doc_id == 's9'")["relevance"].tolist() == labels


@pytest.mark.parametrize("header", ["*", "^a.*$", 'Bild "groß"'])
def test_an_images_column_may_have_any_name(project, header):
    rows = [{"sku": "s1", "name": "Lamp", header: LAMP}]
    assert "cdn.shop.test" in project.import_data(passages=rows, columns={"image": header}).notes[0]


def test_a_price_that_is_the_same_within_each_query_stays_on_the_card(project):
    rows = [products(sku=sku, query=query)[0] for sku in "ab" for query in ("lamp", "light")]
    project.import_data(pairs=rows, columns={"image": "thumb", "link": "page"})
    assert sent(project)[0]["fields"] == {"price": "20"}


def test_products_without_ids_that_differ_only_in_their_image_are_refused(project):
    rows = [{"query": "shirt", "name": "T-shirt", "photo": f"https://a.test/{each}.jpg"} for each in "rb"]
    with pytest.raises(InputError, match="same text and a different image"):
        project.import_data(pairs=rows, columns={"image": "photo"})


def test_a_logs_keys_and_a_pulls_hidden_fields_can_be_images(project):
    hit = {"doc_id": "s1", "text": "Lamp", "thumb": LAMP, "engine": "bm25"}
    project.import_data(queries=[{"query": "lamp"}])
    project.pull("site", lambda query: [hit])
    assert LAMP not in json.dumps(sent(project))
    project.configure(image_fields="thumb")
    assert sent(project)[0]["image"] == LAMP and "bm25" not in json.dumps(sent(project))

    log = [{"question": "lamp", "contexts": [{"doc_id": "s2", "text": "Sofa", "photo": LAMP}]}]
    project.import_data(runs={"log": log}, columns={"image": "contexts.photo"})
    assert [pair["image"] for pair in sent(project)] == [LAMP, LAMP]


@pytest.mark.parametrize(
    "turns",
    [
        [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": [{"text": "Hello"}]}],
        [
            {"type": "human", "content": "Hi"},
            {"type": "ai", "content": "Hello"},
            {"content": "And the price?"},
        ],
        "[('Hi', 'Hello')]",
        "[('human', 'Hi'), ('ai', 'Hello')]",
        "User: Hi\nAssistant: Hello",
    ],
)
def test_earlier_turns_are_read_as_logs_write_them(project, turns):
    log = [{"question": "And the price?", "contexts": ["It is 20."], "chat": turns}]
    project.import_data(runs={"bot": log}, columns={"history": "chat"})
    assert project.next_pairs("ann")[0].history == "User: Hi\nAssistant: Hello"


def test_one_question_in_two_conversations_is_two_queries(project):
    log = [
        {"question": "And the price?", "contexts": ["It is 20."], "chat": each} for each in ("Lamps", "Sofas")
    ]
    assert project.import_data(runs={"bot": log}, columns={"history": "chat"}).queries == 2
    assert project.import_data(runs={"bot": log}, columns={"history": "chat"}).number is None
    assert [pair.history for pair in project.next_pairs("ann")] == ["Lamps", "Sofas"]


def test_turns_and_the_reference_reach_a_desk_only_while_the_lead_shows_them(project):
    log = {"bot": [{"question": "price", "contexts": ["It is 20."], "chat": "Lamps", "reference": "Twenty"}]}
    project.import_data(runs=log)
    assert not any(word in json.dumps(sent(project)) for word in ("Lamps", "Twenty"))
    project.import_data(runs=log, columns={"reference": "reference"})
    assert sent(project)[0]["reference"] == "Twenty"
    project.import_data(runs=log)
    assert sent(project)[0]["reference"] == "Twenty"
    project.configure(show_reference=False)
    assert "Twenty" not in json.dumps(sent(project))


def test_an_archive_keeps_what_judges_see(workspace, project, tmp_path):
    project.configure(markdown=True)
    row = products()[0] | {"query": "lamp", "chat": "Hi", "right": "A lamp"}
    roles = {"image": "thumb", "link": "page", "history": "chat", "reference": "right"}
    project.import_data(pairs=[row], columns=roles)
    project.export(tmp_path / "shop.zip", "archive")
    (pair,) = sent(workspace.import_archive(tmp_path / "shop.zip", "copy"))
    assert [pair[role] for role in roles] == [row[header] for header in roles.values()]
    assert pair["markdown"] == [{"tag": "p", "children": [[0, 9]]}]
