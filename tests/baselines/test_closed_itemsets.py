from itertools import combinations

import numpy as np
import pytest

from premise.bench.algorithms.closed_itemsets import closed_itemsets


def plain_closed_itemsets(dataset, min_support):
    held = dataset.matrix.toarray()
    found = []
    for size in range(1, held.shape[1] + 1):
        for tokens in combinations(range(held.shape[1]), size):
            rows = held[:, tokens].all(axis=1)
            if min_support <= rows.sum() < len(held) and held[rows].all(axis=0).sum() == size:
                found.append((tokens, rows.sum(), dataset.errors[rows].sum()))
    return sorted(found)


@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("min_support", [1, 4, 30, 100])
def test_agrees_with_trying_every_itemset(random_dataset, seed, min_support):
    dataset = random_dataset(seed)
    found = closed_itemsets(dataset.matrix, dataset.errors, min_support)
    tokens = [tuple(sorted(found.tokens_of(at))) for at in range(len(found.support))]
    listed = sorted(zip(tokens, found.support, found.flagged, strict=True))
    assert listed == plain_closed_itemsets(dataset, min_support)


@pytest.mark.parametrize("seed", range(3))
def test_the_limit_counts_itemsets_that_also_miss_enough_rows(random_dataset, seed):
    dataset = random_dataset(seed, tokens=10)
    supports = np.array([support for _, support, _ in plain_closed_itemsets(dataset, 30)])
    count = np.count_nonzero(supports <= len(dataset) - 30)
    assert closed_itemsets(dataset.matrix, dataset.errors, 30, count) is not None
    assert closed_itemsets(dataset.matrix, dataset.errors, 30, count - 0.5) is None
