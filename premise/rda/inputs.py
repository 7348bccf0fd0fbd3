"""Texts and labels as the online code takes them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from premise.core.rows import as_rows, is_frame, tokenize
from premise.core.tokenizer import Tokenizer
from premise.errors import InputError
from premise.io.cells import fold_label, parse_number

FIRST_BLOCK = 64
_MOST_SCORES = 10_000_000
"""Rows times classes. Calibration holds each score at every scale."""
_LARGEST_NUMBER = 1e100
"""Squares of larger labels could overflow."""

Row = tuple[Sequence[str], ...]
"""The tokens of each text of a row: one text, a pair, or more."""


@dataclass(frozen=True)
class Targets:
    values: NDArray[Any]
    """Class numbers from 0, or the real numbers of a regression."""
    n_classes: int | None
    """None in a regression."""


def as_list(values: Any, name: str) -> list[Any]:
    if is_frame(values):  # iterating would give its headers
        raise InputError(f"{name} is a table; give one column, or zip(first, second) for pairs")
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{name} must be a list with one entry a row, not {values!r:.40}")
    return values.tolist() if hasattr(values, "tolist") else list(values)


def tokenize_rows(texts: Iterable[Any]) -> list[Row]:
    """A string is tokenized, a list is tokens already, and a tuple holds several such texts."""
    rows = [text if isinstance(text, tuple) else (text,) for text in as_list(texts, "texts")]
    for index, row in enumerate(rows):
        if not row or len(row) != len(rows[0]):
            raise InputError(
                f"the row at index {index} has {len(row)} texts and the first has {len(rows[0])}; "
                "a tuple holds the texts of a pair, so give tokens as a list"
            )
    columns = [as_rows(column) for column in zip(*rows, strict=True)]
    if any(map(_looks_like_pairs, columns)):
        raise InputError(
            "the rows are lists, which are taken as tokens, but they hold whole sentences; "
            "give each pair as a tuple, as zip(first, second) does"
        )
    return list(zip(*(tokenize(column, Tokenizer()) for column in columns), strict=True))


def _looks_like_pairs(column: Sequence[Any]) -> bool:
    if any(isinstance(text, str) or len(text) != len(column[0]) for text in column):
        return False
    return 2 * sum(any(" " in token for token in text) for text in column) > len(column)


def as_targets(labels: Iterable[Any], n_rows: int, regression: bool) -> Targets:
    values = as_list(labels, "labels")
    if len(values) != n_rows:
        raise InputError(
            f"there are {n_rows} texts but {len(values)} labels; give one label a text"
        )
    check_enough_rows(n_rows)
    parsed = [parse_label(value, regression) for value in values]
    if None in parsed:
        index = parsed.index(None)
        raise InputError(f"at index {index}, {describe_bad_label(values[index], regression)}")
    if len(set(parsed)) == 1:
        raise InputError(f"every label is {values[0]!r}, which leaves nothing to predict")
    if regression:
        return Targets(np.array(parsed, np.float64), None)
    classes, numbers = np.unique(np.array(parsed, object), return_inverse=True)
    if len(classes) > max(len(values) // 4, 16):
        raise InputError(
            f"{len(values)} rows have {len(classes)} different labels, too many to learn as "
            "classes; if they are quantities, use regression=True (--regression)"
        )
    if n_rows * len(classes) > _MOST_SCORES:
        raise InputError(
            f"{n_rows:,} rows of {len(classes):,} classes are too many; "
            f"give a random sample of at most {_MOST_SCORES // len(classes):,} rows"
        )
    return Targets(numbers, len(classes))


def check_enough_rows(n_rows: int) -> None:
    if n_rows <= FIRST_BLOCK:
        raise InputError(
            f"there are {n_rows} rows, and the first {FIRST_BLOCK} are sent before any model is "
            f"trained; give more than {FIRST_BLOCK}, and several hundred for a useful answer"
        )


def parse_label(value: Any, regression: bool) -> str | float | None:
    """A class's name, whatever its case and spacing, or a number. None if it is neither."""
    if not np.isscalar(value) or value != value:
        return None
    return _parse_spelling(str(value), regression)


@lru_cache
def _parse_spelling(text: str, regression: bool) -> str | float | None:
    if not regression:
        return fold_label(text) or None
    number = parse_number(text.strip())
    return float(number) if number is not None and abs(number) < _LARGEST_NUMBER else None


def describe_bad_label(value: Any, regression: bool) -> str:
    wanted = "a number such as 3.5" if regression else "one class"
    return f"the label is {value!r:.40}; give {wanted}, or drop the row"
