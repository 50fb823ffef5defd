"""What a pair shows beyond plain text: a product, Markdown, a conversation, and each script's direction."""

import pytest
from playwright.sync_api import expect

from tests.browser.harness import PAIR, go, label, on_screen, press, stored, wait_until_saved
from tests.browser.image_host import image_host
from tests.browser.test_evidence import drag, ends_of, marked, saved
from tests.endpoint import eventually

pytestmark = pytest.mark.desk(slow_elsewhere=True)

ARABIC = "iPhone 15 هو هاتف ذكي من شركة Apple"
ENGLISH = "שלום is the word for peace"
MARKDOWN = """# 🙂 Refunds

A **refund** takes [five days](HOST/why?a.b). Tom &amp; Li say so. ![logo](HOST/logo.png)

| Plan | Days |
|---|--:|
| Basic | 5 |
| Pro | `2` |

<img src="HOST/raw.png" onerror="alert(1)"> [run](javascript:alert(1))

```python
refund(order)
```
"""


@pytest.fixture
def host():
    with image_host() as running:
        yield running


def test_products_are_cards_whose_images_come_ahead_and_hold_nothing_up(project, server, visit, host):
    names = ["a", "b", "slow", "broken"]
    rows = [
        {"query": "lamp", "sku": name, "name": f"Lamp {name}", "price": "€20"}
        | {"thumb": f"{host.url}/{name}.jpg", "page": f"{host.url}/{name}"}
        for name in names
    ]
    project.import_data(pairs=rows)
    page = visit(project.invite("ann"))
    expect(page.locator(PAIR)).to_contain_text(host.url)
    assert not host.requests

    # The page was opened under a policy that allows no other host, so the desk has to open it anew.
    project.configure(image_fields="thumb", link_fields="page")
    eventually(lambda: {path for path, _ in host.requests} == {f"/{name}.jpg" for name in names})
    frame, given = page.locator(f"{PAIR} .desk-image"), {}

    for _ in names:
        name = on_screen(page)[1]
        expect(frame).to_have_attribute(
            "data-state", {"slow": "loading", "broken": "broken"}.get(name, "loaded")
        )
        expect(page.locator(".desk-card-price")).to_contain_text("€20")
        link = page.locator(f"{PAIR} a")
        assert (link.get_attribute("href"), link.get_attribute("rel")) == (
            f"{host.url}/{name}",
            "noopener noreferrer",
        )
        given |= label(page, 1)
    wait_until_saved(page)
    assert stored(project, "ann") == given and len(given) == 4
    paths = [path for path, _ in host.requests if "broken" not in path]
    assert len(paths) == len(set(paths)), "each came once, although its host forbids the cache"
    assert not any("Referer" in headers for _, headers in host.requests)


def test_markdown_loads_nothing_and_its_evidence_is_a_quote_of_the_stored_text(project, server, visit, host):
    text = MARKDOWN.replace("HOST", host.url)
    project.configure(markdown=True, image_fields="thumb")  # So that no policy hides a load.
    rows = [{"query": "refund", "doc_id": f"d{n}", "passage": text} for n in range(3)]
    turns = {"turns": [{"role": "user", "content": "I want my money"}], "right": "Five days."}
    project.import_data(
        pairs=[row | turns for row in rows], columns={"history": "turns", "reference": "right"}
    )
    page = visit(project.invite("ann"))
    pair, passage = on_screen(page), page.locator("[data-part=passage]")
    assert page.locator(".desk-context p").all_text_contents() == ["User: I want my money", "Five days."]
    assert passage.locator("td").all_text_contents() == ["Basic", "5", "Pro", "2"]
    assert passage.locator("mark").all_text_contents() == ["Refunds", "refund", "refund"]
    assert not passage.locator("img, a").count()
    expect(passage).to_contain_text("Tom & Li say so.")
    expect(passage).to_contain_text('onerror="alert(1)"> [run](javascript:alert(1))')

    page.mouse.click(*ends_of(page, "takes")[0])
    assert marked(page) == "A refund takes five days."
    page.mouse.click(*ends_of(page, "Pro")[0])
    press(page, "3")
    assert saved(page, project, pair) == (
        3,
        [f"A **refund** takes [five days]({host.url}/why?a.b).", "Pro | `2"],
    )

    pair = on_screen(page)
    drag(page, "Tom & Li")
    press(page, "e", "a", "2")
    assert saved(page, project, pair) == (2, ["🙂 Refunds", "Tom &amp; Li"])

    read, parcel = "- **Parcels** are sent on the day after the order.", {"query": "parcel", "doc_id": "p"}
    project.import_data(pairs=[parcel | {"passage": f"Hello.\n{read}"}])
    project.record("ann", "parcel", "p", 0)
    project.import_data(pairs=[parcel | {"passage": f"{read}\n- They take two days."}], corpus="week2")
    press(page, "0")
    page.reload()
    expect(passage).to_contain_text("two days")
    assert "".join(page.locator(".desk-read").all_text_contents()) == read[2:].replace("*", "")
    assert not host.requests


@pytest.mark.slow
def test_each_paragraph_goes_by_its_main_script(project, server, visit):
    query, text = "Galaxy S24 Ultra سعر", f"{ARABIC}\n2024\n{ENGLISH}"
    project.import_data(pairs=[{"query": query, "title": ARABIC, "passage": text}])
    page = visit(server.link())
    go(page, "Judge")

    def directions(selector):
        return page.locator(selector).evaluate_all(
            "all => all.map((each) => getComputedStyle(each).direction)"
        )

    on_screen(page)
    assert directions("[data-part=query], .desk-card-title") == ["rtl", "rtl"]
    assert directions("[data-part=passage] > *") == ["rtl", "ltr"]
    assert page.locator("[data-part=passage]").text_content() == text
    assert ends_of(page, "iPhone")[0][0] > ends_of(page, "Apple")[0][0]

    project.configure(markdown=True)
    project.import_data(pairs=[{"query": "phone", "passage": f"**{ARABIC}**\n\n{ENGLISH}"}])
    press(page, "1")
    wait_until_saved(page)
    page.reload()
    expect(page.locator("[data-part=passage] strong")).to_be_visible()
    assert directions("[data-part=passage] p") == ["rtl", "ltr"]

    go(page, "Data")
    page.get_by_role("radio", name="Queries").click()
    expect(page.get_by_text(query, exact=True)).to_have_attribute("dir", "rtl")
