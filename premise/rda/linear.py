"""Logistic and ridge regression on sparse rows, at several strengths of regularisation.

scikit-learn's best solver takes twice as long for the same loss (benchmarks/rda.py), and is an
optional dependency.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack

from premise._jit import allocating_kernel
from premise.rda.calibration import Floats, log_prior
from premise.rda.inputs import Targets


def linear_scores(
    matrix: csr_array, targets: Targets, penalties: Sequence[float], passes: int = 10
) -> Floats:
    """Train on the first rows, one for each target, and score the others.

    Minimises the summed loss plus penalty / 2 times the squared weights. The result is
    penalties x rows x outputs.
    """
    n_train = len(targets.values)
    matrix = hstack([matrix, csr_array(np.ones((matrix.shape[0], 1)))], "csr", np.float64)
    train, others = matrix[:n_train], matrix[n_train:]
    if targets.n_classes:
        truth = np.eye(targets.n_classes)[targets.values]
        offset = log_prior(targets.values, targets.n_classes)
    else:
        truth, offset = targets.values.reshape(-1, 1), np.zeros(1)
    # Unsigned, so that the kernel need not allow for negative indices.
    starts, columns = train.indptr.astype(np.uint64), train.indices.astype(np.uint32)
    generator = np.random.default_rng(0)
    scores = []
    for penalty in penalties:
        visits = np.concatenate([generator.permutation(n_train) for _ in range(passes)])
        weights = np.zeros((len(offset), matrix.shape[1]))
        _dual_ascent(starts, columns, train.data, truth, offset, float(penalty), visits, weights)
        scores.append(others @ weights.T + offset)
    return np.array(scores)


@allocating_kernel
def _dual_ascent(
    starts: NDArray[np.uint64],
    columns: NDArray[np.uint32],
    values: Floats,
    truth: Floats,
    offset: Floats,
    penalty: float,
    visits: NDArray[Any],
    weights: Floats,
) -> None:
    """Stochastic dual coordinate ascent: the weights are the rows times their duals, over the
    penalty, and each visit moves a row's dual towards its residual."""
    n_outputs = len(offset)
    curvature = 1.0 if n_outputs == 1 else 0.5  # bounds on the loss's second derivative
    duals = np.zeros(truth.shape)
    output = np.empty(n_outputs)
    for row in visits:
        first, last = starts[row], starts[row + 1]
        norm = 0.0
        for entry in range(first, last):
            norm += values[entry] ** 2
        highest = -np.inf
        for k in range(n_outputs):
            total = offset[k]
            for entry in range(first, last):
                total += weights[k, columns[entry]] * values[entry]
            output[k] = total
            highest = max(highest, total)
        if n_outputs > 1:
            total = 0.0
            for k in range(n_outputs):
                output[k] = np.exp(output[k] - highest)
                total += output[k]
            for k in range(n_outputs):
                output[k] /= total
        for k in range(n_outputs):
            step = (truth[row, k] - output[k] - duals[row, k]) / (penalty + curvature * norm)
            duals[row, k] += penalty * step
            for entry in range(first, last):
                weights[k, columns[entry]] += step * values[entry]
