"""Two words and two pairs, each in 4 to 8% of a small sample, raise the rate from 0.1 to 0.7."""

import numpy as np

from premise.bench.causes import caused_by, draw_disjoint
from premise.bench.problem import Problem
from premise.core.dataset import Dataset

TITLE = "Small samples"
AXIS = "rows"
VALUES = [200, 500]


def pose(corpus: Dataset, n_rows: int, seed: int) -> Problem:
    rng = np.random.default_rng(seed)
    sample = corpus.take(rng.permutation(len(corpus))[:n_rows])
    truth = draw_disjoint(sample, rng, [2, 2, 1, 1], shares=(0.04, 0.08))
    return caused_by(sample, rng, truth, 0.7, others=0.1)
