"""Rules and rewrites as data frames."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, fields
from typing import TYPE_CHECKING, Any

from premise.shortcuts.replacements import Rewrite, RewriteOutcome
from premise.shortcuts.rules import Rule

if TYPE_CHECKING:
    import pandas as pd

_REPLACEMENT_COLUMNS = ["old", "new", "expect", "source", "unverified"]


def rule_frame(rules: Iterable[Rule]) -> "pd.DataFrame":
    rows = [vars(rule) | {"sequence": str(rule), "tags": " ".join(rule.tags)} for rule in rules]
    return _frame(rows, [field.name for field in fields(Rule)])


def outcome_frame(outcomes: Sequence[RewriteOutcome]) -> "pd.DataFrame":
    rates = ["n_flips", "flip_rate", "unexpected_rate", "caught"]
    rows = [
        _replacement_cells(outcome)
        | {"n_rewritten": len(outcome.rewrites)}
        | {name: getattr(outcome, name) for name in rates}
        for outcome in outcomes
    ]
    return _frame(rows, [*_REPLACEMENT_COLUMNS, "n_rewritten", *rates])


def rewritten_frame(outcomes: Sequence[RewriteOutcome]) -> "pd.DataFrame":
    rows = [
        _replacement_cells(outcome) | each._asdict()
        for outcome in outcomes
        for each in outcome.rewrites
    ]
    return _frame(rows, [*_REPLACEMENT_COLUMNS, *Rewrite._fields])


def _frame(rows: list[dict[str, Any]], columns: list[str]) -> "pd.DataFrame":
    import pandas as pd  # printing does without it

    return pd.DataFrame(rows, columns=columns)


def _replacement_cells(outcome: RewriteOutcome) -> dict[str, Any]:
    return asdict(outcome.replacement) | {"unverified": outcome.replacement.automatic}
