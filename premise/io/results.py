"""result.json, which every miner writes."""

import json
import math
import os
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from premise.columns import Columns
from premise.dataset import Dataset
from premise.errors import InputError
from premise.io.atomic import write_text
from premise.io.text import read_json
from premise.pattern import Clauses, Pattern
from premise.result import Result
from premise.tokenizer import Tokenizer

FORMAT = 1

_FIELDS: dict[str, Any] = {
    "version": str,
    "miner": str,
    "n_rows": int,
    "n_errors": int,
    "saved_bits": float | None,
    "settings": dict[str, Any],
    "tokenizer": Tokenizer,
    "columns": Columns | None,
    "patterns": tuple[Pattern, ...],
}


def write_result(result: Result, path: str | os.PathLike[str]) -> None:
    """One pattern a line, so that the file can be read, searched and compared by eye."""
    stored = {"format": FORMAT} | {name: as_json(getattr(result, name)) for name in _FIELDS}
    patterns = ",\n".join(f"  {_dump(pattern)}" for pattern in stored.pop("patterns"))
    head = "".join(f" {_dump(name)}: {_dump(value)},\n" for name, value in stored.items())
    write_text(path, f'{{\n{head} "patterns": [\n{patterns}\n ]\n}}\n')


def read_result(path: str | os.PathLike[str], dataset: Dataset | None = None) -> Result:
    stored = _read_patterns_file(path)
    found = _clauses(stored, path)
    if not {"miner", "n_rows", "n_errors"} <= stored.keys():
        if dataset is None:
            raise InputError(
                f"{path} lacks the miner's name or the counts of rows and errors; count its "
                "patterns on the mined data first: Result.load(path, dataset).save(new_path)"
            )
        return Result.from_clauses(dataset, found, miner=str(stored.get("miner", Path(path).stem)))
    known = _FIELDS.keys() & stored.keys()
    result = Result(
        **{key: _validate(_FIELDS[key], stored[key], f"{path}: {key}") for key in known}
    )
    counts = [
        count for pattern in result.patterns for count in (pattern.n_errors, pattern.n_correct)
    ]
    if not 0 <= result.n_errors <= result.n_rows or not result.n_rows or min(counts, default=0) < 0:
        raise InputError(f"{path}: its counts of rows and errors are impossible; mine again")
    return replace(result, dataset=dataset)


def read_clauses(path: str | os.PathLike[str]) -> list[Clauses]:
    """Each pattern's clauses, from any file with "format" and "patterns"."""
    return _clauses(_read_patterns_file(path), path)


def as_json(value: Any) -> Any:
    """`value` in JSON's own types. JSON has no infinity or NaN, so those are spelt as strings."""
    if is_dataclass(value):
        return {field.name: as_json(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, np.ndarray | np.generic):
        return as_json(value.tolist())
    if isinstance(value, Mapping):
        return {str(key): as_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if isinstance(value, float):
        return value if math.isfinite(value) else str(value)
    return value if value is None or isinstance(value, str | int) else str(value)


def _dump(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _read_patterns_file(path: str | os.PathLike[str]) -> dict[str, Any]:
    stored = read_json(path)
    if not (isinstance(stored, dict) and "format" in stored and "patterns" in stored):
        raise InputError(
            f'{path} is not a result: it needs "format": {FORMAT} and a list of "patterns", '
            "as `premise mine FILE -o result.json` writes them"
        )
    if stored["format"] != FORMAT:
        raise InputError(
            f"{path} has format {stored['format']!r}, but this release reads format {FORMAT}; "
            "a newer file needs a newer premise"
        )
    return stored


def _clauses(stored: dict[str, Any], path: str | os.PathLike[str]) -> list[Clauses]:
    patterns = _validate(list[dict[str, Any]], stored["patterns"], f"{path}: patterns")
    found = [pattern.get("clauses") for pattern in patterns]
    for index, clauses in enumerate(found):
        if not (_is_list_of(clauses, list) and all(_is_list_of(each, str) for each in clauses)):
            raise InputError(
                f"{path}: the clauses of pattern {index + 1} are {_dump(as_json(clauses)):.60}; "
                'give lists of tokens, none empty, as in [["what"], ["color", "colour"]]'
            )
    return [tuple(map(tuple, clauses)) for clauses in found]


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, kind) for item in value)


def _validate(kind: Any, value: Any, where: str) -> Any:
    from pydantic import TypeAdapter, ValidationError  # saving does without it

    try:
        return TypeAdapter(kind).validate_python(value)
    except ValidationError as error:
        first = error.errors()[0]
        inside = "".join(f"[{step!r}]" for step in first["loc"])
        raise InputError(f"{where}{inside}: {first['msg'].lower()}") from error
