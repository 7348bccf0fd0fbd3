"""A table's cells as the columns that its schema describes."""

import warnings
from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from premise.core.cells import drop_zero_decimals, is_missing, number_values, show_cell, tidy
from premise.core.column import COLUMN_KINDS, Column
from premise.core.kinds.text import Text
from premise.core.numbers import parse_numbers
from premise.core.schema import Field, Schema
from premise.core.tokenizer import Tokenizer
from premise.errors import InputError
from premise.tables.cells import as_objects
from premise.tables.nested import looks_like_list, unpack_list
from premise.tables.table import Table


def read_columns(table: Table, schema: Schema, tokenizer: Tokenizer) -> dict[str, Column]:
    """No cell is read until its column is used."""
    return {
        field.name: COLUMN_KINDS[field.kind](
            name=field.name,
            source=partial(_cells, table, field),
            role=field.role,
            tokenizer=tokenizer,
            named=field.named,
            pretokenized=field.pretokenized,
        )
        for field in schema.fields
    }


def read_ids(table: Table, column: str, what: str) -> list[str]:
    """Each row's id. Unlike labels, ids that differ in case or in leading zeros stay apart."""
    values, value_of_row = number_values("" if c is None else str(c) for c in table.cells(column))
    ids = as_objects([drop_zero_decimals(tidy(value)) for value in values])[value_of_row].tolist()
    if "" in ids:
        raise InputError(
            f"{table.locate(ids.index(''), column)}: the {what} is missing; "
            "fill it in or delete the row"
        )
    return ids


def read_texts(table: Table, column: str, pretokenized: bool = False) -> list[Text]:
    """Each row's string or list of tokens. Anything else is refused, with its place."""
    if pretokenized:
        cells = _token_cells(table, column)
    elif {*map(type, cells := table.cells(column))} == {str}:
        return cells
    for row, cell in enumerate(cells):
        if not (is_tokens(cell) or (isinstance(cell, str) and not pretokenized)):
            raise InputError(f"{table.locate(row, column)}: {_describe_bad_text(cell, column)}")
    return cells


def no_text(table: Table) -> InputError:
    return InputError(
        f"say which column of {table.source} holds the text, with --text COL or --tokens COL "
        f"(in Python, text= or tokens=); {table.list_columns()}"
    )


def is_tokens(cell: Any) -> bool:
    return isinstance(cell, list) and all(isinstance(token, str) for token in cell)


def _cells(table: Table, field: Field) -> Sequence[Any]:
    name = field.name
    if field.pretokenized:
        return _token_cells(table, name)
    if field.kind == "number" and field.role == "input":
        _warn_of_strays(table, name)
    if field.kind in ("text", "number", "id"):
        return table.cells(name)
    classes = dict(enumerate(table.class_names.get(name, ())))

    def spell(cell: Any) -> Any:
        if isinstance(cell, list):
            return list(map(spell, cell))
        return classes.get(cell, cell) if type(cell) is int else cell

    return list(map(spell, table.lists(name))) if classes else table.lists(name)


def _warn_of_strays(table: Table, column: str) -> None:
    cells = table.cells(column)
    unread = (
        np.flatnonzero(np.isnan(parse_numbers(cells))).tolist() if str in map(type, cells) else []
    )
    if strays := [row for row in unread if not is_missing(cells[row])]:
        others = f", nor {len(strays) - 1:,} more of its kind" if len(strays) > 1 else ""
        warnings.warn(
            f"{table.locate(strays[0], column)}: {show_cell(cells[strays[0]])} cannot be read as a "
            f"number, so no range holds this row{others}; --category searches each value instead",
            stacklevel=2,
        )


def _token_cells(table: Table, column: str) -> list[Any]:
    return [_split_tokens(cell) if isinstance(cell, str) else cell for cell in table.lists(column)]


def _split_tokens(cell: str) -> Any:
    """Tokens between spaces, or a list. A sentence in brackets or quotes is not taken for one."""
    tokens = unpack_list(cell)
    is_list = tokens is not cell or (looks_like_list(cell) and cell.lstrip().startswith("["))
    return tokens if is_list else cell.split()


def _describe_bad_text(cell: Any, column: str) -> str:
    if cell is None:
        return (
            "the text is missing; give '' for an empty text, or delete the row "
            "(pandas reads texts such as NA and null as missing, unless keep_default_na=False)"
        )
    if isinstance(cell, dict) and cell:
        return f"this is a record; name one of its fields, as in --text {column}.{next(iter(cell))}"
    if isinstance(cell, list) and cell and isinstance(cell[-1], dict) and "content" in cell[-1]:
        return f"this is a chat; name one of its turns, as in --text {column}.0.content"
    if isinstance(cell, str):
        return f'cannot read the list {cell:.40}; spell it as JSON, as in ["how", "many"]'
    return (
        f"{cell!r:.40} is neither a string nor a list of strings; "
        "store the column as text, or give it with --category"
    )
