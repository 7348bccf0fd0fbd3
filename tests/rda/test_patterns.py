import numpy as np
import pytest

from premise import Dataset, InputError, Result
from premise.rda.patterns import online_pattern_bits


@pytest.fixture(scope="module")
def dataset(make_world):
    world = make_world(n_rows=1500)
    texts = [f"{text} id{row}" for row, text in enumerate(world.texts)]
    return Dataset.from_texts(texts, world.labels)


def finding(*patterns):
    return lambda rows: Result.from_clauses(rows, patterns, miner="test")


def test_the_true_pattern_saves_nearly_its_information(dataset):
    entropy = -(0.2 * np.log2(0.2) + 0.8 * np.log2(0.8))
    saved = online_pattern_bits(dataset, finding([["good"]]))
    assert saved == pytest.approx((1500 - 64) * (1 - entropy), rel=0.15)


def test_no_patterns_save_nothing(dataset):
    assert online_pattern_bits(dataset, finding()) == 0


def test_learning_the_errors_by_heart_saves_nothing(dataset):
    def memorise(rows):
        ids = [rows.texts[row].split()[-1] for row in np.flatnonzero(rows.errors)]
        return Result.from_clauses(rows, [[ids]], miner="test")

    assert online_pattern_bits(dataset, memorise) < 1


def test_a_miner_sees_earlier_rows_only_and_never_one_class(dataset):
    order = np.random.default_rng(3).permutation(1500)
    errors = np.zeros(1500, bool)
    errors[order[200:]] = dataset.errors[order[200:]]
    seen = []

    def spy(rows):
        assert 0 < rows.n_errors < len(rows)
        seen.append({int(text.split()[-1][2:]) for text in rows.texts})
        return finding()(rows)

    online_pattern_bits(Dataset.from_texts(dataset.texts, errors), spy, seed=3)
    starts = [209, 310, 460, 682, 1011]
    assert [rows < set(order[:start]) for rows, start in zip(seen, starts, strict=True)] == [
        True
    ] * 5


def test_a_refusal_counts_only_when_the_rows_are_many(dataset):
    def needing(n_rows):
        def mine(rows):
            if len(rows) < n_rows:
                raise InputError("too few rows")
            return finding([["good"]])(rows)

        return mine

    assert 0 < online_pattern_bits(dataset, needing(300)) < online_pattern_bits(dataset, needing(0))
    with pytest.raises(InputError, match="too few"):
        online_pattern_bits(dataset, needing(1500))
