"""Numbers, from a table's column or from a list, with a decimal point or comma."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from premise.errors import InputError
from premise.io.cells import is_missing, one_a_row, parse_number, show_cell, tidy, ungroup_digits
from premise.io.lookup import column_cells, locate

VERDICTS = {
    **dict.fromkeys(["c", "correct", "right", "pass", "passed"], 1.0),
    **dict.fromkeys(["p", "partial"], 0.5),
    **dict.fromkeys(["i", "incorrect", "wrong", "fail", "failed", "n"], 0.0),
}
"""The letters are Inspect's, where N stands for no answer."""

_SCORE_WORDS = VERDICTS | {"true": 1.0, "yes": 1.0, "y": 1.0, "false": 0.0, "no": 0.0}
_LARGEST_NUMBER = 1e100
"""Squares of larger numbers could overflow."""
_MIN_ROWS_SUMMED = 10
_SUMMARY = re.compile(r"(total|mean|average|avg):?", re.IGNORECASE)
_ONE_COMMA = re.compile(r"[+-]?\d+,\d+")
_GROUPED_BEFORE_COMMA = re.compile(r"[+-]?[1-9]\d{0,2}([. ])\d{3}(\1\d{3})*(,\d+)?")


def read_numbers(
    table: pd.DataFrame, column: str, what: str, *, optional: bool = False
) -> NDArray[np.float64]:
    """One number a row. If they are `optional`, a missing one is NaN."""
    where = partial(locate, table, column=column)
    return _without_total(
        table, _checked(column_cells(table, column), where, what, optional), where
    )


def as_numbers(values: Iterable[Any], n_rows: int, what: str) -> NDArray[np.float64]:
    """As `read_numbers`, from a list."""
    return _checked(one_a_row(values, n_rows, what), "index {}".format, what)


def read_scores(table: pd.DataFrame, column: str) -> NDArray[np.float64]:
    """Numbers, or verdicts that stand for them."""
    cells = list(map(verdict_as_number, column_cells(table, column)))
    where = partial(locate, table, column=column)
    return _without_total(table, _checked(cells, where, "score"), where)


def verdict_as_number(cell: Any) -> Any:
    return _SCORE_WORDS.get(cell.strip().lower(), cell) if isinstance(cell, str) else cell


def parse_numbers(cells: Sequence[Any]) -> NDArray[np.float64]:
    """NaN for a cell that is no number, and for `1,234` unless the others show what it means."""
    numbers = np.fromiter(map(_as_float, cells), float, len(cells))
    others = {row: str(cells[row]).strip() for row in np.flatnonzero(np.isnan(numbers)).tolist()}
    for row, text in others.items():
        if "," not in text:  # spaces may part the thousands
            numbers[row] = _as_float(ungroup_digits(tidy(text)))
    with_comma = {row: text for row, text in others.items() if "," in text}
    if with_comma and (ungrouped := _with_grouping_points(cells)) is not None:
        return ungrouped
    if with_comma:
        decimal = any(map(_has_decimal_comma, with_comma.values()))
        point = any("." in str(cell) or str(cell).count(",") > 1 for cell in cells)
        for row, text in with_comma.items():
            if parse_number(text) is not None or (decimal > point and _ONE_COMMA.fullmatch(text)):
                numbers[row] = float(text.replace(",", "."))
            elif point > decimal:
                numbers[row] = _as_float(ungroup_digits(text))
    return numbers


def is_summary(row: Iterable[Any]) -> bool:
    """Whether a cell names the row a total or a mean."""
    return any(_SUMMARY.fullmatch(str(cell).strip()) for cell in row)


def _with_grouping_points(cells: Sequence[Any]) -> NDArray[np.float64] | None:
    """The numbers, if they have a decimal comma and each of their points could part thousands.

    Unless one such as `1.234,5` shows that, `1.234` could be two numbers, and gives NaN.
    """
    texts = list(map(tidy, cells))
    grouped = set(filter(_GROUPED_BEFORE_COMMA.fullmatch, texts))
    others = {*texts} - grouped
    if not grouped or any("." in text for text in others):
        return None
    if not any("," in t for t in grouped) and not any(map(_has_decimal_comma, others)):
        return None
    are_clear = any("," in text or text.count(".") != 1 for text in grouped)
    spelt = {text: re.sub("[. ]", "", text) if are_clear else "" for text in grouped}
    return np.array([_as_float(spelt.get(text, text).replace(",", ".")) for text in texts])


def _has_decimal_comma(text: str) -> bool:
    return "," in text and parse_number(text) is not None


def _without_total(
    table: pd.DataFrame, numbers: NDArray[np.float64], where: Callable[[int], str]
) -> NDArray[np.float64]:
    """A spreadsheet's last row may sum up the others, and would pass for one of them."""
    others, last = numbers[:-1], numbers[-1]
    if np.count_nonzero(others) < _MIN_ROWS_SUMMED:
        return numbers
    is_sum = abs(last) > np.abs(others).max() and math.isclose(last, others.sum(), rel_tol=1e-6)
    is_named = is_summary(table.iloc[-1])
    if is_sum or (is_named and math.isclose(last, others.mean(), rel_tol=0.01)):
        raise InputError(
            f"{where(len(others))}: this is the {'sum' if is_sum else 'mean'} of the rows above; "
            "delete the row"
        )
    return numbers


def _as_float(cell: Any) -> float:
    try:
        return math.nan if isinstance(cell, str) and "_" in cell else float(cell)
    except (TypeError, ValueError, OverflowError):
        return math.nan


def _checked(
    cells: Sequence[Any], where: Callable[[int], str], what: str, optional: bool = False
) -> NDArray[np.float64]:
    numbers = parse_numbers(cells)
    for row in np.flatnonzero(~(np.abs(numbers) < _LARGEST_NUMBER)).tolist():
        if not (optional and is_missing(cells[row])):
            otherwise = "empty the cell" if optional else "delete the row"
            fix = f"give a number such as 3.5, or {otherwise}"
            if _ONE_COMMA.fullmatch(str(cells[row]).strip()):
                fix = "its comma could mark thousands or decimals, so write it without one"
            elif _GROUPED_BEFORE_COMMA.fullmatch(tidy(cells[row])):
                fix = "other cells have another decimal mark, so write them all with a point"
            raise InputError(f"{where(row)}: the {what} is {show_cell(cells[row])}; {fix}")
    return numbers
