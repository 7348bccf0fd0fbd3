"""Two words each form three pairs with others, so that the six causes share words and rows.

Each cause is in 2 to 6% of the rows, and makes an error there with its own independent chance.
"""

import numpy as np

from premise.bench.causes import covered_by, draw_conjunction, tokens_of, with_flags
from premise.bench.problem import Problem
from premise.core.dataset import Dataset
from premise.core.pattern import Clauses

TITLE = "Overlapping causes"
AXIS = "chance that a cause makes an error"
VALUES = [0.4, 0.7]


def pose(corpus: Dataset, chance: float, seed: int) -> Problem:
    rng = np.random.default_rng(seed)
    truth: list[Clauses] = []
    for _ in range(2):
        [shared] = draw_conjunction(corpus, rng, 1, (0.2, 0.45), avoid=tokens_of(*truth))
        for _ in range(3):
            used = tokens_of((shared,), *truth)
            truth.append(draw_conjunction(corpus, rng, 2, (0.02, 0.06), used, given=shared))
    n_causes = np.sum([corpus.cover(clauses) for clauses in truth], axis=0)
    dataset = with_flags(corpus, rng, 1 - 0.9 * (1 - chance) ** n_causes)
    return Problem(dataset, tuple(truth), covered=covered_by(corpus, truth))
