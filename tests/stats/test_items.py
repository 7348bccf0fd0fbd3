import numpy as np
import pytest

from premise.stats.counts import wilson_interval
from premise.stats.items import item_correlation, item_weights, mean_interval, split_items


def flags_by_item(rates, size, seed=0):
    items = np.repeat(np.arange(len(rates)), size)
    return (np.random.default_rng(seed).random(len(items)) < rates[items]).astype(float), items


@pytest.mark.parametrize("true", [0.01, 0.2, 0.5, 0.8])
def test_the_correlation_is_found_or_a_little_more(true):
    concentration = 1 / true - 1
    rates = np.random.default_rng(1).beta(0.3 * concentration, 0.7 * concentration, 4000)
    assert true - 0.01 < item_correlation(*flags_by_item(rates, 5)) < true + 0.1


def test_a_few_hopeless_items_raise_it_above_the_intraclass_correlation():
    rates = np.where(np.arange(4000) % 20, 0.1, 1.0)
    assert item_correlation(*flags_by_item(rates, 5)) > 0.05 + rates.var() / (0.145 * 0.855)


def test_copies_count_once_and_lone_rows_in_full():
    items = np.array([0, 0, 0, 0, 1, 1, 2])
    weights = item_weights(np.array([1.0, 1, 1, 1, 0, 0, 1]), items)
    assert np.bincount(items, weights) == pytest.approx([1, 1, 1], abs=0.01)


def test_independent_flags_get_wilsons_interval():
    assert mean_interval(np.arange(50) < 12, np.arange(50)) == pytest.approx(
        wilson_interval(12, 50)
    )


@pytest.mark.parametrize("as_scores", [False, True])
def test_intervals_cover_the_truth_with_repeated_rows(as_scores):
    covered = 0
    for seed in range(300):
        values, items = flags_by_item(np.random.default_rng(seed).beta(0.6, 1.4, 60), 8, seed)
        low, high = mean_interval(values if as_scores else values > 0, items)
        covered += low < 0.3 < high
    assert 0.93 <= covered / 300 < 1


def test_a_split_parts_no_item():
    items = np.arange(1000) % 100
    held = split_items(items, 0.3, seed=0)
    assert held.sum() == 300
    assert not set(items[held]) & set(items[~held])
