"""What a single cell means: a label or a number."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from premise.errors import InputError

Value = TypeVar("Value", bound=Hashable)

_CHARACTERS_READ = 200
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|\.\d+)(e[+-]?\d{1,3})?", re.IGNORECASE | re.ASCII)
_THOUSANDS_OR_DECIMALS = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([, ])\d{3}(\1\d{3})*(\.\d+)?")


def is_frame(source: object) -> bool:
    """Whether this is a table of pandas, Hugging Face or the like, and not one of its columns."""
    return hasattr(type(source), "columns") or hasattr(type(source), "column_names")


def python_values(values: Iterable[Any]) -> Iterable[Any]:
    """The cells of an array, a tensor, or a column of pandas, Polars or Arrow; else `values`."""
    for method in ("to_pylist", "tolist", "to_list"):
        if hasattr(values, method):
            return getattr(values, method)()
    return values


def as_list(values: Any, name: str) -> list[Any]:
    if is_frame(values):  # iterating would give its headers
        raise InputError(f"{name} is a table; give one column, or zip(first, second) for pairs")
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"{name} is {values!r:.40}; give a list with one entry a row")
    return list(python_values(values))


def one_a_row(values: Iterable[Any], n_rows: int, what: str) -> list[Any]:
    cells = as_list(values, f"{what}s")
    if len(cells) != n_rows:
        raise InputError(f"there are {n_rows} texts but {len(cells)} {what}s; give one a text")
    return [cell.item() if getattr(cell, "ndim", None) == 0 else cell for cell in cells]


def number_values(values: Iterable[Value]) -> tuple[list[Value], NDArray[np.int64]]:
    """The different values in the order of their first rows, and each row's place among them."""
    places: defaultdict[Value, int] = defaultdict(count().__next__)
    numbers = np.fromiter(map(places.__getitem__, values), np.int64)
    return list(places), numbers


def sample_rows(n_rows: int, size: int) -> NDArray[np.int64]:
    """In order. Even steps would fall in with a file's own period, such as four trials a task."""
    if n_rows <= size:
        return np.arange(n_rows)
    return np.sort(np.random.default_rng(0).choice(n_rows, size, replace=False))


def mean_words(cells: Sequence[Any]) -> float:
    """Two characters of a script without spaces count as a word."""
    starts = [str(cell)[:_CHARACTERS_READ] for cell in cells if cell is not None and cell != ""]
    foreign = "".join(start for start in starts[:50] if not start.isascii())
    unspaced = sum(char > "\u2e7f" or "\u0e00" < char < "\u0f00" for char in foreign)
    words = sum(len(start.split()) for start in starts) / max(len(starts), 1)
    return words + unspaced / 2 / max(len(starts[:50]), 1)


def show_cell(cell: Any) -> str:
    return f"{cell!r:.40}" if tidy(cell) else "missing"


def is_missing(cell: Any) -> bool:
    """Whether the cell is empty, or says so as R, pandas, SQL or a spreadsheet does."""
    return tidy(cell).lower() in ("", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "-")


def tidy(cell: Any) -> str:
    """The cell without stray spaces; empty if it is missing."""
    return "" if cell is None else " ".join(unicodedata.normalize("NFC", str(cell)).split())


def parse_number(text: str) -> Decimal | None:
    """The number spelt with a decimal point or comma. None for `1,234`, which could be two."""
    if _NUMBER.fullmatch(text) and not _THOUSANDS_OR_DECIMALS.fullmatch(text):
        return Decimal(text.replace(",", "."))
    return None


def ungroup_digits(text: str) -> str:
    """`1,234.5` and `1 234.5` as `1234.5`; any other text as it is."""
    return re.sub("[, ]", "", text) if _GROUPED.fullmatch(text) else text


def drop_zero_decimals(text: str) -> str:
    """A missing value turns a column's 1 into 1.0 in pandas."""
    return re.sub(r"^(-?\d+)\.0$", r"\1", text) if text.endswith(".0") else text


def fold_label(cell: Any) -> str:
    """The same for labels that differ only in case, stray spaces or the spelling of a number."""
    text = tidy(cell).casefold().replace("i\u0307", "i")  # the Turkish capital I with a dot
    number = parse_number(text.replace("\N{MINUS SIGN}", "-"))
    if number is None:
        return text
    digits = f"{number:f}" if number else "0"
    return digits.rstrip("0").removesuffix(".") if "." in digits else digits
