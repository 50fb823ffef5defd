"""A passage's Markdown as a tree whose leaves are places in the stored text.

markdown-it-py reads it. No HTML is made, so there is none to sanitise: tags in the text stay text, and a link or
an image is only its words. And since each leaf is a stretch of the text, what a judge marks is a quote of it.

A leaf is `[start, end]` in code points, or `[start, end, shown]` where something else stands for that stretch, as
`&` does for `&amp;`. Any other node has a `tag` and `children`, and perhaps a `kind`, a `title` or a `value`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token

MAX_CHARACTERS = 100_000
MAX_TOKENS = 20_000
MAX_DEPTH = 20

Node = dict[str, Any] | list[Any]

# A definition such as `[1]: Smith` would vanish from view, and joined text no longer says how it was written.
_PARSER = MarkdownIt("js-default", {"maxNesting": MAX_DEPTH + 2}).disable(["reference", "text_join"])
_LINE_END = re.compile(r"\r\n?|\n")
_LINK_END = re.compile(r"\]\((?:[^()]|\([^()]*\))*+\)")
_CELL_END = re.compile(r"(?<!\\)\|")


@lru_cache(256)
def markdown_tree(text: str) -> list[Node] | None:
    """None for a text that is too long or too deeply nested, and so is shown as typed."""
    if len(text) > MAX_CHARACTERS:
        return None
    tokens = _PARSER.parse(text)
    every = [each for token in tokens for each in (token, *(token.children or ()))]
    if len(every) > MAX_TOKENS or any(token.level > MAX_DEPTH for token in every):
        return None
    tree = _TreeBuilder(text)
    nodes = tree.nodes(tokens)
    return nodes if tree.has_leaves else None


class _TreeBuilder:
    """The parser gives a block's lines and no other place, so each piece of text is looked for after the last."""

    def __init__(self, text: str) -> None:
        self.text, self.place, self.limit, self.has_leaves = text, 0, len(text), False
        self.lines = [0, *(end.end() for end in _LINE_END.finditer(text)), len(text)]

    def nodes(self, tokens: Sequence[Token]) -> list[Node]:
        stack: list[list[Node]] = [[]]
        for token in tokens:
            if token.map:
                self.place, self.limit = max(self.place, self.lines[token.map[0]]), self.lines[token.map[1]]
            if token.nesting > 0:
                stack[-1].append(node := self._opened(token))
                stack.append(node["children"])
            elif token.nesting < 0:
                closed = stack.pop()
                closed += self._closing(token, len(closed))
            else:
                stack[-1] += self._whole(token)
        return stack[0]

    def _opened(self, token: Token) -> dict[str, Any]:
        match token.type:
            case "heading_open":
                return _node("h4", kind=token.tag)
            case "link_open":
                return _node("span", kind="link", title=token.attrs["href"])
            case "list_item_open" if token.info:
                self._find(token.info + token.markup)
                return _node("li", value=int(token.info))
            case "th_open" | "td_open" if style := token.attrs.get("style"):
                return _node(token.tag, kind=str(style).removeprefix("text-align:"))
            case "paragraph_open" if token.hidden:  # In a tight list.
                return _node("span")
        return _node(token.tag)

    def _closing(self, token: Token, count: int) -> Iterator[Node]:
        """`count` is how many children the node has."""
        if token.type == "link_close" and token.info != "auto":
            self._pass_address()
        if token.type == "tr_close":
            # Markdown drops the cells that a row has too many, but a judge must see every word.
            start = self.text.rfind("\n", 0, self.limit - 1) + 1
            cells = _CELL_END.split(self.text[start : self.limit].lstrip("> \t").removeprefix("|"))
            yield from (_node("td", self._leaves(cell.strip())) for cell in cells[count:] if cell.strip())

    def _whole(self, token: Token) -> Iterator[Node]:
        match token.type:
            case "inline":
                yield from self.nodes(token.children or ())
            case "text":
                yield from self._leaves(token.content)
            case "text_special" if token.info == "entity":
                yield self._leaf(token.markup, token.content)
            case "text_special":
                yield from self._leaves(token.content)
            case "softbreak" | "hardbreak":
                yield self._leaf("\n")
            case "code_inline":
                yield _node("code", self._leaves(token.content))
            case "fence" | "code_block":
                yield _node("pre", [*self._code(token)])
            case "image":
                yield _node("span", self.nodes(token.children or ()), kind="image", title=token.attrs["src"])
                self._pass_address()
            case "hr":
                yield _node("hr")

    def _code(self, token: Token) -> Iterator[Node]:
        if language := token.info.strip():
            yield _node("span", self._leaves(language), kind="language")
        first = (token.map or [0])[0] + (token.type == "fence")
        for number, line in enumerate(token.content.removesuffix("\n").split("\n"), first):
            self.place = max(self.place, self.lines[min(number, len(self.lines) - 1)])
            yield from [_node("br")] * (number > first)
            yield from self._leaves(line)

    def _leaves(self, words: str) -> list[Node]:
        """Piece by piece where the parser has changed white space, or has taken the backslash from a bar."""
        is_intact = "|" not in words and self.text.find(words, self.place, self.limit) >= 0
        leaves: list[Any] = []
        for piece in filter(None, [words] if is_intact else re.split(r"(\s+|\|)", words)):
            leaf = self._leaf(piece, is_next=piece.isspace() and bool(leaves))
            if leaves and len(leaves[-1]) == len(leaf) == 2 and leaves[-1][1] == leaf[0]:
                leaves[-1][1] = leaf[1]
            else:
                leaves.append(leaf)
        return leaves

    def _leaf(self, written: str, shown: str | None = None, is_next: bool = False) -> list[Any]:
        """`is_next` says that it stands right here if anywhere."""
        self.has_leaves = True
        if (is_next and not self.text.startswith(written, self.place)) or not self._find(written):
            return [self.place, self.place, shown or written]
        return [self.place - len(written), self.place, *([shown] if shown else [])]

    def _find(self, written: str) -> bool:
        """Moves past it."""
        start = self.text.find(written, self.place, self.limit)
        if start >= 0:
            self.place = start + len(written)
        return start >= 0

    def _pass_address(self) -> None:
        start = self.text.find("](", self.place, self.limit)
        if start >= 0 and (found := _LINK_END.match(self.text, start, self.limit)):
            self.place = found.end()


def _node(tag: str, children: list[Node] | None = None, **traits: object) -> dict[str, Any]:
    return {"tag": tag, **traits, "children": children or []}
