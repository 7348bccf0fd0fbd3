"""A table's flags: from an error or a correct column, from labels, or from two groups."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from premise.core.columns import Columns
from premise.core.dataset import parse_flag
from premise.errors import InputError
from premise.io.cells import fold_label, tidy
from premise.io.labels import read_labels, respell, show_labels
from premise.io.predictions import compare_labels
from premise.io.rows import read_texts
from premise.io.tables import column_cells, find_column, locate, source_name

Flagged = tuple[pd.DataFrame, NDArray[np.bool_], Columns]
"""The rows that have a flag, the flags, and the columns with what reading them has shown."""


def read_flags(table: pd.DataFrame, columns: Columns) -> Flagged:
    if columns.error is not None:
        return table, _read_booleans(table, columns.error), columns
    if columns.correct is not None:
        return table, ~_read_booleans(table, columns.correct), columns
    if columns.gold is not None and columns.pred is not None:
        errors, entities = compare_labels(table, columns.gold, columns.pred, columns.exact)
        return table, errors, replace(columns, entities=entities)
    assert columns.group is not None
    return _read_groups(table, columns.group, columns)


def stack_groups(table: pd.DataFrame, columns: Columns, groups: tuple[str, str]) -> Flagged:
    """Two text columns as two groups: the first column's rows above the second's, in `text`."""
    headers = [find_column(table, name) for name in groups]
    for name in groups:  # so that a fault is named by its own column
        read_texts(table, name)
    rest = table.drop(columns=[*headers, "text"], errors="ignore")
    stacked = pd.concat([rest.assign(text=table[header]) for header in headers])
    return stacked, np.arange(len(stacked)) < len(table), replace(columns, text=("text",))


def _read_booleans(table: pd.DataFrame, column: str) -> NDArray[np.bool_]:
    cells = column_cells(table, column)
    spellings = {spelling: parse_flag(fold_label(spelling)) for spelling in set(map(str, cells))}
    flags = [spellings[str(cell)] for cell in cells]
    if None in flags:
        position = flags.index(None)
        found = f"{cells[position]!r:.40}" if tidy(cells[position]) else "missing"
        raise InputError(
            f"{locate(table, position, column)}: the flag is {found}; "
            "use 1/0, true/false or yes/no, or delete the row"
        )
    return np.array(flags, bool)


def _read_groups(table: pd.DataFrame, column: str, columns: Columns) -> Flagged:
    names = np.array(read_labels(table, column), object)
    present = sorted(set(names), key=fold_label)
    where = f"{source_name(table)}, column {column!r}"
    if columns.groups is None and len(present) != 2:
        fix = "pick two with --groups A B" if len(present) > 2 else "two are needed"
        raise InputError(f"{where}: the groups are {show_labels(present)}; {fix}")
    groups = columns.groups or (present[0], present[1])
    first, second = (names == name for name in respell(groups, present))
    for name, rows in zip(groups, (first, second), strict=True):
        if not rows.any():
            raise InputError(f"{where}: no row is of {name!r}; it holds {show_labels(present)}")
    kept = first | second
    if not kept.all():
        warnings.warn(
            f"{where}: {np.count_nonzero(~kept):,} of the rows are of other groups, and left out",
            stacklevel=2,
        )
    return table[kept], first[kept], replace(columns, groups=groups)
