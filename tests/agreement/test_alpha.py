import krippendorff
import numpy as np
import pytest
from hypothesis import given

from annotation.agreement import alpha as module
from annotation.agreement.alpha import LEVELS, reliabilities, reliability
from annotation.agreement.analysis import analyse
from annotation.agreement.labels import CodedLabels
from annotation.errors import InputError
from annotation.scale import PRESETS
from benchmarks.agreement_simulation import World, coverage
from tests.agreement.tables import labels_of, matrix_of, ratings, table_of


def oracle(matrix, level):
    if level == "binary":
        matrix, level = np.where(np.isnan(matrix), np.nan, matrix >= 2), "nominal"
    shared = matrix[:, (~np.isnan(matrix)).sum(axis=0) > 1]
    if len(set(shared[~np.isnan(shared)])) < 2:
        return None
    return pytest.approx(krippendorff.alpha(matrix, level_of_measurement=level), abs=1e-9)


@pytest.mark.parametrize("cells", [0, module._LIBRARY_CELLS], ids=["large", "small"])
@given(ratings())
def test_alpha_matches_the_library_on_a_dense_matrix(cells, given_labels):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, "_LIBRARY_CELLS", cells)
        found = reliabilities(labels_of(given_labels), LEVELS)
    for level in LEVELS:
        assert found[level].alpha == oracle(matrix_of(given_labels), level)


@given(ratings())
def test_alpha_without_a_judge_is_alpha_of_the_rest(given_labels):
    for judge in analyse(labels_of(given_labels)).judges:
        rest = {name: row for name, row in given_labels.items() if name != judge.judge}
        assert judge.alpha_without == oracle(matrix_of(rest), "ordinal")


@given(ratings())
def test_a_boundary_is_alpha_with_the_scale_cut_there(given_labels):
    matrix = matrix_of(given_labels)
    for upper, boundary in enumerate(analyse(labels_of(given_labels)).boundaries, 1):
        assert boundary.alpha == oracle(matrix + 2 - upper, "binary")
        assert boundary.split_pairs == ((matrix < upper).any(axis=0) & (matrix >= upper).any(axis=0)).sum()


@pytest.mark.parametrize(
    ("given_labels", "why"),
    [
        ({"a": [1, None], "b": [None, 2]}, "No pair has labels from two judges"),
        ({"a": [1, 1, 3], "b": [1, 1, None]}, "Every shared label is the same"),
    ],
)
def test_undefined_alpha_is_none_and_says_why(given_labels, why):
    result = reliability(labels_of(given_labels), "ordinal")
    assert (result.alpha, result.interval) == (None, None)
    assert why in result.note


def test_ten_queries_are_enough_for_an_interval_and_nine_are_not():
    labels = {"a": [0, 1, 2, 3, 1] * 18, "b": [0, 1, 3, 3, 0, 1] * 15}
    nine, ten = (reliability(labels_of(labels, per_query), "ordinal") for per_query in (10, 9))
    assert nine.interval is None and "have 9" in nine.note
    assert ten.interval[0] < ten.alpha < ten.interval[1] and ten.note is None


def test_perfect_agreement_on_few_pairs_is_not_taken_for_certainty():
    few, many = (reliability(labels_of(dict.fromkeys("ab", [0, 3] * n)), "ordinal") for n in (6, 600))
    assert few.alpha == many.alpha == 1
    assert few.interval[0] < 0.6 < 0.99 < many.interval[0] < 1


def test_the_interval_does_not_depend_on_the_order_of_the_rows():
    table = table_of({"a": [0, 1, 2, 3, 1] * 12, "b": [0, 1, 3, 3, 0, 1] * 10}, per_query=3)
    forward, backward = (CodedLabels.from_table(rows, PRESETS["graded"]) for rows in (table, table[::-1]))
    assert reliability(forward, "ordinal").interval == pytest.approx(
        reliability(backward, "ordinal").interval
    )


@pytest.mark.parametrize("queries", [10, 40])
def test_the_interval_holds_alpha_about_95_times_in_100(queries):
    population = World(reading=0.4).labels(np.random.default_rng(0), 3000)
    assert 0.915 <= coverage(population, queries, trials=300) <= 0.985


def test_grouping_many_queries_leaves_the_interval_as_wide_as_alpha_varies():
    samples = [World(pairs_per_query=2).labels(np.random.default_rng(seed), 2000) for seed in range(40)]
    results = [reliability(sample, "interval") for sample in samples]
    width = np.mean([high - low for low, high in (each.interval for each in results)])
    assert width == pytest.approx(2 * 1.96 * np.std([each.alpha for each in results]), rel=0.3)


def test_an_unknown_level_is_refused():
    with pytest.raises(InputError, match="nominal, ordinal"):
        reliability(labels_of({"a": [1]}), "best")
