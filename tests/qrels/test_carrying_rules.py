import pytest

from annotation import Scale
from annotation.qrels.carrying import checks
from annotation.qrels.carrying.rules import Judged, PairText, Unjudged, carry

OPEN, REFUND = "The shop opens at nine.", "Returns are accepted within thirty days."
PARK, CARDS = "Parking is behind the bakery.", "We take all of the usual cards."


def label(text, *judged, quotes=(), recut=True, title=None):
    """`judged` are (text, grade, *evidence)."""
    sources = [
        Judged(PairText(place, words, "Title", 1, 1), grade, [evidence] if evidence else [])
        for place, (words, grade, *evidence) in enumerate(judged, 1)
    ]
    target = Unjudged(PairText(0, text, title, 2, 2 if recut else 1), is_reworded=not recut)
    found = [*carry([target], sources, quotes, Scale.parse("graded"))]
    return (found[0].relevance, found[0].rule) if found else None


@pytest.mark.parametrize(
    ("text", "judged", "expected"),
    [
        (REFUND, [(REFUND, 1)], (1, "same text")),
        (f"{OPEN} {REFUND} {PARK}", [(REFUND, 2), (PARK, 3), (OPEN, 0)], (3, "holds a passage")),
        (f"{REFUND} {CARDS}", [(f"{OPEN} {REFUND}", 3, "within thirty days")], (3, "holds evidence")),
        (f"{REFUND} {CARDS}", [(f"{OPEN} {REFUND}", 3, REFUND, OPEN)], (2, "holds evidence")),
        (REFUND, [(f"{OPEN} {REFUND} {PARK}", 0)], (0, "covered")),
        (f"{REFUND} {PARK}", [(f"{OPEN} {REFUND}", 0), (f"{PARK} {CARDS}", 0)], (0, "covered")),
        (f"{REFUND} {PARK}", [(REFUND, 1), (f"{PARK} {CARDS}", 0)], (1, "covered")),
        ("opens at nine. Returns are accepted", [(f"{OPEN} {REFUND}", 0)], (0, "covered")),
        (
            "本店九点开门。三十天内可以退货。停车场在后面。",
            [("三十天内可以退货。", 3)],
            (3, "holds a passage"),
        ),
        ("ร้านเปิดเก้าโมงเช้าคืนสินค้าได้ภายในสามสิบวัน", [("คืนสินค้าได้ภายในสามสิบวัน", 3)], (3, "holds a passage")),
    ],
)
def test_a_label_is_carried(text, judged, expected):
    assert label(text, *judged) == expected


@pytest.mark.parametrize(
    ("text", "judged"),
    [
        (REFUND, [(f"{OPEN} {REFUND}", 3)]),
        (REFUND, [(f"{OPEN} {REFUND} {PARK} {CARDS}", 1)]),
        (f"{REFUND} {PARK}", [(REFUND, 0)]),
        (REFUND, [(REFUND, 0), (REFUND, 3)]),
        (f"{REFUND} {PARK}", [(REFUND, 3), (f"{OPEN} {REFUND} {PARK}", 0)]),
        (f"{REFUND} {CARDS}", [(REFUND, 3), (f"{OPEN} {REFUND}", 0)]),
        ("Yes, we do. Parking is free.", [("Yes, we do.", 3)]),
        ("Returns are not accepted within thirty days.", [(REFUND, 3, "accepted within thirty days")]),
        (f"{OPEN} Returns are not accepted within thirty days. {PARK}", [(f"{OPEN} {REFUND} {PARK}", 0)]),
        (f"{OPEN} {REFUND} {PARK}", [(f"{OPEN} Returns are not accepted within thirty days. {PARK}", 0)]),
        ("not suitable for small children", [("suitable for small children", 3)]),
        ("suitable for small children", [("not suitable for small children", 0)]),
        ("unsuitable for small children", [("suitable for small children", 3)]),
        ("不支持三十天内退货。", [("支持三十天内退货。", 3)]),
    ],
)
def test_what_is_doubtful_or_conflicting_goes_to_a_person(text, judged):
    assert label(text, *judged) is None


def test_a_new_wording_must_keep_whole_sentences():
    assert label(f"{REFUND} {CARDS}", (REFUND, 3), recut=False) == (3, "holds a passage")
    assert label(f"{PARK} {REFUND}", (f"{OPEN} {REFUND}", 3, "thirty days"), recut=False) == (
        3,
        "holds evidence",
    )
    assert label("It is not true that it fits all kettles", ("it fits all kettles", 3), recut=False) is None
    assert label(REFUND, (REFUND, 3), recut=False, title="Another product") is None


def test_an_imported_quote_may_stand_anywhere_but_in_a_new_wording():
    quotes = ["accepted within thirty days"]
    assert label(REFUND, quotes=quotes) == (3, "holds a quote")
    assert label(REFUND.replace("are", "are not"), quotes=quotes, recut=False) is None
    assert label(REFUND, quotes=["days"]) is None
    assert label(REFUND, ("Cheques are accepted within thirty days.", 3), quotes=quotes) is None


@pytest.mark.parametrize("people", [None, 0.73, 1.0])
def test_carrying_stops_where_a_binomial_test_says_so(people):
    from scipy.stats import binomtest

    rate = {None: 0.85, 1.0: 0.95}.get(people, people)
    for matched in range(31):
        expected = binomtest(matched, 30, rate, alternative="less").pvalue < 0.05
        assert checks.does_worse(30, matched, people) == expected
