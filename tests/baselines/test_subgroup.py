from itertools import combinations

import pytest

from premise import InputError


def quality(dataset, tokens):
    flags = dataset.errors[dataset.cover([[token] for token in tokens])]
    return int(flags.sum()) * len(dataset) - len(flags) * dataset.n_errors


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("top_k", "depth"), [(1, 3), (3, 1), (5, 2), (12, 4), (500, 3)])
def test_the_filter_loses_nothing(itemsets, random_dataset, seed, top_k, depth):
    dataset = random_dataset(seed)
    every = [
        quality(dataset, tokens)
        for size in range(1, depth + 1)
        for tokens in combinations(dataset.vocabulary, size)
    ]
    best = sorted((value for value in every if value > 0), reverse=True)[:top_k]
    found = itemsets("subgroup", dataset, top_k=top_k, depth=depth)
    assert [quality(dataset, tokens) for tokens in found] == best


@pytest.mark.parametrize("data", ["visual7w", "lxmert"])
def test_the_published_hundred(itemsets, real_flags, published, data):
    found = itemsets("subgroup", real_flags(data))
    assert len(found) == 100
    assert set(found) == set(published("subgroup", data))


def test_refuses_an_empty_top(itemsets, random_dataset):
    with pytest.raises(InputError, match="top_k"):
        itemsets("subgroup", random_dataset(0), top_k=0)
