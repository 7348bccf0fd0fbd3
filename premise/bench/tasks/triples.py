"""Three triples of common words, each in 1 to 4% of the rows, raise the error rate from 0.1."""

import numpy as np

from premise.bench.causes import caused_by, draw_disjoint
from premise.bench.problem import Problem
from premise.core.dataset import Dataset

TITLE = "Triples"
AXIS = "error rate of covered rows"
VALUES = [0.5, 0.8]


def pose(corpus: Dataset, rate: float, seed: int) -> Problem:
    rng = np.random.default_rng(seed)
    truth = draw_disjoint(corpus, rng, [3, 3, 3], shares=(0.01, 0.04))
    return caused_by(corpus, rng, truth, rate, others=0.1)
