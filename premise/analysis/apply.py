"""How saved patterns fare on new rows, or with a newer model."""

from dataclasses import dataclass
from math import nan

from premise.core.counting import count_flags, lean_p
from premise.core.dataset import Dataset
from premise.core.findings import Findings
from premise.core.pattern import Pattern
from premise.stats.corrections import holm
from premise.stats.counts import wilson_interval

LEVEL = 0.05
TOO_FEW = "too few rows to tell"


@dataclass(frozen=True, kw_only=True)
class Outcome:
    pattern: Pattern
    rate_before: float
    n_rows: int
    n_errors: int
    p_value: float
    """For a change in the error rate: Fisher's two-sided p, with Holm's correction."""
    verdict: str

    @property
    def error_rate(self) -> float:
        return self.n_errors / self.n_rows if self.n_rows else nan


def apply_patterns(result: Findings, dataset: Dataset) -> list[Outcome]:
    from scipy.stats import fisher_exact  # slow to import

    earlier = list(map(_counts_before, result.patterns))
    later = [count_flags(dataset, pattern.cover(dataset)) for pattern in result.patterns]
    p_values = holm([fisher_exact(table).pvalue for table in zip(earlier, later, strict=True)])
    outcomes = []
    for pattern, before, now, p_value in zip(
        result.patterns, earlier, later, p_values, strict=True
    ):
        rate_before = before[0] / sum(before) if sum(before) else nan
        if p_value < LEVEL:
            verdict = _judge_change(pattern, rate_before, now, dataset, bool(result.groups))
        else:
            verdict = _judge_no_change(pattern, now, result.base_rate)
        outcomes.append(
            Outcome(
                pattern=pattern,
                rate_before=rate_before,
                n_rows=sum(now),
                n_errors=now[0],
                p_value=p_value,
                verdict=verdict,
            )
        )
    return outcomes


def _counts_before(pattern: Pattern) -> tuple[int, int]:
    """Held-out rows if there are any: a pattern was chosen for looking extreme on the others."""
    held_out = pattern.held_out
    counts = held_out if held_out and held_out.n_errors + held_out.n_correct else pattern
    return counts.n_errors, counts.n_correct


def _judge_change(
    pattern: Pattern, rate_before: float, now: tuple[int, int], dataset: Dataset, of_groups: bool
) -> str:
    rose = now[0] / sum(now) > rate_before
    if of_groups:
        return "stronger" if rose == (pattern.direction == "error") else "weaker"
    if rose:
        return "worse"
    # "Fixed" takes evidence that the gap has closed, not just a lack of evidence that it is open.
    halfway = (rate_before + dataset.n_errors / len(dataset)) / 2
    gap_closed = wilson_interval(now[0], sum(now))[1] < halfway
    stands_out = lean_p(dataset, *now, "error") < LEVEL
    return "fixed" if pattern.direction == "error" and gap_closed and not stands_out else "improved"


def _judge_no_change(pattern: Pattern, now: tuple[int, int], base_rate_before: float) -> str:
    """To be unchanged takes enough rows to rule out a return to the base rate."""
    low, high = wilson_interval(now[0], sum(now))
    persists = low > base_rate_before if pattern.direction == "error" else high < base_rate_before
    return "unchanged" if persists else TOO_FEW
