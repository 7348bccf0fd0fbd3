"""From regions to rules over weighted words, which any row can be tested on without a model."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, diags_array

from premise.conditions.topics.clusters import Vectors
from premise.conditions.topics.edges import Folds
from premise.conditions.topics.regions import Region
from premise.conditions.topics.space import Sample

_RULE_WORDS = 600
_RIDGE = 0.01
_NEWTON_STEPS, _GRADIENT_STEPS = 6, 3
_SCALE = 10
_TEXTS_ENOUGH = 8_000
"""A rule from more texts has seen most words, and cannot learn the texts by heart."""

Rule = tuple[NDArray[np.int64], NDArray[np.int64], int]
"""Token ids, their weights, and the threshold."""


def roots(lengths: NDArray[np.int64]) -> NDArray[np.float64]:
    return np.sqrt(np.maximum(lengths, 1))


def imitate(sample: Sample, regions: Sequence[Region]) -> Iterator[Rule]:
    """For each region, the rule that picks most nearly its texts. No outcome plays a part."""
    rarity, support = _rarity(sample), sample.support
    root = roots(sample.tokens.lengths[sample.rows])
    fitted = _logistic_regressions(_scaled(sample), _shares(regions))
    for region, own in zip(regions, fitted.T, strict=True):
        weights = np.rint(_SCALE * own * rarity).astype(np.int64)
        words = np.argsort(-np.abs(weights) * np.sqrt(support), kind="stable")
        weights[words[_RULE_WORDS:]] = 0
        ranked = np.sort(sample.matrix @ weights / root)
        size = int(np.sum(region.membership > 0.5))
        words = words[weights[words] != 0]
        spellings = [sample.spellings[word] for word in words]
        ids = np.array([index for each in spellings for index in each], np.int64)
        yield ids, np.repeat(weights[words], list(map(len, spellings))), max(1, int(ranked[-size]))


def fidelities(sample: Sample, regions: Sequence[Region], folds: Folds) -> list[float]:
    """How well each region's rule picks texts that it was not fitted to: 1 at best, 0 by chance."""
    if len(sample) > _TEXTS_ENOUGH or folds.min() == folds.max():
        return [1.0] * len(regions)
    matrix, shares = _scaled(sample), _shares(regions)
    scores = np.empty_like(shares)
    for is_held in folds == np.unique(folds)[:, None]:
        rest = matrix[~is_held]
        weights = _logistic_regressions(rest, shares[~is_held])
        scores[is_held] = matrix[is_held] @ weights - rest.mean(axis=0) @ weights
    found = []
    for own, inside in zip(scores.T, shares.T > 0.5, strict=True):
        picked = np.argsort(-own, kind="stable")[: inside.sum()]
        found.append(float((inside[picked].mean() - inside.mean()) / (1 - inside.mean())))
    return found


def _rarity(sample: Sample) -> Vectors:
    return np.log((len(sample) + 1) / np.maximum(sample.support, 1)) / np.log(len(sample))


def _scaled(sample: Sample) -> csr_array:
    root = roots(sample.tokens.lengths[sample.rows])
    scaled = diags_array(1 / root) @ sample.matrix @ diags_array(_rarity(sample))
    return csr_array(scaled, dtype=np.float32)


def _shares(regions: Sequence[Region]) -> Vectors:
    """Texts x regions. Fairly sure counts as sure, or a rule would spend its words on doubts."""
    return np.array([2 * each.membership - 0.5 for each in regions], np.float32).T.clip(0, 1)


def _logistic_regressions(matrix: csr_array, shares: Vectors) -> Vectors:
    """Words x regions, by Newton's method with a few conjugate gradients a step."""
    n_texts, n_words = matrix.shape
    transposed = matrix.T.tocsr()
    squares = transposed.power(2)
    ridge = np.append(np.full(n_words, _RIDGE, np.float32), np.float32(1e-3))[:, None]

    def forward(weights: Vectors) -> Vectors:
        return matrix @ weights[:-1] + weights[-1]

    def backward(values: Vectors, by: csr_array = transposed) -> Vectors:
        return np.vstack([by @ values, values.sum(axis=0)])

    weights = np.zeros((n_words + 1, shares.shape[1]), np.float32)
    weights[-1] = np.log((shares.sum(axis=0) + 0.5) / (n_texts - shares.sum(axis=0) + 0.5))
    for _ in range(_NEWTON_STEPS):
        chances = (1 + np.tanh(forward(weights) / 2)) / 2
        # A text that is far on the wrong side has no curvature, and would make the step overshoot.
        curvature = np.maximum(chances * (1 - chances), np.abs(shares - chances) / 3)
        residual = backward(shares - chances) - ridge * weights
        diagonal = backward(curvature, squares) + ridge
        direction, before = np.zeros_like(weights), np.float32(1)
        for _ in range(_GRADIENT_STEPS):
            size = np.sum(residual**2 / diagonal, axis=0) + 1e-20
            direction, before = residual / diagonal + size / before * direction, size
            image = backward(curvature * forward(direction)) + ridge * direction
            step = size / (np.sum(direction * image, axis=0) + 1e-20)
            weights += step * direction
            residual -= step * image
    return weights[:-1]
