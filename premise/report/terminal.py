"""Plain-text tables, the same on a terminal and in a pipe."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from premise.analysis.apply import Outcome
from premise.core.dataset import Dataset
from premise.core.findings import Findings
from premise.core.pattern import Pattern
from premise.report import wording
from premise.report.wording import bits, count, describe_flags, describe_rows, p_value, percent


def format_result(result: Findings) -> str:
    words = wording.wording_of(result)
    rows = describe_rows(result, result.n_rows, result.n_errors)
    lines = [*filter(None, [f"{rows}.", describe_flags(result), wording.describe_search(result)])]
    if not result.patterns:
        return "\n".join([*lines, wording.explain_no_pattern(result)])
    saving = "" if result.saved_bits is None else f", saving {bits(result.saved_bits)} bits"
    lines.append(f"{count(len(result.patterns), 'pattern')}{saving}.")
    held_out = ["held out"] if any(pattern.held_out for pattern in result.patterns) else []
    header = ["#", "rows", words.rate, "vs base", "gain (bits)", "p", *held_out, "pattern"]
    for direction, title in ("error", words.error), ("correct", words.correct):
        table = [
            _cells(rank, pattern, bool(held_out))
            for rank, pattern in enumerate(result.patterns, 1)
            if pattern.direction == direction
        ]
        if table:
            lines += ["", title, format_table(header, table)]
    return "\n".join(lines)


def format_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    """Columns are flush right but for the last, which may run to any length and is never cut."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return "\n".join(
        "  ".join([*map(str.rjust, row[:-1], widths), row[-1]]) for row in (header, *rows)
    )


def _cells(rank: int, pattern: Pattern, show_held_out: bool) -> list[str]:
    cells = [str(rank), f"{pattern.n_rows:,}", percent(pattern.error_rate), f"{pattern.lift:.2f}x"]
    cells += [bits(pattern.gain_bits), p_value(pattern.p_value)]
    if show_held_out:
        confirmed = pattern.held_out and pattern.held_out.confirmed
        cells.append("confirmed" if confirmed else "unconfirmed")
    return [*cells, str(pattern)]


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
