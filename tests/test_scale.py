import pytest

from annotation import InputError, Scale


@pytest.mark.parametrize(
    ("name", "grades", "threshold"), [("binary", 2, 1), ("Graded", 4, 2), ("likert", 5, 3)]
)
def test_presets_count_from_zero_and_have_their_threshold(name, grades, threshold):
    scale = Scale.parse(name)
    assert (len(scale), scale.relevant_from) == (grades, threshold)


def test_a_custom_scale_may_hold_commas_and_descriptions_in_any_order():
    scale = Scale.parse("1=Yes, mostly: a=b, or close, 0 = No", relevant_from=1)
    assert [(grade.name, grade.description) for grade in scale.grades] == [
        ("No", ""),
        ("Yes, mostly", "a=b, or close"),
    ]


@pytest.mark.parametrize(
    ("spec", "threshold", "cause"),
    [
        ("stars", None, "Unknown scale"),
        ("1=No,2=Yes", None, "must count 0, 1, 2"),
        ("0=No,0=Yes", None, "must count 0, 1, 2"),
        ("0=Only", None, "2 to 10 grades"),
        (",".join(f"{n}=g{n}" for n in range(11)), None, "2 to 10 grades"),
        ("0=Same,1=same", None, "a name of its own"),
        ("graded", 4, "from 1 to 3"),
        ("graded", 0, "from 1 to 3"),
    ],
)
def test_a_bad_scale_is_refused_with_its_cause(spec, threshold, cause):
    with pytest.raises(InputError, match=cause):
        Scale.parse(spec, threshold)


@pytest.mark.parametrize("value", [3, 3.0, "3", " 3.0 ", "3,0", "answers FULLY"])
def test_a_grade_may_be_a_number_or_a_name(value):
    assert Scale.parse("graded").grade(value) == 3


@pytest.mark.parametrize("value", [4, -1, 2.5, "2,5", "", None, "nan", "good"])
def test_a_value_off_the_scale_is_never_rounded(value):
    with pytest.raises(InputError, match=r"not on this project's scale \(0, 1, 2, 3\)"):
        Scale.parse("graded").grade(value)


@pytest.mark.parametrize(
    ("values", "grades", "best"),
    [
        ("", 4, "Answers fully"),
        ("0", 4, "Answers fully"),
        ("0 1.0", 2, "Relevant"),
        ("Yes no", 2, "Relevant"),
        ("positive", 2, "Relevant"),
        ("0 1 2", 3, "Relevant"),
        ("1 2 3", 4, "Answers fully"),
        ("-2 0 4 None", 5, "Very good"),
        ("1 2 5", 5, "Very good"),
        ("1 10", 10, "Relevant"),
        ("0 10", 4, "Answers fully"),
        ("related irrelevant", 4, "Answers fully"),
        ("Exact Irrelevant Complement Substitute", 4, "Exact"),
        ("gut mittel schlecht", 3, "Relevant"),
    ],
)
def test_a_scale_is_suggested_for_the_labels_in_a_file(values, grades, best):
    scale = Scale.fitting(values.split())
    assert (len(scale), scale.names[-1]) == (grades, best)


def test_two_grades_need_no_threshold():
    assert Scale.parse("0=No,1=Yes").relevant_from == 1
