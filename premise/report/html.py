"""The HTML report of a result."""

from dataclasses import dataclass
from math import ceil

import numpy as np

from premise.core.dataset import Dataset
from premise.core.findings import Findings
from premise.core.pattern import Clauses, Pattern
from premise.report import wording
from premise.report.examples import Example, find_examples
from premise.report.page import render_page

_EXAMPLES = 5
_PATTERNS_WITH_EXAMPLES = 300
_CHARTED = {"error": 10, "correct": 5}


@dataclass(frozen=True)
class Entry:
    rank: int
    pattern: Pattern
    examples: list[list[Example]]
    """The wrong rows and the right ones, or nothing if the rows are not at hand."""


def render_report(result: Findings) -> str:
    entries = [
        Entry(
            rank,
            pattern,
            _examples(result.dataset, pattern.clauses) if rank <= _PATTERNS_WITH_EXAMPLES else [],
        )
        for rank, pattern in enumerate(result.patterns, 1)
    ]
    seen = [entry for entry in entries if entry.pattern.n_rows]
    chart = {
        direction: [entry for entry in seen if entry.pattern.direction == direction][:most]
        for direction, most in _CHARTED.items()
    }
    highest = max(
        [result.base_rate, *(each.pattern.interval[1] for part in chart.values() for each in part)]
    )
    step = next(step for step in (0.01, 0.02, 0.05, 0.1, 0.25) if highest <= 6 * step)
    return render_page(
        "patterns.html",
        result=result,
        entries=entries,
        chart=chart,
        ticks=[step * index for index in range(max(1, ceil(highest / step)) + 1)],
        words=wording.wording_of(result),
        rows=wording.describe_rows(result, result.n_rows, result.n_errors),
        flags=wording.describe_flags(result),
        search=wording.describe_search(result),
        no_pattern=wording.explain_no_pattern(result),
        sample=[] if entries else _examples(result.dataset, ()),
        held_out=[pattern.held_out for pattern in result.patterns if pattern.held_out],
        coverage=_coverage(result),
        patterns_with_examples=_PATTERNS_WITH_EXAMPLES,
    )


def _examples(dataset: Dataset | None, clauses: Clauses) -> list[list[Example]]:
    if dataset is None:
        return []
    covered = dataset.cover(clauses)
    return [
        find_examples(dataset, clauses, np.flatnonzero(covered & flags), _EXAMPLES)
        for flags in (dataset.errors, ~dataset.errors)
    ]


def _coverage(result: Findings) -> tuple[float, float] | None:
    """The share of the errors, and of all rows, in which some error pattern holds."""
    dataset = result.dataset
    if dataset is None:
        return None
    covered = np.zeros(len(dataset), bool)
    for pattern in result.patterns:
        if pattern.direction == "error":
            covered |= dataset.cover(pattern.clauses)
    if not (covered.any() and dataset.n_errors):
        return None
    return float(covered[dataset.errors].mean()), float(covered.mean())
