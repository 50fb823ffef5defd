import pytest

from annotation.agreement.verdict import trust_verdict


@pytest.mark.parametrize(
    ("alpha", "interval", "pairs", "level", "words"),
    [
        (0.9, (0.85, 0.95), 100, "good", "are reliable"),
        (0.7, (0.68, 0.85), 100, "good", "are good"),
        (0.7, (0.6, 0.79), 100, "good", "are probably good"),
        (0.5, (0.4, 0.6), 100, "tentative", "are usable with care"),
        (0.3, (0.05, 0.35), 100, "poor", "are unreliable"),
        (0.3, (0.2, 0.5), 100, "poor", "are probably unreliable"),
        (-0.2, (-0.4, 0), 100, "poor", "are unusable"),
        (0.9, None, 5, "unknown", "too few queries"),
        (None, None, 5, "unknown", "the same label"),
        (None, None, 0, "unknown", "no pair has two judges"),
    ],
)
def test_the_verdict_is_no_surer_than_the_interval(alpha, interval, pairs, level, words):
    verdict = trust_verdict(alpha, interval, pairs)
    assert verdict.level == level and words in verdict.sentence
