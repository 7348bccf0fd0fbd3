"""The online code: each block of labels is coded with a model trained on the blocks before."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from premise.errors import InputError
from premise.progress import Progress
from premise.rda.calibration import (
    Floats,
    class_bits,
    gaussian_bits,
    log_prior,
    running_gaussian_bits,
)
from premise.rda.inputs import FIRST_BLOCK, Indices, Targets, check_enough_rows

N_BLOCKS = 9
HELD_OUT_SHARE = 0.1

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
    items: Indices | None = None
    """Each row's item, numbered from 0. None means that the rows are independent."""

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


class _Split(NamedTuple):
    train: Indices
    held: Indices
    held_weights: Floats
    block: Indices


def block_ends(n_items: int, n_rows: int) -> tuple[int, ...]:
    """In items. Of few items the first block takes half, or about 64 rows if that is more."""
    check_enough_rows(n_rows)
    first = min(FIRST_BLOCK, max(FIRST_BLOCK * n_items // n_rows, n_items // 2))
    return tuple(sorted({round(end) for end in np.geomspace(first, n_items, N_BLOCKS)}))


def check_seed(seed: Any) -> int:
    if not isinstance(seed, Integral) or int(seed) < 0:
        raise InputError(f"a seed must be a whole number from 0, not {seed!r}")
    return int(seed)


def online_code(
    targets: Targets, items: Indices, predict: Predict, seed: int, progress: bool = False
) -> Code:
    """The order and the held-out rows depend on the seed alone, so that arms can be paired.

    Items are sent and held out whole. Otherwise any rare word would save bits, by recalling the
    label of another row of its item.
    """
    labels, n_classes = targets.values, targets.n_classes
    sizes = np.bincount(items)
    ends = block_ends(len(sizes), len(labels))
    generator = np.random.default_rng(check_seed(seed))
    sent = generator.permutation(len(sizes))
    row_bits = np.empty(len(labels))
    first = _rows_of(sent[: ends[0]], items)
    row_bits[first] = np.log2(n_classes) if n_classes else running_gaussian_bits(labels[first])
    block_bits = _class_block_bits if n_classes else _number_block_bits
    for start, end in Progress(
        list(pairwise(ends)), unit="block", leave=False, disable=not progress
    ):
        parts = np.split(generator.permutation(sent[:start]), [round(HELD_OUT_SHARE * start) or 1])
        held, train, block = (_rows_of(part, items) for part in (*parts, sent[start:end]))
        # An item has one vote in the calibration, or a few held-out items would seem decisive.
        split = _Split(train, held, 1 / sizes[items[held]], block)
        row_bits[block] = block_bits(targets, predict, split)
    row_ends = tuple(int(sizes[sent[:end]].sum()) for end in ends)
    return Code(row_bits=row_bits, order=_rows_of(sent, items), ends=row_ends, items=items)


def _rows_of(chosen: Indices, items: Indices) -> Indices:
    """The rows of the `chosen` items, in the order of these."""
    ranks = np.full(len(items), -1)
    ranks[chosen] = np.arange(len(chosen))
    rows = np.flatnonzero(ranks[items] >= 0)
    return rows[np.argsort(ranks[items[rows]], kind="stable")]


def _class_block_bits(targets: Targets, predict: Predict, split: _Split) -> Floats:
    train, held, weights, block = split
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
    return class_bits(evidence, prior, labels[scored], weights)


def _number_block_bits(targets: Targets, predict: Predict, split: _Split) -> Floats:
    train, held, weights, block = split
    earlier = targets.values[np.concatenate([train, held])]
    spread = earlier.std() if np.ptp(earlier) else 1.0
    scaled = (targets.values - earlier.mean()) / spread
    scored = np.concatenate([held, block])
    scores = _checked(predict(train, Targets(scaled[train], None), scored), scored, 1)
    return gaussian_bits(scores[:, :, 0], scaled[scored], weights) + np.log2(spread)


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
