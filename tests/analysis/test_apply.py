from dataclasses import replace

import numpy as np
import pytest

import premise
from premise import Dataset, Result
from premise.core.pattern import HeldOut


def rows(errors, size, rest=(100, 1000)):
    """`size` rows that hold `a`, and the rest, each with so many errors."""
    flags = [*(np.arange(size) < errors), *(np.arange(rest[1]) < rest[0])]
    return Dataset.from_texts(["a"] * size + ["b"] * rest[1], flags)


BEFORE = Result.from_clauses(rows(60, 100), [[["a"]]], miner="test")


@pytest.mark.parametrize(
    ("now", "verdict"),
    [
        (rows(11, 100), "fixed"),
        (rows(0, 100, rest=(0, 50)), "fixed"),
        (rows(35, 100), "improved"),
        (rows(3, 12), "improved"),
        (rows(57, 100), "unchanged"),
        (rows(60, 100, rest=(600, 1000)), "unchanged"),
        (rows(85, 100), "worse"),
        (rows(1, 3), "too few rows to tell"),
        (rows(0, 2), "too few rows to tell"),
        (rows(0, 0), "too few rows to tell"),
    ],
)
def test_verdicts(now, verdict):
    assert BEFORE.apply(now)["verdict"].tolist() == [verdict]


def test_held_out_rows_give_the_earlier_rate():
    pattern = replace(BEFORE.patterns[0], held_out=HeldOut(n_errors=35, n_correct=65, p_value=0))
    outcome = replace(BEFORE, patterns=(pattern,)).apply(rows(35, 100)).iloc[0]
    assert (outcome.rate_before, outcome.verdict) == (0.35, "unchanged")


def test_an_unchanged_model_rarely_gets_any_other_verdict():
    generator = np.random.default_rng(0)
    words = [f"w{n}" for n in range(10)]
    texts = [[word] for word in words for _ in range(60)] + [[]] * 600
    chances = np.repeat([0.5, 0.1], 600)

    def sample():
        return Dataset.from_texts(texts, generator.random(1200) < chances)

    alarms = 0
    for _ in range(60):
        result = Result.from_clauses(sample(), [[[word]] for word in words], miner="test")
        alarms += result.apply(sample())["verdict"].isin(["fixed", "improved", "worse"]).any()
    assert alarms <= 6  # uncorrected tests would raise about 17


def test_texts_with_flags_and_tables_are_read_as_the_mined_rows():
    table = {"body": ["A"] * 30 + ["b"] * 30, "ok": [0] * 30 + [1] * 30}
    dataset = premise.load(table, text="body", correct="ok", lowercase=True)
    result = Result.from_clauses(dataset, [[["a"]]], miner="test")
    assert result.apply(table)["n_errors"].tolist() == [30]
    assert result.apply(table["body"], [0] * 60)["verdict"].tolist() == ["fixed"]
    with pytest.raises(premise.InputError, match="give errors as well"):
        result.apply(table["body"])


def test_groups_keep_their_order():
    table = {"old": ["a"] * 30, "new": ["b"] * 30}
    result = Result.from_clauses(premise.load(table, groups=["old", "new"]), [[["a"]]], miner="t")
    assert result.apply(premise.load(table, groups=["new", "old"]))["verdict"][0] == "unchanged"
    assert result.apply({"old": ["a"] * 30, "new": ["a"] * 30})["verdict"][0] == "weaker"
