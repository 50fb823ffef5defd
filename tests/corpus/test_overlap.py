from hypothesis import given
from hypothesis import strategies as st

from annotation.corpus.overlap import Overlap, holding, overlaps

DOCUMENT = " ".join(f"wörd{number}語" for number in range(60))
stretches = st.lists(
    st.tuples(st.integers(0, 400), st.integers(20, 200)).map(lambda each: (each[0], sum(each))), max_size=6
)


@given(stretches, stretches)
def test_overlaps_are_those_of_the_offsets(own, others):
    texts, other_texts = ([DOCUMENT[start:end] for start, end in each] for each in (own, others))
    expected = {
        Overlap(text, other, max(a, c) - a, min(b, d, len(DOCUMENT)) - a, max(a, c) - c)
        for text, (a, b) in enumerate(own)
        for other, (c, d) in enumerate(others)
        if min(b, d, len(DOCUMENT)) - max(a, c) >= 16
    }
    assert sorted(overlaps(texts, other_texts)) == sorted(expected)


def test_texts_under_one_long_heading_are_told_apart():
    texts = [f"{'The same heading. ' * 5}Section {number} ends here." for number in range(50)]
    assert holding([f"Before. {text} After." for text in texts], texts) == {(n, n) for n in range(50)}
