"""Causes that are no single word, planted in made-up text."""

import re
import threading
from functools import partial

import numpy as np
import pytest

import premise
from premise.conditions.phrases import Phrase
from tests.mining import made

# The other kinds need word vectors, and have their own tests.
explain = partial(premise.explain, conditions=["words", "phrases", "absence", "measures"])
N_ROWS = 3000


def ragged(seed, n_rows=N_ROWS):
    lengths = np.random.default_rng(seed).integers(3, 30, n_rows)
    texts = made.background(seed, n_rows, length=30)
    return [row[:length] for row, length in zip(texts, lengths, strict=True)]


def flags(seed, rates):
    return np.random.default_rng(seed + 1).random(len(rates)) < rates


def weaknesses(result):
    return [str(pattern) for pattern in result.patterns if pattern.direction == "error"]


@pytest.fixture(scope="module")
def long_rows_fail():
    texts = ragged(0)
    return texts, flags(0, 0.1 + 0.02 * np.array([len(row) for row in texts]))


def test_a_rise_with_length_is_one_trend_and_no_frequent_word(long_rows_fail):
    patterns = explain(*long_rows_fail).patterns
    assert len(patterns) > 1
    assert all(str(pattern).startswith("tokens > ") for pattern in patterns)
    assert len({pattern.gain_bits for pattern in patterns}) == 1
    assert premise.mine(*long_rows_fail).patterns  # words alone take a stand-in for it


@pytest.mark.parametrize("seed", range(3))
def test_a_word_joins_a_range(seed):
    texts = [[*row, "triangle"] if n % 4 == 0 else row for n, row in enumerate(ragged(seed))]
    cause = np.array([len(row) > 16 and "triangle" in row for row in texts])
    result = explain(texts, flags(seed, np.where(cause, 0.8, 0.1)))
    assert re.fullmatch(r"tokens > \d+ & triangle", weaknesses(result)[0])
    assert (result.match(texts)[:, 0] != cause).sum() < 0.15 * cause.sum()


def test_a_missing_word_is_shown_by_the_side_that_fails():
    texts = [row if n % 10 == 0 else [*row, "answer"] for n, row in enumerate(ragged(0))]
    errors = flags(0, np.where(np.arange(N_ROWS) % 10, 0.3, 1))
    assert list(map(str, explain(texts, errors).patterns)) == ['without "answer"']


def test_the_order_of_words_can_be_the_cause():
    endings = ["not", "bad"], ["bad", "not"], [], [], []
    texts = [row + endings[n % 5] for n, row in enumerate(ragged(0))]
    errors = flags(0, np.where(np.arange(N_ROWS) % 5, 0.1, 0.7))
    assert weaknesses(explain(texts, errors)) == ["not bad"]


def test_a_set_phrase_reads_as_people_write_it():
    dataset = made.with_phrases(0, {"thanks a lot": (100, 0.8), "a": (1500, 0.1)})
    assert weaknesses(explain(dataset)) == ["thanks a lot"]


def test_a_column_of_numbers_is_cut():
    levels = np.random.default_rng(5).integers(1, 6, N_ROWS)
    errors = flags(0, np.where(levels > 3, 0.7, 0.1))
    assert weaknesses(explain(ragged(0), errors, numbers={"level": levels})) == ["level > 3"]


def test_a_range_that_only_stands_for_a_word_gives_way_to_it():
    texts = [[*row, "%"] if n % 5 == 0 else row for n, row in enumerate(ragged(0))]
    errors = flags(0, np.where(np.arange(N_ROWS) % 5, 0.1, 0.7))
    assert weaknesses(explain(texts, errors)) == ["%"]


def test_shuffled_flags_seldom_give_a_pattern(long_rows_fail):
    texts, errors = (column[:500] for column in long_rows_fail)
    shuffles = (np.random.default_rng(seed).permutation(errors) for seed in range(40))
    assert sum(bool(explain(texts, each, leads=False).patterns) for each in shuffles) <= 3


def test_the_cap_keeps_the_strongest_and_says_so():
    dataset = made.with_phrases(0, {"x1": (300, 0.9), "x2": (200, 0.7), "x3": (100, 0.5)})
    result = explain(dataset, conditions=["words"], max_patterns=2)
    assert weaknesses(result) == ["x1", "x2"]
    assert "1 weaker pattern is left out" in " ".join(result.notes)


def test_a_near_miss_is_a_lead_and_nothing_found_says_what_could_have_shown():
    texts = [[*row, "rare"] if n < 16 else row for n, row in enumerate(made.background(0, 200))]
    errors = np.where(np.arange(200) < 16, np.arange(200) < 11, np.arange(200) % 4 == 0)
    result = explain(texts, errors)
    assert not result.patterns
    assert "rare" in map(str, result.leads)
    assert result.leads[0].gain_bits < 3
    assert result.chance_leads is not None
    assert not explain(texts, errors, leads=False).leads


def test_the_effect_that_could_have_shown_is_found_about_half_of_the_time():
    texts = made.background(0, 400)
    share, rate = explain(texts, np.arange(400) % 4 == 0).detectable
    marked = np.arange(400) < share * 400
    texts = [[*row, "mark"] if n < share * 400 else row for n, row in enumerate(texts)]
    rates = np.where(marked, rate, (0.25 - share * rate) / (1 - share))
    runs = [explain(texts, flags(seed, rates), leads=False) for seed in range(40)]
    assert 10 <= sum("mark" in weaknesses(result) for result in runs) <= 30


def test_a_saved_result_predicts_the_true_rates_of_new_rows(long_rows_fail, tmp_path):
    explain(*long_rows_fail).save(tmp_path / "result.json")
    result, texts = premise.Result.load(tmp_path / "result.json"), ragged(7)
    rates = 0.1 + 0.02 * np.array([len(row) for row in texts])
    assert np.abs(result.predict(texts) - rates).mean() < 0.04
    assert min(len(texts[row]) for row in result.select(texts, 100, by="risk")) > 20


def test_neither_threads_nor_the_order_of_rows_change_the_result(long_rows_fail):
    texts, errors = long_rows_fail
    errors = errors | np.array(["w20" in row for row in texts])
    first, second = explain(texts, errors, threads=1), explain(texts[::-1], errors[::-1], threads=2)
    assert weaknesses(first) == weaknesses(second)
    assert first.saved_bits == pytest.approx(second.saved_bits, abs=0.01)
    assert "w20" in weaknesses(first)


def test_rare_errors_are_laid_to_their_words_and_not_to_the_length_that_these_add():
    texts, rates = made.background(0, 6000), np.full(6000, 0.002)
    for cause in range(8):
        for row in range(10 * cause, 10 * cause + 10):
            words = [f"{letter}{cause}" for letter in "abc"]
            texts[row] = np.random.default_rng(row).permutation(texts[row] + words).tolist()
    for row in texts[80:300]:
        row += made.background(len(row[0]), 1, length=3)[0]
    rates[:80] = 0.9
    errors = flags(0, rates)
    found = weaknesses(explain(texts, errors))
    assert len(found) == 8
    assert {name[1] for name in found} == set("01234567")


@pytest.mark.parametrize("threads", [1, 2])
def test_conditions_are_proposed_beside_the_fit_if_threads_allow(
    long_rows_fail, threads, monkeypatch
):
    def propose(rows):
        raise LookupError(threading.current_thread() is threading.main_thread())

    monkeypatch.setattr(Phrase, "propose", propose)
    with pytest.raises(LookupError, match=str(threads == 1)):
        explain(*long_rows_fail, threads=threads)
