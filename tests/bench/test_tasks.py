"""What every task must do. A new file in premise/bench/tasks is tested without a further line."""

from itertools import combinations

import numpy as np
import pytest

from premise import Dataset, InputError
from premise.bench.causes import covered_by
from premise.studies.benchmark.experiments import TASKS


@pytest.mark.parametrize(
    ("name", "value"), [(name, value) for name, task in TASKS.items() for value in task.values]
)
def test_the_causes_raise_the_error_rate_and_follow_the_seed(lee, name, value):
    problem, again, other = (TASKS[name].pose(lee, value, seed) for seed in (0, 0, 1))
    errors, covered = problem.dataset.errors, problem.covered
    assert errors[covered].mean() > errors[~covered].mean() + 0.1
    assert problem.fingerprint == again.fingerprint != other.fingerprint
    if problem.truth:
        assert np.array_equal(covered, covered_by(problem.dataset, problem.truth))


def test_no_part_of_a_triple_explains_it(lee):
    for triple in TASKS["triples"].pose(lee, 0.8, 0).truth:
        rows = lee.cover(triple).sum()
        assert min(lee.cover(pair).sum() for pair in combinations(triple, 2)) >= 2 * rows >= 50


def test_overlapping_causes_share_words_and_rows(lee):
    truth = TASKS["overlap"].pose(lee, 0.5, 0).truth
    assert len({clause for clauses in truth for clause in clauses}) == 8
    assert (sum(lee.cover(clauses) for clauses in truth) > 1).sum() > 30


def test_the_rows_of_a_repeated_text_agree_beyond_chance(lee):
    problem = TASKS["repeats"].pose(lee, 8, 0)
    rows = problem.dataset.take(np.flatnonzero(~problem.covered))
    texts = np.unique(rows.texts, return_inverse=True)[1]
    rates = np.bincount(texts, rows.errors) / np.bincount(texts)
    assert rates.var() > 2.5 * rows.errors.var() / 8


def test_a_corpus_without_such_causes_is_refused():
    with pytest.raises(InputError, match="use a corpus with more or longer rows"):
        TASKS["weak"].pose(Dataset.from_texts(["a b", "c d"] * 50, [0, 1] * 50), 0.5, 0)
