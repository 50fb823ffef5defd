"""The lists in a column's cells: JSON, as Python prints them, or joined by a sign."""

import ast
import json
import math
import re
import warnings
from collections.abc import Iterator

from annotation.formats import limits
from annotation.formats.columns.guess import ID
from annotation.formats.columns.list_columns import LIST
from annotation.formats.columns.mapped_sheet import MappedSheet
from annotation.formats.readers.json_text import check_nesting
from annotation.formats.roles import RELEVANT, RETRIEVED, Role, plain
from annotation.formats.sheet import as_number, as_text

_STRING = re.compile(r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\"""", re.DOTALL)
_BEGINS_LIST = re.compile(r"""\[\s*['"{]""")
_TEXTS = (Role.RETRIEVED, Role.RELEVANT, Role.EVIDENCE)
_OF_PASSAGES = (*RETRIEVED, *RELEVANT)
# ragas numbers the contexts of a multi-hop question.
_HOP = re.compile(r"\A<\d+-hop>\s*")


def items_in(table: MappedSheet, role: Role) -> Iterator[list[dict[str, object]]]:
    """Each row's list, with each item as an object. A bare one is its `text`, `doc_id`, `label` or `judge`."""
    if not table.has(role):
        yield from ([] for _ in range(len(table)))
        return
    header, sheet = table.header(role), table.sheet
    key = "text" if role in _TEXTS else role.value if role in (Role.LABEL, Role.JUDGE) else "doc_id"
    cells = sheet.text(header)
    are_lists = 2 * cells.str.contains(f"(?s)^(?:{LIST})$").sum() >= (cells != "").sum()
    for row, (cell, line) in enumerate(zip(cells, sheet.lines, strict=True)):
        if is_too_long(cell):
            raise sheet.error(f"a list in a cell may hold at most {limits.LIST_ITEMS:,} values.", row)
        try:
            if cell in ("", "None", "null", "nan"):
                items: object = []
            elif (
                (are_lists and (role in _OF_PASSAGES or cell[0] == "["))
                or _BEGINS_LIST.match(cell)
                or (key != "text" and cell[0] in "[{(")
            ):
                items = parse(cell)
            else:
                items = _split(cell, role, header)
        except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            items = None
        if isinstance(items, dict) and key == "doc_id":
            value = "label" if role is Role.RELEVANT_IDS else "score"
            items = [{key: doc_id, value: number} for doc_id, number in items.items()]
        if not isinstance(items, list | tuple):
            raise sheet.error(f'"{header}" is not a list such as ["first", "second"].', row)
        if cell.count("[") + cell.count("{") + cell.count("(") >= limits.NESTING:
            check_nesting(items, sheet.source, line)
        try:
            yield list(_objects(items, key))
        except ValueError:
            raise sheet.error(
                f'"{header}" mixes lists and values. Make each passage one item.', row
            ) from None


def _objects(items: list[object] | tuple[object, ...], key: str) -> Iterator[dict[str, object]]:
    """Lists within the list are opened, but `("d1", 0.9)` is a passage with its score."""
    if len({isinstance(item, list | tuple) for item in items}) > 1:
        raise ValueError
    for item in items:
        match item:
            case dict():
                yield item
            case str():
                yield {key: _HOP.sub("", item) if item.startswith("<") else item}
            case [passage, score] if _is_number(score) and not _is_number(passage):
                yield from (each | {"score": score} for each in _objects([passage], key))
            case list() | tuple():
                yield from _objects(item, key)
            case _:
                yield {key: item}


def _is_number(value: object) -> bool:
    return not math.isnan(as_number(as_text(value)))


def _split(cell: str, role: Role, header: str) -> list[str]:
    if role in _TEXTS:
        return cell.split("|") if role is Role.RETRIEVED or plain(header) == "context" else [cell]
    if role is Role.LABEL and re.fullmatch(r"\d+[.,]\d+", cell):
        return [cell]
    if role is Role.JUDGE:
        return [name.strip() for name in re.split(r"[;|]" if re.search(r"[;|]", cell) else ",", cell)]
    # A comma or a space may be part of an id such as `Paris, Texas`.
    pieces = cell.replace(",", " ").split()
    if all(re.fullmatch(ID, piece) for piece in pieces):
        return pieces
    return [piece for piece in re.split(r"[;|\n]", cell) if piece.strip()]


def is_too_long(cell: str) -> bool:
    """Told before it is parsed, which takes hundreds of bytes a value."""
    if len(cell) <= limits.LIST_ITEMS:
        return False
    bare, texts = _STRING.subn("", cell, limits.LIST_ITEMS + 1)
    return max(texts, sum(map(bare.count, ",[{(+-;|\n")), bare.count(" ") // 2) > limits.LIST_ITEMS


class _CallsAsObjects(ast.NodeTransformer):
    """`Document(page_content='…')`, as LangChain and others print their passages. Nothing is called."""

    def visit_Call(self, node: ast.Call) -> ast.AST:
        if node.args:
            return node
        values = [self.visit(keyword.value) for keyword in node.keywords]
        return ast.Dict([ast.Constant(keyword.arg) for keyword in node.keywords], values)


def parse(cell: str) -> object:
    """JSON, or a list as Python or numpy prints it."""
    try:
        return json.loads(cell)
    except ValueError:
        pass
    with warnings.catch_warnings(action="ignore"):  # About backslashes that escape nothing.
        if re.fullmatch(r"\[[\s,]*\]", _STRING.sub("", cell)):
            # numpy prints no commas, and Python would join the neighbours into one passage.
            return [ast.literal_eval(text.replace("\n", "\\n")) for text in _STRING.findall(cell)]
        return ast.literal_eval(_CallsAsObjects().visit(ast.parse(cell, mode="eval")))
