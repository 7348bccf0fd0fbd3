from collections import Counter

import numpy as np
import pytest

import premise
from premise import Dataset, InputError, Result

MINED = Dataset.from_texts(["a", "b", "c", "easy"], [1, 1, 1, 0])
RESULT = Result.from_clauses(MINED, [[["a"]], [["easy"]], [["b"]], [["c"]]], miner="test")
POOL = [
    f"{word} {n}"
    for word, size in {"a": 90, "b": 20, "c": 2, "easy": 50}.items()
    for n in range(size)
]


def test_the_budget_is_spread_over_the_error_patterns():
    words = [POOL[row].split()[0] for row in RESULT.select(POOL, 22)]
    assert words[:3] == ["a", "b", "c"]
    assert Counter(words) == {"a": 10, "b": 10, "c": 2}


def test_the_seed_decides_the_draw():
    first, again, other = (RESULT.select(POOL, 20, seed).tolist() for seed in (1, 1, 2))
    assert first == again != other


def test_nothing_is_picked_twice_and_a_shortfall_is_reported():
    pool = ["a b", "a  b", "a b c", "easy"]
    with pytest.warns(UserWarning, match="picked 2 of 4 rows: the pool has no other"):
        assert sorted(RESULT.select(pool, 4)) in ([0, 2], [1, 2])


def test_without_error_patterns_nothing_is_picked():
    with pytest.warns(UserWarning, match="no error pattern"):
        assert len(Result.from_clauses(MINED, [[["easy"]]], miner="test").select(POOL, 5)) == 0


@pytest.mark.parametrize("options", [{"budget": 0}, {"budget": 0.5}, {"budget": 5, "seed": -1}])
def test_bad_numbers_are_refused(options):
    with pytest.raises(InputError, match="must be a whole number"):
        RESULT.select(POOL, **options)


@pytest.mark.parametrize("as_scores", [False, True])
def test_by_risk_the_rows_of_two_patterns_come_first(as_scores):
    random = np.random.default_rng(0)
    a, b = random.random((2, 800)) < 0.3
    texts = [
        ["a"] * int(x) + ["b"] * int(y) + [f"w{n}"]
        for n, (x, y) in enumerate(zip(a, b, strict=True))
    ]
    errors = random.random(800) < 0.05 + 0.5 * a + 0.25 * b
    outcomes = {"scores": 5.0 - errors} if as_scores else {"errors": errors}
    result = premise.explain(texts, **outcomes, conditions=["words"], leads=False)
    assert result.select(["c", "b", "a b", "a", "a b"], 3, by="risk").tolist()[1:] == [3, 1]
    with pytest.raises(InputError, match="no weights"):
        RESULT.select(POOL, 3, by="risk")
