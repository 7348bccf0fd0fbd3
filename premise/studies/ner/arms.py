"""Ways to choose the sentences to fine-tune on. None of them sees the pool's tags."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from premise.errors import InputError
from premise.result import Result

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Pool:
    texts: Sequence[Sequence[str]]
    confidence: NDArray[np.float64]
    """The untuned tagger's, for each text."""
    results: Mapping[str, Result]
    """By objective."""
    patterns: int
    per_pattern: int

    def __post_init__(self) -> None:
        if self.budget > len(self.texts):
            raise InputError(
                f"{self.patterns} patterns with {self.per_pattern} sentences each need "
                f"{self.budget} sentences, but the pool has {len(self.texts)}"
            )

    @property
    def budget(self) -> int:
        return self.patterns * self.per_pattern

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return np.array(list(map(len, self.texts)))

    def best(self, objective: str) -> Result:
        """With only the error patterns of highest gain."""
        result = self.results[objective]
        errors = [pattern for pattern in result.patterns if pattern.direction == "error"]
        return replace(result, patterns=tuple(errors[: self.patterns]))

    def choose(self, arm: str, seed: int) -> tuple[Indices, int]:
        """Always the whole budget, each row once; and how many were added at random to fill it."""
        rows = ARMS[arm](self, seed)
        others = np.setdiff1d(np.arange(len(self.texts)), rows)
        missing = self.budget - len(rows)
        filling = np.random.default_rng(seed).choice(others, missing, replace=False)
        return np.concatenate([rows, filling]), missing


def _by_patterns(pool: Pool, objective: str, seed: int) -> Indices:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "picked")  # a shortfall is filled, and recorded
        return pool.best(objective).select(pool.texts, pool.budget, seed)


def _random(pool: Pool, seed: int) -> Indices:
    return np.random.default_rng(seed).choice(len(pool.texts), pool.budget, replace=False)


def _random_of_like_length(pool: Pool, seed: int) -> Indices:
    """For each of the `paper` arm's sentences, a random one of the nearest length still left."""
    order = np.random.default_rng([seed, 1]).permutation(len(pool.texts))
    left = pool.lengths[order].astype(float)
    rows = []
    for length in pool.lengths[pool.choose("paper", seed)[0]]:
        nearest = np.abs(left - length).argmin()
        left[nearest] = np.inf
        rows.append(order[nearest])
    return np.array(rows)


def _least_confident(pool: Pool, seed: int) -> Indices:
    return np.argsort(pool.confidence, kind="stable")[: pool.budget]


ARMS: dict[str, Callable[[Pool, int], Indices]] = {
    "paper": lambda pool, seed: _by_patterns(pool, "paper", seed),
    "label": lambda pool, seed: _by_patterns(pool, "label", seed),
    "random": _random,
    "random_length": _random_of_like_length,
    "least_confident": _least_confident,
}
