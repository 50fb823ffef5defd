import polars as pl
import pytest

from annotation.estimation.word_overlap import word_overlap


def overlaps(query, *passages):
    pairs = pl.DataFrame({"passage": passages}).with_columns(query=pl.lit(query)).with_row_index("pair_pk")
    return word_overlap(pairs).sort("pair_pk")["overlap"].to_list()


@pytest.mark.parametrize(
    ("query", "passages"),
    [
        ("Refunding orders?", ["We REFUND each order.", "Orders ship today.", "Bread."]),
        ("退货政策", ["我们的退货政策如下", "退货很简单", "面包"]),
        ("возврат заказа", ["Возврата заказов нет", "Ваш заказ готов", "Хлеб"]),
    ],
)
def test_it_goes_from_all_of_the_words_to_none_whatever_their_case_or_ending(query, passages):
    whole, part, none = overlaps(query, *passages)
    assert 1 == whole > part > none == 0


def test_a_word_that_few_of_the_passages_hold_counts_more():
    rare, common, *_ = overlaps("sourdough bread", "sourdough", "bread", "bread", "bread")
    assert rare > common


@pytest.mark.parametrize("query", ["", "?!", "a.*(b"])
def test_any_query_is_only_text(query):
    assert not any(overlaps(query, "xyz"))
