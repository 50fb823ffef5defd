"""Reading and using a page as a person does: by its words, never by a widget's position."""

import html
import re
from urllib.parse import parse_qs

_TEXT = {
    "title",
    "header",
    "subheader",
    "markdown",
    "caption",
    "text",
    "code",
    "info",
    "warning",
    "error",
    "success",
}


def shown(page):
    """All the text on an `AppTest`'s page."""
    parts = []
    for node in page.main:
        if node.type == "html":
            parts.append(html.unescape(re.sub("<[^>]+>", " ", node.proto.body)))
        elif node.type in _TEXT:
            parts.append(node.value)
        elif node.type == "metric":
            parts.append(f"{node.label} {node.value}")
    return "\n".join(parts)


def labelled(widgets, label):
    """The one widget with this label, or else the one whose label begins so."""
    exact = [widget for widget in widgets if widget.label == label]
    (found,) = exact or [widget for widget in widgets if widget.label.startswith(label)]
    return found


def press(page, label):
    assert not labelled(page.button, label).click().run().exception
    return page


def pick(page, label, option):
    assert not labelled(page.selectbox, label).set_value(option).run().exception
    return page


def open_view(page, name):
    assert not labelled(page.button_group, "View").set_value(name).run().exception
    return page


def table_with(page, column):
    """The one table that has this column."""
    (found,) = (table.value for table in page.dataframe if column in table.value)
    return found


def _bodies(page):
    return "".join(node.proto.body for node in page.main if node.type == "html")


def listing(page, label):
    """The cells of the `markup.table` with this label, without its headings."""
    (body,) = re.findall(rf'aria-label="{label}">.*?<tbody>(.*?)</tbody>', _bodies(page), re.DOTALL)
    return [
        [
            html.unescape(re.sub("<[^>]+>", "", cell)).strip()
            for cell in re.findall("<td>(.*?)</td>", row, re.DOTALL)
        ]
        for row in body.split("</tr>")[:-1]
    ]


def follow(page, text):
    """Follows the first `markup.link` with this text."""
    links = re.findall(r'href="\?([^"]*)"><bdi>(.*?)</bdi>', _bodies(page))
    href = next(href for href, words in links if html.unescape(words) == text)
    page.query_params = parse_qs(html.unescape(href))
    assert not page.run().exception
    return page


def unfold(page, title):
    """Opens a `widgets.fold`, for one run."""
    page.session_state[f"fold.{title}"] = True
    assert not page.run().exception
    return page


def changing_buttons(page):
    return [button for button in page.button if not button.label.startswith("Show more")]
