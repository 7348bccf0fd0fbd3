"""The statistics of given clauses on a data set, whichever miner found them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from premise.core.dataset import Dataset
from premise.core.pattern import Clauses, Direction, HeldOut, Pattern


def count_pattern(dataset: Dataset, clauses: Iterable[Sequence[str]]) -> Pattern:
    """The pattern with these clauses. Its direction is the way its rows lean."""
    fixed = tuple(tuple(clause) for clause in clauses)
    return pattern_from_counts(dataset, fixed, *count_flags(dataset, fixed))


def pattern_from_counts(
    dataset: Dataset,
    clauses: Clauses,
    n_errors: int,
    n_correct: int,
    *,
    p_value: float | None = None,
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
        p_value=fisher_p(dataset, n_errors, n_correct, direction) if p_value is None else p_value,
        excess_errors=n_errors - expected,
        gain_bits=gain_bits,
    )


def check_held_out(pattern: Pattern, held_out: Dataset) -> HeldOut:
    n_errors, n_correct = count_flags(held_out, pattern.clauses)
    p_value = fisher_p(held_out, n_errors, n_correct, pattern.direction)
    return HeldOut(n_errors=n_errors, n_correct=n_correct, p_value=p_value)


def count_flags(dataset: Dataset, clauses: Sequence[Sequence[str]]) -> tuple[int, int]:
    """The errors and the correct rows among those covered."""
    flags = dataset.errors[dataset.cover(clauses)]
    n_errors = int(np.count_nonzero(flags))
    return n_errors, len(flags) - n_errors


def fisher_p(dataset: Dataset, n_errors: int, n_correct: int, direction: Direction) -> float:
    """The hypergeometric tail. scipy's takes a millisecond, and some miners give thousands."""
    hits, of_label = n_errors, dataset.n_errors
    if direction == "correct":
        hits, of_label = n_correct, len(dataset) - dataset.n_errors
    covered, others = n_errors + n_correct, len(dataset) - of_label
    k = np.arange(hits, min(of_label, covered) + 1)
    ways = _log_choose(of_label, k) + _log_choose(others, covered - k)
    return min(float(np.exp(ways - _log_choose(len(dataset), covered)).sum()), 1.0)


def _log_choose(n: int, k: Any) -> Any:
    from scipy.special import gammaln

    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)
