from dataclasses import replace
from math import isnan, log2

import numpy as np
import pytest

from premise import Dataset, Result
from premise.bench.causes import covered_by
from premise.bench.problem import Problem, held_out_half
from premise.bench.scores import held_out, rows, words

ROWS = Dataset.from_texts(["a b", "c x", "d x", "e", "ok"] * 4, [1, 1, 1, 1, 0] * 4)
TRUTH = ((("a",), ("b",)), (("x",), ("c", "d")))
PLANTED = Problem(ROWS, TRUTH, covered=covered_by(ROWS, TRUTH))


def result_of(*found, dataset=ROWS):
    return Result.from_clauses(dataset, found, miner="test")


def recovery(*found):
    return words.score(result_of(*found), PLANTED)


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


def test_other_words_for_the_same_rows_score_by_rows():
    assert recovery([["a"]], [["x"]])["f1"] == 0
    assert rows.score(result_of([["a"]], [["x"]], [["ok"]]), PLANTED) == {"row_f1": 1}
    assert rows.score(result_of([["a"]], [["e"]]), PLANTED) == {"row_f1": 2 * 4 / (8 + 12)}


@pytest.mark.parametrize("module", [held_out, rows, words])
def test_a_score_passes_over_a_problem_that_it_does_not_suit(module):
    assert module.score(result_of([["a"]]), Problem(ROWS)) == {}


def test_the_parts_share_no_text_and_lose_no_row():
    texts = [f"w{row % 300}" for row in range(1000)]
    problem = held_out_half(Dataset.from_texts(texts, [0, 1] * 500), 0)
    parts = [problem.dataset.texts, problem.validation.texts, problem.held_out.texts]
    assert sorted(text for part in parts for text in part) == sorted(texts)
    assert sum(len(set(part)) for part in parts) == 300
    assert list(map(len, parts)) == pytest.approx([400, 100, 500], abs=4)


def test_held_out_bits_come_near_the_mutual_information():
    texts = ["bad"] * 2000 + ["good"] * 2000
    dataset = Dataset.from_texts(texts, np.repeat([1, 0, 1, 0], [1800, 200, 200, 1800]))
    result = result_of([["bad"]], dataset=dataset)
    problem = Problem(dataset, validation=dataset, held_out=dataset)
    information = 4000 * (1 + 0.9 * log2(0.9) + 0.1 * log2(0.1))
    scores = held_out.score(result, problem)
    for name in ("held_out_bits", "all_words_bits", "bits_of_1", "bits_of_100"):
        assert scores[name] == pytest.approx(information, rel=0.001)
    assert scores["share_confirmed"] == 1

    # The held-out rows have no say in the penalty, or a strong one would soften this loss.
    scores = held_out.score(
        result, replace(problem, held_out=Dataset.from_texts(texts, ~dataset.errors))
    )
    assert scores["held_out_bits"] < -7900
    assert scores["share_confirmed"] == 0


def test_a_list_learnt_by_heart_gets_a_strong_penalty():
    rng = np.random.default_rng(0)
    texts = [[f"w{word}" for word in rng.choice(300, 3)] for _ in range(4000)]
    problem = held_out_half(Dataset.from_texts(texts, rng.random(4000) < 0.5), 0)
    result = result_of(*([[f"w{word}"]] for word in range(300)), dataset=problem.dataset)
    assert -5 < held_out.score(result, problem)["held_out_bits"] < 5


def test_no_pattern_saves_no_bits_and_has_no_share():
    scores = held_out.score(result_of(), Problem(ROWS, validation=ROWS, held_out=ROWS))
    assert scores["held_out_bits"] == 0
    assert isnan(scores["share_confirmed"])
