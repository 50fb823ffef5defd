import csv
import gzip
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotation import InputError
from tests.formats.inputs import cells, read, texts, upload

ROWS = [
    ["doc_id", "title", "text"],
    ["007", "Crème brûlée", "Le café, c’est très bon; 5 €"],
    ["NA", "Größe", 'She said "yes"\nand left'],
    ["1e5", "Sums", "=1+1"],
]


def saved(rows=ROWS, **dialect):
    csv.writer(text := io.StringIO(), **{"lineterminator": "\n"} | dialect).writerows(rows)
    return text.getvalue()


CLEAN = saved()
WAYS_TO_SAVE = {
    "plain": CLEAN,
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "UTF-16": saved(delimiter="\t").encode("utf-16"),
    "UTF-16 with no mark": CLEAN.encode("utf-16-le"),
    "Windows-1252": CLEAN.encode("cp1252"),
    "gzip": gzip.compress(CLEAN.encode()),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "semicolons": "sep=;\n" + saved(delimiter=";"),
    "all quoted": saved(quoting=csv.QUOTE_ALL),
    "a title": saved([["Our passages, March", "", ""], [], *ROWS]),
    "empty rows": saved([ROWS[0], [], ROWS[1], ["", " ", ""], *ROWS[2:], []]),
    "empty columns": saved([["", *row, ""] for row in ROWS]),
    "loose headers": saved([[" Doc ID", "TITLE ", "Text"], *ROWS[1:]]),
    "joined files": saved([*ROWS[:2], ROWS[0], *ROWS[2:]]),
    "a guarded formula": CLEAN.replace("=1", "'=1"),
    "no last line feed": CLEAN.rstrip(),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
def test_a_table_is_the_same_however_it_was_saved(way):
    passages = read(passages=WAYS_TO_SAVE[way]).passages
    assert cells(passages, "doc_id", "title", "text", "fields") == [(*row, None) for row in ROWS[1:]]


@given(
    st.lists(st.text('ab ,;|\t"\n#é', min_size=1).filter(str.strip), min_size=1, max_size=6),
    st.sampled_from(",;\t|"),
)
def test_whatever_the_csv_module_writes_comes_back(passages, separator):
    rows = [[f"d{number}", text] for number, text in enumerate(passages)]
    assert texts(read(passages=saved([["id", "text"], *rows], delimiter=separator)).passages) == dict(rows)


@pytest.mark.parametrize("separator", [",", "\t"])
def test_lines_are_counted_through_a_long_file_with_line_breaks_in_its_cells(separator):
    filler = [[f"d{number}", "plain words " * 100] for number in range(8000)]
    rows = [["id", "text"], *filler, ["3", "c\nd"], [], ["4", "e"]]
    passages = read(passages=saved(rows, delimiter=separator, lineterminator="\r\n")).passages
    assert cells(passages.tail(2), "text", "line") == [("c\nd", 8002), ("e", 8005)]


def test_a_quote_inside_a_cell_that_has_none_around_it_is_text():
    file = 'id,text\n1,27" monitor\n2,cable\n3,5" disk\n'
    assert texts(read(passages=file).passages) == {"1": '27" monitor', "2": "cable", "3": '5" disk'}


@pytest.mark.parametrize("separator", ",;|\t")
def test_the_separator_is_found_without_a_header(separator):
    rows = [["d1", "one, two"], ["d2", "three"], ["d3", 'a "quote"; and more']]
    assert texts(read(passages=saved(rows, delimiter=separator)).passages) == dict(rows)


def test_a_header_may_look_like_a_pattern():
    passages = read(passages="id,text,*,^a.*$\n1,'=1,b,c\n").passages
    assert cells(passages, "text", "fields") == [("=1", '{"*": "b", "^a.*$": "c"}')]


@pytest.mark.parametrize("header", ["", "id\ttext\n"])
def test_a_stray_quote_in_a_tsv_file_is_text(header):
    lines = {"1": '"Never closed', "2": '"Jaws" is a film', "3": "plain"}
    file = header + "".join(f"{key}\t{text}\n" for key, text in lines.items())
    assert texts(read(passages=file).passages) == lines


def test_without_a_header_no_line_is_lost_and_a_stray_tab_is_text():
    lines = {"NA": "name, title, text", "007": "one\ttwo", "7": "0 to 60", "8": "search"}
    file = "".join(f"{key}\t{text}\n" for key, text in lines.items())
    assert texts(read(queries=file).queries) == lines


def test_a_list_of_queries_keeps_its_commas():
    queries = read(queries=upload("red, green or blue\nwhere is it, then\n", "list.txt")).queries
    assert queries["text"].to_list() == ["red, green or blue", "where is it, then"]


def test_a_csv_file_of_one_column_keeps_a_stray_semicolon():
    assert read(queries="tea; milk\nplain words\n").queries["text"].to_list() == ["tea; milk", "plain words"]


def test_spaces_after_the_commas_are_not_text():
    assert texts(read(passages='id, text\n1, "a, b"\n').passages) == {"1": "a, b"}


def test_an_accent_far_into_a_file_decides_its_encoding():
    file = "".join(f"{n}\t{'plain words ' * 100}\n" for n in range(2000)) + "last\tLe café, c’est très bon\n"
    for encoding in ("utf-8", "cp1252"):
        assert texts(read(passages=file.encode(encoding)).passages)["last"] == "Le café, c’est très bon"


def test_a_guess_at_a_rarer_encoding_is_stated():
    bundle = read(queries="1\tкак отменить заказ\n".encode("cp1251"))
    assert texts(bundle.queries) == {"1": "как отменить заказ"}
    assert "read as Windows-1251" in bundle.notes[0]


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ('id,text\n1,a\n2,"never closed\n3,c\n', "line 3: a cell starts with a quotation mark"),
        ('id,text\n1,"open\n2,"b"\n', "line 2: a cell starts with a quotation mark"),
        ("id,text\n1,a\n2,b, and more\n", "line 3: this row has 3 cells"),
        ("id,text,text\n1,a,b\n", 'line 1: two columns are named "text"'),
        ("id,text\n1,a\n,b\n", 'line 3: "id" is empty'),
        ("1\tfirst line\nsecond line\nthird line\n", "line 2: this line has 0 tabs"),
        ("Nummer\tInhalt\n1\ta\n2\tb\n", 'which of the columns "Nummer", "Inhalt" holds the passage'),
        ("q1 Q0 d1 1 2.5 bm25\n", "is a TREC run"),
        ("id,text\n", "there are no rows"),
        ("", "the file is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a text file"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:-12], "damaged or incomplete"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place_and_cause(file, message):
    with pytest.raises(InputError, match=f"^file.csv.*{message}"):
        read(passages=file)


def test_rows_keep_their_lines_where_quotes_begin_far_down():
    plain = "".join(f"{number},{'word ' * 40}\n" for number in range(12_000))
    file = f'Title\nid,text\n{plain} , \nid,text\nx,"a,\nb"\ny,c\n'
    passages = read(passages=file).passages
    assert len(passages) == 12_002
    assert cells(passages[[0, -2, -1]], "doc_id", "line") == [("0", 3), ("x", 12_005), ("y", 12_007)]


def test_a_table_without_quotes_keeps_its_line_numbers_and_drops_what_is_no_row():
    bundle = read(
        passages="Our products\n\nid,text,price\na,Lamp,9\n\n , ,\nid,text,price\nb,Mug\n,,\nc,Pan,3"
    )
    assert cells(bundle.passages, "doc_id", "text", "line") == [
        ("a", "Lamp", 4),
        ("b", "Mug", 8),
        ("c", "Pan", 10),
    ]
    with pytest.raises(InputError, match="line 3: this row has 3 cells"):
        read(passages="id,text\na,Lamp\nb,Mug,blue\n")
