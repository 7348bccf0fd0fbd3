"""The columns of a user's table, checked so that a fault names its cell."""

from collections.abc import Sequence
from typing import Any

from premise.errors import InputError
from premise.io.cells import unpack_list
from premise.io.labels import label_cells
from premise.io.rows import read_texts
from premise.io.tables import column_cells, find_column, locate, read_table
from premise.rda.inputs import as_targets, describe_bad_label, parse_label


def read_labelled(
    path: str,
    *,
    texts: Sequence[str],
    label: str,
    added: Sequence[str],
    regression: bool,
    format: str | None,
    encoding: str | None,
) -> tuple[list[Any], list[Any], list[Any]]:
    """Each row's text or tuple of texts, its label, and the list of what might be added to it."""
    table = read_table(path, [*texts, label, *added], format=format, encoding=encoding)
    if find_column(table, label) in [find_column(table, name) for name in (*texts, *added)]:
        raise InputError(f"{path}: the column {label!r} is both the label and an input")
    cells = label_cells(table, label)
    labels = [parse_label(cell, regression) for cell in cells]
    if None in labels:
        row = labels.index(None)
        raise InputError(
            f"{locate(table, row, label)}: {describe_bad_label(cells[row], regression)}"
        )
    try:
        as_targets(labels, len(labels), regression)
    except InputError as error:
        raise InputError(f"{path}, column {label!r}: {error}") from error
    columns = [read_texts(table, name) for name in texts]
    additions: list[list[Any]] = [[] for _ in labels]
    for name in added:
        for parts, cell in zip(additions, map(unpack_list, column_cells(table, name)), strict=True):
            parts += cell if isinstance(cell, list) else [cell]
    return columns[0] if len(columns) == 1 else list(zip(*columns, strict=True)), labels, additions
