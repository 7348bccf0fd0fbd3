"""A result as a data frame."""

from collections.abc import Callable, Sequence
from math import nan
from operator import attrgetter
from typing import Any

import pandas as pd

from premise.analysis.apply import Outcome
from premise.core.findings import Findings
from premise.report.folding import effect_of

Getters = dict[str, Callable[[Any], Any]]

_COLUMNS: Getters = {
    "pattern": str,
    **{name: attrgetter(name) for name in ("direction", "n_rows", "n_errors", "n_correct")},
    "error_rate": attrgetter("error_rate"),
    "interval_low": lambda pattern: pattern.interval[0],
    "interval_high": lambda pattern: pattern.interval[1],
    "lift": attrgetter("lift"),
    "excess_errors": attrgetter("excess_errors"),
    "gain_bits": lambda pattern: nan if pattern.gain_bits is None else pattern.gain_bits,
    **{name: attrgetter(name) for name in ("p_value", "clauses", "clause_bits")},
}
_EFFECT = ("mean", "expected", "n_items")
_CHANGE = ("before", "n_worse", "n_better")
_OF_FLAGS = ["n_errors", "n_correct", "error_rate", "lift"]
"""Scores have none of these."""
_HELD_OUT = ("n_errors", "n_correct", "p_value", "confirmed")
_OUTCOME = ("verdict", "rate_before", "error_rate", "n_rows", "n_errors", "p_value")


def pattern_frame(result: Findings) -> pd.DataFrame:
    patterns = result.patterns
    table = pd.DataFrame({name: list(map(get, patterns)) for name, get in _COLUMNS.items()})
    if result.groups:
        first, second = result.groups
        table.insert(2, "group", table["direction"].map({"error": first, "correct": second}))
    effects = list(map(effect_of, patterns))
    is_change = result.summary and result.summary.kind == "change"
    for name in (*_EFFECT, *(_CHANGE if is_change else ())):
        table[name] = [getattr(effect, name) for effect in effects]
    if result.summary and result.summary.of_scores:
        table[_OF_FLAGS] = nan
    if any(pattern.held_out for pattern in patterns):
        for name in _HELD_OUT:
            table[f"held_out_{name}"] = [getattr(each.held_out, name, None) for each in patterns]
    return table


def outcome_frame(outcomes: Sequence[Outcome]) -> pd.DataFrame:
    columns: Getters = {
        "pattern": lambda outcome: str(outcome.pattern),
        "direction": attrgetter("pattern.direction"),
        **{name: attrgetter(name) for name in _OUTCOME},
    }
    return pd.DataFrame({name: list(map(get, outcomes)) for name, get in columns.items()})
