"""Labels and predictions, checked and spelled one way."""

from collections.abc import Iterable, Mapping
from math import trunc
from numbers import Real
from typing import Any
from unicodedata import normalize

from premise.errors import InputError
from premise.io.cells import drop_zero_decimals, tidy


def as_labels(values: Iterable[Any], n_rows: int, what: str = "label") -> list[str]:
    """One name a row, so that 1, 1.0 and " 1" are the same label."""
    if isinstance(values, str | bytes | Mapping) or not isinstance(values, Iterable):
        raise InputError(f"give a list with one {what} a row, not {values!r:.40}")
    values = values.tolist() if hasattr(values, "tolist") else list(values)
    if len(values) != n_rows:
        raise InputError(f"there are {n_rows} texts but {len(values)} {what}s; give one a text")
    names = list(map(name_of, values))
    if "" in names:
        index = names.index("")
        raise InputError(
            f"the {what} at index {index} is {values[index]!r:.60}; give a name or a whole number"
        )
    return names


def name_of(value: Any) -> str:
    """Empty for what cannot be a label: a missing value, a probability, a list."""
    value = value.item() if getattr(value, "ndim", None) == 0 else value
    if isinstance(value, str):
        return drop_zero_decimals(tidy(value))
    if isinstance(value, bool):
        return str(value)
    whole = isinstance(value, Real) and float(value).is_integer()
    return str(trunc(value)) if whole else ""


def check_distinct(names: Iterable[str]) -> None:
    """Two spellings of one label would split its rows, and make its rules look neutral."""
    seen: dict[str, str] = {}
    for name in sorted(set(names)):
        other = seen.setdefault(normalize("NFKC", name).casefold(), name)
        if other != name:
            raise InputError(
                f"the labels '{other}' and '{name}' differ only in case or width; use one"
            )
