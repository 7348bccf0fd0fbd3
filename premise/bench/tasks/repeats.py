"""Each of 600 texts comes several times, and has a difficulty of its own that no word explains.

Two words and two pairs, each in 4 to 8% of the texts, add 3 to a logit of -2. The difficulty is
normal with a deviation of 2, so a miner that takes rows as independent blames rare words.
"""

import numpy as np
from scipy.special import expit

from premise.bench.causes import covered_by, draw_disjoint, with_flags
from premise.bench.problem import Problem
from premise.core.dataset import Dataset

TITLE = "Repeated items"
AXIS = "rows per text"
VALUES = [3, 8]


def pose(corpus: Dataset, repeats: int, seed: int) -> Problem:
    rng = np.random.default_rng(seed)
    items = corpus.take(rng.permutation(len(corpus))[:600])
    truth = draw_disjoint(items, rng, [2, 2, 1, 1], shares=(0.04, 0.08))
    covered = covered_by(items, truth)
    chances = expit(rng.normal(-2 + 3 * covered, 2))
    rows = rng.permutation(np.arange(len(items)).repeat(repeats))
    dataset = with_flags(items.take(rows), rng, chances[rows])
    return Problem(dataset, tuple(truth), covered=covered[rows])
