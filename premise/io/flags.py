"""How well the model did on each row: from flags, scores, labels, or two groups."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from premise.core.columns import Columns
from premise.core.dataset import parse_flag
from premise.errors import InputError
from premise.io.cells import fold_label, tidy
from premise.io.labels import label_cells, read_labels, respell, show_labels
from premise.io.numbers import read_scores
from premise.io.predictions import compare_labels
from premise.io.rows import as_objects, read_texts
from premise.io.tables import column_cells, find_column, locate, source_name

_MAX_GROUPS = 50


@dataclass(frozen=True)
class Outcomes:
    """The outcome of each of a table's rows."""

    columns: Columns
    """With what reading them has shown."""
    values: NDArray[Any]
    """True for an error or, if `columns.score` is set, the scores."""
    kept: NDArray[np.bool_]
    """False for the rows that have no outcome, whose values mean nothing."""
    labels: Mapping[str, NDArray[np.object_]] = field(default_factory=dict)
    """The gold and the predicted column, for showing examples."""


def read_flags(table: pd.DataFrame, columns: Columns) -> Outcomes:
    every_row = np.ones(len(table), bool)
    if columns.score is not None:
        return Outcomes(columns, read_scores(table, columns.score), every_row)
    if columns.error is not None:
        return Outcomes(columns, _read_booleans(table, columns.error), every_row)
    if columns.correct is not None:
        return Outcomes(columns, ~_read_booleans(table, columns.correct), every_row)
    if columns.gold is not None and columns.pred is not None:
        if columns.unit:
            errors, entities = table["outcome"].to_numpy() != "right", True
        else:
            errors, entities = compare_labels(table, columns.gold, columns.pred, columns.exact)
        labels = {
            name: as_objects(label_cells(table, name, other))
            for name, other in ((columns.gold, columns.pred), (columns.pred, columns.gold))
        }
        return Outcomes(replace(columns, entities=entities), errors, every_row, labels)
    assert columns.group is not None
    return _read_groups(table, columns.group, columns)


def stack_groups(
    table: pd.DataFrame, columns: Columns, groups: tuple[str, str]
) -> tuple[pd.DataFrame, Outcomes]:
    """Two text columns as two groups: the first column's rows above the second's, in `text`."""
    if columns.worded:
        raise InputError(
            "without --group, --groups names the two text columns; "
            "leave out --text and --tokens, or name the column of groups with --group"
        )
    headers = [find_column(table, name) for name in groups]
    rest = table.drop(columns=[*headers, "text"], errors="ignore")
    texts = (pd.Series(read_texts(table, name), table.index, object) for name in groups)
    stacked = pd.concat([rest.assign(text=column) for column in texts])
    first = np.arange(len(stacked)) < len(table)
    return stacked, Outcomes(replace(columns, text=("text",)), first, np.ones(len(stacked), bool))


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


def _read_groups(table: pd.DataFrame, column: str, columns: Columns) -> Outcomes:
    names = np.array(read_labels(table, column), object)
    present = sorted(set(names), key=fold_label)
    where = f"{source_name(table)}, column {column!r}"
    if columns.groups is None and 2 < len(present) <= _MAX_GROUPS:
        return Outcomes(columns, names == present[0], np.ones(len(table), bool), {column: names})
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
    return Outcomes(replace(columns, groups=groups), first, kept)
