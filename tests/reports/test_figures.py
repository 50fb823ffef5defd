import pytest

from annotation.reports.figures import decimals, p_text, span, span_outward


@pytest.mark.parametrize(
    ("interval", "expected"),
    [
        ((0.3, 0.9), 2),
        ((0.48, 0.53), 2),
        ((0.49, 0.52), 3),
        ((0.5, 0.503), 4),
        ((0.5, 0.5 + 1e-15), 2),
        (None, 2),
    ],
)
def test_the_decimals_follow_the_width_of_the_interval(interval, expected):
    assert decimals(interval) == expected


def test_a_certain_range_is_rounded_outward_and_an_interval_to_the_nearest():
    assert (span((0.167, 0.833)), span_outward((0.167, 0.833))) == ("0.17 to 0.83", "0.16 to 0.84")


def test_a_rounded_p_stays_on_its_side_of_the_level():
    assert [p_text(p, 0.05) for p in (0.0004, 0.0312, 0.04997, 0.05, 1.0)] == [
        "< 0.001",
        "0.031",
        "0.04997",
        "0.05",
        "1",
    ]
