"""What `apply` and `select` print."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from premise.analysis.apply import Outcome
from premise.core.dataset import Dataset
from premise.core.findings import Findings
from premise.core.pattern import Pattern
from premise.report import wording
from premise.report.terminal import format_table
from premise.report.wording import count, describe_flags, describe_rows, p_value, percent


def format_outcomes(result: Findings, dataset: Dataset, outcomes: Sequence[Outcome]) -> str:
    words = wording.wording_of(result)
    now = replace(result, columns=dataset.columns)
    lines = [
        f"Before: {describe_rows(result, result.n_rows, result.n_errors)}.",
        f"Now: {describe_rows(now, len(dataset), dataset.n_errors)}.",
        *filter(None, [describe_flags(now)]),
    ]
    if not outcomes:
        return "\n".join([*lines, "The result has no pattern to apply."])
    header = ["#", "rows", f"{words.rate} before", "now", "p", "verdict", "pattern"]
    for direction, title in ("error", words.error), ("correct", words.correct):
        ranked = [each for each in enumerate(outcomes, 1) if each[1].pattern.direction == direction]
        if ranked:
            tally = Counter(outcome.verdict for _, outcome in ranked).most_common()
            table = format_table(header, [_outcome_cells(*each) for each in ranked])
            lines += ["", f"{title}: " + ", ".join(f"{n} {word}" for word, n in tally), table]
    if any(pattern.held_out for pattern in result.patterns):
        return "\n".join([*lines, "", "The earlier rates are those of the held-out rows."])
    caution = (
        "The earlier rates come from the rows that chose the patterns, and overstate weak ones.\n"
        "Mine with --holdout for a fair comparison."
    )
    return "\n".join([*lines, "", caution])


def format_picks(result: Findings, pool: Dataset, picks: Mapping[int, Pattern]) -> str:
    drawn = Counter(picks.values())
    table = [
        [str(rank), f"{pool.cover(pattern.clauses).sum():,}", f"{drawn[pattern]:,}", str(pattern)]
        for rank, pattern in enumerate(result.patterns, 1)
        if pattern.direction == "error"
    ]
    lines = [f"Picked {len(picks):,} of {count(len(pool), 'row')}."]
    if table:
        lines += ["", format_table(["#", "in pool", "picked", "pattern"], table)]
    return "\n".join(lines)


def _outcome_cells(rank: int, outcome: Outcome) -> list[str]:
    rates = percent(outcome.rate_before), percent(outcome.error_rate)
    test = p_value(outcome.p_value), outcome.verdict
    return [str(rank), f"{outcome.n_rows:,}", *rates, *test, str(outcome.pattern)]
