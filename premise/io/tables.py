"""Tables in and out, with every cell kept as it was written."""

import math
from collections.abc import Collection, Mapping, Sequence
from itertools import chain
from operator import length_hint
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from premise.core.columns import fold_name
from premise.core.rows import check_row_limit, is_frame
from premise.errors import InputError, import_extra
from premise.io.atomic import replacing, write_text
from premise.io.authors import read_authors_format
from premise.io.cells import as_list, unpack_list
from premise.io.conll import is_conll, read_conll
from premise.io.delimited import format_delimited, parse_delimited
from premise.io.formats import input_format, output_format
from premise.io.stored import dump_json
from premise.io.text import parse_json, read_text


def read_table(
    source: Any,
    wanted: Collection[str] = (),
    *,
    format: str | None = None,
    encoding: str | None = None,
    gold_file: str | PathLike[str] | None = None,
) -> pd.DataFrame:
    """A file, a data frame, a Hugging Face data set, a list of records or a mapping of columns.

    Cells of CSV and TSV files are all strings. The index holds each row's line in a text file,
    for `locate`, so address rows by position. `wanted` names columns that the caller will ask
    for, which tells the header from any title above it. With `gold_file`, both files are CoNLL.
    """
    if gold_file is not None:
        if not isinstance(source, str | PathLike) or format not in (None, "conll"):
            raise InputError("--gold-file goes with a CoNLL file of predictions; leave it out")
        table = _from_rows(*read_conll(Path(source), encoding, gold_file=Path(gold_file)))
        table.attrs["source"] = str(source)
    elif isinstance(source, str | PathLike):
        table = _read_file(Path(source), {fold_name(name) for name in wanted}, format, encoding)
        table.attrs["source"] = str(source)
    else:
        table = _from_memory(source)
    if not len(table):
        raise InputError(f"{source_name(table)} has no rows")
    return table


def find_column(table: pd.DataFrame, name: str) -> Any:
    """The header that `name` means, whatever its case and stray spaces."""
    found = [header for header in table.columns if header == name] or [
        header for header in table.columns if fold_name(header) == fold_name(name)
    ]
    if len(found) > 1:
        raise InputError(f"{source_name(table)} has {len(found)} columns {name!r}; rename one")
    if not found:
        raise InputError(f"{source_name(table)} has no column {name!r}; {list_columns(table)}")
    return found[0]


def has_column(table: pd.DataFrame, name: str) -> bool:
    return fold_name(name) in map(fold_name, table.columns)


def column_cells(table: pd.DataFrame, name: str) -> list[Any]:
    """The column's cells as Python values, with None for every kind of missing value."""
    return plain_cells(table[find_column(table, name)])


def list_cells(table: pd.DataFrame, name: str) -> list[Any]:
    """As `column_cells`, but if every cell spells a list, as in a CSV file, those lists."""
    cells = column_cells(table, name)
    if all(isinstance(unpack_list(cell), list) for cell in cells if cell not in (None, "")):
        return list(map(unpack_list, cells))
    return cells


def list_columns(table: pd.DataFrame) -> str:
    names = ", ".join(f"{header!r:.40}" for header in table.columns[:30])
    more = " and more" if len(table.columns) > 30 else ""
    return f"its columns are {names}{more}{table.attrs.get('hint', '')}"


def source_name(table: pd.DataFrame) -> str:
    return table.attrs.get("source", "the table")


def locate(table: pd.DataFrame, position: int, column: str) -> str:
    """A cell's address for a message, as in `data.csv, line 7, column 'text'`."""
    row = f"line {table.index[position]}" if table.index.name == "line" else f"index {position}"
    return f"{source_name(table)}, {row}, column {find_column(table, column)!r}"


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


def _read_file(
    path: Path, wanted: Collection[str], format: str | None, encoding: str | None
) -> pd.DataFrame:
    if (path / "state.json").is_file() or (path / "dataset_dict.json").is_file():  # save_to_disk
        return _from_memory(import_extra("datasets", "models").load_from_disk(str(path)))
    kind = "conll" if format is None and is_conll(path, encoding) else input_format(path, format)
    if kind == "parquet":
        return _read_parquet(path)
    if kind == "dat":
        rows = read_authors_format(path)
        return _from_columns(
            {"row": range(len(rows)), "tokens": rows.texts, "correct": ~rows.errors}
        )
    if kind == "conll":
        return _from_rows(*read_conll(path, encoding, wanted))
    text = read_text(path, encoding)
    check_row_limit(text.count("\n") - 1, path)
    if kind == "txt":
        if format is None and "\t" in text:
            raise InputError(
                f"{path} holds tabs; give --format tsv, conll, or txt for one text a line"
            )
        return _parse_lines(text)
    if kind == "jsonl":
        return _parse_records(text, path)
    table = _from_rows(*parse_delimited(text, path, "," if kind == "csv" else "\t", wanted))
    table.attrs["hint"] = " (if that is a title or a row of data, begin the file with the header)"
    return table


def _from_rows(header: list[str], rows: Sequence[tuple[int, list[Any]]]) -> pd.DataFrame:
    lines = pd.Index([line for line, _ in rows], name="line")
    return pd.DataFrame([cells for _, cells in rows], lines, header, dtype=object)


def _parse_lines(text: str) -> pd.DataFrame:
    lines = text.rstrip().split("\n") if text.strip() else []
    table = _from_rows(["text"], [(number, [line]) for number, line in enumerate(lines, 1)])
    table.attrs["hint"] = " (it was read as one text a line; or give --format csv or conll)"
    return table


def _parse_records(text: str, path: Path) -> pd.DataFrame:
    if text.lstrip().startswith("["):
        return _from_records(parse_json(text, path), str(path))
    lines = {number: line for number, line in enumerate(text.split("\n"), 1) if line.strip()}
    records = [parse_json(line, path, number) for number, line in lines.items()]
    return _from_records(records, str(path), pd.Index(lines, name="line"))


def _from_records(records: Sequence[Any], name: str, lines: pd.Index | None = None) -> pd.DataFrame:
    for position, record in enumerate(records):
        if not isinstance(record, Mapping):
            where = f"index {position}" if lines is None else f"line {lines[position]}"
            raise InputError(
                f"{name}, {where}: {record!r:.40} is not a record; "
                'give one object a row, as in {"text": "...", "error": true}'
            )
    # As pandas's own strings, the headers could not hold half a surrogate pair, as JSON can.
    header = pd.Index(list(dict.fromkeys(chain.from_iterable(records))), dtype=object)
    return pd.DataFrame(list(map(dict, records)), lines, header, dtype=object)


def _from_columns(columns: Mapping[Any, Any]) -> pd.DataFrame:
    """By position: pandas alone would align Series by their index, and repeat a lone value."""
    lists = {name: as_list(cells, f"the column {name!r}") for name, cells in columns.items()}
    lengths = {name: len(cells) for name, cells in lists.items()}
    if len(set(lengths.values())) > 1:
        raise InputError(f"the columns differ in length, {lengths}; give each one cell a row")
    return pd.DataFrame(lists, dtype=object)


def _from_memory(source: Any) -> pd.DataFrame:
    check_row_limit(length_hint(source), "the table")
    if isinstance(source, pd.DataFrame):
        return source if source.index.name == "line" else source.reset_index(drop=True)
    if isinstance(source, Mapping) and hasattr(source, "num_rows"):
        raise InputError(f"this data set has the splits {', '.join(map(str, source))}; give one")
    if is_frame(source) and hasattr(source, "features"):  # Hugging Face
        table = _from_memory(source.to_dict())
        features = {
            name: getattr(kind, "feature", kind) for name, kind in (source.features or {}).items()
        }
        table.attrs["class_names"] = {
            name: kind.names for name, kind in features.items() if hasattr(kind, "names")
        }
        return table
    if isinstance(source, list | tuple):
        return _from_records(source, "the table")
    if isinstance(source, Mapping):
        return _from_columns(source)
    raise InputError(
        f"cannot read a {type(source)}; give a file name, a pandas data frame, "
        "a Hugging Face data set, a list of records or a mapping of columns"
    )


def _read_parquet(path: Path) -> pd.DataFrame:
    arrow, files = import_extra("pyarrow", "parquet"), import_extra("pyarrow.dataset", "parquet")
    try:
        parts = files.dataset(path, partitioning="hive")
        check_row_limit(parts.count_rows(), path)
        stored = parts.to_table()
    except FileNotFoundError as error:
        raise InputError(f"cannot read {path}: No such file or directory") from error
    except (OSError, arrow.ArrowException) as error:
        raise InputError(f"cannot read {path} as Parquet: {error}") from error
    # Arrow's own types keep a column of whole numbers whole where one is missing.
    return stored.to_pandas(ignore_metadata=True, types_mapper=pd.ArrowDtype)


def _write_parquet(table: pd.DataFrame, path: str | PathLike[str]) -> None:
    arrow, parquet = import_extra("pyarrow", "parquet"), import_extra("pyarrow.parquet", "parquet")
    try:
        stored = arrow.Table.from_pandas(table, preserve_index=False).replace_schema_metadata()
    except (ValueError, arrow.ArrowException) as error:
        raise InputError(f"cannot write {path}: {error}; write JSON Lines instead") from error
    with replacing(path) as scratch:
        parquet.write_table(stored, scratch)


def plain_cells(cells: pd.Series) -> list[Any]:
    return [cell if type(cell) is str else _plain(cell) for cell in cells.tolist()]


def _plain(cell: Any) -> Any:
    if isinstance(cell, np.ndarray | np.generic):
        cell = cell.tolist()
    if cell is pd.NA or cell is pd.NaT or (isinstance(cell, float) and math.isnan(cell)):
        return None
    return list(cell) if isinstance(cell, tuple) else cell


def _spell(cell: Any) -> str:
    if cell is None:
        return ""
    return dump_json(cell) if isinstance(cell, list | dict) else str(cell)
