"""Three words and three pairs, each in 2 to 5% of the rows, raise the error rate from 0.15."""

import numpy as np

from premise.bench.causes import caused_by, draw_disjoint
from premise.bench.problem import Problem
from premise.core.dataset import Dataset

TITLE = "Weak effects"
AXIS = "error rate of covered rows"
VALUES = [0.3, 0.45]


def pose(corpus: Dataset, rate: float, seed: int) -> Problem:
    rng = np.random.default_rng(seed)
    truth = draw_disjoint(corpus, rng, [2, 2, 2, 1, 1, 1], shares=(0.02, 0.05))
    return caused_by(corpus, rng, truth, rate, others=0.15)
