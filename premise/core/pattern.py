"""One finding: a conjunction of conditions and how the flags fall where it holds."""

from dataclasses import dataclass, field
from math import nan
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from premise.core.conditions import Clause, Condition
from premise.core.jsonable import OMIT_DEFAULT
from premise.core.rows import Rows
from premise.stats.counts import wilson_interval

Clauses = tuple[tuple[str, ...], ...]
Direction = Literal["error", "correct"]


@dataclass(frozen=True, kw_only=True)
class Effect:
    """The outcome in some rows: their error rate, or their mean score."""

    mean: float
    """In a comparison, the new model's."""
    interval: tuple[float, float]
    """At 95%, by the number of items and not of rows."""
    n_items: int
    expected: float | None = field(default=None, metadata=OMIT_DEFAULT)
    """What the covariates and the other patterns predict for these rows."""
    expected_without_trend: float | None = field(default=None, metadata=OMIT_DEFAULT)
    """For a step of a trend: the same, without the further steps that lie inside it."""
    before: float | None = field(default=None, metadata=OMIT_DEFAULT)
    """In a comparison, the old model's mean, and the rows that got worse and better."""
    n_worse: int | None = field(default=None, metadata=OMIT_DEFAULT)
    n_better: int | None = field(default=None, metadata=OMIT_DEFAULT)


@dataclass(frozen=True, kw_only=True)
class HeldOut:
    """How a pattern fared on rows that the miner did not see."""

    n_errors: int
    n_correct: int
    p_value: float
    """One-sided, in the pattern's direction."""
    mean: float | None = field(default=None, metadata=OMIT_DEFAULT)
    """The mean score, for a result on scores."""

    @property
    def confirmed(self) -> bool:
        return self.p_value < 0.05


@dataclass(frozen=True, kw_only=True)
class Pattern:
    """Holds in a row that has exactly one token of each clause, and meets the other conditions."""

    clauses: Clauses
    direction: Direction
    n_errors: int
    n_correct: int
    lift: float
    """The error rate where the pattern holds, over the error rate of all rows."""
    p_value: float
    """One-sided, not corrected for the search. Fisher's for independent flags."""
    excess_errors: float
    """Errors beyond those expected without the pattern; negative where it leans to correct."""
    gain_bits: float | None = None
    """Bits saved given the other patterns. None from a miner that has no code length."""
    clause_bits: tuple[float, ...] | None = None
    """For each condition, the bits on the target that the pattern would lose without it."""
    held_out: HeldOut | None = None
    other_conditions: tuple[Condition, ...] = field(default=(), metadata=OMIT_DEFAULT)
    effect: Effect | None = field(default=None, metadata=OMIT_DEFAULT)
    """None from a miner other than the label objective."""
    weight: float | None = field(default=None, metadata=OMIT_DEFAULT)
    """What it adds to a row's logit in `Result.predict`."""

    def __str__(self) -> str:
        return " & ".join(map(str, self.conditions))

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return (*self.other_conditions, *map(Clause, self.clauses))

    def cover(self, rows: Rows) -> NDArray[np.bool_]:
        """The rows where it holds."""
        return np.logical_and.reduce([condition.holds(rows) for condition in self.conditions])

    @property
    def n_rows(self) -> int:
        return self.n_errors + self.n_correct

    @property
    def error_rate(self) -> float:
        return self.n_errors / self.n_rows if self.n_rows else nan

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval of the error rate, or of the mean score."""
        return self.effect.interval if self.effect else wilson_interval(self.n_errors, self.n_rows)


def format_clauses(clauses: Clauses) -> str:
    """As in `what & (color | colour)`."""
    return " & ".join(str(Clause(clause)) for clause in clauses)
