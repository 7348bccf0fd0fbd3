"""New rows, read as a result's own rows were."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from premise.core.columns import Columns
from premise.core.dataset import Dataset, as_flags
from premise.core.findings import Findings
from premise.core.rows import as_rows, is_frame
from premise.errors import InputError
from premise.io.formats import suffix_format
from premise.io.reading import open_table, read_dataset, read_unflagged


def rows_as_mined(result: Findings, source: Any) -> Dataset:
    """Texts, a table or a Dataset, with the tokens that `result` expects. Flags are not read."""
    if isinstance(source, Dataset):
        return _retokenized(result, source)
    if isinstance(source, Iterable) and not _is_table(source) and not isinstance(source, str):
        source = list(source)
    mined = mined_columns(result)
    if _is_table(source):
        return read_unflagged(
            open_table(source, Columns(), mined), Columns(), result.tokenizer, mined
        )
    texts = as_rows(source)
    if mined.marks and any(isinstance(text, str) for text in texts):
        raise _needs_columns(result)
    no_errors = np.zeros(len(texts), bool)
    return Dataset.from_texts(texts, no_errors, lowercase=result.tokenizer.lowercase)


def dataset_as_mined(result: Findings, source: Any, errors: Iterable[Any] | None = None) -> Dataset:
    """As `rows_as_mined`, with flags: `errors`, or else the source's own."""
    if errors is not None:
        rows, flags = rows_as_mined(result, source), as_flags(errors)
        if len(rows) != len(flags):
            raise InputError(
                f"there are {len(rows)} texts but {len(flags)} error flags; give one flag a text"
            )
        return replace(rows, errors=flags, scores=None)
    if isinstance(source, Dataset):
        return _in_group_order(result, _retokenized(result, source))
    if not _is_table(source):
        raise InputError("these texts have no flags; give errors as well, one flag a text")
    mined = mined_columns(result)
    return read_dataset(open_table(source, Columns(), mined), Columns(), result.tokenizer, mined)


def mined_columns(result: Findings) -> Columns:
    return result.columns or Columns()


def _is_table(source: Any) -> bool:
    if isinstance(source, str):  # a lone text must not be taken for a file's name
        return suffix_format(Path(source)) is not None
    if isinstance(source, list | tuple):
        return bool(source) and isinstance(source[0], Mapping)
    return is_frame(source) or isinstance(source, PathLike | Mapping)


def _retokenized(result: Findings, dataset: Dataset) -> Dataset:
    marks, own_marks = (
        set(columns.marks.values()) if columns else set()
        for columns in (result.columns, dataset.columns)
    )
    has_strings = any(isinstance(text, str) for text in dataset.texts)
    if marks != own_marks and (dataset.columns or has_strings):
        raise _needs_columns(result)
    if dataset.tokenizer == result.tokenizer or not (has_strings or own_marks):
        return dataset
    if own_marks:
        raise InputError(
            f"load these rows as the mined ones, with lowercase={result.tokenizer.lowercase}"
        )
    again = Dataset.from_texts(dataset.texts, dataset.errors, lowercase=result.tokenizer.lowercase)
    tokens = "vocabulary", "matrix", "lengths", "tokenizer"
    return replace(dataset, **{name: getattr(again, name) for name in tokens})


def _in_group_order(result: Findings, dataset: Dataset) -> Dataset:
    """The same two groups, named the other way round, would turn every verdict."""
    groups = dataset.columns and dataset.columns.groups
    if groups and result.groups == groups[::-1]:
        return replace(dataset, errors=~dataset.errors)
    return dataset


def _needs_columns(result: Findings) -> InputError:
    if mined_columns(result).unit:
        return InputError(
            "the patterns were mined on entities; give a table of tokens and tags, "
            "or load it with unit='entity'"
        )
    names = ", ".join(map(repr, mined_columns(result).mined)) or "one column of texts"
    return InputError(f"the patterns were mined on {names}; give a table with just such columns")
