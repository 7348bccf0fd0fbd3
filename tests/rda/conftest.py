"""Data whose answers are known."""

from types import SimpleNamespace

import numpy as np
import pytest


@pytest.fixture(scope="session")
def make_world():
    """Filler words with one cue for the label, wrong a fifth of the time; a hint that is wrong a
    twentieth of the time; and noise."""

    def make(seed=0, n_rows=400):
        generator = np.random.default_rng(seed)

        def filler(count):
            return [f"w{index}" for index in generator.integers(30, size=count)]

        def cue(label, words, wrong):
            return words[label ^ (generator.random() < wrong)]

        labels = generator.integers(2, size=n_rows).tolist()
        texts = [[*filler(6), cue(label, ["bad", "good"], 0.2)] for label in labels]
        return SimpleNamespace(
            texts=[" ".join(generator.permutation(text)) for text in texts],
            labels=labels,
            hints=[cue(label, ["no", "yes"], 0.05) for label in labels],
            noise=[" ".join(filler(3)) for _ in labels],
        )

    return make


@pytest.fixture(scope="session")
def world(make_world):
    return make_world()
