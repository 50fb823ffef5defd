"""TREC runs and qrels, and their cousins from MS MARCO and ColBERT."""

import re
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import islice

import numpy as np
import polars as pl

from annotation.errors import InputError
from annotation.formats import limits
from annotation.formats.escapes import decode_ids
from annotation.formats.readers.candidate import Candidate
from annotation.formats.readers.part import Part
from annotation.formats.roles import Kind, Role, plain
from annotation.formats.sheet import Sheet
from annotation.formats.text import Block, File
from annotation.frames import IDS

_RUN_LAYOUTS = {
    6: "query_id Q0 doc_id rank score name",
    5: "query_id Q0 doc_id rank score",
    3: "query_id doc_id rank",
}
_QRELS_LAYOUTS = {4: "query_id 0 doc_id grade", 3: "query_id doc_id grade"}
_SWAPPED = (
    "The files may be swapped. To score a run, give the qrels first. "
    "To import them, give qrels as labels and a run as a run."
)
_SWAPPED_WIDTHS = {
    4: f"a run has 6 fields ({_RUN_LAYOUTS[6]}), but this has 4, as qrels do. {_SWAPPED}",
    6: f"qrels have 4 fields ({_QRELS_LAYOUTS[4]}), but this has 6, as a run does. {_SWAPPED}",
}
_COLBERT_LAYOUT = "query_id doc_id rank score"
_COLBERT_LINE = re.compile(r"(\S+)\s+(\S+)\s+(\d{1,9})\s+(-?\d+(\.\d*)?(?:[eE][-+]?\d+)?)")
_FIRST_LINE = re.compile(rb"^[^\n!-\xff]*[^\x00- #].*", re.MULTILINE)
_LINE = re.compile(r"\S+\s+(?P<second>Q0|0)\s+\S+\s+-?\d+(?P<score>\s+\S+\s+\S+)?")
_NUMBER = re.compile(r"[-+]?[\d.]+([eE][-+]?\d+)?")
_CONTROLS = bytes(code for code in range(ord(" ")) if code != ord("\n"))
_TO_SPACES = bytes.maketrans(_CONTROLS, b" " * len(_CONTROLS))
_THREADS, _BLOCKS_AT_ONCE = 4, 32
_FIELDS = pl.Schema({str(place): pl.String() for place in range(7)})


def is_trec(candidate: Candidate) -> bool:
    """A run or labels are TREC's unless they show signs of a table. Anything else must fit TREC's layout."""
    lines, kind = candidate.first_lines, candidate.kind
    if kind is Kind.RUN or kind.is_labels:
        return not lines or not _is_table(lines, candidate.known)
    line = _LINE.fullmatch(lines[0]) if lines and lines[0].count("\t") != 1 else None
    return line is not None and (kind is Kind.PAIRS or line["second"] == "Q0" or not line["score"])


def _is_table(lines: list[str], known: Collection[str]) -> bool:
    first = lines[0]
    if first.split()[1:2] in (["Q0"], ["0"]) and len(first.split()) > 3:
        return False
    if len(first) > 10_000 or first[0] in '[{<"' or re.fullmatch(r"\D+[\t,;|]\D+", first):
        return True
    cells = first.split("\t")
    ends_in_words = len(cells) > 2 and not any(map(_NUMBER.fullmatch, cells[2:]))
    return ends_in_words or any(_is_row_of_table(line, known) for line in lines)


def _is_row_of_table(line: str, known: Collection[str]) -> bool:
    is_header = sum(plain(cell) in known for cell in re.split("[\t,;|]", line)) > 1
    has_spaced_id = line.count("\t") > 1 and any(
        " " in cell.strip() or '"' in cell for cell in line.split("\t")[:2]
    )
    return is_header or has_spaced_id or ("\t" not in line and max(line.count(","), line.count(";")) > 1)


def read_trec(candidate: Candidate) -> list[Part]:
    """Ids that an export escaped come back as they were."""
    file, kind = candidate.file, candidate.kind
    if kind in (Kind.QUERIES, Kind.PASSAGES):
        raise InputError(f"this is a TREC run or qrels file, which holds no {kind}.", file.name)
    is_run = len(candidate.first_lines[0].split()) == 6 if kind is Kind.PAIRS else kind is Kind.RUN
    rows = _read_run(file) if is_run else _read_qrels(file)
    sheet = Sheet(file.name, rows.drop("line"), rows["line"])
    roles = {"query_id": Role.QUERY_ID, "doc_id": Role.DOC_ID}
    return [Part(kind, iter([sheet]), roles, has_clean_ids=True)]


def is_colbert(candidate: Candidate) -> bool:
    """Qrels have four fields too, but the second is much the same in each line and the last is a grade."""
    lines = candidate.first_lines
    rows = [found.groups() for line in lines if (found := _COLBERT_LINE.fullmatch(line))]
    if candidate.kind in (Kind.QUERIES, Kind.PASSAGES) or not 0 < len(lines) == len(
        {row[:2] for row in rows}
    ):
        return False
    if all(row[1] in ("0", "Q0") for row in rows):
        return False
    ranks = [int(row[2]) for row in rows if row[0] == rows[0][0]]
    counts_up = ranks[0] < 2 and ranks == list(range(ranks[0], ranks[0] + len(ranks)))
    has_fractions = any(float(row[3]) % 1 for row in rows)
    return has_fractions or (counts_up and candidate.kind is Kind.RUN)


def read_colbert(candidate: Candidate) -> list[Part]:
    file, kind = candidate.file, candidate.kind
    if kind.is_labels:
        raise InputError(f"this is a ranking as ColBERT writes it ({_COLBERT_LAYOUT}). {_SWAPPED}", file.name)
    rows, _ = _read(file, _colbert_rows, swapped=None)
    sheet = Sheet(file.name, rows.drop("line") if kind is Kind.RUN else rows.select(IDS), rows["line"])
    return [Part(kind, iter([sheet]), {header: Role(header) for header in sheet.header}, has_clean_ids=True)]


def _read_run(file: File) -> pl.DataFrame:
    """The rank counts only where there is no score."""
    run, width = _read(file, _run_rows, swapped=4)
    return _from_ranks(run, file.name) if width == 3 else run


def _read_qrels(file: File) -> pl.DataFrame:
    """A line that only repeats an earlier one is dropped."""
    qrels, width = _read(file, _qrels_rows, swapped=6)
    if width == 3 and _are_ranks(qrels):
        raise InputError(
            f"the third column counts upwards within each query, like the ranks of a run. {_SWAPPED}",
            file.name,
        )
    firsts = qrels.unique(IDS, keep="first", maintain_order=True)
    if len(firsts) < len(qrels):
        both = qrels.join(firsts, on=IDS, suffix="_first", maintain_order="left")
        for row in both.filter(pl.col("relevance") != pl.col("relevance_first")).head(1).to_dicts():
            raise InputError(
                f'passage "{row["doc_id"]}" has two grades, {row["relevance_first"]} and {row["relevance"]}, '
                f'for query "{row["query_id"]}": here and on line {row["line_first"]}. Keep one of them.',
                file.name,
                row["line"],
            )
    return firsts


class _Fields:
    """Some fields of a block's lines, by their place. Blank lines and comments are left out."""

    def __init__(self, block: Block, source: str, places: set[int]) -> None:
        self._source, self._first_line, self._text = source, block.first_line, _single_spaced(block.text)
        # A header of our own keeps Polars from taking the first line for a blank, a width or a packed file.
        rows = pl.read_csv(
            " ".join(_FIELDS).encode() + b"\n" + self._text,
            separator=" ",
            quote_char=None,
            schema=_FIELDS,
            columns=sorted({0, *places}),
            truncate_ragged_lines=True,
        ).with_row_index("line", block.first_line)
        has_gaps = rows["0"].has_nulls() or b"#" in self._text
        self._rows = rows.filter(~pl.col("0").str.starts_with("#")) if has_gaps else rows
        self.lines = self._rows["line"]

    def __getitem__(self, place: int) -> pl.Series:
        """Null for a line that has too few."""
        return self._rows[str(place)]

    def refuse(self, faulty: pl.Series, place: int, problem: str) -> None:
        """Raise for the first faulty line, with its field in place of `{}`."""
        if faulty.any():
            row = faulty.arg_true()[0]
            raise InputError(problem.format(self[place][row][:80]), self._source, self.lines[row])

    def require_width(self, width: int, layout: str, *, or_more: bool = False) -> None:
        if self[width - 1].has_nulls() or (not or_more and self[width].count()):
            row = (self[width - 1].is_null() | (self[width].is_not_null() & (not or_more))).arg_true()[0]
            found = self._text.split(b"\n")[self.lines[row] - self._first_line].count(b" ") + 1
            raise InputError(
                f"expected {width} fields ({layout}), but found {found}.", self._source, self.lines[row]
            )

    def numbers(self, place: int, name: str) -> pl.Series:
        numbers = self[place].cast(pl.Float64, strict=False)
        if numbers.has_nulls() or numbers.is_nan().any():
            self.refuse(numbers.is_nan().fill_null(True), place, f'the {name} "{{}}" is not a number.')
        return numbers

    def ids(self, place: int) -> pl.Series:
        return decode_ids(self[place]) if b"_" in self._text else self[place]


def _single_spaced(text: bytes) -> bytes:
    """Polars' CSV reader splits at one character.

    A regular expression that splits at any white space adds two CPU seconds to the one that 7,000,000 lines take.
    """
    codes = np.frombuffer(text, np.uint8)
    no_two_blanks_meet = np.maximum(codes[1:], codes[:-1]).min(initial=255) > ord(" ")
    if codes[0] > ord(" ") and no_two_blanks_meet:
        return text.replace(b"\t", b" ")
    text = text.translate(_TO_SPACES)
    while b"  " in text:
        text = text.replace(b"  ", b" ")
    return text.replace(b"\n ", b"\n").replace(b" \n", b"\n").strip(b" ")


def _read(
    file: File, parse: Callable[[str, int, Block], pl.DataFrame], swapped: int | None
) -> tuple[pl.DataFrame, int]:
    """The rows, and the number of fields in the first line, which decides the layout.

    `swapped` is the number that marks a run given as qrels, or qrels given as a run.
    """
    blocks = file.blocks()
    for head in blocks:
        if line := _FIRST_LINE.search(head.text):
            break
    else:
        raise InputError("the file is empty.", file.name)
    width = len(line[0].translate(_TO_SPACES).split())
    if width == swapped:
        raise InputError(
            _SWAPPED_WIDTHS[width], file.name, head.first_line + head.text.count(b"\n", 0, line.start())
        )
    parse_block = partial(parse, file.name, width)
    rows = [parse_block(head)]
    with ThreadPoolExecutor(_THREADS) as threads:
        # A few at a time, since `map` would read the whole file ahead.
        while parsed := list(threads.map(parse_block, islice(blocks, _BLOCKS_AT_ONCE))):
            rows += parsed
    return pl.concat(rows), width


def _run_rows(source: str, width: int, block: Block) -> pl.DataFrame:
    width = width if width in _RUN_LAYOUTS else 6
    doc, score = (1, 2) if width == 3 else (2, 4)
    fields = _Fields(block, source, {doc, score, width - 1, width})
    fields.require_width(width, _RUN_LAYOUTS[width], or_more=width == 6)
    # trec_eval ignores words after the sixth. They must not come from an id that holds a space.
    if fields[width].count():
        ranks = _Fields(block, source, {3})
        is_shifted = fields[width].is_not_null() & ranks[3].cast(pl.Float64, strict=False).is_null()
        problem = 'the line has too many fields (does an id hold a space?) and its rank "{}" is not a number.'
        ranks.refuse(is_shifted, 3, problem)
    columns = {
        "query_id": fields.ids(0).cast(pl.Categorical),  # Grouping by query is then four times as fast.
        "doc_id": fields.ids(doc),
        "score": fields.numbers(score, "rank" if width == 3 else "score"),
    }
    return pl.DataFrame({**columns, "line": fields.lines})


def _colbert_rows(source: str, width: int, block: Block) -> pl.DataFrame:
    fields = _Fields(block, source, {1, 2, 3, 4})
    fields.require_width(4, _COLBERT_LAYOUT)
    ids = {"query_id": fields.ids(0).cast(pl.Categorical), "doc_id": fields.ids(1)}
    order = {"rank": fields.numbers(2, "rank"), "score": fields.numbers(3, "score")}
    return pl.DataFrame({**ids, **order, "line": fields.lines})


def _qrels_rows(source: str, width: int, block: Block) -> pl.DataFrame:
    width = width if width in _QRELS_LAYOUTS else 4
    fields = _Fields(block, source, {width - 2, width - 1, width})
    fields.require_width(width, _QRELS_LAYOUTS[width])
    grade = fields.numbers(width - 1, "grade")
    is_fraction = (grade != grade.round()) | (grade.abs() > limits.GRADE)
    fields.refuse(is_fraction, width - 1, 'the grade "{}" is not a whole number.')
    columns = {"query_id": fields.ids(0), "doc_id": fields.ids(width - 2), "relevance": grade.cast(pl.Int64)}
    return pl.DataFrame({**columns, "line": fields.lines})


def _from_ranks(run: pl.DataFrame, source: str) -> pl.DataFrame:
    """A third column holds scores if it is mostly fractions. Otherwise it has to hold ranks."""
    value = pl.col("score")
    is_fraction = value != value.round()
    if run.select(is_fraction.mean()).item() > 0.5:
        return run
    faulty = run.filter(is_fraction | ~value.is_first_distinct().over("query_id"))
    if faulty.is_empty():
        faulty = run.filter(value == value.min(), ~value.is_in([0.0, 1.0]))
    for rank, line in faulty.select("score", "line").head(1).rows():
        raise InputError(
            f"{rank:g} cannot be a rank: in a run of three columns, each query's ranks are "
            f"1, 2, 3, … For scores, write {_RUN_LAYOUTS[6]}. Or are these grades? {_SWAPPED}",
            source,
            line,
        )
    return run.with_columns(-value)


def _are_ranks(qrels: pl.DataFrame) -> bool:
    """Whether queries have many lines each, and yet none has the same grade twice."""
    many = 5 * max(qrels["query_id"].n_unique(), 2)
    return many <= len(qrels) == qrels.n_unique(["query_id", "relevance"])
