"""Plain-text tables, the same on a terminal and in a pipe."""

from collections.abc import Sequence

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
