"""Reading and using a page as a person does: by its words, never by a widget's position."""

import html
import re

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
