from itertools import combinations

import numpy as np
import pytest

from premise import Dataset, InputError
from premise.bench import planted
from premise.bench.causes import tokens_of
from premise.core.rows import tokenize


def covered(problem):
    return np.any([problem.dataset.cover(clauses) for clauses in problem.truth], axis=0)


def rows_with(dataset, *tokens):
    return dataset.cover([[token] for token in tokens]).sum()


@pytest.mark.parametrize("length", [1, 4, 8])
def test_twelve_patterns_of_strangers_each_enter_about_150_rows(lee, length):
    problem = planted.planted(lee, length, length=length)
    assert [len(clauses) for clauses in problem.truth] == [length] * 12
    assert len(set().union(*map(tokens_of, problem.truth))) == 12 * length
    for clauses in problem.truth:
        assert not any(rows_with(lee, *pair) for pair in combinations(tokens_of(clauses), 2))
    added = [problem.dataset.cover(each).sum() - lee.cover(each).sum() for each in problem.truth]
    assert 130 < np.mean(added) < 170
    assert 8 < np.std(added) < 35
    assert np.array_equal(problem.dataset.errors, covered(problem))
    assert problem.vectors is None


def test_planting_only_adds_words(lee):
    problem = planted.planted(lee, 0)
    planted_words = set().union(*map(tokens_of, problem.truth))
    for before, after in zip(
        tokenize(lee.texts, lee.tokenizer), problem.dataset.texts, strict=True
    ):
        assert set(before) <= set(after) <= set(before) | planted_words


def test_shift_and_label_noise_are_the_error_rates_inside_and_outside(lee):
    problem = planted.planted(lee, 0, shift=0.7, label_noise=0.15)
    inside = covered(problem)
    assert problem.dataset.errors[inside].mean() == pytest.approx(0.7, abs=0.04)
    assert problem.dataset.errors[~inside].mean() == pytest.approx(0.15, abs=0.04)


@pytest.mark.parametrize("seed", range(3))
def test_clauses_stay_exclusive_and_their_vectors_are_each_others_nearest(lee, seed):
    problem = planted.planted(lee, seed, clause_size=(1, 5))
    dataset = problem.dataset
    matrix = np.array([problem.vectors[token] for token in dataset.vocabulary])
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    clauses = [clause for pattern in problem.truth for clause in pattern]
    assert {len(clause) for clause in clauses} == {1, 2, 3, 4, 5}
    for clause in clauses:
        assert not any(rows_with(dataset, *pair) for pair in combinations(clause, 2))
        nearest = np.argsort(-matrix @ problem.vectors[clause[0]])[: len(clause)]
        assert {dataset.vocabulary[index] for index in nearest} == set(clause)


def test_natural_patterns_leave_the_text_alone(lee):
    problem = planted.natural(lee, 0)
    assert problem.dataset.texts == lee.texts
    assert sorted(map(len, problem.truth)) == [1] * 4 + [2] * 8
    for clauses in problem.truth:
        support = lee.cover(clauses).sum()
        assert 60 <= support <= 300
        if len(clauses) == 2:
            assert all(rows_with(lee, token) >= 3 * support for token in tokens_of(clauses))
    inside = covered(problem)
    assert problem.dataset.errors[inside].mean() == pytest.approx(0.8, abs=0.05)
    assert problem.dataset.errors[~inside].mean() == pytest.approx(0.1, abs=0.03)


@pytest.mark.parametrize("rate", [0.01, 0.1, 0.5])
def test_imbalance_meets_its_error_rate(rate):
    corpus = planted.grown(0, rows=20_000, vocabulary=20_000).dataset
    rates = [
        planted.imbalanced(corpus, seed, error_rate=rate).dataset.errors.mean() for seed in (1, 2)
    ]
    assert np.mean(rates) == pytest.approx(rate, rel=0.2)


def test_shuffling_keeps_the_text_and_the_number_of_errors(lee):
    problem = planted.shuffled(lee, 0)
    assert (problem.truth, problem.dataset.n_errors) == ((), lee.n_errors)
    assert problem.dataset.matrix is lee.matrix
    assert not np.array_equal(problem.dataset.errors, lee.errors)


def test_made_up_text_has_the_size_asked_for():
    dataset = planted.grown(0, rows=700, vocabulary=3000).dataset
    assert (len(dataset), len(dataset.vocabulary)) == (700, 3000)


@pytest.mark.parametrize("pose", [planted.planted, planted.natural])
def test_the_seed_decides_the_problem(lee, pose):
    first, again, other = (pose(lee, seed) for seed in (5, 5, 6))
    assert first.truth == again.truth != other.truth
    assert np.array_equal(first.dataset.errors, again.dataset.errors)


@pytest.mark.parametrize("pose", [planted.planted, planted.natural])
def test_a_corpus_that_is_too_small_is_refused(pose):
    corpus = Dataset.from_texts([" ".join("abcdefghijklmnopqrstuvwxyz")] * 9, [0] * 9)
    with pytest.raises(InputError, match="larger"):
        pose(corpus, 0)
