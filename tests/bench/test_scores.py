from math import isnan, log2

import numpy as np
import pytest

from premise import Dataset, Result
from premise.bench import scores

ROWS = Dataset.from_texts(["a b", "c x", "d x", "e", "ok"] * 4, [1, 1, 1, 1, 0] * 4)
TRUTH = [(("a",), ("b",)), (("x",), ("c", "d"))]


def recovery(*found):
    return scores.recovery(Result.from_clauses(ROWS, found, miner="test"), TRUTH)


def test_order_does_not_matter_and_patterns_of_correct_rows_do_not_count():
    found = recovery([["d", "c"], ["x"]], [["b"], ["a"]], [["ok"]])
    assert found == {"f1": 1, "precision": 1, "recall": 1, "soft_f1": 1}


def test_a_fragment_scores_softly_but_not_strictly():
    found = recovery([["a"], ["b"]], [["x"]], [["e"]])
    assert (found["precision"], found["recall"]) == (1 / 3, 1 / 2)
    assert found["f1"] == pytest.approx(0.4)
    soft_precision, soft_recall = (1 + 1 / 3 + 0) / 3, (1 + 1 / 3) / 2
    assert found["soft_f1"] == pytest.approx(2 / (1 / soft_precision + 1 / soft_recall))


def test_a_repeat_counts_as_wrong_and_nothing_scores_nothing():
    assert recovery(TRUTH[0], TRUTH[0])["precision"] == 0.5
    assert set(recovery().values()) == {0}


def test_halves_share_no_row_and_lose_none():
    dataset = Dataset.from_texts([f"w{row}" for row in range(11)], [0, 1] * 5 + [0])
    mined, held_out = scores.halves(dataset, 0)
    assert sorted([*mined.texts, *held_out.texts]) == sorted(dataset.texts)
    assert (len(mined), len(held_out)) == (6, 5)
    assert scores.halves(dataset, 1)[0].texts != mined.texts


def test_held_out_bits_come_near_the_mutual_information():
    texts = ["bad"] * 2000 + ["good"] * 2000
    dataset = Dataset.from_texts(texts, np.repeat([1, 0, 1, 0], [1800, 200, 200, 1800]))
    result = Result.from_clauses(dataset, [[["bad"]]], miner="test")
    information = 4000 * (1 + 0.9 * log2(0.9) + 0.1 * log2(0.1))
    assert scores.held_out_bits(result, dataset, dataset) == pytest.approx(information, rel=0.001)
    assert scores.all_words_bits(dataset, dataset) == pytest.approx(information, rel=0.001)

    reversed_flags = Dataset.from_texts(texts, ~dataset.errors)
    assert scores.held_out_bits(result, dataset, reversed_flags) < -4000
    assert scores.share_confirmed(result, dataset) == 1
    assert scores.share_confirmed(result, reversed_flags) == 0


def test_no_pattern_saves_no_bits_and_has_no_share():
    nothing = Result.from_clauses(ROWS, [], miner="test")
    assert scores.held_out_bits(nothing, ROWS, ROWS) == 0
    assert isnan(scores.share_confirmed(nothing, ROWS))
