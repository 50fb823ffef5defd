"""Markdown as a tree of places in the stored text. The oracle is the library's own HTML."""

import re
from html import unescape
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from annotation.judging.markdown import MAX_CHARACTERS, markdown_tree


def leaves(nodes):
    for node in nodes:
        yield from [node] if isinstance(node, list) else leaves(node["children"])


def sketch(nodes, text):
    """Such as `p(a strong(b))`."""
    return "".join(
        (node[2] if node[2:] else text[node[0] : node[1]])
        if isinstance(node, list)
        else f"{node.get('kind', node['tag'])}({sketch(node['children'], text)})"
        for node in nodes
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("## 🙂 A *b* `c`", "h2(🙂 A em(b) code(c))"),
        ("a\r\nb\r\n\r\n> c", "p(a\nb)blockquote(p(c))"),
        (r"1 \* 2 &lt; 3", "p(1 * 2 < 3)"),
        ("<script>alert(1)</script>", "p(<script>alert(1)</script>)"),
        ("[a](javascript:b) ![c](http://d.test/e.png)", "p([a](javascript:b) image(c))"),
        ("[1]: Smith", "p([1]: Smith)"),
        ("```py\n  a\n\nb\n```", "pre(language(py)  abr()br()b)"),
        ("a|b\n-|-:\nc\\|d|e|extra", "table(thead(tr(th(a)right(b)))tbody(tr(td(c|d)right(e)td(extra))))"),
    ],
)
def test_every_word_is_shown_and_no_tag_is_read(text, expected):
    assert sketch(markdown_tree(text), text) == expected


@pytest.mark.parametrize("text", ["1. 1", "[a](http://b.test/c.d).", "```a\na", "![a](http://b.test)b"])
def test_words_are_not_taken_for_the_same_ones_among_the_signs(text):
    assert [*leaves(markdown_tree(text))][-1] == [len(text) - 1, len(text)]


@pytest.mark.parametrize(
    "text", ["a" * (MAX_CHARACTERS + 1), "> " * 200 + "deep", "*a* " * 10_000, "---"], ids=len
)
def test_what_is_too_much_or_shows_no_word_stays_as_typed(text):
    assert markdown_tree(text) is None


PIECES = [
    "a",
    "b c",
    "🙂",
    " ",
    "\n",
    "\n\n",
    "\r\n",
    "\t",
    "*",
    "**",
    "`",
    "# ",
    "- ",
    "1. ",
    "> ",
    "\\",
    "&amp;",
]
PIECES += ["[", "]", "](http://x.test/a)", "<b>", "<http://x.test>", "~~", ".", "\n```\n"]


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_the_leaves_are_in_order_and_show_what_the_library_renders(text):
    if (tree := markdown_tree(text)) is None:
        return
    found = [*leaves(tree)]
    assert all(before[1] <= after[0] for before, after in pairwise(found))
    html = MarkdownIt("js-default").disable("reference").render(text)
    if "language-" not in html:
        rendered = unescape(re.sub("<[^>]*>", "", html))
        assert "".join(sketch(found, text).split()) == "".join(rendered.split())
    assert not [leaf for leaf in found if leaf[0] == leaf[1] and leaf[2].strip()], "each word has its place"
