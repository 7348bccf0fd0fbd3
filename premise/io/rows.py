"""A table's rows as tokens, and its other columns as covariates."""

import warnings
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from premise.core.columns import Columns, fold_name
from premise.core.dataset import Dataset
from premise.core.rows import Text, tokenize
from premise.core.tokenizer import Tokenizer
from premise.errors import InputError
from premise.io.cells import drop_zero_decimals, looks_like_list, parse_number, tidy, unpack_list
from premise.io.labels import label_cells
from premise.io.numbers import read_numbers
from premise.io.tables import column_cells, locate, plain_cells, source_name


def read_rows(
    table: pd.DataFrame, columns: Columns, tokenizer: Tokenizer, names: Columns
) -> Dataset:
    """The mined columns as a Dataset without errors. Each goes by its counterpart in `names`."""
    cells = [read_texts(table, name, name in columns.tokens) for name in columns.worded]
    cells += [_read_categories(table, name) for name in columns.category]
    texts: Sequence[Text] = cells[0]
    if names.marks:
        marked = []
        for name, column in zip(names.mined, cells, strict=True):
            mark = cache(partial(names.mark, name))
            marked.append([list(map(mark, tokens)) for tokens in tokenize(column, tokenizer)])
        texts = [list(chain(*parts)) for parts in zip(*marked, strict=True)]
    return replace(
        Dataset.from_texts(texts, np.zeros(len(table), bool), lowercase=tokenizer.lowercase),
        columns=names,
        cells=dict(zip(names.mined, map(as_objects, cells), strict=True)),
        numbers={
            name: read_numbers(table, column, "number", optional=True)
            for name, column in zip(names.number, columns.number, strict=True)
        },
    )


def read_ids(table: pd.DataFrame, column: str, what: str) -> list[str]:
    """Each row's id. Unlike labels, ids that differ in case or in leading zeros stay apart."""
    ids = [drop_zero_decimals(tidy(cell)) for cell in column_cells(table, column)]
    if "" in ids:
        raise InputError(
            f"{locate(table, ids.index(''), column)}: the {what} is missing; "
            "fill it in or delete the row"
        )
    return ids


def read_metadata(table: pd.DataFrame, skip: Sequence[str]) -> dict[str, NDArray[Any]]:
    """The columns of single values by their folded names, but for shared names and `skip`."""
    names = list(map(fold_name, table.columns))
    usable = {name for name, uses in Counter(names).items() if uses == 1}
    usable -= set(map(fold_name, skip))
    classes = table.attrs.get("class_names", {})
    return {
        name: _as_covariate(plain_cells(cells), is_class=header in classes)
        for name, (header, cells) in zip(names, table.items(), strict=True)
        if name in usable and pd.api.types.is_scalar(cells.iloc[0])
    }


def as_objects(cells: Sequence[Any]) -> NDArray[np.object_]:
    """One element a cell, even where the cells are lists of equal length."""
    return np.fromiter(cells, object, len(cells))


def read_texts(table: pd.DataFrame, column: str, pretokenized: bool = False) -> list[Text]:
    """Each row's string or list of tokens. Anything else is refused, with its place."""
    cells = column_cells(table, column)
    for position, cell in enumerate(cells):
        if pretokenized and isinstance(cell, str):
            cells[position] = cell = unpack_list(cell) if looks_like_list(cell) else cell.split()
        elif isinstance(cell, str):
            continue
        if not _is_tokens(cell):
            raise InputError(f"{locate(table, position, column)}: {_explain_bad_text(cell)}")
    if not any(cells) and "entity_columns" not in table.attrs:
        warnings.warn(f"{source_name(table)}: the column {column!r} is empty", stacklevel=2)
    return cells


def read_texts_or_tokens(table: pd.DataFrame, column: str) -> list[Text]:
    """For a command with one option for both: a cell that spells a list of strings is tokens."""
    return [
        tokens if _is_tokens(tokens := unpack_list(text)) else text
        for text in read_texts(table, column)
    ]


def _is_tokens(cell: Any) -> bool:
    return isinstance(cell, list) and all(isinstance(token, str) for token in cell)


def _explain_bad_text(cell: Any) -> str:
    if cell is None:
        return (
            "the text is missing; give '' for an empty text, or delete the row "
            "(pandas reads texts such as NA and null as missing, unless keep_default_na=False)"
        )
    if isinstance(cell, str):
        return f'cannot read the list {cell:.40}; spell it as JSON, as in ["how", "many"]'
    return (
        f"{cell!r:.40} is neither a string nor a list of strings; "
        "store the column as text, or give it with --category"
    )


def _read_categories(table: pd.DataFrame, column: str) -> list[Text]:
    """A row's value, or its list of values, in lower case. An empty cell gives no token."""
    token = cache(lambda value: drop_zero_decimals(tidy(value)).lower())
    rows = (cell if isinstance(cell, list) else [cell] for cell in label_cells(table, column))
    return [list(filter(None, (token(str(value or "")) for value in row))) for row in rows]


def _as_covariate(cells: list[Any], is_class: bool) -> NDArray[Any]:
    """Numbers if most cells are, with NaN for the rest, so that a stray `n/a` is not overlooked."""
    spelt = ["" if cell is None else str(cell).strip() for cell in cells]
    filled = list(filter(None, spelt[:: max(1, len(spelt) // 1000)]))
    numeric = sum(parse_number(cell.replace(",", "")) is not None for cell in filled)
    if is_class or 2 * numeric <= len(filled):
        return as_objects(spelt)
    numbers = pd.to_numeric(as_objects(spelt), errors="coerce").astype(float)
    for row in np.flatnonzero(np.isnan(numbers)):  # perhaps a decimal comma
        if (number := parse_number(spelt[row])) is not None:
            numbers[row] = number
    return numbers
