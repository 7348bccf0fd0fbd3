"""Ways to choose the sentences to fine-tune on. None of them sees the pool's tags."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.stats import rankdata

from premise.errors import InputError
from premise.result import Result

Indices = NDArray[np.int64]


@dataclass(frozen=True)
class Pool:
    texts: Sequence[Sequence[str]]
    confidence: Callable[[], NDArray[np.float64]]
    """Gives the untuned tagger's for each text. Most arms do without, and it takes long."""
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

    @cached_property
    def chances(self) -> NDArray[np.float64]:
        """Of an error in each text, by the patterns of `explain`."""
        return self.results["explain"].predict(self.texts)

    @cached_property
    def matches(self) -> NDArray[np.bool_]:
        """Texts by the best error patterns of `explain`."""
        return self.best("explain").match(self.texts)

    @cached_property
    def joint_ranks(self) -> NDArray[np.float64]:
        """High where an error is likely by the patterns and by the tagger's own doubt."""
        return rankdata(self.chances) + rankdata(-self.confidence())

    def best(self, objective: str) -> Result:
        """With only the error patterns of highest gain."""
        result = self.results[objective]
        errors = [pattern for pattern in result.patterns if pattern.direction == "error"]
        return replace(result, patterns=tuple(errors[: self.patterns]))

    def choose(self, arm: str, seed: int, design: str = "") -> tuple[Indices, int]:
        """Always the whole budget, each row once; and how many were added at random to fill it."""
        rows = ARMS[arm][design](self, seed)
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
    return np.argsort(pool.confidence(), kind="stable")[: pool.budget]


def _among_highest(pool: Pool, merit: NDArray[np.float64], budgets: int, seed: int) -> Indices:
    """A random sample of the best rows, taken from `budgets` times as many as are needed."""
    best = _best_first(merit, seed)[: budgets * pool.budget]
    return np.random.default_rng(seed).choice(best, pool.budget, replace=False)


def _in_turn(pool: Pool, merit: NDArray[np.float64], seed: int) -> Indices:
    """The error patterns of `explain` take turns, each with its best row that is left."""
    order = _best_first(merit, seed)
    queues = [iter(order[matches]) for matches in pool.matches[order].T]
    chosen: dict[int, None] = {}
    while queues and len(chosen) < pool.budget:
        queue = queues.pop(0)
        if (row := next((row for row in queue if row not in chosen), None)) is not None:
            chosen[row] = None
            queues.append(queue)
    return np.array(list(chosen), np.int64)


def _best_first(merit: NDArray[np.float64], seed: int) -> Indices:
    """Ties fall at random."""
    order = np.random.default_rng([seed, 2]).permutation(len(merit))
    return order[np.argsort(-merit[order], kind="stable")]


ARMS: dict[str, dict[str, Callable[[Pool, int], Indices]]] = {
    "paper": {"": lambda pool, seed: _by_patterns(pool, "paper", seed)},
    "label": {"": lambda pool, seed: _by_patterns(pool, "label", seed)},
    "explain": {
        "highest": lambda pool, seed: _among_highest(pool, pool.chances, 1, seed),
        "sample": lambda pool, seed: _among_highest(pool, pool.chances, 4, seed),
        "in_turn": lambda pool, seed: _in_turn(pool, pool.chances, seed),
    },
    "explain_confidence": {
        "highest": lambda pool, seed: _among_highest(pool, pool.joint_ranks, 1, seed),
        "sample": lambda pool, seed: _among_highest(pool, pool.joint_ranks, 4, seed),
        "in_turn": lambda pool, seed: _in_turn(pool, pool.joint_ranks, seed),
    },
    "random": {"": _random},
    "random_length": {"": _random_of_like_length},
    "least_confident": {"": _least_confident},
}
"""Each arm's designs. Where there are several, the validation split chooses."""
OBJECTIVE_OF_ARM = {
    "paper": "paper",
    "random_length": "paper",
    "label": "label",
    "explain": "explain",
    "explain_confidence": "explain",
}
"""Whose patterns an arm needs."""
