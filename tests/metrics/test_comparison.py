import pytest

from annotation import InputError
from annotation.metrics import compare

GOOD, BAD = {"hit": 2.0, "miss": 1.0}, {"miss": 2.0, "hit": 1.0}


def study(queries, labels, **runs):
    qrels = {f"q{n}": labels for n in range(queries)}
    return compare(qrels, {name: dict.fromkeys(qrels, run) for name, run in runs.items()}, "RR@10")


def test_a_run_that_wins_every_judged_query_is_better():
    (result,) = study(12, {"hit": 1, "miss": 0}, old=BAD, new=GOOD).results
    assert (result.verdict, result.difference, result.wins, result.ties, result.losses) == (
        "better",
        0.5,
        12,
        0,
        0,
    )
    assert study(12, {"hit": 1, "miss": 0}, old=GOOD, new=BAD).results[0].verdict == "worse"


def test_no_run_is_called_better_on_too_few_queries():
    (result,) = study(5, {"hit": 1, "miss": 0}, old=BAD, new=GOOD).results
    assert (result.verdict, result.p_value) == ("not significant", 2 / 32)


def test_more_runs_make_the_test_stricter():
    labels = {"hit": 1, "miss": 0}
    assert study(6, labels, old=BAD, new=GOOD).results[0].verdict == "better"
    new, same = study(6, labels, old=BAD, new=GOOD, same=BAD).results
    assert (new.verdict, new.p_holm, same.p_holm, same.ties) == ("not significant", 4 / 64, 1, 6)


def test_no_run_is_called_better_while_unjudged_results_could_reverse_it():
    (result,) = study(12, {"hit": 1}, old=BAD, new=GOOD).results
    assert (result.verdict, result.pairs_to_judge) == ("undecided", 12)
    assert "Judge 12 pairs" in result.sentence


def test_unjudged_results_that_cannot_reverse_it_do_not_hold_up_a_verdict():
    (result,) = study(12, {"hit": 1, "miss": 0}, old=BAD | {"x": 0.0}, new=GOOD | {"y": 0.0}).results
    assert (result.verdict, result.pairs_to_judge) == ("better", 0)


def test_one_run_cannot_be_compared():
    with pytest.raises(InputError, match="at least two runs"):
        study(3, {"hit": 1}, only=GOOD)


def test_bert_beats_bm25_on_dl19(shared_data):
    runs = [
        shared_data / "dl19" / "runs" / f"{name}.run"
        for name in ("bm25base_p", "idst_bert_p1", "bm25tuned_p")
    ]
    table = compare(shared_data / "dl19" / "qrels.txt", runs, "nDCG@10").differences.set_index("run")
    assert table["verdict"].to_dict() == {"idst_bert_p1": "better", "bm25tuned_p": "not significant"}
    assert table["difference"]["idst_bert_p1"] == pytest.approx(0.7645 - 0.5058, abs=1e-4)
