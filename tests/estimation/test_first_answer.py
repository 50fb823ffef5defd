from itertools import product

import numpy as np
import pytest

from annotation.estimation.first_answer import ScaleStep

FIRST, AGAIN = np.array([0.5, 0.3, 0.4, 0.2, 0.3]), np.array([0.1, 0.05, 0.2, 0.6, 0.02])
LABELS = [(None,) * 5, (None, 0, None, 1, None), (0, None, None, 0, 0), (None, None, 1, None, 1)]


def step_of(labels, draws):
    def column(values):
        return np.tile(np.array(values)[None, :, None], draws)

    return ScaleStep(
        column(FIRST), column(AGAIN), *(column([each == value for each in labels]) for value in (1, 0))
    )


def by_enumeration(labels):
    """Every outcome that agrees with the labels, and its chance given them."""
    outcomes = np.array([*product(*((0, 1) if each is None else (each,) for each in labels))])
    chance = np.where(outcomes.cumsum(axis=1) - outcomes > 0, AGAIN[: len(labels)], FIRST[: len(labels)])
    weights = np.where(outcomes, chance, 1 - chance).prod(axis=1)
    return outcomes, weights / weights.sum()


@pytest.mark.parametrize("labels", LABELS)
def test_unjudged_pairs_are_drawn_given_the_labels_before_and_after_them(labels):
    outcomes, chances = by_enumeration(labels)
    drawn = step_of(labels, 40_000).draw(np.random.default_rng(0))[0].T
    assert [(drawn == outcome).all(axis=1).mean() for outcome in outcomes] == pytest.approx(chances, abs=0.01)


@pytest.mark.parametrize("labels", LABELS)
def test_an_unjudged_pair_may_have_shown_the_grade_before_a_judged_one(labels):
    earlier = (by_enumeration(labels[:place]) for place in range(1, 5))
    expected = [0, *(chances @ outcomes.any(axis=1) for outcomes, chances in earlier)]
    assert step_of(labels, 1).shown_before()[0, :, 0] == pytest.approx(expected, abs=1e-3)
