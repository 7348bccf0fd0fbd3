"""The online code: each block of labels is coded with a model trained on the blocks before."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from premise.errors import InputError
from premise.rda.calibration import (
    Floats,
    class_bits,
    gaussian_bits,
    log_prior,
    running_gaussian_bits,
)
from premise.rda.inputs import FIRST_BLOCK, Targets, check_enough_rows

N_BLOCKS = 9
HELD_OUT_SHARE = 0.1

Indices = NDArray[np.int64]
Predict = Callable[[Indices, Targets, Indices], Floats]
"""(training rows, their targets, rows to score) -> scores, as `Learner.scores` gives them."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Code:
    """What the labels cost, sent in one order."""

    row_bits: Floats
    """The cost of each row's label, in the order in which the rows were given."""
    order: Indices
    """The rows in the order in which they were sent."""
    ends: tuple[int, ...]
    """The number of rows sent by the end of each block."""

    def __repr__(self) -> str:
        return f"Code({self.bits:.1f} bits, {self.bits_per_label:.3f} per label)"

    @property
    def bits(self) -> float:
        return float(self.row_bits.sum())

    @property
    def bits_per_label(self) -> float:
        return float(self.row_bits.mean())

    @property
    def curve(self) -> Floats:
        """The learning curve: bits per label in each block. The area under its steps is `bits`."""
        blocks = np.split(self.row_bits[self.order], self.ends[:-1])
        return np.array([block.mean() for block in blocks])


def block_ends(n_rows: int) -> tuple[int, ...]:
    check_enough_rows(n_rows)
    return tuple(sorted({round(end) for end in np.geomspace(FIRST_BLOCK, n_rows, N_BLOCKS)}))


def check_seed(seed: Any) -> int:
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise InputError(f"a seed must be a whole number from 0, not {seed!r}")
    return int(seed)


def online_code(targets: Targets, predict: Predict, seed: int, progress: bool = False) -> Code:
    """The order and the held-out rows depend on the seed alone, so that arms can be paired."""
    labels, n_classes = targets.values, targets.n_classes
    ends = block_ends(len(labels))
    generator = np.random.default_rng(check_seed(seed))
    order = generator.permutation(len(labels))
    row_bits = np.empty(len(labels))
    first = order[:FIRST_BLOCK]
    row_bits[first] = np.log2(n_classes) if n_classes else running_gaussian_bits(labels[first])
    block_bits = _class_block_bits if n_classes else _number_block_bits
    for start, end in tqdm(list(pairwise(ends)), unit="block", leave=False, disable=not progress):
        earlier = generator.permutation(order[:start])
        held, train = np.split(earlier, [round(HELD_OUT_SHARE * start)])
        block = order[start:end]
        row_bits[block] = block_bits(targets, predict, train, held, block)
    return Code(row_bits=row_bits, order=order, ends=ends)


def _class_block_bits(
    targets: Targets, predict: Predict, train: Indices, held: Indices, block: Indices
) -> Floats:
    labels, n_classes = targets.values, targets.n_classes or 0
    scored = np.concatenate([held, block])
    # The learner is told only of the classes that it has rows for. The prior covers the others.
    seen, renumbered = np.unique(labels[train], return_inverse=True)
    evidence = np.zeros((1, len(scored), n_classes))
    if len(seen) > 1:
        scores = _checked(predict(train, Targets(renumbered, len(seen)), scored), scored, len(seen))
        gains = scores - log_prior(renumbered, len(seen))
        evidence = np.zeros((len(scores), len(scored), n_classes))
        evidence[:, :, seen] = gains - gains.mean(axis=2, keepdims=True)
    prior = log_prior(labels[np.concatenate([train, held])], n_classes)
    return class_bits(evidence, prior, labels[scored], len(held))


def _number_block_bits(
    targets: Targets, predict: Predict, train: Indices, held: Indices, block: Indices
) -> Floats:
    earlier = targets.values[np.concatenate([train, held])]
    spread = earlier.std() if np.ptp(earlier) else 1.0
    scaled = (targets.values - earlier.mean()) / spread
    scored = np.concatenate([held, block])
    scores = _checked(predict(train, Targets(scaled[train], None), scored), scored, 1)
    return gaussian_bits(scores[:, :, 0], scaled[scored], len(held)) + np.log2(spread)


def _checked(scores: Any, rows: Indices, n_outputs: int) -> Floats:
    scores = np.asarray(scores, np.float64)
    if scores.shape[1:] != (len(rows), n_outputs) or not len(scores):
        raise InputError(
            f"the learner gave scores of shape {scores.shape}; "
            f"they must be (candidates, {len(rows)}, {n_outputs})"
        )
    if not np.isfinite(scores).all():
        raise InputError("the learner gave a score that is not finite; its training may diverge")
    return scores
