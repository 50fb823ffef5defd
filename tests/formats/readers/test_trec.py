import pytest

from annotation import InputError
from annotation.formats.loading import Loader
from tests.formats.inputs import upload

RUN = "q1 Q0 007 1 2.5 x\nq1 Q0 é#1 2 -1e-3 x\nNA Q0 007 1 3 x\n"
ROWS = [("q1", "007", 2.5), ("q1", "é#1", -0.001), ("NA", "007", 3)]


def read_run(text):
    return Loader().run(upload(text, "file"))[1].rows()


def read_qrels(text):
    return Loader().qrels(upload(text, "file")).rows()


@pytest.mark.parametrize(
    "text",
    [
        RUN,
        RUN.strip(),
        RUN.replace(" ", "\t"),
        RUN.replace(" ", " \t ").replace("\n", "  \n "),
        RUN.replace("\n", "\r\n"),
        RUN.replace("\n", "\r"),
        RUN.replace("\n", "\n\n \n# a comment\n"),
        "\n" * 20 + "# one two three four five\n" + RUN,
        RUN.replace("2.5 x", "+2.5 x and more words"),
        RUN.replace(" x", ""),
    ],
)
def test_a_run_reads_the_same_however_it_is_spaced(text):
    assert read_run(text) == ROWS


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("last", "cause"), [("q0 Q0 d0 1 0 x", "listed twice.*on line 1\\."), ("q Q0 é 1 high x", "not a number")]
)
def test_a_fault_far_into_a_long_run_is_named_with_its_line(ending, last, cause):
    lines = [f"q{row // 1000} Q0 d{row % 1000} 1 {row} x" for row in range(300_000)]
    with pytest.raises(InputError, match=f"line 300003: .*{cause}"):
        read_run(ending.join([*lines, "", "# the end", last]))


def test_one_passage_may_serve_two_queries_and_ids_may_differ_only_late():
    ids = ["a-long-shared-prefix/1", "a-long-shared-prefix/2"]
    assert len(read_run("".join(f"{query} Q0 {doc} 1 1 x\n" for query in "qr" for doc in ids))) == 4


def test_three_columns_are_ranks_unless_they_are_fractions():
    assert read_run("q\tb\t2\nq\ta\t1\n") == [("q", "b", -2), ("q", "a", -1)]
    assert read_run("q\tb\t0.2\nq\ta\t0.1\n") == [("q", "b", 0.2), ("q", "a", 0.1)]


def test_qrels_keep_negative_grades_and_drop_equal_repeats():
    assert read_qrels("q 0 a -2\nq 0 b 3.0\nq 1 a -2\n") == [("q", "a", -2), ("q", "b", 3)]
    assert read_qrels("q a 1\n") == [("q", "a", 1)]


@pytest.mark.parametrize(
    ("reader", "text", "line", "cause"),
    [
        (read_run, RUN + "\n#\nq1 Q0 007 9 0 x\n", 6, 'passage "007" is listed twice.*line 1'),
        (read_run, RUN + "q Q0 d 1 high x\n", 4, 'score "high" is not a number'),
        (read_run, RUN + "q Q0 d 1 NaN x\n", 4, 'score "NaN" is not a number'),
        (read_run, RUN + "q Q0 d 1 0,5 x\n", 4, 'score "0,5" is not a number'),
        (read_run, RUN + "q Q0 d 1 0.5", 4, "expected 6 fields"),
        (read_run, "q Q0 a 1 2 x y\nq Q0 b 2 1\n", 2, "expected 6 fields"),
        (read_run, RUN + "q Q0 my doc 1 0.5 x\n", 4, "does an id hold a space"),
        (read_run, "q 0 d 1\n", 1, "swapped"),
        (read_run, "q a 1\nq b 1\n", 2, "cannot be a rank"),
        (read_run, "q a 90\nq b 80\n", 2, "cannot be a rank"),
        (read_run, "# nothing\n\n", None, "empty"),
        (read_qrels, RUN, 1, "swapped"),
        (read_qrels, "".join(f"q d{n} {n}\n" for n in range(1, 11)), None, "like the ranks of a run"),
        (read_qrels, "q 0 a 1\nq 0 b 1\nq 0 a 2\n", 3, "two grades, 1 and 2"),
        (read_qrels, "q 0 a 1\nq 0 b 0.5\n", 2, "not a whole number"),
        (read_qrels, "q 0 a 1\nq 0 b c 1\n", 2, "expected 4 fields"),
    ],
)
def test_a_fault_is_named_with_its_line(reader, text, line, cause):
    with pytest.raises(InputError, match=cause) as raised:
        reader(text)
    assert (raised.value.source, raised.value.line) == ("file", line)
