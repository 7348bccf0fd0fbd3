"""The statistics of given clauses on a data set, whichever miner found them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from premise.core.dataset import Dataset
from premise.core.pattern import Clauses, Direction, HeldOut, Pattern
from premise.stats.counts import fisher_p


def count_pattern(dataset: Dataset, clauses: Iterable[Sequence[str]]) -> Pattern:
    """The pattern with these clauses. Its direction is the way its rows lean."""
    fixed = tuple(tuple(clause) for clause in clauses)
    return pattern_from_counts(dataset, fixed, *count_flags(dataset, dataset.cover(fixed)))


def pattern_from_counts(
    dataset: Dataset,
    clauses: Clauses,
    n_errors: int,
    n_correct: int,
    *,
    gain_bits: float | None = None,
) -> Pattern:
    expected = (n_errors + n_correct) * dataset.n_errors / len(dataset)
    direction: Direction = "error" if n_errors > expected else "correct"
    return Pattern(
        clauses=clauses,
        direction=direction,
        n_errors=n_errors,
        n_correct=n_correct,
        lift=n_errors / expected if expected else 1.0,
        p_value=lean_p(dataset, n_errors, n_correct, direction),
        excess_errors=n_errors - expected,
        gain_bits=gain_bits,
    )


def check_held_out(pattern: Pattern, held_out: Dataset) -> HeldOut:
    n_errors, n_correct = count_flags(held_out, pattern.cover(held_out))
    p_value = lean_p(held_out, n_errors, n_correct, pattern.direction)
    return HeldOut(n_errors=n_errors, n_correct=n_correct, p_value=p_value)


def count_flags(dataset: Dataset, covered: NDArray[Any]) -> tuple[int, int]:
    """The errors and the correct rows among those covered."""
    flags = dataset.errors[covered]
    n_errors = int(np.count_nonzero(flags))
    return n_errors, len(flags) - n_errors


def lean_p(dataset: Dataset, n_errors: int, n_correct: int, direction: Direction) -> float:
    """Fisher's one-sided p for rows with these counts."""
    n_rows, n_covered = len(dataset), n_errors + n_correct
    if direction == "error":
        return fisher_p(n_errors, n_covered, dataset.n_errors, n_rows)
    return fisher_p(n_correct, n_covered, n_rows - dataset.n_errors, n_rows)
