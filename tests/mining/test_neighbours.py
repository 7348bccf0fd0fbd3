import numpy as np
import pandas as pd
import pytest

import premise
from premise.mining import neighbours
from tests.mining import made, plain


def clauses_of(dataset, vectors, max_neighbors=5):
    return neighbours.find_clauses(dataset, vectors, max_neighbors, threads=2, progress=False)


def words_of(dataset, vectors):
    return [{dataset.vocabulary[t] for t in clause} for clause in clauses_of(dataset, vectors)]


@pytest.mark.parametrize("seed", range(5))
def test_clauses_equal_those_of_the_plain_search(seed, monkeypatch):
    monkeypatch.setattr(neighbours, "_BLOCK", 16)
    rng = np.random.default_rng(seed)
    dataset = premise.Dataset.from_texts(made.background(seed, 300, 90), [False] * 300)
    vectors = {t: rng.standard_normal(6) for t in dataset.vocabulary if rng.random() < 0.9}
    expected = plain.find_clauses(dataset, vectors, seed + 1)
    assert clauses_of(dataset, vectors, seed + 1) == expected != []


def test_words_that_share_rows_make_no_clause():
    dataset = made.with_phrases(0, {"a": (50, 0), "b": (50, 0), "c d": (50, 0), "c": (50, 0)})
    found = words_of(dataset, made.synonym_vectors(dataset, ["a", "b"], ["c", "d"]))
    assert {"a", "b"} in found
    assert not any({"c", "d"} <= clause for clause in found)


def test_only_the_most_frequent_tokens_get_neighbours(monkeypatch):
    monkeypatch.setattr(neighbours, "MAX_TOKENS", 100)
    dataset = made.with_phrases(0, {"a": (200, 0), "b": (200, 0), "rare": (1, 0)})
    found = words_of(dataset, made.synonym_vectors(dataset, ["a", "b", "rare"]))
    assert {"a", "b"} in found
    assert not any("rare" in clause for clause in found)


def test_marked_tokens_get_their_words_vectors_and_stay_in_their_column():
    words = ["red", "crimson", "cat", "sky"]
    table = pd.DataFrame({"q": words, "a": words[::-1], "error": [0, 1, 0, 1]})
    dataset = premise.load(table, text=["q", "a"], error="error")
    vectors = {"red": [1, 0], "crimson": [1, 0.1], "cat": [0, 1], "sky": [-1, 0]}
    found = words_of(dataset, vectors)
    assert {"q:red", "q:crimson"} in found
    assert {"a:red", "a:crimson"} in found
    assert all(len({token[0] for token in clause}) == 1 for clause in found)
