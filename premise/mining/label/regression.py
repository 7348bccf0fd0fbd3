"""Regression of a target on covariates and patterns, exactly and many times over."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg.lapack import dposv, dpotrs, dtrtri

from premise._jit import kernel
from premise.core.targets import Floats, Target
from premise.mining.index import Ints, RowList
from premise.mining.label.covariates import Covariates

Grades = tuple[tuple[RowList, float], ...]
"""Disjoint rows that share one weight, each with the multiple of it that they get."""

RIDGE = 0.02
"""Just enough to keep a weight finite where every covered row is an error."""

MOST_REFITTED = 200
"""With more patterns, a clear one's bits are estimated: a refit for each takes quartic time."""

_CONVERGED_NATS = 1e-3


class _Cells(NamedTuple):
    """A sparse design. Cell c has the values[starts[c]:starts[c + 1]], at rising features."""

    starts: Ints
    features: Ints
    values: Floats
    sizes: Floats
    totals: Floats
    """The cell's weight is its size, and this is its weighted sum of responses."""


@dataclass(frozen=True)
class Fit:
    weights: Floats
    """The covariates', then the patterns'."""
    active: NDArray[np.bool_]
    bits: float
    """The target's code length, with the ridge penalty."""
    factor: Floats
    """The Hessian's upper Cholesky factor, above and on the diagonal."""


class Regression:
    """Rows that share their covariates and patterns form a cell, and a fit visits only cells."""

    def __init__(self, target: Target, covariates: Covariates, covers: Sequence[RowList | Grades]):
        self._target = target
        self.first_pattern = covariates.n_features
        self._n_weights = self.first_pattern + len(covers)
        parts = [
            (feature, *part)
            for feature, cover in enumerate(covers, self.first_pattern)
            for part in ([(cover, 1.0)] if isinstance(cover, np.ndarray) else cover)
        ]
        self._cell, self._cells = _group_rows(
            target.weights,
            target.response,
            covariates.stratum,
            covariates.features,
            covariates.values,
            np.cumsum([0, *(len(rows) for _, rows, _ in parts)]),
            np.concatenate([np.zeros(0, np.uint32), *(rows for _, rows, _ in parts)]),
            np.array([feature for feature, _, _ in parts], np.int64),
            np.array([value for _, _, value in parts], float),
        )

    def fit(self, start: Floats | None = None, active: NDArray[np.bool_] | None = None) -> Fit:
        """Newton's method, halving a step that overshoots. Inactive weights stay at 0."""
        active = np.ones(self._n_weights, bool) if active is None else active
        weights = np.zeros(self._n_weights) if start is None else start * active
        nats, gradient, hessian = self._derivatives(weights, active)
        while True:
            factor, step, _ = dposv(hessian.T, gradient, overwrite_a=True)
            if step @ gradient / 2 < _CONVERGED_NATS:
                return Fit(
                    weights - step, active, float(nats - step @ gradient / 2) / log(2), factor
                )
            step /= max(1, np.abs(step).max() / 4)  # longer steps land where the curve is flat
            while (trial := self._derivatives(weights - step, active))[0] > nats:
                step /= 2
            weights = weights - step
            nats, gradient, hessian = trial

    def without(self, fit: Fit, patterns: Sequence[int]) -> Fit:
        """The fit less some patterns, started where the other weights make up for them."""
        dropped = self.first_pattern + np.array(patterns)
        response = dpotrs(fit.factor, np.equal.outer(np.arange(self._n_weights), dropped))[0]
        start = fit.weights - response @ dposv(response[dropped], fit.weights[dropped])[1]
        active = fit.active.copy()
        active[dropped] = False
        return self.fit(start, active)

    def estimate_gains(self, fit: Fit) -> tuple[Floats, Floats]:
        """For each pattern, about the bits that `without` would lose, and its independence.

        Independence runs from 0, where other patterns could replace it, to 1. The estimate is
        the loss with the other weights held, times that, and is good where it is near 1.
        """
        factor = np.triu(fit.factor)
        curvatures, variances = (factor**2).sum(axis=0), (dtrtri(factor)[0] ** 2).sum(axis=1)
        independence = 1 / (curvatures * variances)
        starts, features, values, sizes, totals = self._cells
        cell = np.repeat(np.arange(len(sizes)), np.diff(starts))
        logits, parts = self._logits(fit.weights), fit.weights[features] * values
        rise = self._target.cumulant(logits[cell] - parts)[0]
        rise -= self._target.cumulant(logits)[0][cell]
        nats = np.bincount(features, sizes[cell] * rise + totals[cell] * parts, self._n_weights)
        bits = (nats - RIDGE * fit.weights**2 / 2) / log(2)
        return (bits * independence)[self.first_pattern :], independence[self.first_pattern :]

    def logits(self, fit: Fit) -> Floats:
        """For each row."""
        return self._logits(fit.weights)[self._cell]

    def _logits(self, weights: Floats) -> Floats:
        cells = self._cells
        return np.add.reduceat(weights[cells.features] * cells.values, cells.starts[:-1])

    def _derivatives(
        self, weights: Floats, active: NDArray[np.bool_]
    ) -> tuple[float, Floats, Floats]:
        """The penalised loss in nats, its gradient and its Hessian."""
        logits = self._logits(weights)
        return _accumulate(self._cells, weights, active, logits, *self._target.cumulant(logits))


def bits_of_a_shift(target: Target, rows: RowList, logits: Floats) -> float:
    """What one more weight saves on these rows, with all others held at these logits."""
    sizes, total = target.weights[rows], target.weights[rows] @ target.response[rows]
    shift, step, nats = 0.0, np.inf, []
    while abs(step) > 0.01 and len(nats) < 30:
        partition, mean, variance = np.array(target.cumulant(logits + shift)) @ sizes
        nats.append(partition - total * shift + RIDGE * shift**2 / 2)
        step = np.clip((mean - total + RIDGE * shift) / (variance + RIDGE), -1, 1)
        shift -= step
    return float(nats[0] - min(nats)) / log(2)


@kernel
def _group_rows(
    row_weights: Floats,
    response: Floats,
    stratum: Ints,
    stratum_features: Ints,
    stratum_values: Floats,
    cover_starts: Ints,
    cover_rows: RowList,
    cover_features: Ints,
    cover_values: Floats,
) -> tuple[Ints, _Cells]:
    """Each row's cell, and the cells."""
    n_patterns, width = len(cover_starts) - 1, stratum_features.shape[1]
    # Each pattern splits the groups that it meets.
    group, n_groups = stratum.copy(), len(stratum_features)
    split_into = np.zeros(n_groups + len(cover_rows), np.int64)
    n_entries = np.zeros(len(response), np.int64)
    for pattern in range(n_patterns):
        first_new = n_groups
        for row in cover_rows[cover_starts[pattern] : cover_starts[pattern + 1]]:
            if split_into[group[row]] < first_new:
                split_into[group[row]] = n_groups
                n_groups += 1
            group[row] = split_into[group[row]]
            n_entries[row] += 1

    cell_of = np.zeros(n_groups, np.int64) - 1
    starts, example = np.zeros(n_groups + 1, np.int64), np.zeros(n_groups, np.int64)
    sizes, totals, n_cells = np.zeros(n_groups), np.zeros(n_groups), 0
    for row in range(len(response)):
        if cell_of[group[row]] < 0:
            cell_of[group[row]], example[n_cells] = n_cells, row
            starts[n_cells + 1] = starts[n_cells] + width + n_entries[row]
            n_cells += 1
        group[row] = cell_of[group[row]]
        sizes[group[row]] += row_weights[row]
        totals[group[row]] += row_weights[row] * response[row]

    features, values = np.zeros(starts[n_cells], np.int64), np.ones(starts[n_cells])
    filled = starts.copy()
    for cell in range(n_cells):
        for place in range(width):
            features[filled[cell]] = stratum_features[stratum[example[cell]], place]
            values[filled[cell]] = stratum_values[stratum[example[cell]], place]
            filled[cell] += 1
    for pattern in range(n_patterns):
        for row in cover_rows[cover_starts[pattern] : cover_starts[pattern + 1]]:
            if example[group[row]] == row:
                features[filled[group[row]]] = cover_features[pattern]
                values[filled[group[row]]] = cover_values[pattern]
                filled[group[row]] += 1
    return group, _Cells(starts[: n_cells + 1], features, values, sizes[:n_cells], totals[:n_cells])


@kernel
def _accumulate(
    cells: _Cells,
    weights: Floats,
    active: NDArray[np.bool_],
    logits: Floats,
    log_partitions: Floats,
    means: Floats,
    variances: Floats,
) -> tuple[float, Floats, Floats]:
    starts, features, values, sizes, totals = cells
    nats, gradient = 0.0, np.zeros(len(weights))
    hessian = np.zeros((len(weights), len(weights)))
    for cell in range(len(starts) - 1):
        nats += sizes[cell] * log_partitions[cell] - totals[cell] * logits[cell]
        for at in range(starts[cell], starts[cell + 1]):
            gradient[features[at]] += (sizes[cell] * means[cell] - totals[cell]) * values[at]
            curvature = sizes[cell] * variances[cell] * values[at]
            for earlier in range(starts[cell], at + 1):
                hessian[features[at], features[earlier]] += curvature * values[earlier]
    for i in range(len(weights)):
        nats += RIDGE * weights[i] ** 2 / 2
        gradient[i] = (gradient[i] + RIDGE * weights[i]) * active[i]
        hessian[i, i] += RIDGE
        for j in range(i):
            hessian[i, j] = hessian[j, i] = hessian[i, j] * (active[i] and active[j])
    return nats, gradient, hessian
