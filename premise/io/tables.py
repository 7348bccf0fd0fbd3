"""Tables in and out, with every cell kept as it was written."""

from collections.abc import Collection
from os import PathLike
from typing import Any

import pandas as pd
import pyarrow as pa

from premise.core.columns import fold_name
from premise.errors import InputError
from premise.io.atomic import replacing, write_text
from premise.io.delimited import format_delimited
from premise.io.formats import check_format, names_files, output_format
from premise.io.lookup import (
    column_cells,
    find_column,
    has_column,
    list_columns,
    locate,
    plain_cells,
    source_name,
)
from premise.io.sources import Request, read_source
from premise.io.stored import dump_json

__all__ = [
    "column_cells",
    "find_column",
    "has_column",
    "list_columns",
    "locate",
    "read_table",
    "source_name",
    "write_table",
]


def read_table(
    source: Any,
    wanted: Collection[str] = (),
    *,
    format: str | None = None,
    encoding: str | None = None,
    table: str | None = None,
    gold_file: str | PathLike[str] | None = None,
) -> pd.DataFrame:
    """Any source of `premise.load`, as the data frame that `premise.io.frames` describes.

    Cells of CSV and TSV files and of workbooks are all strings. The index serves `locate`, so
    address rows by position. `wanted` names columns that the caller will ask for, which tells the
    header from any title above it. With `gold_file`, both files are CoNLL.
    """
    check_format(format)
    names = {fold_name(part) for name in wanted for part in (name, str(name).partition(".")[0])}
    if gold_file is not None:
        if not names_files(source) or format not in (None, "conll"):
            raise InputError("--gold-file goes with a CoNLL file of predictions; leave it out")
        format = "conll"
    request = Request(
        wanted=names, format=format, encoding=encoding, table=table, gold_file=gold_file
    )
    return read_source(source, request)


def write_table(table: pd.DataFrame, path: str | PathLike[str]) -> None:
    """Write CSV, TSV, JSON Lines or Parquet, by the suffix, without the index.

    In CSV and TSV, a cell that a spreadsheet would run as a formula gets an apostrophe in front,
    which `read_table` takes off again, and a list is spelt as JSON.
    """
    format = output_format(path)
    if format == "parquet":
        _write_parquet(table, path)
        return
    header = list(map(str, table.columns))
    rows = zip(*(plain_cells(cells) for _, cells in table.items()), strict=True)
    if format == "jsonl":
        if len(set(header)) < len(header):
            raise InputError(f"cannot write {path}: two columns share a name; write CSV instead")
        text = "".join(dump_json(dict(zip(header, row, strict=True))) + "\n" for row in rows)
    else:
        spelt = [[_spell(cell) for cell in row] for row in rows]
        text = format_delimited([header, *spelt], "," if format == "csv" else "\t")
    write_text(path, text)


def _write_parquet(table: pd.DataFrame, path: str | PathLike[str]) -> None:
    import pyarrow.parquet

    try:
        stored = pa.Table.from_pandas(table, preserve_index=False).replace_schema_metadata()
    except (ValueError, pa.ArrowException) as error:
        raise InputError(f"cannot write {path}: {error}; write JSON Lines instead") from error
    with replacing(path) as scratch:
        pyarrow.parquet.write_table(stored, scratch)


def _spell(cell: Any) -> str:
    if cell is None:
        return ""
    return dump_json(cell) if isinstance(cell, list | dict) else str(cell)
