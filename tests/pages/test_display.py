from tests.cli.test_display import PRODUCTS
from tests.pages.screen import labelled, pick, press, shown
from tests.pages.test_data import send


def test_a_lead_is_told_the_hosts_before_an_import_or_a_setting_shows_images(render, project):
    page = render("data", project)
    send(page, "products.csv", PRODUCTS)
    assert "load images from" not in shown(page)
    assert "load images from cdn.shop.test" in shown(pick(page, "Column 4", "image"))
    assert project.settings.image_fields == ()
    press(page, "Import")
    assert project.settings.image_fields == ("photo",)

    page = render("settings", project)
    labelled(page.multiselect, "Show as the image").set_value([])
    labelled(page.multiselect, "Show as the link").set_value(["url"]).run()
    assert "links to shop.test" in shown(page) and "load images" not in shown(page)
    press(page, "Save")
    assert (project.settings.image_fields, project.settings.link_fields) == ((), ("url",))
