from dataclasses import replace

import numpy as np

from annotation.estimation import choice, window
from tests.studies import full_pool


def unjudged(**options):
    full = full_pool(**options)
    return full.without(full.completion > 0)


def test_it_prefers_top_pairs_on_which_the_runs_differ():
    pool = unjudged(skills=(1.0, 0.7))
    chosen = choice.choose(pool, pool.completion > 0, 60)
    apart = np.ptp(pool.in_top / np.log2(pool.rank + 1), axis=1)
    assert apart[chosen].mean() > 1.5 * apart.mean()


def test_it_never_picks_a_pair_that_is_judged_or_asked_for():
    pool = unjudged()
    completion, taken = np.arange(len(pool.query)) % 3 == 0, np.arange(len(pool.query)) % 3 == 1
    chosen = choice.choose(replace(pool, completion=completion * 1.0, evidence=completion), taken, 40)
    assert len(set(chosen)) == 40
    assert set(chosen % 3) == {2}


def test_a_round_takes_some_of_each_of_the_first_queries_however_many_there_are():
    for queries in (40, 400):
        pool = unjudged(queries=queries, skills=(1.0, 0.7))
        opened = np.unique(pool.query[choice.choose(pool, pool.completion > 0, 40)])
        assert opened.tolist() == [*range(len(opened))]
        assert 12 <= len(opened) <= 20


def test_queries_on_which_the_runs_are_alike_wait():
    pool = unjudged(queries=60, skills=(1.0, 0.7))
    pool = replace(pool, rank=np.where(pool.query[:, None] % 2, pool.rank, pool.rank[:, :1]))
    assert set(pool.query[choice.choose(pool, pool.completion > 0, 40)] % 2) == {1}


def test_labels_are_no_sample_while_many_queries_among_them_have_none():
    full = full_pool(queries=100)
    first_pairs = np.isin(np.arange(len(full.query)), full.starts)
    in_order, scattered = (
        full.without(~(first_pairs & some)) for some in (full.query < 50, full.query % 2 == 1)
    )
    assert window.sample(in_order).sum() == 50
    assert window.sample(scattered).sum() == 0
