"""Words and number formats that the terminal and the HTML report share."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isnan

from premise.core.findings import Findings


@dataclass(frozen=True, kw_only=True)
class Wording:
    """What the two flags are called: wrong and right, or the names of two groups."""

    rate: str = "error rate"
    flagged: str = "wrong"
    unflagged: str = "right"
    excess: str = "excess errors"
    error: str = "More errors than usual"
    correct: str = "Fewer errors than usual"
    aim: str = "tells the wrong rows from the right ones"


def wording_of(result: Findings) -> Wording:
    if not result.groups:
        return Wording()
    first, second = map(printable, result.groups)
    return Wording(
        rate=f"share of {first}",
        flagged=first,
        unflagged=second,
        excess=f"excess of {first}",
        error=f"Typical of {first}",
        correct=f"Typical of {second}",
        aim=f"tells {first} from {second}",
    )


def describe_rows(result: Findings, n_rows: int, n_errors: int) -> str:
    words, rate = wording_of(result), percent(n_errors / n_rows)
    if result.groups:
        return (
            f"{count(n_rows, 'row')}: {n_errors:,} of {words.flagged} ({rate}) "
            f"and {n_rows - n_errors:,} of {words.unflagged}"
        )
    return f"{count(n_rows, 'row')}, {count(n_errors, 'error')}: a base rate of {rate}"


def describe_flags(result: Findings) -> str:
    """Where the flags came from, so that a wrong guess at a column cannot pass unseen."""
    columns = result.columns
    if not columns or columns.groups or not columns.flagging:
        return ""
    if columns.entities:
        return (
            f"A row is an error where the entities in {columns.pred!r} differ from those in "
            f"{columns.gold!r} (lenient: an I- tag may open one)."
        )
    if columns.gold:
        strictly = " as written (exact)" if columns.exact else ""
        return f"A row is an error where {columns.pred!r} differs from {columns.gold!r}{strictly}."
    column, value = (columns.error, "true") if columns.error else (columns.correct, "false")
    return f"A row is an error where {column!r} is {value}."


def describe_search(result: Findings) -> str:
    """The settings that change what the numbers mean."""
    sentences = []
    holdout, covariates = map(result.settings.get, ("holdout", "covariates"))
    if holdout and isinstance(holdout, float):  # another miner's settings may be anything
        sentences.append(f"These are the mined rows; {holdout:.0%} of all rows were held out.")
    if covariates and isinstance(covariates, list):
        sentences.append(f"Patterns go beyond {printable(' and '.join(map(str, covariates)))}.")
    return " ".join(sentences)


def explain_no_pattern(result: Findings) -> str:
    return (
        f"No pattern found: no set of tokens {wording_of(result).aim} "
        "by more than chance would. The cause may not lie in the words, or there may be "
        "too few rows; more rows, --lowercase or a --category such as the gold label can help."
    )


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def percent(rate: float) -> str:
    return "-" if isnan(rate) else f"{rate:.1%}"


def bits(value: float | None) -> str:
    return "-" if value is None else f"{value:,.1f}"


def p_value(p: float) -> str:
    if p < 1e-300:
        return "<1e-300"
    return f"{p:.0e}" if p < 0.001 else f"{p:.3f}"


def numeric_columns(rows: Sequence[Mapping[str, str]]) -> list[str]:
    return [name for name in rows[0] if all(re.match(r"[-+<]?\d|-$", row[name]) for row in rows)]


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return text if text.isprintable() else repr(text)
