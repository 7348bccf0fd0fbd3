"""Regression of a target on covariates and patterns, exactly and many times over."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from typing import NamedTuple

import numpy as np
from numba import uint64
from numpy.typing import NDArray
from scipy.linalg.lapack import dposv, dpotrf, dpotrs, dtrtri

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
_CELLS_A_BLOCK = 20_000


class _Cells(NamedTuple):
    """A sparse design. Cell c has the values[starts[c]:starts[c + 1]], at rising features."""

    starts: Ints
    features: NDArray[np.int32]
    values: Floats
    sizes: Floats
    totals: Floats
    """The cell's weight is its size, and this is its weighted sum of responses."""


class _Groups(NamedTuple):
    """A tree for each stratum of the covariates. A pattern splits its rows off each group."""

    parent: Ints
    depth: Ints
    last_child: Ints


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
        self._target, self._ridge = target, RIDGE / target.unit**2
        self.first_pattern = covariates.n_features
        self._n_weights = self.first_pattern + len(covers)
        self._cell, self._cells = _group_rows(target, covariates, covers)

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
            # Longer steps would land where the curve is flat.
            step /= max(1, np.abs(step).max() / 4 / self._target.unit)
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
        logits, nats = self._logits(fit.weights), np.zeros(self._n_weights)
        log_partitions = self._target.cumulant(logits)[0]
        for first in range(0, len(sizes), _CELLS_A_BLOCK):
            bounds = starts[first : first + _CELLS_A_BLOCK + 1]
            own = slice(bounds[0], bounds[-1])
            cell = np.repeat(first + np.arange(len(bounds) - 1), np.diff(bounds))
            parts = fit.weights[features[own]] * values[own]
            rise = self._target.cumulant(logits[cell] - parts)[0] - log_partitions[cell]
            nats += np.bincount(features[own], sizes[cell] * rise + totals[cell] * parts, len(nats))
        bits = (nats - self._ridge * fit.weights**2 / 2) / log(2)
        return (bits * independence)[self.first_pattern :], independence[self.first_pattern :]

    def independence(self) -> Floats:
        """The same from the rows alone, whatever their outcomes: 1 less the R squared."""
        ones, active = np.ones(len(self._cells.sizes)), np.ones(self._n_weights, bool)
        gram = np.diag(np.full(self._n_weights, 1e-7))
        _accumulate(self._cells, active, ones, ones, np.zeros(self._n_weights), gram)
        factor = np.triu(dpotrf(gram.T)[0])
        return 1 / (np.diag(gram) * (dtrtri(factor)[0] ** 2).sum(axis=1))[self.first_pattern :]

    def logits(self, fit: Fit) -> Floats:
        """For each row."""
        return self._logits(fit.weights)[self._cell]

    def _logits(self, weights: Floats) -> Floats:
        logits = np.empty(len(self._cells.sizes))
        _add_weights(self._cells, weights, logits)
        return logits

    def _derivatives(
        self, weights: Floats, active: NDArray[np.bool_]
    ) -> tuple[float, Floats, Floats]:
        """The penalised loss in nats, its gradient and its Hessian's lower triangle."""
        logits, cells = self._logits(weights), self._cells
        log_partitions, means, variances = self._target.cumulant(logits)
        ridge = self._ridge
        nats = cells.sizes @ log_partitions - cells.totals @ logits + ridge * weights @ weights / 2
        gradient, hessian = ridge * weights * active, np.diag(np.full(len(weights), ridge))
        _accumulate(cells, active, means, variances, gradient, hessian)
        return float(nats), gradient, hessian


def bits_of_a_shift(target: Target, rows: RowList, logits: Floats) -> float:
    """What one more weight saves on these rows, with all others held at these logits."""
    sizes, total = target.weights[rows], target.weights[rows] @ target.response[rows]
    shift, step, unit, ridge = 0.0, np.inf, target.unit, RIDGE / target.unit**2
    nats: list[float] = []
    while abs(step) > 0.01 and len(nats) < 30:
        partition, mean, variance = np.array(target.cumulant(logits + shift)) @ sizes
        nats.append(partition - total * shift + ridge * shift**2 / 2)
        step = np.clip((mean - total + ridge * shift) / (variance + ridge), -unit, unit)
        shift -= step
    return float(nats[0] - min(nats)) / log(2)


def _group_rows(
    target: Target, covariates: Covariates, covers: Sequence[RowList | Grades]
) -> tuple[Ints, _Cells]:
    """Each row's cell, and the cells."""
    parts = [
        (feature, *part)
        for feature, cover in enumerate(covers, covariates.n_features)
        for part in ([(cover, 1.0)] if isinstance(cover, np.ndarray) else cover)
    ]
    group, ends = covariates.stratum.copy(), [len(covariates.features)]
    room = ends[0] + sum(len(rows) for _, rows, _ in parts)
    groups = _Groups(*np.zeros((3, room), np.int64))
    for _, rows, _ in parts:
        ends.append(_split_groups(group, ends[-1], rows, groups))
    is_used = np.bincount(group) > 0
    cell, used = (is_used.cumsum() - 1)[group], np.flatnonzero(is_used)
    starts = np.append(0, (groups.depth[used] + covariates.features.shape[1]).cumsum())
    cells = _Cells(
        starts=starts,
        features=np.empty(starts[-1], np.int32),
        values=np.empty(starts[-1]),
        sizes=np.bincount(cell, target.weights).astype(float),
        totals=np.bincount(cell, target.weights * target.response).astype(float),
    )
    n_made = np.diff([0, *ends])
    features = np.repeat([0, *(feature for feature, _, _ in parts)], n_made)
    values = np.repeat([0.0, *(value for _, _, value in parts)], n_made)
    strata = used.copy()
    _trace_back(strata, groups, features, values, cells)
    places = starts[:-1, None] + np.arange(covariates.features.shape[1])
    cells.features[places] = covariates.features[strata]
    cells.values[places] = covariates.values[strata]
    return cell, cells


@kernel
def _split_groups(group: Ints, n_groups: int, rows: RowList, groups: _Groups) -> int:
    """Move these rows of each group into a new one, and return the number of groups."""
    first_new = n_groups
    for row in rows:
        old = uint64(group[row])
        if groups.last_child[old] < first_new:
            groups.last_child[old] = n_groups
            groups.parent[n_groups], groups.depth[n_groups] = old, groups.depth[old] + 1
            n_groups += 1
        group[row] = groups.last_child[old]
    return n_groups


@kernel
def _trace_back(own: Ints, groups: _Groups, features: Ints, values: Floats, cells: _Cells) -> None:
    """Move each cell's `own` group up to its stratum, and list the patterns that split it off."""
    for cell in range(len(own)):
        group, at = own[cell], cells.starts[cell + 1]
        while groups.depth[group]:
            at -= 1
            cells.features[at], cells.values[at] = features[group], values[group]
            group = groups.parent[group]
        own[cell] = group


@kernel
def _accumulate(
    cells: _Cells,
    active: NDArray[np.bool_],
    means: Floats,
    variances: Floats,
    gradient: Floats,
    hessian: Floats,
) -> None:
    starts, features, values, sizes, totals = cells
    for cell in range(len(sizes)):
        first, variance = uint64(starts[cell]), sizes[cell] * variances[cell]
        slope = sizes[cell] * means[cell] - totals[cell]
        for at in range(first, uint64(starts[cell + 1])):
            own = uint64(features[at])
            if active[own]:
                gradient[own] += slope * values[at]
                curvature, line = variance * values[at], hessian[own]
                for earlier in range(first, at + uint64(1)):
                    line[uint64(features[earlier])] += curvature * values[earlier]
    for feature in range(len(active)):
        for later in range(feature + 1, 0 if active[feature] else len(active)):
            hessian[later, feature] = 0


@kernel
def _add_weights(cells: _Cells, weights: Floats, logits: Floats) -> None:
    for cell in range(len(logits)):
        logit = 0.0
        for at in range(uint64(cells.starts[cell]), uint64(cells.starts[cell + 1])):
            logit += weights[uint64(cells.features[at])] * cells.values[at]
        logits[cell] = logit
