"""A column's kind, from its name and a sample of its cells."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from premise.core import names
from premise.core.cells import is_missing, mean_words, sample_rows
from premise.core.column import COLUMN_KINDS
from premise.core.kinds import EmbeddingColumn
from premise.core.numbers import parse_numbers
from premise.errors import InputError
from premise.tables.table import Table

_ROWS_SAMPLED = 1000
_PLAIN_KINDS = ("text", "category", "number", "list", "id", "embedding")
_ROWS_A_VALUE = 3
"""A column is a category if its values stand in this many rows on average."""
_ROWS_A_CLASS = 10
"""Whole numbers under a name such as `label` are a category if they repeat this often."""
_MOST_STRAY = 0.05
_WORDS_A_VALUE = 4
_FEW_VALUES = 5
"""Long texts with so few different values, such as system prompts, are a category."""
_DATE = re.compile(
    r"(?=.*\b(19|20)\d\d\b)([\d\s,.:/+TZ-]|\b[A-Z][a-zA-Z]{1,8}\b){8,35}"
    # Without a year, or with lower-case words, it takes the name of a month or a time of day.
    r"|(?i:(?=.*\d)(?=.*(\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|\d:\d\d))"
    r"([\d\s,.:/+()-]|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)"
    r"[a-z]{0,6}\b|(st|nd|rd|th|at|of|de|[ap]m|utc|gmt|[a-z]{1,2}[sd]t)\b){4,45})"
)
_CODE = re.compile(r"\s*0\d")
_FAILED_FORMULA = re.compile(r"\s*#[A-Z/0]+[!?]")
_LEAST_SERIAL_DATE = 10_000
"""Spreadsheets count days from 1900, and other programs seconds from 1970."""
_FILE_NAME = re.compile(r".{0,250}\w\.[a-z][a-z\d]{1,3}")


@dataclass(frozen=True)
class Profile:
    """What a sample of the rows shows of one column."""

    name: str
    kind: str
    cells: Sequence[Any]
    flaw: str | None = None
    """Why it can explain nothing."""


def profile_columns(table: Table, paths: Sequence[str] = ()) -> Iterator[Profile]:
    """Every column, and these further `paths` into them. Lists of records go field by field."""
    every = list(dict.fromkeys([*table.names, *paths]))
    sample = table.select(every).take(sample_rows(len(table), _ROWS_SAMPLED))
    for name in every:
        profile = _profile(sample, name)
        if profile.flaw in ("empty", "constant") and len(sample) < len(table):
            profile = _with_rare_values(table, profile)
        keys = _keys(profile.cells) if profile.flaw == "nested" else ()
        fields = (_profile(sample, f"{name}.{key}") for key in keys)
        parts = [each for each in fields if _repeats(each) and each.name not in every]
        yield from parts if parts and name not in paths else [profile, *parts]


def _profile(sample: Table, name: str) -> Profile:
    try:
        cells = sample.lists(name)
    except InputError:  # a column that nobody asked for must not refuse the file
        return Profile(name, "id", [None] * len(sample), "unreadable")
    filled = [cell for cell in cells if cell is not None and cell != ""]
    if not filled:
        return Profile(name, "category", cells, "empty")
    for kind, column in COLUMN_KINDS.items():
        if kind not in _PLAIN_KINDS and column.fits(filled):
            return Profile(name, kind, cells)
    if {*map(type, filled)} & {list, dict}:
        kind, flaw = _kind_of_lists(name, filled)
    else:
        kind = _kind_of_values(name, filled, name in sample.class_names)
        flaw = "ids" if kind == "id" else None
    if len(cells) > 1 and all(cell == cells[0] for cell in cells):
        flaw = "constant"
    return Profile(name, kind, cells, flaw)


def _with_rare_values(table: Table, profile: Profile) -> Profile:
    """A column that is constant in the sample may still vary in a few rows of a large file."""
    cells = table.cells(profile.name)
    usual = cells[sample_rows(len(table), _ROWS_SAMPLED)[0]]
    if cells.count(usual) == len(cells):
        return profile
    others = [row for row, cell in enumerate(cells) if cell != usual]
    rows = np.union1d(sample_rows(len(table), _ROWS_SAMPLED), others[:_ROWS_SAMPLED])
    found = _profile(table.select([profile.name]).take(rows), profile.name)
    return Profile(profile.name, found.kind, profile.cells, found.flaw)


def _kind_of_lists(name: str, cells: Sequence[Any]) -> tuple[str, str | None]:
    if any(isinstance(cell, dict) for cell in cells):
        return "id", "nested"
    types = {type(each) for cell in cells if isinstance(cell, list) for each in cell}
    if types & {list, dict}:
        return "id", "nested"
    if float in types and names.is_embedding(name) and EmbeddingColumn.fits(cells):
        return "embedding", None
    if float in types or (int in types and names.is_id(name)):
        return "id", "lists of numbers"
    return "list", None


def _kind_of_values(name: str, cells: Sequence[Any], is_class: bool) -> str:
    counts = Counter(map(str, cells))
    values, rows_a_value = list(counts), len(cells) / len(counts)
    if is_class or all(isinstance(cell, bool) for cell in cells):
        return "category"
    are_typed = {*map(type, cells)} <= {int, float}
    n_words = 0 if are_typed else mean_words(values)
    is_sentences = n_words >= _WORDS_A_VALUE
    if names.is_id(name) and not is_sentences:
        return "category" if len(values) <= 2 * _FEW_VALUES <= rows_a_value else "id"
    if are_typed:
        return _kind_of_numbers(name, np.array(values, float), rows_a_value)
    if (numbers := None if is_sentences else _as_numbers(counts)) is not None:
        return _kind_of_numbers(name, numbers, rows_a_value)
    if rows_a_value >= _ROWS_A_VALUE and (not is_sentences or len(values) <= _FEW_VALUES):
        return "category"
    if rows_a_value > 1 and not is_sentences and names.is_facet(name):
        return "category"
    are_marks = any(all(map(each.fullmatch, values)) for each in (_DATE, _FILE_NAME))
    return "text" if n_words >= 1.5 and not are_marks else "id"


def _as_numbers(counts: Counter[str]) -> NDArray[np.float64] | None:
    """None unless the values are numbers, or say that they are missing. Codes such as 007 are none.

    Stray words count as missing too, if they are few among the values or stand in few rows.
    """
    values = [each for each in counts if not _FAILED_FORMULA.match(each)]
    if np.isnan(parse_numbers(values[:20])).all() or any(map(_CODE.match, values)):
        return None
    numbers = parse_numbers(values)
    unread = np.isnan(numbers)
    strays = [values[at] for at in np.flatnonzero(unread).tolist() if not is_missing(values[at])]
    are_rare = sum(counts[each] for each in strays) <= max(1, _MOST_STRAY * counts.total())
    return numbers[~unread] if are_rare or len(strays) <= _MOST_STRAY * len(values) else None


def _kind_of_numbers(name: str, numbers: NDArray[np.float64], rows_a_value: float) -> str:
    """`numbers` are the different ones, in the order of their first rows."""
    if names.is_date(name) and numbers.min() >= _LEAST_SERIAL_DATE:
        return "category" if rows_a_value >= _ROWS_A_VALUE else "id"  # as when they are spelt out
    are_whole = bool((numbers == numbers.round()).all())
    if are_whole and rows_a_value == 1 and len(numbers) > 2 * _FEW_VALUES:
        counts_rows = bool((np.diff(numbers) > 0).all()) or np.ptp(numbers) == len(numbers) - 1
        if counts_rows and names.usual_role(name) is None:
            return "id"
    is_named_class = names.is_answer(name) or names.is_class(name)
    if len(numbers) <= 2 or (are_whole and is_named_class and rows_a_value >= _ROWS_A_CLASS):
        return "category"
    return "number"


def _keys(cells: Sequence[Any]) -> list[str]:
    """The fields that hold a string, in lists of records."""
    records = chain.from_iterable(cell for cell in cells if isinstance(cell, list))
    pairs = (pair for record in records if isinstance(record, dict) for pair in record.items())
    return list(dict.fromkeys(str(key) for key, value in pairs if isinstance(value, str)))


def _repeats(profile: Profile) -> bool:
    if profile.kind != "list" or profile.flaw:
        return False
    values = [str(each) for cell in profile.cells if isinstance(cell, list) for each in cell]
    return len(values) >= _ROWS_A_VALUE * len(set(values))
