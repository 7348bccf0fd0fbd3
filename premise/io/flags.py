"""A table's flags: from an error or a correct column, from labels, or from two groups."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from premise.core.columns import Columns
from premise.core.dataset import parse_flag
from premise.errors import InputError
from premise.io.cells import drop_zero_decimals, fold_label, tidy
from premise.io.labels import compare_labels, label_cells, show_labels
from premise.io.tables import column_cells, find_column, locate, source_name

Flagged = tuple[pd.DataFrame, NDArray[np.bool_], Columns]
"""The rows that have a flag, the flags, and the columns with what reading them has shown."""


def read_flags(table: pd.DataFrame, columns: Columns) -> Flagged:
    if columns.error is not None:
        return table, _read_truths(table, columns.error), columns
    if columns.correct is not None:
        return table, ~_read_truths(table, columns.correct), columns
    if columns.gold is not None and columns.pred is not None:
        errors, entities = compare_labels(table, columns.gold, columns.pred, columns.exact)
        return table, errors, replace(columns, entities=entities)
    assert columns.group is not None
    return _read_groups(table, columns.group, columns)


def stack_groups(table: pd.DataFrame, columns: Columns, groups: tuple[str, str]) -> Flagged:
    """Two text columns as two groups: the first column's rows above the second's, in `text`."""
    headers = [find_column(table, name) for name in groups]
    for name in groups:
        cells = column_cells(table, name)
        if None in cells:
            raise InputError(
                f"{locate(table, cells.index(None), name)}: the text is missing; "
                "give '' for an empty text, or delete the row"
            )
    rest = table.drop(columns=[*headers, "text"], errors="ignore")
    stacked = pd.concat([rest.assign(text=table[header]) for header in headers])
    return stacked, np.arange(len(stacked)) < len(table), replace(columns, text=("text",))


def _read_truths(table: pd.DataFrame, column: str) -> NDArray[np.bool_]:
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
    names = list(map(tidy, label_cells(table, column)))
    if "" in names:
        raise InputError(
            f"{locate(table, names.index(''), column)}: the group is missing; "
            "fill it in or delete the row"
        )
    folded = {name: fold_label(name) for name in sorted(set(names), reverse=True)}
    spelling = {fold: drop_zero_decimals(name) for name, fold in folded.items()}
    present = [spelling[fold] for fold in sorted(spelling)]
    where = f"{source_name(table)}, column {column!r}"
    if columns.groups is None and len(present) != 2:
        fix = "pick two with --groups A B" if len(present) > 2 else "two are needed"
        raise InputError(f"{where}: the groups are {show_labels(present)}; {fix}")
    groups = columns.groups or (present[0], present[1])
    for name in groups:
        if fold_label(name) not in spelling:
            raise InputError(f"{where}: no row is of {name!r}; it holds {show_labels(present)}")
    membership = np.array([folded[name] for name in names], object)
    first, second = (membership == fold_label(name) for name in groups)
    kept = first | second
    if not kept.all():
        warnings.warn(
            f"{where}: {np.count_nonzero(~kept):,} of the rows are of other groups, and left out",
            stacklevel=2,
        )
    return table[kept], first[kept], replace(columns, groups=groups)
