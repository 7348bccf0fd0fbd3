"""Rows from a pool that are worth labelling or training on."""

import warnings
from collections import deque
from collections.abc import Sequence
from numbers import Integral

import numpy as np

from premise.core.dataset import Dataset
from premise.core.pattern import Pattern
from premise.errors import InputError


def select_rows(
    patterns: Sequence[Pattern], pool: Dataset, budget: int, seed: int
) -> dict[int, Pattern]:
    """The picked rows in order, each with the error pattern that drew it.

    The patterns take turns to draw at random, and one that runs out leaves its turns to the rest.
    """
    for name, value, least in ("budget", budget, 1), ("seed", seed, 0):
        if not isinstance(value, Integral) or value < least:
            raise InputError(f"the {name} must be a whole number from {least} up, not {value!r}")
    random = np.random.default_rng(seed)
    turns = deque(
        (pattern, iter(random.permutation(np.flatnonzero(pattern.cover(pool)))))
        for pattern in patterns
        if pattern.direction == "error"
    )
    cause = "the pool has no other text that matches an error pattern"
    if not turns:
        cause = "the result has no error pattern"
    picks: dict[int, Pattern] = {}
    picked_texts = set()
    while turns and len(picks) < budget:
        pattern, rows = turns.popleft()
        for row in rows:
            text = pool.texts[row]
            tokens = tuple(pool.tokenizer(text) if isinstance(text, str) else text)
            if tokens not in picked_texts:
                picked_texts.add(tokens)
                picks[int(row)] = pattern
                turns.append((pattern, rows))
                break
    if len(picks) < budget:
        warnings.warn(f"picked {len(picks):,} of {budget:,} rows: {cause}", stacklevel=3)
    return picks
