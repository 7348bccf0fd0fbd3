"""From a table to a Dataset, for mining or for matching patterns mined elsewhere."""

import warnings
from dataclasses import replace
from typing import Any

import pandas as pd

from premise.core.columns import Columns
from premise.core.dataset import Dataset
from premise.core.tokenizer import Tokenizer
from premise.errors import InputError
from premise.io.flags import read_flags, stack_groups
from premise.io.guessing import USUAL_NAMES, with_flags, with_text
from premise.io.labels import label_cells
from premise.io.rows import as_objects, read_metadata, read_rows
from premise.io.tables import has_column, list_columns, read_table


def open_table(
    source: Any, *named: Columns, format: str | None = None, encoding: str | None = None
) -> pd.DataFrame:
    wanted = [name for columns in named for name in columns.mined + columns.flagging]
    return read_table(source, [*wanted, *USUAL_NAMES], format=format, encoding=encoding)


def read_dataset(
    table: pd.DataFrame, columns: Columns, tokenizer: Tokenizer, mined: Columns | None = None
) -> Dataset:
    """Rows with flags. `mined` holds the columns of an earlier result, to read these alike."""
    columns = with_flags(table, _inherit_flags(table, columns, mined))
    if columns.groups and not columns.group:
        if columns.worded:
            raise InputError(
                "without --group, --groups names the two text columns; "
                "leave out --text and --tokens, or name the column of groups with --group"
            )
        table, errors, columns = stack_groups(table, columns, columns.groups)
    else:
        table, errors, columns = read_flags(table, columns)
    dataset = read_unflagged(table, columns, tokenizer, mined)
    labels = {
        name: as_objects(label_cells(table, name, other))
        for name, other in ((columns.gold, columns.pred), (columns.pred, columns.gold))
        if name is not None and other is not None
    }
    assert dataset.columns
    return replace(
        dataset,
        errors=errors,
        metadata=read_metadata(table, skip=dataset.columns.worded),
        cells=labels | dict(dataset.cells),
    )


def read_unflagged(
    table: pd.DataFrame, columns: Columns, tokenizer: Tokenizer, mined: Columns | None = None
) -> Dataset:
    """The rows alone, none of them an error."""
    names = columns = with_text(table, _inherit_text(table, columns, mined))
    if mined is None:
        if not columns.worded:
            warnings.warn(
                "no text column was found, so only the categories are mined; "
                f"to mine a text too, name it with --text; {list_columns(table)}",
                stacklevel=2,
            )
        if tokenizer.lowercase and not columns.text:
            raise InputError(
                "--lowercase acts on text columns, while your own tokens are taken as they are; "
                "leave it out, or give the column with --text"
            )
    elif _shape(columns) != _shape(mined):
        raise InputError(
            f"the patterns were mined on {_shape(mined)}, but here are {_shape(columns)}; "
            "give as many of each, in the same order"
        )
    elif mined.marks:
        names = replace(columns, text=mined.text, tokens=mined.tokens, category=mined.category)
    return read_rows(table, columns, tokenizer, names)


def _inherit_text(table: pd.DataFrame, columns: Columns, mined: Columns | None) -> Columns:
    if mined is None:
        return columns
    still_there = all(has_column(table, name) for name in mined.worded)
    if not columns.worded and (still_there or len(mined.worded) > 1):
        columns = replace(columns, text=mined.text, tokens=mined.tokens)
    return replace(columns, category=columns.category or mined.category)


def _inherit_flags(table: pd.DataFrame, columns: Columns, mined: Columns | None) -> Columns:
    """Naming just the newer model's column of predictions keeps the gold column, and so on."""
    if mined is None:
        return columns
    if not columns.flagging and all(has_column(table, name) for name in mined.flagging):
        columns = replace(columns, error=mined.error, correct=mined.correct, gold=mined.gold)
        columns = replace(columns, group=mined.group, groups=mined.groups)
    if columns.group:
        return replace(columns, groups=columns.groups or mined.groups)
    if columns.gold or columns.pred:
        gold, pred = columns.gold or mined.gold, columns.pred or mined.pred
        return replace(columns, gold=gold, pred=pred, exact=columns.exact or mined.exact)
    return columns


def _shape(columns: Columns) -> str:
    worded = len(columns.worded) if columns.mined else 1  # a list of texts has no named column
    return f"{worded} text and {len(columns.category)} category columns"
