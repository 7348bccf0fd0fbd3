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
from premise.io.cells import is_missing, one_a_row, parse_number, show_cell, ungroup_digits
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
_ONE_COMMA = re.compile(r"[+-]?\d+,\d+")


def read_numbers(
    table: pd.DataFrame, column: str, what: str, *, optional: bool = False
) -> NDArray[np.float64]:
    """One number a row. If they are `optional`, a missing one is NaN."""
    return _checked(
        column_cells(table, column), partial(locate, table, column=column), what, optional
    )


def as_numbers(values: Iterable[Any], n_rows: int, what: str) -> NDArray[np.float64]:
    """As `read_numbers`, from a list."""
    return _checked(one_a_row(values, n_rows, what), "index {}".format, what)


def read_scores(table: pd.DataFrame, column: str) -> NDArray[np.float64]:
    """Numbers, or verdicts that stand for them."""
    cells = list(map(verdict_as_number, column_cells(table, column)))
    return _checked(cells, partial(locate, table, column=column), "score")


def verdict_as_number(cell: Any) -> Any:
    return _SCORE_WORDS.get(cell.strip().lower(), cell) if isinstance(cell, str) else cell


def parse_numbers(cells: Sequence[Any]) -> NDArray[np.float64]:
    """NaN for a cell that is no number, and for `1,234` unless the others show what it means."""
    numbers = np.fromiter(map(_as_float, cells), float, len(cells))
    others = {row: str(cells[row]).strip() for row in np.flatnonzero(np.isnan(numbers)).tolist()}
    with_comma = {row: text for row, text in others.items() if "," in text}
    if with_comma:
        decimal = any(parse_number(text) is not None for text in with_comma.values())
        point = any("." in str(cell) or str(cell).count(",") > 1 for cell in cells)
        for row, text in with_comma.items():
            if parse_number(text) is not None or (decimal > point and _ONE_COMMA.fullmatch(text)):
                numbers[row] = float(text.replace(",", "."))
            elif point > decimal:
                numbers[row] = _as_float(ungroup_digits(text))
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
            raise InputError(f"{where(row)}: the {what} is {show_cell(cells[row])}; {fix}")
    return numbers
