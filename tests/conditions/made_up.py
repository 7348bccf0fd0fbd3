"""Texts on three subjects, and vectors in which each group of words has a direction."""

import numpy as np
import pytest

import premise
from premise.models import embedding

GROUPS = {
    "colours": ["red", "blue", "green", "pink", "white", "black"],
    "food": ["bread", "soup", "cheese", "rice", "oven", "salt", "bake", "dough", "fry", "onion"],
    "sport": ["goal", "match", "team", "coach", "league", "score", "ball", "pitch", "win", "fan"],
    "law": ["court", "judge", "trial", "jury", "lawyer", "appeal", "sue", "crime", "oath", "bail"],
    "grammar": ["the", "of", "is"],
}
SUBJECTS = "food", "sport", "law"
FILLERS = [a + b + c for a in "bdk" for b in "aeiou" for c in "lmnprt"]


@pytest.fixture(autouse=True)
def made_up_vectors(monkeypatch):
    random = np.random.default_rng(0)
    vectors = {word: random.normal(size=384) for word in FILLERS}
    for words in GROUPS.values():
        centre = random.normal(size=384)
        vectors |= {word: centre + random.normal(size=384) for word in words}
    rows = {word: row for row, word in enumerate(vectors)}
    table = embedding.Table(rows, np.float32([*vectors.values()]), np.zeros(384, np.float32))
    monkeypatch.setattr(embedding, "_load", lambda: table)


def write(n=600, seed=0):
    """Texts and their subjects. A third name a colour."""
    random = np.random.default_rng(seed)
    subjects, texts = random.choice(SUBJECTS, n), []
    for subject in subjects:
        words = [*random.choice(GROUPS[subject], 3), *random.choice(FILLERS, random.integers(1, 6))]
        words += [random.choice(GROUPS["grammar"])]
        words += [random.choice(GROUPS["colours"])] * (random.random() < 1 / 3)
        texts.append(" ".join(random.permutation(words)).capitalize() + ".")
    return texts, subjects


def as_rows(texts):
    return premise.Dataset.from_texts(texts, np.arange(len(texts)) % 2)


def f1(found, truth):
    return 2 * (found & truth).sum() / (found.sum() + truth.sum())
